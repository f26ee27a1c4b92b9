"""The layers that turn ids into hidden vectors and hidden vectors into scores.

`backward` takes dy, the loss's gradient with respect to the output y. It stores the
gradients of the weights in `grads` and returns dx, the gradient with respect to the input.

Three helpers only save time: `product(a, b)` is a @ b, `column_sums(x)` is x.sum(axis=-2), and
`row_sums(x)` is x.sum(axis=-1, keepdims=True).
"""

import numpy as np

from nplayers.contract import Floats, Ids, Weightless, collect
from nplayers.gradients import RowGradient
from nplayers.speed.shortcuts import column_sums, product, row_sums
from nplayers.tools.checks import checked_ids, floats_like


class MatMul:
    """y = x W, so dx = dy Wᵀ and dW = xᵀ dy.

    x: (..., D)   W: (D, H)   y: (..., H)
    """

    def __init__(self, W: Floats) -> None:
        self.W = W
        self.dW = floats_like(np.zeros_like(W), W)
        self.params = [self.W]
        self.grads = [self.dW]

    def forward(self, x: Floats) -> Floats:
        self.x = floats_like(x, self.W)
        y: Floats = self.x @ self.W
        return y

    def backward(self, dy: Floats) -> Floats:
        D, H = self.W.shape
        dy = floats_like(dy, self.W)
        product(self.x.reshape(-1, D).T, dy.reshape(-1, H), out=self.dW)
        dx: Floats = dy @ self.W.T
        return dx


class Bias:
    """y = x + b, so dx = dy, and db = Σ dy because every example uses the same b.

    x: (..., H)   b: (H,)   y: (..., H)
    """

    def __init__(self, b: Floats) -> None:
        self.b = b
        self.db = floats_like(np.zeros_like(b), b)
        self.params = [self.b]
        self.grads = [self.db]

    def forward(self, x: Floats) -> Floats:
        return x + self.b

    def backward(self, dy: Floats) -> Floats:
        self.db[...] = np.reshape(dy, (-1, len(self.b))).sum(axis=0)
        return dy


class Affine:
    """y = x W + b: a MatMul and then a Bias.

    x: (..., D)   W: (D, H)   b: (H,)   y: (..., H)
    """

    def __init__(self, W: Floats, b: Floats) -> None:
        self.W = W
        self.b = b
        self.matmul = MatMul(W)
        self.bias = Bias(b)
        self.params, self.grads = collect(self.matmul, self.bias)

    def forward(self, x: Floats) -> Floats:
        return self.bias.forward(self.matmul.forward(x))

    def backward(self, dy: Floats) -> Floats:
        return self.matmul.backward(self.bias.backward(dy))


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
        self.W = W
        self.dW = RowGradient(W.shape)
        self.params = [self.W]
        self.grads = [self.dW]

    def forward(self, ids: Ids) -> Floats:
        self.ids = checked_ids(ids, len(self.W))
        return self.W.take(self.ids, axis=0)

    def backward(self, dy: Floats) -> None:
        self.dW.set(self.ids, floats_like(dy, self.W))


class ContextMean(Weightless):
    """y = the mean of C vectors, so each of them gets dx = dy / C.

    x: (..., C, H)   y: (..., H)

    A mean is a product: y = A x and dx = Aᵀ dy, where A is one row of 1 / C. With `weights`,
    A has T rows, each scaled to sum to 1, and one product takes T means of the same M vectors.

    x: (..., M, H)   weights: (..., T, M)   y: (..., T, H)
    """

    def forward(self, x: Floats, weights: Floats | None = None) -> Floats:
        self.one_mean = weights is None
        if weights is None:
            C = x.shape[-2]
            self.A = floats_like(np.full((1, C), 1 / C), x)
            return np.asarray(self.A @ x)[..., 0, :]
        totals = row_sums(weights)
        totals = np.where(totals > 0, totals, 1)  # a centre with no context gets a vector of zeros
        self.A = floats_like(weights / totals, x)
        return np.asarray(self.A @ x)

    def backward(self, dy: Floats) -> Floats:
        if self.one_mean:
            dy = dy[..., None, :]
        return product(self.A.mT, dy)


class ContextConcat(Weightless):
    """y = C vectors laid end to end, which keeps their order; dx is dy cut up again.

    x: (..., C, H)   y: (..., C·H)
    """

    def forward(self, x: Floats) -> Floats:
        self.x_shape = x.shape
        return x.reshape(*x.shape[:-2], -1)

    def backward(self, dy: Floats) -> Floats:
        return dy.reshape(self.x_shape)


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
        layers = [self.rows, self.bias] if self.bias else [self.rows]
        self.params, self.grads = collect(*layers)

    def forward(self, h: Floats, ids: Ids) -> Floats:
        self.U = self.rows.forward(ids)
        self.h_shape = h.shape
        # The rows of h that share their ids become one matrix. In the first two cases above they
        # are one already, and in the third h becomes N matrices of one row: (N, 1, H).
        self.h = floats_like(h, self.U).reshape(*ids.shape[:-1], -1, h.shape[-1])
        y: Floats = self.h @ self.U.mT
        if self.bias:
            y += self.bias.forward(ids)[..., None, :]
        return y.reshape(*h.shape[:-1], -1)

    def backward(self, dy: Floats) -> Floats:
        dy = dy.reshape(*self.h.shape[:-1], -1)  # grouped as the rows of h were
        dU = product(dy.mT, self.h)
        self.rows.backward(dU)
        if self.bias:
            self.bias.backward(column_sums(dy))
        dh = product(dy, self.U)
        return dh.reshape(self.h_shape)
