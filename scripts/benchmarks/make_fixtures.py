"""Record a few steps of TensorFlow and PyTorch in tests/fixtures, so that tests need neither.

    python scripts/benchmarks/make_fixtures.py

Needs `pip install torch`, and TensorFlow as docs/performance.md describes.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

import train_ted_cbow

from benchmarks._pytorch import PyTorchTed
from benchmarks._tensorflow_process import Text8Job

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "fixtures"
STEPS = 6
BATCH = 16
VOCAB_SIZE = 30
DIM = 8


def random_ids(rng: np.random.Generator, *shape: int) -> Ids:
    """Small ids come up often, so that batches hold repeats and accidental hits."""
    return rng.zipf(1.4, shape) % VOCAB_SIZE


def numbered(name: str, weights: list[Floats]) -> dict[str, Any]:
    return {f"{name}_{i}": weight for i, weight in enumerate(weights)}


def save(name: str, before: list[Floats], **arrays: Any) -> None:
    np.savez_compressed(FOLDER / name, **arrays, **numbered("before", before))


def record_tensorflow(name: str, is_cbow: bool, rng: np.random.Generator) -> None:
    context_words = 2 if is_cbow else 1
    contexts = random_ids(rng, STEPS, BATCH, context_words)
    target = random_ids(rng, STEPS, BATCH)
    shapes = [(VOCAB_SIZE, DIM), (VOCAB_SIZE, DIM), (VOCAB_SIZE,)]  # W_in, W_out and b_out
    before = [rng.uniform(-1, 1, shape).astype(np.float32) for shape in shapes]

    batches = list(zip(contexts, target, strict=True))
    job = Text8Job(before, batches, is_cbow, candidates=8, lr=1.0)
    save(name, before, contexts=contexts, target=target, **job.recorded())


def record_pytorch(name: str, rng: np.random.Generator) -> None:
    args = train_ted_cbow.parse_options(["--dim", str(DIM), "--hidden", "12"])
    contexts = random_ids(rng, STEPS, 1, 2 * args.window)
    target = rng.integers(VOCAB_SIZE, size=(STEPS, 1))
    before = train_ted_cbow.make_model(args, VOCAB_SIZE, rng).params

    peer = PyTorchTed(before, args.lr)
    losses = [peer.step(contexts[i], target[i]) for i in range(STEPS)]
    after = numbered("after", peer.weights())
    save(name, before, contexts=contexts, target=target, losses=losses, **after)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    record_tensorflow("tensorflow_cbow", is_cbow=True, rng=rng)
    record_tensorflow("tensorflow_skip_gram", is_cbow=False, rng=rng)
    record_pytorch("pytorch_ted", rng)


if __name__ == "__main__":
    main()
