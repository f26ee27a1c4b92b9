"""A Trainer's bookkeeping: how far it has come, and the mean loss so far."""

from dataclasses import dataclass
from typing import NamedTuple

Row = dict[str, float]


class LossSum(NamedTuple):
    """Python's floats, because a float32 sum stops growing after some millions of examples."""

    loss: float = 0.0
    weight: float = 0.0

    def plus(self, mean_loss: float, weight: float) -> LossSum:
        return LossSum(self.loss + mean_loss * weight, self.weight + weight)

    @property
    def mean(self) -> float:
        return self.loss / self.weight


@dataclass
class Position:
    """With the weights and the optimizer, this is all that resuming needs."""

    seed: int  # `fit` shuffles by this and the epoch alone
    step: int = 0
    epoch: int = 0  # finished epochs
    batch: int = 0  # finished batches of this epoch
    progress: float = 0.0  # in epochs
    seconds: float = 0.0
    since_row: LossSum = LossSum()
    since_epoch: LossSum = LossSum()

    def count_step(self, mean_loss: float, weight: float) -> None:
        self.step += 1
        self.batch += 1
        self.since_row = self.since_row.plus(mean_loss, weight)
        self.since_epoch = self.since_epoch.plus(mean_loss, weight)

    def count_epoch(self) -> None:
        self.epoch += 1
        self.batch = 0
        self.since_epoch = LossSum()

    def add_row(self, history: list[Row]) -> None:
        """Record the steps since the last row."""
        row = {
            "step": self.step,
            "epoch": self.epoch + 1,
            "loss": self.since_row.mean,
            "running": self.since_epoch.mean,
            "progress": self.progress,
            "seconds": self.seconds,
        }
        history.append(row)
        self.since_row = LossSum()
