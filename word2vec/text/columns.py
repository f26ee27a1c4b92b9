"""A table that is a corpus, and which of its columns holds the text."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from statistics import fmean
from typing import Any, NamedTuple

from nplayers import InputError
from word2vec.text.cells import cell_text
from word2vec.text.reading import NotTextError
from word2vec.text.sources import some_of

SAMPLE_ROWS = 200  # enough to tell what each column holds

_SENTENCE = 5  # words; names, dates and labels have fewer
_USUAL_NAMES = {"text", "body", "content", "sentence", "review", "comment", "message", "document"}

Getter = Callable[[Any], Any]  # from a row to one of its cells


class Table:
    """Rows that stream past once. Only the first few, the `sample`, can be looked at before."""

    def __init__(self, name: str, rows: Iterator[Any]) -> None:
        self.name = name
        self.sample = list(islice(rows, SAMPLE_ROWS))
        self.rows = chain(self.sample, rows)
        self.columns: dict[str, Getter] = {}

    def getter(self, column: str) -> Getter:
        """The column of this name, or else the one that differs only in how it is typed."""
        if column in self.columns:
            return self.columns[column]
        alike = [name for name in self.columns if same_name(name, column)]
        if len(alike) != 1:
            raise InputError(f"{self.name} has no column {column!r}: {self.listing()}")
        return self.columns[alike[0]]

    def listing(self) -> str:
        return "its columns are " + some_of([repr(name) for name in self.columns], 30)


def same_name(one: str, other: str) -> bool:
    """Whether two columns' names are the same but for case, spaces and underscores."""

    def plain(name: str) -> str:
        return "".join(name.casefold().replace("_", " ").split())

    return plain(one) == plain(other)


class _Content(NamedTuple):
    """What a sample shows of a column."""

    words: float  # in a cell, on average
    is_wordy: bool  # whether few of these are numbers, as they are in dates
    is_varied: bool  # whether few cells repeat, as labels do


def _content(cells: list[Any]) -> _Content:
    texts = [cell_text(cell)[:1000].strip() for cell in cells]
    filled = [text for text in texts if text]
    if not filled:
        return _Content(words=0, is_wordy=False, is_varied=False)
    pieces = " ".join(filled).split()
    return _Content(
        words=len(pieces) / len(filled),
        is_wordy=fmean(any(map(str.isalpha, piece)) for piece in pieces) > 0.6,
        is_varied=len(set(filled)) > len(filled) / 2,
    )


def is_running_text(cells: list[Any], name: str = "") -> bool:
    """Whether these cells are sentences, or else short phrases that are no labels."""
    content = _content(cells)
    if not content.is_wordy or content.words < 1.5:
        return False
    return content.words >= _SENTENCE or content.is_varied or name.lower() in _USUAL_NAMES


def text_column(table: Table) -> str:
    """The one column that holds running text. In doubt, the user has to name it."""
    words = {}
    for name, getter in table.columns.items():
        cells = [getter(row) for row in table.sample]
        if len(table.columns) == 1 or is_running_text(cells, name):
            words[name] = _content(cells).words
    if not words:
        raise NotTextError(
            f"{table.name} has no column of running text: name the `column` to read, with "
            f"`group_by` if each row is an event, or for baskets add `tokenizer='commas'`; "
            f"{table.listing()}"
        )

    # Beside sentences, a column of far fewer words holds people's names or the like.
    most = max(words.values())
    rivals = [name for name in words if words[name] >= min(_SENTENCE, most / 2)]
    if len(rivals) > 1:
        raise InputError(
            f"{table.name} has text in {' and '.join(map(repr, rivals))}: name the `column` to "
            f"read; {table.listing()}"
        )
    return rivals[0]
