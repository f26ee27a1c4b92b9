"""JSON and JSON-lines files, row by row. A key inside a key is the column "outer.inner"."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from word2vec.text.columns import Getter, Table
from word2vec.text.json_values import json_values
from word2vec.text.opened import OpenedText
from word2vec.text.reading import NotTextError

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def is_json(text: OpenedText) -> bool:
    return text.suffix in _SUFFIXES or _OPENING.match(text.opening) is not None


def json_table(text: OpenedText) -> Table:
    table = Table(text.name, _unwrapped(text.name, json_values(text)))
    if _are_rows_of_cells(table.sample):
        for place in range(len(table.sample[0])):
            table.columns[str(place + 1)] = partial(_cell_at, place)
        return table
    for row in table.sample:
        for keys in _paths(row):
            table.columns.setdefault(".".join(keys) or "1", _getter(keys))
    return table


def _unwrapped(name: str, values: Iterator[Any]) -> Iterator[Any]:
    """The rows, also where a file's only value holds them, as in {"data": [...]}."""
    first = list(islice(values, 2))
    if len(first) != 1 or not isinstance(first[0], dict):
        return chain(first, values)
    parts = list(first[0].values())
    lists = [part for part in parts if isinstance(part, list) and part]
    lists_of_rows = [part for part in lists if isinstance(part[0], dict)]
    if len(lists_of_rows) == 1:
        return iter(lists_of_rows[0])
    if len(parts) == len(lists) == 1:
        return iter(lists[0])
    if parts and all(isinstance(part, dict | list) for part in parts):
        raise NotTextError(
            f"{name} is one JSON object, not a list of rows: save it as JSON lines (in pandas, "
            "with orient='records', lines=True)"
        )
    return iter(first)


def _are_rows_of_cells(rows: list[Any]) -> bool:
    """Whether these are like [71, "pos", "nice film"], and not lists of words or items."""
    if not all(isinstance(row, list) for row in rows) or len(set(map(len, rows))) != 1:
        return False
    return any(isinstance(cell, str) and " " in cell for row in rows for cell in row)


def _cell_at(place: int, row: Any) -> Any:
    return _cell((), row[place]) if isinstance(row, list) and place < len(row) else None


def _paths(value: Any) -> Iterator[tuple[str, ...]]:
    """The keys that lead to each string or number in a value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from ((key, *keys) for keys in _paths(inner))
    elif isinstance(value, list) and value:
        yield from _paths(value[0])
    else:
        yield ()


def _getter(keys: tuple[str, ...]) -> Getter:
    if len(keys) != 1:
        return partial(_cell, keys)
    key = keys[0]

    def get(row: Any) -> Any:
        # This is much quicker than `_cell`, and settles most rows.
        cell = row.get(key) if type(row) is dict else None
        return cell if type(cell) is str else _cell(keys, row)

    return get


def _cell(keys: tuple[str, ...], value: Any) -> Any:
    """What these keys lead to, or None. They lead through a list into each of its elements."""
    if isinstance(value, list):
        return [_cell(keys, element) for element in value]
    if isinstance(value, dict):
        return _cell(keys[1:], value.get(keys[0])) if keys else None
    return None if keys else value
