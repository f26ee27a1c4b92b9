"""Gradients of lookup tables and of shared weights, and clipping."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids

Piece = tuple[Ids, Floats]
FEW = 500  # with fewer ids than this, the number of NumPy calls counts for more than their work


class RowGradient:
    """The gradient of a table of which a step touches only a few rows.

    It keeps `pieces` of (ids, values) as backward passes hand them in. Repeated ids are
    summed in `summed` and nowhere else. `np.asarray(g)` and `lr * g` give the whole table.
    """

    def __init__(self, shape: tuple[int, ...], pieces: list[Piece] | None = None) -> None:
        self.shape = shape
        self.pieces = pieces or [(np.empty(0, np.int64), np.empty((0, *shape[1:]), np.float32))]

    def set(self, ids: Ids, values: Floats) -> None:
        """Replace the gradient. ids: (...)   values: (..., H)"""
        rows = ids.astype(np.int64, copy=False).ravel()
        self.pieces = [(rows, values.reshape(len(rows), *self.shape[1:]))]

    def summed(self, part: int = 0, parts: int = 1) -> tuple[Ids, Floats]:
        """The distinct rows and their gradients; with `parts`, those where id % parts == part."""
        pieces = self.pieces
        if parts > 1:
            pieces = [(i[i % parts == part], v[i % parts == part]) for i, v in pieces]
        ids, values = zip(*pieces, strict=True)
        return sum_repeats(np.concatenate(ids), values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        rows, values = self.summed()
        table = np.zeros(self.shape, dtype or values.dtype)
        table[rows] = values
        return table

    def __mul__(self, other: Any) -> Floats:
        return np.asarray(np.asarray(self) * other)

    __rmul__ = __mul__


Gradient = Floats | RowGradient


def sum_repeats(ids: Ids, pieces: Sequence[Floats]) -> tuple[Ids, Floats]:
    """The distinct ids, and for each the sum of its rows among the pieces laid end to end.

    This is `np.add.at` made fast. Once the rows are grouped by id and by how often
    the id occurs, the n ids that occur m times make an (n, m, H) block, which one call sums.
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


def merge_shared(
    params: Sequence[Floats], grads: Sequence[Gradient]
) -> tuple[list[Floats], list[Gradient]]:
    """List each array once, with the sum of the gradients of all its uses."""
    merged: dict[int, tuple[Floats, Any]] = {}
    for param, grad in zip(params, grads, strict=True):
        key = id(param)
        merged[key] = param, _add(merged[key][1], grad) if key in merged else grad
    return [param for param, _ in merged.values()], [grad for _, grad in merged.values()]


def _add(a: Gradient, b: Gradient) -> Any:
    if isinstance(a, RowGradient) and isinstance(b, RowGradient):
        return RowGradient(a.shape, a.pieces + b.pieces)
    return np.asarray(np.add(a, b))


def clip_gradients(grads: Sequence[Gradient], max_norm: float) -> None:
    """Shrink merged gradients in place, so that their joint length is at most `max_norm`."""
    arrays = []
    for grad in grads:
        if isinstance(grad, RowGradient):
            grad.set(*grad.summed())
        arrays.append(grad.pieces[0][1] if isinstance(grad, RowGradient) else grad)
    norm = np.sqrt(sum(np.square(array, dtype=np.float64).sum() for array in arrays))
    if norm > max_norm:
        for array in arrays:
            array *= max_norm / norm
