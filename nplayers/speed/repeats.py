"""Summing the rows that belong to one id: `np.add.at`, made fast."""

import math
from collections.abc import Sequence

import numpy as np

from nplayers.contract import Floats, Ids

FEW = 500  # with fewer ids than this, the number of NumPy calls counts for more than their work


def sum_repeats(ids: Ids, pieces: Sequence[Floats]) -> tuple[Ids, Floats]:
    """The distinct ids, and for each the sum of its rows among the pieces laid end to end.

    Once the rows are grouped by id and by how often the id occurs, the n ids that occur m times
    make an (n, m, H) block, which one call sums.
    """
    if len(ids) < FEW:
        return _sum_few(ids, np.concatenate(pieces))
    rows, places, tally = _group(ids)
    grouped, end = np.empty((len(ids), *pieces[0].shape[1:]), pieces[0].dtype), 0
    for piece in pieces:
        start, end = end, end + len(piece)
        grouped[places[start:end]] = piece
    read = written = int(tally[1])  # ids that occur once are done; the sums go in after them
    for m in (tally[2:].nonzero()[0] + 2).tolist():
        n = int(tally[m])
        block = grouped[read : read + n * m].reshape(n, m, *grouped.shape[1:])
        grouped[written : written + n] = np.einsum("nm...->n...", block)
        read, written = read + n * m, written + n
    return rows, grouped[:written]


def _sum_few(ids: Ids, values: Floats) -> tuple[Ids, Floats]:
    """Add each repeat to its id's first row, by `np.add.at` in its fast, flat form."""
    order = ids.argsort(kind="stable")
    ordered = ids[order]
    first = ordered.searchsorted(ordered)  # where each id's run begins
    is_first = first == np.arange(len(ids))
    kept, repeats = order[is_first], ~is_first
    width = math.prod(values.shape[1:])
    cells = (order[first[repeats]] * width)[:, None] + np.arange(width)
    np.add.at(values.reshape(-1), cells.ravel(), values.take(order[repeats], 0).ravel())
    return ids[kept], values.take(kept, 0)


def _group(ids: Ids) -> tuple[Ids, Ids, Ids]:
    """Order by (count, id): the distinct ids, each entry's place, and how many have count m."""
    index = np.arange(len(ids))
    order = np.sort(ids << 32 | index) & 0xFFFFFFFF  # a stable argsort, but faster
    ordered = ids[order]
    edges = np.concatenate(([True], ordered[1:] != ordered[:-1], [True])).nonzero()[0]
    counts = (edges[1:] - edges[:-1]).astype(np.min_scalar_type(len(ids)))  # small ones sort fast
    places = np.empty_like(index)
    places[order[counts.repeat(counts).argsort(kind="stable")]] = index
    return ordered[edges[counts.argsort(kind="stable")]], places, np.bincount(counts)
