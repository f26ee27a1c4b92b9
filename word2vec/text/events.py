"""A table of events, such as who saw which film when, as one sequence for each user."""

import re
from array import array
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np

from nplayers import InputError
from word2vec.text.cells import cell_text
from word2vec.text.columns import Table
from word2vec.text.numbers import parse_number
from word2vec.text.tokenizers import exact_item

_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class _Names(dict[str, int]):
    """Gives a cell the number of the name in it. `numbers` lists the names in order of number."""

    def __init__(self) -> None:
        self.numbers = {"": 0}

    def __missing__(self, cell: str) -> int:
        self[cell] = self.numbers.setdefault(exact_item(cell), len(self.numbers))
        return self[cell]


class Events:
    """Keeps 16 bytes for each event until all have come, since any row may be any user's."""

    def __init__(self, column: str | None, group_by: str, order_by: str | None) -> None:
        self.column = column
        self.group_by = group_by
        self.order_by = order_by
        self.item_names = _Names()
        self.group_names = _Names()
        self.items = array("i")
        self.groups = array("i")
        self.times = array("d")
        self.clock = _Clock()
        self.incomplete = 0  # rows with an item or a group, but not both

    def add(self, table: Table) -> None:
        if self.column is None:
            raise InputError(f"name the `column` of {table.name} with the items: {table.listing()}")
        item_of = table.getter(self.column)
        group_of = table.getter(self.group_by)
        time_of = None if self.order_by is None else table.getter(self.order_by)
        for row in table.rows:
            cell = item_of(row)
            if isinstance(cell, list):
                raise InputError(f"{table.name} has a list in each row: leave out `group_by`")
            item = self.item_names[cell_text(cell)]
            group = self.group_names[cell_text(group_of(row))]
            if item and group:
                self.items.append(item)
                self.groups.append(group)
                if time_of:
                    self.times.append(self.clock.read(table.name, cell_text(time_of(row))))
            elif item or group:
                self.incomplete += 1

    def sequences(self) -> Iterator[list[str]]:
        """Each group's items. Groups, and events of the same time, keep the table's order."""
        self.clock.check()
        groups = np.array(self.groups)
        keys = [groups] if self.order_by is None else [np.array(self.times), groups]
        order = np.lexsort(keys)
        items = np.array(self.items)[order]
        starts = np.flatnonzero(np.diff(groups[order], prepend=0))
        names = list(self.item_names.numbers)
        for start, end in pairwise([*starts.tolist(), len(items)]):
            yield [names[item] for item in items[start:end].tolist()]


class _Clock:
    """Reads times as numbers. Sorted as text, 10 would come before 9."""

    def __init__(self) -> None:
        self.has_whole_numbers = False
        self.has_fractions = False
        self.doubt: InputError | None = None

    def read(self, name: str, cell: str) -> float:
        """A number as it is, and a date as its seconds."""
        cell = cell.strip()
        if cell.isdecimal():
            self.has_whole_numbers = True
            return float(cell)
        number = parse_number(cell)
        if number is None:
            return _seconds(name, cell)
        if not _THOUSANDS_OR_DECIMALS.fullmatch(cell):
            self.has_fractions = True
        elif self.doubt is None:
            self.doubt = _in_doubt(name, cell)
        return number

    def check(self) -> None:
        """Among whole numbers 1.250 may be the largest or the smallest. Fractions settle it."""
        if self.doubt and self.has_whole_numbers and not self.has_fractions:
            raise self.doubt


def _seconds(name: str, date: str) -> float:
    try:
        moment = datetime.fromisoformat(date.replace("/", "-").removesuffix(" UTC"))
    except ValueError:
        raise _in_doubt(name, date) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _in_doubt(name: str, cell: str) -> InputError:
    return InputError(
        f"{name}: the `order_by` column holds {cell!r:.40}, whose place in time is in doubt. "
        "Write numbers with no mark between thousands, or dates such as 2024-01-31 18:30"
    )
