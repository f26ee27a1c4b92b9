"""A test's file taken apart: titles, a header, `: section` lines and the rows of questions."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from statistics import mode

from nplayers import InputError
from word2vec.text.numbers import parse_number
from word2vec.text.tables import Row

GAP = "___"
_SECTION = re.compile(r":( |\w\w|$)")  # An emoticon, such as :) or :D, is a word.
# A faulty number, such as NaN, 1.5x or "about 7", is not a column's name.
_NAME = re.compile(r"(?i)(?!(nan|inf|infinity|n/?a|null|none|.* \d\d?([.,]\d+)?)$)[^\W\d_]")
_MOST_TITLES = 10


class Table:
    """Columns count from 0 here, and from 1 in all that the user reads or writes."""

    def __init__(self, file: str, rows: list[Row], is_header: Callable[[Row], bool]) -> None:
        """`is_header` knows a header by its names. Others show by standing above numbers."""
        self.file = file
        self.rows: list[Row] = []
        self.sections: dict[int, str] = {}  # The section of each line that is in one.
        self._take_sections(rows)
        if not self.rows:
            raise InputError(f"{file} holds no questions")

        # The lower half shows what a usual row is like, since titles and the header are above it.
        self._sample = self.rows[len(self.rows) // 2 :]
        self.width = mode(len(row.cells) for row in reversed(self._sample))
        self.number_columns = self.columns_where(lambda cell: parse_number(cell) is not None)
        self.gap_columns = self.columns_where(lambda cell: GAP in cell)

        self.header: list[str] = []
        self._take_header(is_header)
        if not self.rows:
            raise InputError(f"{file} holds no questions")

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def columns_where(self, holds: Callable[[str], object]) -> list[int]:
        """The columns in which at least half of the cells pass a check."""
        columns = []
        for column in range(self.width):
            passed = [row for row in self._sample if holds(row.cell(column))]
            if len(passed) >= len(self._sample) / 2:
                columns.append(column)
        return columns

    def columns_named(self, pattern: str) -> list[int]:
        return [i for i, name in enumerate(self.header) if re.fullmatch(pattern, name.lower())]

    def labels(self, columns: Sequence[int]) -> list[str | int]:
        """What the user calls these columns: by name, or else by number."""
        names = dict(enumerate(self.header))
        return [names.get(column) or column + 1 for column in columns]

    def select(self, columns: list[int]) -> list[Row]:
        """Each row with the cells of these columns alone."""
        # A cell too many may be half of a word or of a decimal number. Only a table that ends
        # in columns with no name and no use, such as raters' marks, may be ragged.
        may_be_ragged = not self.header and max(columns) < self.width - 1
        width = len(self.header) or self.width
        for row in self.rows:
            if len(row.cells) > width and not may_be_ragged:
                raise self.fault(row.line, f"{width} columns")
        return [Row(row.line, [row.cell(column) for column in columns]) for row in self.rows]

    def fault(self, line: int, expected: str) -> InputError:
        found = next(" | ".join(row.cells) for row in self.rows if row.line == line)
        return InputError(f"{self.file}, line {line}: expected {expected}, not {found!r:.60}")

    def _take_sections(self, rows: list[Row]) -> None:
        section = None
        for row in rows:
            text = " ".join(row.cells).strip()
            if _SECTION.match(text):
                section = text.lstrip(": ")
                continue
            self.rows.append(row)
            if section is not None:
                self.sections[row.line] = section

    def _take_header(self, is_header: Callable[[Row], bool]) -> None:
        """Find the header, if there is one, and drop it and the titles from the rows."""
        top = [row for row in self.rows[:_MOST_TITLES] if row.line not in self.sections]
        header = next(filter(is_header, top), None) or self._header_above_numbers(top)
        if header:
            self.header = self._names(header)
            self.rows = self.rows[self.rows.index(header) + 1 :]
            return

        titles = list(takewhile(lambda row: not self._is_question(row), top))
        if self.sections and len(top) == 1:
            titles = top  # A lone line above the first section is a title, even of four words.
        for row in titles:
            lacks_one_cell = len(row.cells) == self.width - 1 and " " not in "".join(row.cells)
            if lacks_one_cell and not self.sections:
                raise self.fault(row.line, f"a header or a question in {self.width} columns")
        self.rows = self.rows[len(titles) :]

    def _header_above_numbers(self, top: list[Row]) -> Row | None:
        """The first row of the usual width that names a column, or else the last of any width."""
        header = None
        for row in top:
            if self._names_a_column(row):
                header = row
                if len(row.cells) == self.width:
                    break
            elif self._is_question(row):
                break
        return header

    def _names(self, header: Row) -> list[str]:
        """A name for each column, or none if they may stand above the wrong columns."""
        lacks_names = len(header.cells) + header.padding < self.width
        # Where spaces part the cells, they cut "Word 1" in two.
        is_cut_up = len(header.cells) > self.width and header.cell(1) == "1"
        if lacks_names or is_cut_up:
            return []
        return header.cells + [""] * (self.width - len(header.cells))

    def _is_question(self, row: Row) -> bool:
        numbers = [parse_number(row.cell(column)) for column in self.number_columns]
        has_number = any(number is not None for number in numbers)
        return has_number or len(row.cells) == self.width or GAP in "".join(row.cells)

    def _names_a_column(self, row: Row) -> bool:
        """Whether the row has a name where the others have a number or a sentence with a gap."""
        cells = [cell for cell in row.cells if cell]
        if cells == [str(number) for number in range(len(cells))] and len(cells) > 2:
            # This is how pandas heads columns that have no names, unless words are numbers too.
            return len(self.number_columns) < len(cells)
        above_numbers = [row.cell(column) for column in self.number_columns]
        above_gaps = [row.cell(column) for column in self.gap_columns]
        too_short_for_sentences = [cell for cell in above_gaps if len(cell.split()) <= 2]
        names = above_numbers + too_short_for_sentences
        return any(_NAME.match(name) and GAP not in name for name in names)
