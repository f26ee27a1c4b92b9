"""Showing how far training has come: lines in a terminal, and a growing curve in a notebook."""

import math

from nplayers.callbacks import Callback
from nplayers.tools.history import HOLDOUT, STANDARD
from nplayers.tools.notebook import GrowingCurve, in_notebook
from nplayers.tools.status import StatusLine, write_line
from nplayers.trainer import Trainer

MOST_EPOCH_LINES = 10  # unless there are scores to show


class Progress(Callback):
    """Give it as `Trainer(callbacks=[Progress()])`, or as `train(watch=Progress())`."""

    def on_start(self, trainer: Trainer) -> None:
        self.line = StatusLine()
        self.curve = GrowingCurve() if in_notebook() else None
        self.epochs_a_line = math.ceil(
            (trainer.last_epoch - trainer.position.epoch) / MOST_EPOCH_LINES
        )

    def on_step(self, trainer: Trainer) -> None:
        if not trainer.history:
            return
        if not self.curve:
            self.line.update(lambda: self.status(trainer))
        elif self.curve.is_due():
            self.curve.draw(trainer.history, self.status(trainer))

    def on_epoch(self, trainer: Trainer) -> None:
        if self.curve:
            return
        row = trainer.history[-1]
        scores = "".join(f"  {name} {row[name]:.3f}" for name in row if name not in STANDARD)
        # Counting from the end makes sure that the last epoch gets a line.
        epochs_left = trainer.last_epoch - trainer.position.epoch
        if scores or epochs_left % self.epochs_a_line == 0:
            write_line(self.status(trainer) + scores)

    def on_end(self, trainer: Trainer) -> None:
        self.line.clear()
        if self.curve and trainer.history:
            self.curve.draw(trainer.history, self.status(trainer))

    def status(self, trainer: Trainer) -> str:
        """Such as "epoch 2/3   50%  loss 2.817  holdout 2.903  0:12 left"."""
        position = trainer.position
        epochs = trainer.last_epoch
        epoch = position.epoch + 1 if position.batch else position.epoch
        parts = [
            f"epoch {epoch}/{epochs}",
            f"{position.progress / epochs:4.0%}",
            f"loss {trainer.history[-1]['running']:.3f}",
        ]
        measured = [row[HOLDOUT] for row in trainer.history if HOLDOUT in row]
        if measured:
            parts.append(f"holdout {measured[-1]:.3f}")
        return "  ".join([*parts, *self.timing(trainer)])

    def timing(self, trainer: Trainer) -> list[str]:
        """The time that is left, or else the time so far. A subclass may add a speed."""
        position = trainer.position
        epochs_left = trainer.last_epoch - position.progress
        # Batches that report no progress leave nothing to go by in the first epoch.
        if not epochs_left or not position.progress:
            return [f"{position.seconds:.1f} s"]
        seconds_left = round(position.seconds * epochs_left / position.progress)
        minutes, seconds = divmod(seconds_left, 60)
        return [f"{minutes}:{seconds:02} left"]
