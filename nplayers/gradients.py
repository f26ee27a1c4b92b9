"""Gradients that are too large to write out, those of shared weights, and clipping."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids
from nplayers.functions import product
from nplayers.speed.repeats import sum_repeats

Rows = Ids | slice


class LazyGradient:
    """A gradient kept as the `pieces` that backward passes hand in, and never written out
    whole unless asked: `np.asarray(g)` and `lr * g` give the array."""

    def __init__(self, shape: tuple[int, ...], pieces: Sequence[tuple[Any, Floats]] = ()) -> None:
        self.shape, self.pieces = shape, list(pieces)

    def blocks(self, size: int, part: int = 0, parts: int = 1) -> Iterator[tuple[Rows, Floats]]:
        """One of `parts` shares of the gradient, `size` rows at a time."""
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        whole = np.zeros(self.shape, dtype or np.result_type("f4", *(v for _, v in self.pieces)))
        for rows, values in self.blocks(len(whole)) if self.pieces else ():
            whole[rows] = values
        return whole

    def __mul__(self, other: Any) -> Floats:
        return np.asarray(np.asarray(self) * other)

    __rmul__ = __mul__


class ProductGradient(LazyGradient):
    """The gradient aᵀ b of a dense matrix. For a small batch it is far larger than a and b,
    so each block is made only when the optimizer takes it, and never leaves the cache."""

    def set(self, a: Floats, b: Floats) -> None:
        """Replace the gradient. a: (..., D)   b: (..., H)"""
        self.pieces = [(a.reshape(-1, self.shape[0]), b.reshape(-1, self.shape[1]))]

    def blocks(self, size: int, part: int = 0, parts: int = 1) -> Iterator[tuple[Rows, Floats]]:
        a, b = map(np.concatenate, zip(*self.pieces, strict=True))
        for rows in slices(self.shape[0], size, part, parts):
            yield rows, product(a.T[rows], b)


class RowGradient(LazyGradient):
    """The gradient of a table of which a step touches only a few rows.

    Its pieces are (ids, values). Repeated ids are summed in `summed` and nowhere else.
    """

    def set(self, ids: Ids, values: Floats) -> None:
        """Replace the gradient. ids: (...)   values: (..., H)"""
        rows = ids.astype(np.int64, copy=False).ravel()
        self.pieces = [(rows, values.reshape(len(rows), *self.shape[1:]))]

    def summed(self, part: int = 0, parts: int = 1) -> tuple[Ids, Floats]:
        """The distinct rows and their gradients; with `parts`, those where id % parts == part."""
        pieces = self.pieces or [(np.empty(0, np.int64), np.empty((0, *self.shape[1:]), "f4"))]
        if parts > 1:
            pieces = [(i[i % parts == part], v[i % parts == part]) for i, v in pieces]
        ids, values = zip(*pieces, strict=True)
        return sum_repeats(np.concatenate(ids), values)

    def blocks(self, size: int, part: int = 0, parts: int = 1) -> Iterator[tuple[Rows, Floats]]:
        rows, values = self.summed(part, parts)
        for some in slices(len(rows), size):
            yield rows[some], values[some]


Gradient = Floats | LazyGradient


def slices(length: int, size: int, part: int = 0, parts: int = 1) -> list[slice]:
    """Every `parts`-th stretch of `size` rows."""
    return [slice(start, start + size) for start in range(part * size, length, parts * size)]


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
    if isinstance(a, LazyGradient) and isinstance(b, type(a)):
        return type(a)(a.shape, a.pieces + b.pieces)
    return np.asarray(np.add(a, b))


def clip_gradients(grads: Sequence[Gradient], max_norm: float) -> None:
    """Shrink merged gradients in place, so that their joint length is at most `max_norm`."""
    pieces = [grad.summed()[1] if isinstance(grad, RowGradient) else grad for grad in grads]
    norm = math.sqrt(sum(np.square(np.asarray(x), dtype=np.float64).sum() for x in pieces))
    for grad in grads if norm > max_norm else ():
        if isinstance(grad, LazyGradient):
            grad.pieces = [(a, values * (max_norm / norm)) for a, values in grad.pieces]
        else:
            grad *= max_norm / norm
