"""A Trainer's history as columns, and as a CSV file that grows while it trains."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from nplayers.contract import Floats
from nplayers.tools.files import PathLike, replacing
from nplayers.trainer import Callback, Trainer

Row = dict[str, float]
Columns = dict[str, Floats]
STANDARD = ("step", "epoch", "loss", "running", "progress", "seconds")  # the rest are scores


def _names(history: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys([*STANDARD, *(name for row in history for name in row)]))


def as_columns(history: Sequence[Row]) -> Columns:
    """An array for each column, with NaN where a row has no value."""
    return {name: np.array([row.get(name, np.nan) for row in history]) for name in _names(history)}


class LossFile(Callback):
    """Keeps a CSV file level with the history. It is rewritten only when its columns change."""

    def __init__(self, path: PathLike) -> None:
        self.path = path

    def on_start(self, trainer: Trainer) -> None:
        self.names, self.written = _names(trainer.history), len(trainer.history)
        # A spreadsheet would run a name that starts with one of these as a formula.
        header = {name: f"'{name}" if name[0] in "=+-@" else name for name in self.names}
        with replacing(self.path) as file:
            file.write(self._lines([header, *trainer.history]))

    def on_step(self, trainer: Trainer) -> None:
        rows = trainer.history[self.written :]
        if any(name not in self.names for row in rows for name in row):
            self.on_start(trainer)
        elif rows:
            with open(self.path, "ab") as file:
                file.write(self._lines(rows))
            self.written += len(rows)

    on_epoch = on_interrupt = on_step

    def _lines(self, rows: Sequence[Row | dict[str, str]]) -> bytes:
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        for row in rows:
            cells = [row.get(name, "") for name in self.names]
            writer.writerow(f"{x:.8g}" if isinstance(x, float) else x for x in cells)
        return text.getvalue().encode()
