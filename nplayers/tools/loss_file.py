"""A CSV file of the loss that grows while a Trainer trains."""

import csv
import io
from collections.abc import Sequence

from nplayers.callbacks import Callback
from nplayers.tools.files import PathLike, replacing
from nplayers.tools.history import Row, column_names
from nplayers.trainer import Trainer


class LossFile(Callback):
    """Keeps a CSV file level with the history. It is rewritten only when its columns change."""

    def __init__(self, path: PathLike) -> None:
        self.path = path

    def rewrite(self, history: Sequence[Row]) -> None:
        self.names = column_names(history)
        header = {name: _never_a_formula(name) for name in self.names}
        with replacing(self.path) as file:
            file.write(self._lines([header, *history]))
        self.rows_written = len(history)

    def on_start(self, trainer: Trainer) -> None:
        self.rewrite(trainer.history)

    def on_step(self, trainer: Trainer) -> None:
        new_rows = trainer.history[self.rows_written :]
        if not new_rows:
            return
        if not set(column_names(new_rows)) <= set(self.names):
            self.rewrite(trainer.history)
            return
        with open(self.path, "ab") as file:
            file.write(self._lines(new_rows))
        self.rows_written += len(new_rows)

    on_epoch = on_step
    on_interrupt = on_step

    def _lines(self, rows: Sequence[Row | dict[str, str]]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in rows:
            cells = [row.get(name, "") for name in self.names]
            writer.writerow(f"{x:.8g}" if isinstance(x, float) else x for x in cells)
        return text.getvalue().encode()


def _never_a_formula(name: str) -> str:
    """A spreadsheet would run a cell that starts with one of these, unless a quote comes first."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
