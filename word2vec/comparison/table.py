"""A comparison's figures, and how they are laid out as text."""

import textwrap
import unicodedata
from dataclasses import dataclass
from typing import Any

from nplayers.tools.status import inert

NO_VALUE = "-"
GAP = "  "
Column = list[str]  # a heading, then a cell for each row


@dataclass(repr=False)
class Comparison:
    """It prints as a table. `word2vec compare --json` prints these fields.

    runs:   {name, settings, words, finished, seconds, loss, holdout, scores, mean} for each, with
            None for what is not known. `settings` holds only those that differ
    tests:  {name, file, kind, answered, total} for each; `scores` goes by these names
    """

    runs: list[dict[str, Any]]
    tests: list[dict[str, Any]]
    shared_words: int | None
    losses_comparable: bool
    notes: list[str]

    def __repr__(self) -> str:
        return self.table()

    def table(self, width: int | None = None) -> str:
        """Columns that do not fit in `width` go on below, beside the runs' names again."""
        names = _padded(["run", *(run["name"] for run in self.runs), "covered"], to_the_left=True)
        columns = self._setting_columns() + self._figure_columns() + self._score_columns()
        paragraphs = [_lines(block) for block in _blocks(names, columns, width)]
        notes = [inert(note) for note in self.notes]
        if width:
            notes = [textwrap.fill(note, width, subsequent_indent=GAP) for note in notes]
        if notes:
            paragraphs.append(notes)
        return "\n\n".join("\n".join(lines) for lines in paragraphs)

    def _setting_columns(self) -> list[Column]:
        columns = []
        for name in dict.fromkeys(name for run in self.runs for name in run["settings"]):
            cells = [_setting(run["settings"], name) for run in self.runs]
            columns.append(_padded([name.replace("_", "-"), *cells, ""], to_the_left=True))
        return columns

    def _figure_columns(self) -> list[Column]:
        figures = [("words", "vocabulary", ",d"), ("seconds", "seconds", ",.1f")]
        if self.losses_comparable:
            figures += [("loss", "last loss", ".3f"), ("holdout", "held-out loss", ".3f")]
        columns = []
        for key, heading, style in figures:
            values = [run[key] for run in self.runs]
            if any(value is not None for value in values):
                cells = [NO_VALUE if value is None else format(value, style) for value in values]
                columns.append(_padded([heading, *cells, ""]))
        return columns

    def _score_columns(self) -> list[Column]:
        columns = []
        for test in self.tests:
            cells = [_score(run["scores"][test["name"]]) for run in self.runs]
            covered = f"{test['answered'] / test['total']:.0%}"
            columns.append(_padded([test["name"], *cells, covered]))
        if len(self.tests) > 1:
            columns.append(_padded(["mean", *(_score(run["mean"]) for run in self.runs), ""]))
        return columns


def _setting(settings: dict[str, Any], name: str) -> str:
    if name not in settings:
        return NO_VALUE
    value = settings[name]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return "none" if value is None else str(value)


def _score(score: float | None) -> str:
    return NO_VALUE if score is None else f"{100 * score:.1f}"


def _padded(cells: Column, to_the_left: bool = False) -> Column:
    """The cells at one width. Numbers go to the right."""
    cells = [inert(cell) for cell in cells]
    widest = max(map(_width, cells))
    padded = []
    for cell in cells:
        spaces = " " * (widest - _width(cell))
        padded.append(cell + spaces if to_the_left else spaces + cell)
    return padded


def _width(text: str) -> int:
    """In a terminal an accent takes no room, and a Chinese or Korean character takes two."""
    letters = [each for each in text if not unicodedata.combining(each)]
    wide = [each for each in letters if unicodedata.east_asian_width(each) in ("W", "F")]
    return len(letters) + len(wide)


def _blocks(names: Column, columns: list[Column], width: int | None) -> list[list[Column]]:
    """Each block has the names, and as many of the other columns as fit, but at least one."""
    blocks = [[names]]
    for column in columns:
        headings = GAP.join(each[0] for each in [*blocks[-1], column])
        if width and _width(headings) > width and len(blocks[-1]) > 1:
            blocks.append([names])
        blocks[-1].append(column)
    return blocks


def _lines(block: list[Column]) -> list[str]:
    rows = list(zip(*block, strict=True))
    _, *coverages = rows[-1]
    if not "".join(coverages).strip():
        rows.pop()  # The block holds no test.
    return [GAP.join(row).rstrip() for row in rows]
