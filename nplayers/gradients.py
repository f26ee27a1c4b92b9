"""The gradient of a lookup table, that of a shared weight, and clipping."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from nplayers.contract import Floats, Ids
from nplayers.speed.repeats import sum_repeats
from nplayers.tools.array_like import ArrayLike


class Piece(NamedTuple):
    """One use of a table: `values[i]` is to be added to row `ids[i]` of its gradient."""

    ids: Ids
    values: Floats


class RowGradient(ArrayLike):
    """The gradient of a table of which a step touches only a few rows.

    It is an array of the table's shape with the zeros left out, and our optimizers ask only for
    `summed()`. Print it or compute with it, and it writes that array out and acts as the array.
    """

    def __init__(self, shape: tuple[int, ...], pieces: Sequence[Piece] = ()) -> None:
        self.shape = shape
        self._pieces = list(pieces) or [Piece(np.empty(0, int), np.empty((0, *shape[1:]), "f4"))]
        self._written_out: Floats | None = None

    def set(self, ids: Ids, values: Floats) -> None:
        """Replace the gradient. ids: (...)   values: (..., H)"""
        self._pieces = [Piece(ids.ravel(), values.reshape(ids.size, *self.shape[1:]))]
        self._written_out = None

    def pieces(self) -> list[Piece]:
        if self._written_out is None:
            return self._pieces
        # The array may have been changed since it was written out, so it has the last word.
        table = self._written_out
        rows = np.flatnonzero(table.reshape(len(table), -1).any(axis=1))
        return [Piece(rows, table[rows])]

    def summed(self) -> Piece:
        """Each touched row once, with the sum of all the gradients that it was given."""
        ids, values = zip(*self.pieces(), strict=True)
        return Piece(*sum_repeats(ids, values))

    def to_array(self) -> Floats:
        if self._written_out is None:
            rows, values = self.summed()
            self._written_out = np.zeros(self.shape, values.dtype)
            self._written_out[rows] = values
        return self._written_out

    def __imul__(self, factor: Any) -> Self:
        if self._written_out is None and np.ndim(factor) == 0:
            # Clipping scales by one number, which need not write out the zeros.
            self._pieces = [Piece(ids, values * float(factor)) for ids, values in self._pieces]
        else:
            self.to_array()[...] *= factor
        return self


Gradient = Floats | RowGradient


def merge_shared(
    params: Sequence[Floats], grads: Sequence[Gradient]
) -> tuple[list[Floats], list[Gradient]]:
    """List each array once, with the sum of the gradients of all its uses."""
    distinct: dict[int, Floats] = {}
    sums: dict[int, Gradient] = {}
    for param, grad in zip(params, grads, strict=True):
        key = id(param)
        distinct[key] = param
        sums[key] = _add(sums[key], grad) if key in sums else grad
    return list(distinct.values()), list(sums.values())


def _add(a: Gradient, b: Gradient) -> Gradient:
    if isinstance(a, RowGradient) and isinstance(b, RowGradient):
        return RowGradient(a.shape, a.pieces() + b.pieces())
    return np.asarray(np.add(a, b))


def clip_gradients(grads: Sequence[Gradient], max_norm: float) -> None:
    """Shrink merged gradients in place, so that their joint length is at most `max_norm`."""
    squares = 0.0
    for grad in grads:
        values = grad.summed().values if isinstance(grad, RowGradient) else grad
        squares += np.square(values, dtype=np.float64).sum()
    norm = math.sqrt(squares)
    if norm > max_norm:
        for grad in grads:
            grad *= max_norm / norm
