"""What `train` looks at after each epoch: whether the loss is sane, and the tests' scores."""

import os
from collections.abc import Sequence

from nplayers import Callback, DivergedError, InputError, Trainer
from nplayers.tools.files import PathLike
from word2vec.evaluation import Test, load_test
from word2vec.text.datasets import locate
from word2vec.training.run import Run

TestFiles = list[tuple[str, str]]  # each test's path and encoding, as a checkpoint keeps them


def find_tests(paths: PathLike | Sequence[PathLike], encoding: str) -> TestFiles:
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    return [(os.path.abspath(locate(path)), encoding) for path in paths]


def load_tests(files: TestFiles) -> list[Test]:
    tests = [load_test(path, encoding) for path, encoding in files]
    if len({test.column for test in tests}) < len(tests):
        raise InputError("two tests have one file name, and loss.csv could not tell them apart")
    return tests


class EpochCheck(Callback):
    """After each epoch, stop a run that is worse than no training, and score the tests."""

    def __init__(self, run: Run, tests: list[Test]) -> None:
        self.run = run
        self.tests = tests

    def on_epoch(self, trainer: Trainer) -> None:
        untrained = trainer.history[0]["loss"]
        row = trainer.history[-1]
        if row["running"] > untrained + 0.5 * abs(untrained) + 1:
            sign = f"the loss has grown from {untrained:.3g} to {row['running']:.3g}"
            raise DivergedError(trainer.position.step, self.run.settings.lr, sign)
        for test in self.tests:
            score = test.score(self.run.vectors, run=self.run)["score"]
            if score is not None:
                row[test.column] = score
