"""Small tables, such as test sets, as rows of cells."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from nplayers.tools.files import PathLike
from word2vec.text.reading import read_text

# A comment starts with #, maybe inside a spreadsheet's quotes. A row of hashtags is no comment,
# nor is one that begins with a spreadsheet's error, such as #N/A.
_COMMENT = re.compile(r'[" ]*#(?!\w+[\s;,"]+#\w|N/A|DIV/0!|NAME\?|(NUM|REF|VALUE)!)')
# Many tests write their header as a comment: "# Word 1", a tab, "Word 2" and so on.
_COMMENTED_HEADER = re.compile(r"(?i)#(.*[\t;,])? *word[ _]?1[\t;,]")
_SAMPLE_LINES = 500  # enough to tell which delimiter a table uses


class Row(NamedTuple):
    line: int  # counted from 1
    cells: list[str]
    padding: int = 0  # the number of empty cells that ended the row

    def cell(self, column: int) -> str:
        """A short row's missing cells are empty."""
        return self.cells[column] if column < len(self.cells) else ""


def read_table(path: PathLike, encoding: str = "utf-8") -> list[Row]:
    """The rows that hold something, less the empty cells that end them. `#` starts a comment.

    Cells are parted by tabs, semicolons, commas or spaces: the first that most lines have.
    """
    lines = [_without_comment(line) for line in read_text(path, encoding).split("\n")]
    rows = []
    for line, raw_cells in _split(lines, _find_delimiter(lines)):
        cells = [cell.strip() for cell in raw_cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells, padding=len(raw_cells) - len(cells)))
    return rows


def _without_comment(line: str) -> str:
    if _COMMENTED_HEADER.match(line):
        return line.removeprefix("#")
    return "" if _COMMENT.match(line) else line


def _find_delimiter(lines: list[str]) -> str | None:
    """The first of tab, semicolon and comma that most lines hold, if there is one."""
    # A line that starts with a colon is a section's title, which has no cells.
    rows = [line for line in lines if line.strip() and not line.startswith(":")][:_SAMPLE_LINES]
    for delimiter in "\t;,":
        rows_with_it = [row for row in rows if delimiter in row]
        if len(rows_with_it) > len(rows) / 2:
            return delimiter
    return None


def _split(lines: list[str], delimiter: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. A row is one line, unless a quoted cell goes on."""
    start = 0
    while start < len(lines):
        row = _quoted_row(lines, start, delimiter) if delimiter else None
        if row is None:
            row = [re.sub(r'^ *"(.*)" *$', r"\1", cell) for cell in lines[start].split(delimiter)]
        yield start + 1, row
        start += 1 + "".join(row).count("\n")


def _quoted_row(lines: list[str], start: int, delimiter: str) -> list[str] | None:
    """The cells by CSV's rules, or None if a quotation mark in this row is just a character."""
    rest = (lines[index] + "\n" for index in range(start, len(lines)))
    try:
        cells = next(csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    # Two lone quotation marks would make one cell of all the rows between them.
    swallows_rows = any("\n" in cell and cell.count(delimiter) >= 2 for cell in cells)
    return None if swallows_rows else cells
