"""The layers that turn ids into hidden vectors and hidden vectors into scores.

`backward` takes dy, the loss's gradient with respect to the output y. It stores the
gradients of the weights in `grads` and returns dx, the gradient with respect to the input.
"""

from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids, InputError, collect
from nplayers.functions import product, row_sums
from nplayers.gradients import ProductGradient, RowGradient


class MatMul:
    """y = x W, so dx = dy Wᵀ and dW = xᵀ dy.

    x: (..., D)   W: (D, H)   y: (..., H)
    """

    def __init__(self, W: Floats) -> None:
        self.W, self.dW = W, np.zeros_like(W)
        self.params, self.grads = [W], [self.dW]

    def forward(self, x: Floats) -> Floats:
        self.x = np.asarray(x, self.W.dtype)
        y: Floats = self.x @ self.W
        return y

    def backward(self, dy: Floats) -> Floats:
        D, H = self.W.shape
        dy = np.asarray(dy, self.W.dtype)
        self.dW[...] = self.x.reshape(-1, D).T @ dy.reshape(-1, H)
        return dy @ self.W.T


class Affine:
    """y = x W + b, so dx = dy Wᵀ and dW = xᵀ dy as in MatMul, and db = Σ dy over the batch.

    x: (..., D)   W: (D, H)   b: (H,)   y: (..., H)
    """

    def __init__(self, W: Floats, b: Floats) -> None:
        self.W, self.b, self.dW, self.db = W, b, ProductGradient(W.shape), np.zeros_like(b)
        self.params, self.grads = [W, b], [self.dW, self.db]

    def forward(self, x: Floats) -> Floats:
        self.x = np.asarray(x, self.W.dtype)
        y: Floats = self.x @ self.W + self.b
        return y

    def backward(self, dy: Floats) -> Floats:
        dy = np.asarray(dy, self.W.dtype)
        self.dW.set(self.x, dy)
        self.db[...] = dy.reshape(-1, len(self.b)).sum(axis=0)
        return dy @ self.W.T


class Weightless:
    """Spares a layer without weights its two empty lists."""

    def __init__(self) -> None:
        self.params: list[Floats] = []
        self.grads: list[Any] = []


class ReLU(Weightless):
    """y = max(x, 0), so dx = dy where x > 0, and 0 elsewhere."""

    def forward(self, x: Floats) -> Floats:
        self.positive = x > 0
        return np.maximum(x, 0)

    def backward(self, dy: Floats) -> Floats:
        return dy * self.positive


class Embedding:
    """y = W[ids]: a MatMul with one-hot rows that skips the zeros. dW[ids] += dy.

    ids: (...)   W: (V, H)   y: (..., H)
    """

    def __init__(self, W: Floats) -> None:
        self.W, self.dW = W, RowGradient(W.shape)
        self.params, self.grads = [W], [self.dW]

    def forward(self, ids: Ids) -> Floats:
        self.ids = checked_ids(ids, len(self.W))
        return self.W.take(self.ids, axis=0)

    def backward(self, dy: Floats) -> None:
        self.dW.set(self.ids, np.asarray(dy, self.W.dtype))


class ContextMean(Weightless):
    """y = the mean of C vectors, so each of them gets dx = dy / C.

    x: (..., C, H)   y: (..., H)

    With weights, T weighted means of the same M vectors are one product: y = A x and
    dx = Aᵀ dy, where A is the weights with each row scaled to sum to 1.

    x: (..., M, H)   weights: (..., T, M)   y: (..., T, H)
    """

    def forward(self, x: Floats, weights: Floats | None = None) -> Floats:
        self.plain, C = weights is None, x.shape[-2]
        if weights is None:
            self.A = np.full((1, C), 1 / C, x.dtype)
        else:
            total = row_sums(weights)
            self.A = np.asarray(weights / np.where(total > 0, total, 1), x.dtype)
        y: Floats = self.A @ x
        return y[..., 0, :] if self.plain else y

    def backward(self, dy: Floats) -> Floats:
        return product(self.A.mT, dy[..., None, :] if self.plain else dy)


class ContextConcat(Weightless):
    """y = C vectors laid end to end, which keeps their order; dx is dy cut up again.

    x: (..., C, H)   y: (..., C·H)
    """

    def forward(self, x: Floats) -> Floats:
        self.shape = x.shape
        return x.reshape(*x.shape[:-2], -1)

    def backward(self, dy: Floats) -> Floats:
        return dy.reshape(self.shape)


class Scores:
    """y = h Uᵀ + b[ids] with U = W[ids]: the scores of a few chosen rows, not of all V.

    So dh = dy U and dU = dyᵀ h. The leading axes of `ids` say which rows of h share them:

        h: (N, H)          ids: (M,)         y: (N, M)          the whole batch does
        h: (tiles, T, H)   ids: (tiles, M)   y: (tiles, T, M)   each tile does
        h: (N, H)          ids: (N, M)       y: (N, M)          each row has its own
    """

    def __init__(self, W: Floats, b: Floats | None = None) -> None:
        self.rows = Embedding(W)
        self.bias = None if b is None else Embedding(b)
        self.params, self.grads = collect(self.rows, *([self.bias] if self.bias else []))

    def forward(self, h: Floats, ids: Ids) -> Floats:
        self.U, self.shape = self.rows.forward(ids), h.shape
        self.h = np.asarray(h, self.U.dtype).reshape(*ids.shape[:-1], -1, h.shape[-1])
        y: Floats = self.h @ self.U.mT
        if self.bias:
            y += self.bias.forward(ids)[..., None, :]
        return y.reshape(*h.shape[:-1], -1)

    def backward(self, dy: Floats) -> Floats:
        dy = dy.reshape(*self.h.shape[:-1], -1)
        self.rows.backward(product(dy.mT, self.h))
        if self.bias:
            self.bias.backward(np.add.reduce(dy, axis=-2))
        return product(dy, self.U).reshape(self.shape)


def checked_ids(ids: Ids, size: int) -> Ids:
    """`ids` as an array. NumPy would read -1 as the last row, which is never what was meant."""
    ids = np.asarray(ids)
    if ids.dtype.kind not in "iu":
        raise InputError(f"ids must be integers, not {ids.dtype}")
    if ids.size and not (ids.flat[ids.argmin()] >= 0 and ids.flat[ids.argmax()] < size):
        raise InputError(f"ids must be from 0 to {size - 1}, not {ids.min()} to {ids.max()}")
    return ids
