"""The exact loss: a softmax over every class."""

from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.functions import log_softmax
from nplayers.gradients import ProductGradient
from nplayers.layers import Weightless, checked_ids
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates


class SoftmaxWithLoss(Weightless):
    """p = softmax(scores) and L = -Σ t log p / N, so dscores = (p - t) / N.

    scores: (..., V)   t: ids (...), or one-hot (..., V)

    In place of one-hot rows t may hold any weights; then N is their total, and p is
    multiplied by the total of its own row.
    """

    def forward(self, scores: Floats, t: Ids) -> float:
        t, V = np.asarray(t), scores.shape[-1]
        if t.shape != scores.shape or (V == 1 and t.dtype.kind in "iu"):
            if t.shape not in (scores.shape[:-1], (*scores.shape[:-1], 1)):
                raise InputError(f"labels {t.shape} do not fit scores {scores.shape}")
            t = checked_ids(t, V).reshape(*scores.shape[:-1], 1) == np.arange(V)
        self.t = t.astype(np.result_type(scores, np.float32), copy=False)
        self.N = float(self.t.sum()) or 1.0
        self.log_p = log_softmax(scores.astype(self.t.dtype, copy=False))
        return -float(np.vecdot(self.t, self.log_p).sum()) / self.N

    def backward(self, dout: float = 1) -> Floats:
        p = np.exp(self.log_p)
        dscores: Floats = (p * self.t.sum(axis=-1, keepdims=True) - self.t) * float(dout / self.N)
        return dscores


class FullSoftmaxWithLoss:
    """s = h Wᵀ + b scores all V ids for a SoftmaxWithLoss, so dh = ds W and dW = dsᵀ h.

    W: (V, H)   b: (V,) or None. Every example costs V·H.
    """

    def __init__(self, W: Floats, b: Floats | None = None) -> None:
        self.W, self.b, self.softmax = W, b, SoftmaxWithLoss()
        self.params = [W] if b is None else [W, b]
        self.grads: list[Any] = [ProductGradient(W.shape), *map(np.zeros_like, self.params[1:])]

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        pairs, V = Pairs(h, targets, weights, self.W), len(self.W)
        ids = checked_ids(pairs.targets[..., None, :] if pairs.tiled else pairs.targets, V)
        t = np.zeros((*h.shape[:-1], V), self.W.dtype)
        row_starts = np.arange(0, t.size, V).reshape(*h.shape[:-1], 1)
        np.add.at(t.ravel(), (row_starts + ids.astype(np.int64)).ravel(), pairs.weights.ravel())
        self.shape, self.h = h.shape, np.asarray(h, self.W.dtype).reshape(-1, h.shape[-1])
        return self.softmax.forward(self._scores(self.h), t.reshape(-1, V))

    def backward(self, dout: float = 1) -> Floats:
        ds = self.softmax.backward(dout)
        self.grads[0].set(ds, self.h)
        if self.b is not None:
            self.grads[1][...] = ds.sum(axis=0)
        return (ds @ self.W).reshape(self.shape)

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)"""
        return log_softmax(self._scores(h))

    def _scores(self, h: Floats) -> Floats:
        return h @ self.W.T if self.b is None else h @ self.W.T + self.b
