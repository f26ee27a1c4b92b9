"""Faster spellings of a few NumPy expressions. Each docstring gives the plain one."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids

BLOCK = 1 << 16  # numbers that, with an update's temporaries, fit a core's cache


def row_sums(x: Floats) -> Floats:
    """x.sum(axis=-1, keepdims=True), which is slow on short rows. (..., M) -> (..., 1)"""
    if x.shape[-1] == 1:
        return x
    sums: Floats = np.einsum("...m->...", x)
    return sums[..., None]


def column_sums(x: Floats) -> Floats:
    """x.sum(axis=-2), which is slow on short rows too. (..., N, M) -> (..., M)"""
    if x.shape[-2] == 1:
        return x[..., 0, :]
    sums: Floats = np.einsum("...nm->...m", x)
    return sums


def largest(x: Floats) -> Any:
    """x.max(), which on a small array takes longer to set up than to run."""
    return x.item(x.argmax())


def product(a: Floats, b: Floats, out: Floats | None = None) -> Floats:
    """a @ b. With an inner size of 1 that is an outer product, where `@` is slow."""
    multiply = np.multiply if a.shape[-1] == 1 else np.matmul
    result: Floats = multiply(a, b, out=out)
    return result


def search_sorted(edges: Floats, points: Floats) -> Ids:
    """edges.searchsorted(points, "right"), which jumps about less if the points are in order."""
    order = points.argsort(axis=None)
    places = np.empty(points.size, np.intp)
    places[order] = edges.searchsorted(points.take(order), "right")
    return places.reshape(points.shape)


def in_blocks(rows: Ids, values: Floats) -> Iterator[tuple[Ids, Floats]]:
    """(rows, values), a few hundred rows at a time, so that the work on them stays in the cache."""
    size = max(1, BLOCK // math.prod(values.shape[1:]))
    for start in range(0, len(rows), size):
        yield rows[start : start + size], values[start : start + size]
