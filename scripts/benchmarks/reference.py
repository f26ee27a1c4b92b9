"""Time the text8 scripts beside TensorFlow, and the TED script beside PyTorch.

    python scripts/benchmarks/reference.py CORPUS --steps 20000

Needs `pip install torch`, and TensorFlow as docs/performance.md describes. Options that are not
listed here, such as --dim, go to the text8 scripts. Only the training loops are timed, from their
second step. Ours include making the batches and drawing candidates; the frameworks' batches are
made beforehand.
"""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from types import ModuleType

import numpy as np

from nplayers import Callback, Trainer
from word2vec import CBOW
from word2vec.cli.console import Args, Parser, guarded

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

import train_cbow
import train_skip_gram
import train_ted_cbow

from benchmarks._pytorch import PyTorchTed
from benchmarks._tensorflow_process import Text8Job

STEPS_A_TURN = 500
MOST_TED_STEPS = 2000


class TakeTurns(Callback):
    """Stops the Trainer every so often, and lets a framework catch up on the same batches.

    A machine's speed drifts, and short turns let both sides feel the drift alike.
    """

    def __init__(self, take_steps: Callable[[int], list[float]], all_steps: int) -> None:
        self.take_their_steps = take_steps
        self.all_steps = all_steps
        self.their_losses: list[float] = []
        self.our_seconds = 0.0
        self.their_seconds = 0.0

    def on_step(self, trainer: Trainer) -> None:
        steps_done = trainer.position.step
        if steps_done == 1:
            self._catch_up(steps_done)  # This is not timed, as a framework compiles its graph.
            self.our_turn_began = time.perf_counter()
        elif steps_done % STEPS_A_TURN == 0 or steps_done == self.all_steps:
            their_turn_began = time.perf_counter()
            self.our_seconds += their_turn_began - self.our_turn_began
            self._catch_up(steps_done)
            self.our_turn_began = time.perf_counter()
            self.their_seconds += self.our_turn_began - their_turn_began

    def _catch_up(self, steps_done: int) -> None:
        self.their_losses += self.take_their_steps(steps_done - len(self.their_losses))


def time_text8(script: ModuleType, arguments: list[str], steps: int | None) -> None:
    args = script.parse_options(arguments)
    corpus = script.read_data(args)
    model, sampler = script.make_model(args, len(corpus.vocabulary))

    their_batches = []
    for batch in islice(script.make_batches(args, corpus.ids, sampler, epoch=0), steps):
        contexts, target, _ = batch.inputs  # TensorFlow draws its own candidates.
        their_batches.append((contexts, target))
    # `params` lists a weight again for each layer that shares it.
    params = list({id(param): param for param in model.params}.values())
    job = Text8Job(params, their_batches, isinstance(model, CBOW), sampler.size, args.lr)

    trainer = script.make_trainer(args, model)
    our_batches = islice(script.make_batches(args, corpus.ids, sampler, epoch=0), steps)
    with job.racing() as take_steps:
        turns = TakeTurns(take_steps, len(their_batches))
        trainer.callbacks.append(turns)
        trainer.fit_stream(our_batches, eval_interval=100)

    ours = turns.our_seconds
    theirs = turns.their_seconds
    print(
        f"{type(model).__name__}, {len(their_batches):,} steps: {ours:.2f} s, "
        f"TensorFlow {theirs:.2f} s, {theirs / ours:.2f}x"
    )
    for row in trainer.history:
        step = int(row["step"])
        if step % 10_000 == 0 or step == len(their_batches):
            their_loss = np.mean(turns.their_losses[:step], dtype=np.float64)
            print(
                f"  running loss at {step:>7,}: {row['running']:.3f}, TensorFlow {their_loss:.3f}"
            )


def time_ted(arguments: list[str], steps: int) -> None:
    args = train_ted_cbow.parse_options(arguments)
    corpus, contexts, target = train_ted_cbow.read_data(args)
    steps = min(steps, len(target))
    rng = np.random.default_rng(args.seed)
    model = train_ted_cbow.make_model(args, len(corpus.vocabulary), rng)

    peer = PyTorchTed(model.params, args.lr)
    their_batches = iter([(contexts[i : i + 1], target[i : i + 1]) for i in range(steps)])

    def take_steps(count: int) -> list[float]:
        return [peer.step(*batch) for batch in islice(their_batches, count)]

    turns = TakeTurns(take_steps, steps)

    trainer = train_ted_cbow.make_trainer(args, model, rng)
    trainer.callbacks.append(turns)
    trainer.fit(contexts[:steps], target[:steps], max_epoch=1, batch_size=1, shuffle=False)

    ours = 1000 * turns.our_seconds / (steps - 1)
    theirs = 1000 * turns.their_seconds / (steps - 1)
    print(f"TED model: {ours:.2f} ms a step, PyTorch {theirs:.2f} ms, {theirs / ours:.2f}x")


def parse_options() -> tuple[Args, list[str]]:
    """This benchmark's own options, and the rest."""
    parser = Parser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--steps", type=int, help="stop each run early (default: an epoch)")
    args, text8_options = parser.parse_known_args()
    if args.steps is not None and args.steps < 2:
        parser.error("--steps must be at least 2, because the first is not timed")
    return args, text8_options


def main() -> None:
    args, text8_options = parse_options()
    reading = [args.corpus, "--encoding", args.encoding]
    time_ted(reading, min(args.steps or MOST_TED_STEPS, MOST_TED_STEPS))
    for script in (train_cbow, train_skip_gram):
        time_text8(script, reading + text8_options, args.steps)


if __name__ == "__main__":
    sys.exit(guarded(main))
