"""CSV and TSV files, row by row."""

import csv
from collections.abc import Iterator
from operator import itemgetter

from nplayers import InputError
from word2vec.text.columns import Table
from word2vec.text.csv_layout import Layout, is_filled
from word2vec.text.opened import OpenedText


def csv_table(text: OpenedText, layout: Layout) -> Table:
    table = Table(text.name, _rows(text, layout))
    for place, name in enumerate(layout.names()):
        table.columns[name] = itemgetter(place)
    return table


def _rows(text: OpenedText, layout: Layout) -> Iterator[list[str]]:
    """The rows below the header, each with as many cells as it has."""
    width = len(layout.first_row)
    header = layout.first_row if layout.has_header else None
    reader = layout.dialect.reader(text.lines(), strict=True)
    last_line = 0  # of the row before
    try:
        filled = filter(is_filled, reader)
        for _ in range(layout.title_rows):
            next(filled)
        for row in reader:
            # An empty row has its delimiters. As in pandas, a line without them is no row.
            is_blank_line = len(row) <= 1 < width and not is_filled(row)
            if len(row) != width:
                row = _fitted(row, layout)
            if row != header and not is_blank_line:  # Files that were joined repeat the header.
                yield row
            last_line = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{text.name}, line {last_line + 1}: {error}. Put a cell that holds a delimiter, a "
            'line break or a " in quotes, and double each " in it. If this is plain text, end '
            "its name in .txt"
        ) from None


def _fitted(row: list[str], layout: Layout) -> list[str]:
    """A row may lack its last cells or have empty ones to spare. Any other has slipped."""
    width = len(layout.first_row)
    is_cut_in_a_cell = len(row) < width and not layout.dialect.has_quotes and '"' in "".join(row)
    if is_filled(row[width:]) or is_cut_in_a_cell:
        raise csv.Error(f"{len(row)} cell(s), where the first row has {width}")
    return row[:width] + [""] * (width - len(row))
