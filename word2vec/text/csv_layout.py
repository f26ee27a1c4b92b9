"""What the first lines of a CSV or TSV file show: its delimiter, its quoting and its header."""

import csv
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from word2vec.text.columns import is_running_text, same_name
from word2vec.text.numbers import parse_number
from word2vec.text.opened import LONGEST_OPENING, OpenedText

CSV_SUFFIXES = (".csv", ".tsv", ".tab")

_FEWEST_ROWS = 20  # to judge by
_DELIMITERS = "\t;,"
_NO_DELIMITER = "\x1f"  # a control character, for a table of one column
_MOST_TITLE_ROWS = 20
_LONGEST_CELL = 1 << 26  # characters

Rows = list[list[str]]


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    has_quotes: bool = True  # If not, a quotation mark is a character like any other.

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        # The csv module has one limit for the whole program, and a long article passes it.
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )


class Layout:
    """`wanted` is a column that the user has named, which shows where the header is."""

    def __init__(self, lines: list[str], wanted: str | None = None) -> None:
        self.dialect = _find_dialect(lines)
        rows = filled_rows(self.dialect, lines)
        # The lines may stop inside a quoted cell, and that row then lacks its other cells.
        self.is_cut_in_a_cell = bool(rows) and rows[-1][-1].endswith("\n")
        self.is_even = _evenness(rows) > 0.9  # whether nearly all rows have as many cells

        named = _row_that_names(rows, wanted)
        self.title_rows = _count_title_rows(rows) if named is None else named
        rows = rows[self.title_rows :]
        self.first_row = rows[0] if rows else []
        self.has_header = named is not None or _has_header(rows)
        self.rows = rows[1:] if self.has_header else rows

    def names(self) -> list[str]:
        """A column with no name of its own goes by its place, from 1."""
        names: list[str] = []
        for place, cell in enumerate(self.first_row, 1):
            name = cell.strip()
            if not self.has_header or not name or name in names:
                name = str(place)
            names.append(name)
        return names

    def columns(self) -> Rows:
        return [_column(self.rows, place) for place in range(len(self.first_row))]

    def has_named_numbers(self) -> bool:
        """Whether a header stands over a column of numbers, which neither prose nor baskets do."""
        if not (self.is_even and self.has_header):
            return False
        return any(_are_numbers(cells) for cells in self.columns())

    def is_plainly_a_table(self) -> bool:
        """Whether a file is a table although its name does not say so."""
        if not self.is_even or len(self.rows) < 2:
            return False
        if self.has_named_numbers():
            return True
        # Lines of prose may each hold one comma, so commas count only under a header.
        if self.dialect.delimiter != "\t" and not self.has_header:
            return False
        columns = self.columns()
        has_keys = any(all(len(cell.split()) == 1 for cell in cells) for cells in columns)
        return has_keys and any(is_running_text(cells) for cells in columns)


def layout_of(text: OpenedText, wanted: str | None) -> Layout:
    """A file's layout. Where each row holds a long document, it takes many lines to see it."""
    is_named_a_table = text.suffix in CSV_SUFFIXES
    count = 1000 if is_named_a_table else 40  # Most other files are prose, and a glance will do.
    while True:
        lines = text.first_lines(count)
        layout = Layout(lines, wanted)
        may_be_a_table = is_named_a_table or layout.is_cut_in_a_cell
        if len(layout.rows) >= _FEWEST_ROWS or not may_be_a_table:
            return layout
        if len(lines) == count:
            count *= 4
        elif text.is_short or len(text.opening) >= LONGEST_OPENING:
            return layout
        else:
            text.look_further()


def filled_rows(dialect: Dialect, lines: list[str]) -> Rows:
    return [row for row in dialect.reader(lines) if is_filled(row)]


def is_filled(row: list[str]) -> bool:
    return bool("".join(row).strip())


def _find_dialect(lines: list[str]) -> Dialect:
    """The dialect that cuts the most lines into the same number of cells."""
    whole_text = "".join(lines)
    dialects = [
        Dialect(delimiter, has_quotes=delimiter != "\t" or _quotes_its_cells(lines))
        for delimiter in _DELIMITERS
        if delimiter in whole_text
    ]
    rows_by_dialect = {dialect: filled_rows(dialect, lines) for dialect in dialects}
    dialects.sort(key=lambda dialect: -_evenness(rows_by_dialect[dialect]))
    if dialects and _evenness(rows_by_dialect[dialects[0]]) > 0.5:
        return dialects[0]
    # The rows are ragged, so only the first can tell a damaged table from one of one column.
    for dialect in dialects:
        if any(len(row) > 1 for row in rows_by_dialect[dialect][:1]):
            return dialect
    return Dialect(_NO_DELIMITER, has_quotes=_quotes_its_cells(lines))


def _quotes_its_cells(lines: list[str]) -> bool:
    """Spreadsheets quote cells between tabs too, but most programs write them as they are."""
    quoted = Dialect("\t")
    rows = filled_rows(quoted, lines)
    if rows == filled_rows(Dialect("\t", has_quotes=False), lines):
        return False
    # A stray quotation mark swallows the rows that follow it, tabs and all.
    if any("\t" in cell and "\n" in cell for row in rows for cell in row):
        return False
    try:
        list(quoted.reader(lines, strict=True))
    except csv.Error as error:
        return "end of data" in str(error)  # These lines may stop in the middle of a cell.
    return True


def _evenness(rows: Rows) -> float:
    """The share of the rows that have the commonest number of cells, counting from two."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _row_that_names(rows: Rows, wanted: str | None) -> int | None:
    if wanted is None or wanted.isdigit():  # A number is a column's place.
        return None
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        # A title may be the same word as a column's name, but it stands alone.
        is_title = not is_filled(row[1:]) and number < _count_title_rows(rows)
        if not is_title and any(same_name(cell, wanted) for cell in row):
            return number
    return None


def _count_title_rows(rows: Rows) -> int:
    """The table begins at the first row that fills the columns that most rows fill."""
    # The first column does not count, since pandas gives its row numbers no name.
    places = Counter(place for row in rows for place, cell in enumerate(row) if place and cell)
    usual = [place for place, count in places.items() if count > len(rows) / 2]
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if all(place < len(row) and row[place] for place in usual):
            # A first row of data may lack a cell too, but a title holds no more than two.
            is_title = [sum(map(bool, above)) <= 2 for above in rows[:number]]
            return number if all(is_title) else is_title.index(False)
    return 0


def _has_header(rows: Rows) -> bool:
    """Whether the first row is names: no number, no sentence, and nothing that comes again."""
    if not rows:
        return False
    for place, cell in enumerate(rows[0]):
        longest_name = 1 if len(rows[0]) == 1 else 4
        if parse_number(cell) is not None or len(cell.split()) > longest_name:
            return False
        # Files that were joined into one repeat their whole header.
        below = [row for row in rows if row != rows[0]]
        if not below or (cell and cell in _column(below, place)):
            return len(rows) == 1
    return True


def _column(rows: Rows, place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]


def _are_numbers(cells: list[str]) -> bool:
    return sum(parse_number(cell) is not None for cell in cells) > 0.9 * len(cells)
