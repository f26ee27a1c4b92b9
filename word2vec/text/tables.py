"""Small tables, such as test sets, as rows of cells."""

import csv
import re

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.reading import read_text

# A comment starts with #, maybe inside a spreadsheet's quotes. A row of hashtags is no comment.
_COMMENT = re.compile(r'[" ]*#(?!\w+[\s;,"]+#\w)')
_SAMPLE_LINES = 500  # enough to tell which delimiter a table uses


def read_table(path: PathLike, encoding: str = "utf-8") -> list[tuple[int, list[str]]]:
    """The line number and cells of each row that holds something. `#` starts a comment line.

    Cells are parted by tabs, semicolons, commas or spaces: the first that most lines have.
    """
    all_lines = read_text(path, encoding).split("\n")
    lines = {number: line for number, line in enumerate(all_lines, 1) if not _COMMENT.match(line)}
    delimiter = _find_delimiter(list(lines.values())[:_SAMPLE_LINES])
    rows = []
    for number, line in lines.items():
        try:
            cells = _split_cells(line, delimiter) if delimiter else line.split()
        except csv.Error as error:
            raise InputError(f"{path} is not a table: {error}") from None
        if cells:
            rows.append((number, cells))
    return rows


def _find_delimiter(lines: list[str]) -> str | None:
    """The first of tab, semicolon and comma that most lines hold, if there is one."""
    # A line that starts with a colon is a section's title, which has no cells.
    rows = [line for line in lines if line.strip() and not line.startswith(":")]
    for delimiter in "\t;,":
        rows_with_it = [row for row in rows if delimiter in row]
        if len(rows_with_it) > len(rows) / 2:
            return delimiter
    return None


def _split_cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader)]
    # A spreadsheet pads its short rows with empty cells.
    while cells and not cells[-1]:
        cells.pop()
    return cells
