"""The texts of a file that is to be embedded. Unlike a corpus, it must lose no row."""

import os
from collections.abc import Iterator
from copy import copy
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.baskets import read_baskets
from word2vec.text.cells import cell_items, cell_text
from word2vec.text.columns import SAMPLE_ROWS, Table
from word2vec.text.csv_layout import CSV_SUFFIXES, Layout, layout_of
from word2vec.text.csv_tables import csv_table
from word2vec.text.json_tables import is_json, json_table
from word2vec.text.opened import OpenedText
from word2vec.text.sources import open_text
from word2vec.text.unpacking import open_bytes
from word2vec.text.warning import warn


def texts_in(
    path: PathLike, column: str | None, baskets: bool, encoding: str, errors: str
) -> Iterator[Any]:
    """Each line, or each cell of a table's `column`; with `baskets`, as a list of items."""
    with open_bytes(path) as file:
        text = open_text(os.fspath(path), file, encoding, errors)
        if column is not None:
            table = _table(text, column)
            cells = map(table.getter(column), table.rows)
            yield from map(cell_items if baskets else cell_text, cells)
        elif baskets and not is_json(text):
            yield from read_baskets(text, text.first_lines(SAMPLE_ROWS))
        else:
            _check_not_a_table(text)
            yield from text.lines()


def _check_not_a_table(text: OpenedText) -> None:
    """A table's header would shift every row, and its other columns would pass for text."""
    if is_json(text) or text.suffix in CSV_SUFFIXES:
        listing = _table(text, None).listing()
        raise InputError(f"{text.name} is a table: name the `column` to read; {listing}")
    if layout_of(text, None).is_plainly_a_table():
        warn(f"{text.name} looks like a table, but whole lines are read: `column` names a column")


def _table(text: OpenedText, column: str | None) -> Table:
    if is_json(text):
        return json_table(text)
    layout = layout_of(text, column)
    table = csv_table(text, _keeping_every_row(layout))
    table.columns = dict(zip(layout.names(), table.columns.values(), strict=True))
    return table


def _keeping_every_row(layout: Layout) -> Layout:
    """A corpus drops rows that repeat the header, and half-empty first rows as titles."""
    plain = copy(layout)
    plain.has_header = False
    plain.title_rows = layout.title_rows + 1 if layout.has_header else 0
    return plain
