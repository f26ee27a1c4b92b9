"""Record a few steps of TensorFlow and PyTorch in tests/fixtures, so that tests need neither."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from train_ted_cbow import make_model

from benchmarks._peers import pytorch_ted, tensorflow_text8

FOLDER, STEPS, V, H = Path(__file__).resolve().parents[2] / "tests" / "fixtures", 6, 30, 8


def save(name: str, before: Any, after: Any, **arrays: Any) -> None:
    for i, pair in enumerate(zip(before, after, strict=True)):
        arrays[f"before_{i}"], arrays[f"after_{i}"] = pair
    np.savez_compressed(FOLDER / name, **arrays)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    for name, C in (("cbow", 2), ("skip_gram", 1)):
        # Small ids come up often, so batches hold repeats and accidental hits.
        contexts, target = (rng.zipf(1.4, shape) % V for shape in ((STEPS, 16, C), (STEPS, 16)))
        before = [rng.uniform(-1, 1, shape).astype(np.float32) for shape in ((V, H), (V, H), V)]
        step, weights = tensorflow_text8(before[0], before[1], before[2], name == "cbow", 8)
        losses, draws = zip(
            *(step(x, t, True) for x, t in zip(contexts, target, strict=True)), strict=True
        )
        candidates, _, expected = zip(*draws, strict=True)
        drawn = {"candidates": candidates, "expected_counts": expected}
        save(
            f"tensorflow_{name}",
            before,
            weights(),
            contexts=contexts,
            target=target,
            losses=losses,
            **drawn,
        )

    contexts, target = rng.zipf(1.4, (STEPS, 1, 8)) % V, rng.integers(V, size=(STEPS, 1))
    before = make_model(V, 8, H, 12, rng).params
    step, weights = pytorch_ted(before)
    losses = tuple(map(step, contexts, target))
    save("pytorch_ted", before, weights(), contexts=contexts, target=target, losses=losses)


if __name__ == "__main__":
    main()
