"""A CSV file of the loss that grows while a Trainer trains."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress

from nplayers.callbacks import Callback
from nplayers.tools.files import PATIENCE, PathLike, replacing
from nplayers.tools.history import Row, column_names
from nplayers.trainer import Trainer


class LossFile(Callback):
    """Keeps a CSV file level with the history. It is rewritten only when its columns change.

    On Windows a spreadsheet locks the file. Training goes on, and the file catches up later.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self.names: list[str] = []  # the file's columns
        self.rows_written = 0
        self.rows_seen = 0

    def rewrite(self, history: Sequence[Row], patience: float = PATIENCE) -> None:
        names = column_names(history)
        header = {name: _never_a_formula(name) for name in names}
        with replacing(self.path, patience) as file:
            file.write(_lines(names, [header, *history]))
        self.names = names
        self.rows_written = len(history)

    def on_start(self, trainer: Trainer) -> None:
        self.names = []
        self._catch_up(trainer.history)

    def on_step(self, trainer: Trainer) -> None:
        if len(trainer.history) > self.rows_seen:
            self._catch_up(trainer.history)

    on_epoch = on_step
    on_interrupt = on_step

    def _catch_up(self, history: Sequence[Row]) -> None:
        self.rows_seen = len(history)
        new_rows = history[self.rows_written :]
        with suppress(PermissionError):
            if not set(column_names(new_rows)) <= set(self.names):
                self.rewrite(history, patience=0)
                return
            with open(self.path, "ab") as file:
                file.write(_lines(self.names, new_rows))
            self.rows_written = len(history)


def _lines(names: list[str], rows: Sequence[Row | dict[str, str]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        cells = [row.get(name, "") for name in names]
        writer.writerow(f"{x:.8g}" if isinstance(x, float) else x for x in cells)
    return text.getvalue().encode()


def _never_a_formula(name: str) -> str:
    """A spreadsheet would run a cell that starts with one of these, unless a quote comes first."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
