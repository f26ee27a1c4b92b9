"""Summing the rows that belong to one id: `np.add.at`, made fast."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nplayers.contract import Floats, Ids
from nplayers.speed.shortcuts import largest

FEW = 500  # with fewer ids than this, the number of NumPy calls counts for more than their work


def sum_repeats(ids: Sequence[Ids], values: Sequence[Floats]) -> tuple[Ids, Floats]:
    """The distinct ids of some pieces, and for each id the sum of its rows of values."""
    all_ids = np.concatenate(ids, dtype=np.int64)
    if not len(all_ids):
        return all_ids, values[0]
    if len(all_ids) < FEW:
        return _sum_few(all_ids, np.ascontiguousarray(np.concatenate(values)))
    return _sum_many(all_ids, values)


def _sum_few(ids: Ids, values: Floats) -> tuple[Ids, Floats]:
    """One of each id's rows collects the others, by `np.add.at` in its fast, flat form."""
    index = np.arange(len(ids))
    collector_of_id = np.empty(largest(ids) + 1, np.intp)  # only these ids' cells are used
    collector_of_id[ids] = index
    collectors = collector_of_id.take(ids)
    [kept] = (collectors == index).nonzero()
    [repeats] = (collectors != index).nonzero()

    if values.ndim == 1:
        np.add.at(values, collectors.take(repeats), values.take(repeats))
        return ids.take(kept), values.take(kept)
    rows = values.reshape(len(ids), math.prod(values.shape[1:]))
    if rows.dtype == np.float32 and rows.shape[1] % 2 == 0:
        rows = rows.view(np.complex64)  # one complex addition adds two floats, for one index
    cells = _cell_numbers(rows.shape[1]).take(collectors.take(repeats), axis=0)
    np.add.at(rows.reshape(-1), cells.ravel(), rows.take(repeats, axis=0).ravel())
    return ids.take(kept), values.take(kept, axis=0)


@lru_cache(maxsize=8)
def _cell_numbers(width: int) -> Ids:
    """[i, j] is the place of row i and column j in a flat array."""
    return np.arange(FEW * width).reshape(FEW, width)


def _sum_many(ids: Ids, pieces: Sequence[Floats]) -> tuple[Ids, Floats]:
    """Lay the rows out so that the n ids that occur m times make an (n, m, H) block to sum."""
    layout = _by_count_and_id(ids)
    row_shape = pieces[0].shape[1:]
    rows = np.empty((len(ids), *row_shape), pieces[0].dtype)
    start = 0
    for piece in pieces:
        rows[layout.places[start : start + len(piece)]] = piece
        start += len(piece)

    # Ids that occur once are done already, and the sums are written in after them.
    read = int(layout.ids_with_count[1])
    written = read
    for m in np.flatnonzero(layout.ids_with_count).tolist():
        if m > 1:
            n = int(layout.ids_with_count[m])
            block = rows[read : read + n * m].reshape(n, m, *row_shape)
            rows[written : written + n] = np.einsum("nm...->n...", block)
            read += n * m
            written += n
    return layout.distinct, rows[:written]


class _Layout(NamedTuple):
    distinct: Ids  # each id once, in the new order
    places: Ids  # where each of the given ids goes
    ids_with_count: Ids  # [m] is how many ids occur m times


def _by_count_and_id(ids: Ids) -> _Layout:
    index = np.arange(len(ids))
    # Sorting each id with its index in the low bits is a stable argsort, and faster.
    by_id = np.sort(ids << 32 | index) & 0xFFFFFFFF
    ordered = ids[by_id]
    changes = ordered[1:] != ordered[:-1]
    edges = np.flatnonzero(np.concatenate(([True], changes, [True])))
    # NumPy sorts narrow integers by radix, which is several times as fast.
    counts = np.diff(edges).astype(np.min_scalar_type(len(ids)))
    by_count = counts.repeat(counts).argsort(kind="stable")
    places = np.empty_like(index)
    places[by_id[by_count]] = index
    distinct = ordered[edges[counts.argsort(kind="stable")]]
    return _Layout(distinct, places, np.bincount(counts))
