"""The cells of a table or a pandas column, as text or as exact items."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from nplayers import InputError
from word2vec.text.tokenizers import BYTE_ORDER_MARK, commas, exact_item

_CHUNK = 1 << 17  # characters, roughly
_MOST_CELLS = 2048  # in a chunk
_MISSING_IN_PANDAS = ("NAType", "NaTType")
_LISTS = (list, tuple, np.ndarray)


def cell_text(cell: Any) -> str:
    """What a cell says. A missing value says nothing, and a list says what is in it."""
    if isinstance(cell, str):
        return cell
    if cell is None or type(cell).__name__ in _MISSING_IN_PANDAS:
        return ""
    if isinstance(cell, Real):
        if cell != cell:  # Only NaN differs from itself.
            return ""
        # A column of whole numbers turns into floats as soon as one of them is missing.
        return str(cell).removesuffix(".0")
    if isinstance(cell, _LISTS):
        return " ".join(map(cell_text, cell))
    if isinstance(cell, Mapping):
        raise InputError(f"a text is a string, not a whole row such as {cell!r:.40}")
    raise InputError(f"a text is a string, not {cell!r:.40}")


def cell_items(cell: Any) -> list[str]:
    """The items of a basket, which is a list or a text with commas."""
    if isinstance(cell, _LISTS):
        return [exact_item(cell_text(item)) for item in cell]
    return commas(cell_text(cell))


def as_lines(cells: Iterable[Any]) -> Iterator[str]:
    """Chunks of a text that has a line for each cell. A line break in a cell is a space."""
    rest = iter(cells)
    count = 16
    while batch := list(islice(rest, count)):
        text = _one_a_line(batch)
        # A file's text comes without these characters, but JSON and Python strings may hold them.
        yield text.replace("\r", " ").replace("\0", " ").replace(BYTE_ORDER_MARK, "") + "\n"
        # A cell may be a word or a book, so the last ones show how many make a chunk.
        count = min(count * _CHUNK // (len(text) + 1) + 1, _MOST_CELLS)


def _one_a_line(cells: list[Any]) -> str:
    # Most cells are strings of one line, which one call can join.
    with suppress(TypeError):
        text = "\n".join(cells)
        if text.count("\n") == len(cells) - 1:
            return text
    return "\n".join([cell_text(cell).replace("\n", " ") for cell in cells])
