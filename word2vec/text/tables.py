"""Small tables, such as test sets, as rows of cells."""

import csv
import re

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.reading import read_text

_COMMENT = re.compile(r'[" ]*#(?!\w+[\s;,"]+#\w)')  # but not a row of hashtags


def read_table(path: PathLike, encoding: str = "utf-8") -> list[tuple[int, list[str]]]:
    """The line number and cells of each row that holds something. `#` starts a comment line.

    Cells are parted by tabs, semicolons, commas or spaces: the first that most lines have.
    """
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    kept = [(n, line) for n, line in lines if "#" not in line or not _COMMENT.match(line)]
    data = [line for _, line in kept[:500] if line.strip() and not line.startswith(":")]
    mark = next((m for m in "\t;," if 2 * sum(m in line for line in data) > len(data)), None)
    try:
        return [
            (n, row) for n, line in kept if (row := _cells(line, mark) if mark else line.split())
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}") from None


def _cells(line: str, mark: str) -> list[str]:
    cells = [c.strip() for c in next(csv.reader([line], delimiter=mark, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells
