"""Reading `loss.csv`: ours, one that is still growing, or one that a spreadsheet saved again."""

import csv
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.tools.files import PathLike
from nplayers.tools.history import STANDARD, Columns
from word2vec.text.numbers import parse_number
from word2vec.text.reading import read_text


class _Header(NamedTuple):
    line: int  # counted from 1
    delimiter: str
    names: list[str]


def read_loss(path: PathLike, encoding: str = "utf-8") -> Columns:
    """The columns of a run's folder or of a CSV file, with NaN for empty cells."""
    if os.path.isdir(path):
        path = Path(path, "loss.csv")
    lines = read_text(path, encoding).split("\n")
    try:
        columns = _read_columns(path, lines, _find_header(path, lines))
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}") from None

    # A step written as 1,800 reads as 1.8, so it shows as a fraction or as a step backwards.
    steps = columns["step"]
    steps_count_up = (steps % 1 == 0).all() and (np.diff(steps) > 0).all()
    if not steps_count_up or np.isnan(columns["loss"]).any():
        raise InputError(
            f"{path}: each row needs a loss, and a step above the last with no thousands marks"
        )
    return columns


def _find_header(path: PathLike, lines: list[str]) -> _Header:
    """The first row with the columns step and loss. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        delimiter = max(",;\t", key=line.count)
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
        names = [cell.lower() if cell.lower() in STANDARD else cell for cell in cells]
        if "step" in names and "loss" in names:
            return _Header(number, delimiter, names)
    raise InputError(f"{path} has no header row with the columns step and loss")


def _read_columns(path: PathLike, lines: list[str], header: _Header) -> Columns:
    first_row = next(_rows(path, lines, header), None)
    if first_row is None:
        raise InputError(f"{path} holds no loss yet")
    _, first_cells = first_row
    positions = _numeric_columns(header.names, first_cells)

    columns: dict[str, list[float]] = {name: [] for name in positions}
    for line, cells in _rows(path, lines, header):
        for name, position in positions.items():
            value = _value(cells[position])
            if value is None:
                raise InputError(f"{path}, line {line}: expected a number in the column {name}")
            columns[name].append(value)
    return {name: np.array(values) for name, values in columns.items()}


def _rows(path: PathLike, lines: list[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each whole row below the header.

    Unlike `read_table` this keeps the empty cells that end a row: only they tell a row
    without test scores from one that is half written.
    """
    reader = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True)
    for cells in reader:
        line = header.line + reader.line_num
        if not any(cells):
            continue
        if line == len(lines) and len(cells) < len(header.names):
            return  # the run is still writing this row
        if len(cells) != len(header.names):
            raise InputError(f"{path}, line {line}: expected {len(header.names)} numbers")
        yield line, cells


def _numeric_columns(names: list[str], first_row: list[str]) -> dict[str, int]:
    """The position of each column to plot. One of remarks, or without a name, is no score."""
    positions = {}
    for position, name in enumerate(names):
        holds_numbers = _value(first_row[position]) is not None
        if name in STANDARD or (name and holds_numbers):
            positions[name] = position
    return positions


def _value(cell: str) -> float | None:
    """A cell's number, NaN if it has no value, and None if it holds something else."""
    cell = cell.replace(" ", "")  # some countries write 1 800
    if cell.lower() in ("", "nan"):
        return np.nan
    return parse_number(cell)
