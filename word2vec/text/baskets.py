"""Files with a basket on each line: items, which may hold spaces, between commas."""

import csv
from collections import defaultdict
from collections.abc import Iterator

from nplayers import InputError
from word2vec.text.csv_layout import Dialect, Layout, filled_rows
from word2vec.text.opened import OpenedText
from word2vec.text.tokenizers import exact_item


def read_baskets(text: OpenedText, first_lines: list[str]) -> Iterator[list[str]]:
    """The items of each line. One in quotes may hold a comma."""
    reader = _dialect(first_lines).reader(text.lines(), strict=True)
    try:
        for row in reader:
            is_for_excel = reader.line_num == 1 and row[:1] == ["sep="]
            if not is_for_excel:
                yield [exact_item(cell) for cell in row]
    except csv.Error as error:
        raise InputError(
            f'{text.name}, line {reader.line_num}: {error}. Put an item that holds a " in '
            'quotes, and double each " in it'
        ) from None


def look_like_baskets(lines: list[str]) -> bool:
    """Whether cells come again in other places, which those of tables and of prose seldom do."""
    rows = filled_rows(_dialect(lines), lines)
    places_of = defaultdict(set)
    cells = []
    for row in rows:
        for place, cell in enumerate(row):
            if cell:
                places_of[cell].add(place)
                cells.append(cell)
    moving = [cell for cell in cells if len(places_of[cell]) > 1]
    sizes = {sum(map(bool, row)) for row in rows}
    # Ratings move about in a table too, but under a header and in rows of one size.
    return len(moving) > 0.3 * len(cells) and len(sizes) > 1 and not has_keys(Layout(lines))


def has_keys(layout: Layout) -> bool:
    """Whether rows hold more than a basket: numbers under a header, or the basket in one cell."""
    holds_lists = [any("," in cell for cell in row) for row in layout.rows]
    return layout.has_named_numbers() or (
        layout.is_even and sum(holds_lists) > len(layout.rows) / 2
    )


def _dialect(lines: list[str]) -> Dialect:
    """Commas, unless a spreadsheet has put semicolons or tabs in their place."""

    def lines_with(delimiter: str) -> int:
        return sum(delimiter in line.strip() for line in lines)

    return Dialect(max(",;\t", key=lines_with))
