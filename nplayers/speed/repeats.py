"""Summing the rows that belong to one id: `np.add.at`, made fast."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nplayers.contract import Floats, Ids

FEW = 500  # with fewer ids than this, the number of NumPy calls counts for more than their work


def sum_repeats(ids: Sequence[Ids], values: Sequence[Floats]) -> tuple[Ids, Floats]:
    """The distinct ids of some pieces, and for each id the sum of its rows of values."""
    all_ids = np.concatenate(ids, dtype=np.int64)
    if len(all_ids) < FEW:
        return _sum_few(all_ids, np.concatenate(values))
    return _sum_many(all_ids, values)


def _sum_few(ids: Ids, values: Floats) -> tuple[Ids, Floats]:
    """Add each repeat to its id's first row, by `np.add.at` in its fast, flat form."""
    order = ids.argsort(kind="stable")
    ordered = ids[order]
    run_starts = ordered.searchsorted(ordered)
    is_first = run_starts == np.arange(len(ids))
    is_repeat = ~is_first
    width = math.prod(values.shape[1:])
    first_cells = order[run_starts[is_repeat]] * width
    cells = first_cells[:, None] + np.arange(width)
    repeats = values.take(order[is_repeat], axis=0)
    np.add.at(values.reshape(-1), cells.ravel(), repeats.ravel())
    firsts = order[is_first]
    return ids[firsts], values.take(firsts, axis=0)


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
