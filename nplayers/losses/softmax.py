"""The exact loss: a softmax over every class."""

import numpy as np

from nplayers.contract import Floats, Ids, InputError, Layer, Weightless, collect
from nplayers.functions import log_softmax
from nplayers.layers import Bias, MatMul
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates
from nplayers.tools.checks import checked_ids, floats_like


class SoftmaxWithLoss(Weightless):
    """p = softmax(scores) and L = -Σ t log p / N, so dscores = (p - t) / N.

    scores: (..., V)   t: ids (...), or one-hot (..., V)

    In place of one-hot rows t may hold any weights; then N is their total, and p is
    multiplied by the total of its own row.
    """

    def forward(self, scores: Floats, t: Ids) -> float:
        self.t = floats_like(_as_rows(np.asarray(t), scores.shape), scores)
        self.N = float(self.t.sum()) or 1.0
        self.log_p = log_softmax(floats_like(scores, scores))
        right = self.t != 0  # a class masked with a score of -∞ would give 0 · ∞ in the sum
        return -float(self.t[right] @ self.log_p[right]) / self.N

    def backward(self, dout: float = 1) -> Floats:
        p = np.exp(self.log_p)
        row_totals = self.t.sum(axis=-1, keepdims=True)
        dscores: Floats = (p * row_totals - self.t) * float(dout / self.N)
        return dscores


def _as_rows(t: Ids, shape: tuple[int, ...]) -> Floats:
    """Labels in the scores' shape: ids become one-hot rows."""
    *rows, V = shape
    ids_of_one_class = V == 1 and t.dtype.kind in "iu"
    if t.shape == shape and not ids_of_one_class:
        return t
    if t.shape not in (tuple(rows), (*rows, 1)):
        raise InputError(f"labels {t.shape} do not fit scores {shape}")
    one_hot: Floats = checked_ids(t, V).reshape(*rows, 1) == np.arange(V)
    return one_hot


class TransposedMatMul(MatMul):
    """y = x Wᵀ, for a table that keeps a row, and not a column, for each output."""

    def __init__(self, W: Floats) -> None:
        self.params = [W]
        self.grads = MatMul(W).grads

    # MatMul's two passes work on these views of the table and of its gradient.
    @property
    def W(self) -> Floats:  # type: ignore[override]
        return self.params[0].T

    @property
    def dW(self) -> Floats:  # type: ignore[override]
        return self.grads[0].T


class FullSoftmaxWithLoss:
    """A MatMul scores all V ids, s = h Wᵀ + b, and a SoftmaxWithLoss judges the scores.

    W: (V, H)   b: (V,) or None. Every example costs V·H.
    """

    def __init__(self, W: Floats, b: Floats | None = None) -> None:
        self.W = W
        self.b = b
        self.matmul = TransposedMatMul(W)
        self.bias = None if b is None else Bias(b)
        self.softmax = SoftmaxWithLoss()
        layers: list[Layer] = [self.matmul, self.bias] if self.bias else [self.matmul]
        self.params, self.grads = collect(*layers)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        t = _weight_of_each_id(Pairs(h, targets, weights, self.W), len(self.W))
        self.h_shape = h.shape
        scores = self.matmul.forward(h.reshape(-1, h.shape[-1]))
        if self.bias:
            scores = self.bias.forward(scores)
        return self.softmax.forward(scores, t)

    def backward(self, dout: float = 1) -> Floats:
        dscores = self.softmax.backward(dout)
        if self.bias:
            dscores = self.bias.backward(dscores)
        return self.matmul.backward(dscores).reshape(self.h_shape)

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)"""
        bias = 0 if self.b is None else self.b
        return log_softmax(h @ self.W.T + bias)


def _weight_of_each_id(pairs: Pairs, V: int) -> Floats:
    """(N, V): one-hot rows for plain targets. On a tile, a row holds all its targets' weights."""
    targets = checked_ids(pairs.targets, V)
    if pairs.tiled:
        targets = targets[..., None, :]  # the rows of a tile share their targets
    M = pairs.weights.shape[-1]
    columns = np.broadcast_to(targets, pairs.weights.shape).reshape(-1, M)
    rows = np.arange(len(columns))[:, None]
    t = np.zeros((len(columns), V), pairs.weights.dtype)
    np.add.at(t, (rows, columns), pairs.weights.reshape(-1, M))
    return t
