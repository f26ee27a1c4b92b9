"""Sampled softmax (Jean et al. 2015): a softmax over the target and K candidates.

`row_sums(x)` is x.sum(axis=-1, keepdims=True), and `largest(x)` is x.max().
"""

import numpy as np

from nplayers.contract import Floats, Weightless
from nplayers.losses.sampled import SampledLoss
from nplayers.losses.sampling import Sampler
from nplayers.speed.shortcuts import largest, row_sums

SAFE_SCORE = 30.0  # up to here, exp and sums and ratios of it are far from float32's limits


class SampledSoftmax(Weightless):
    """Each pair has a softmax of its own, over its true score s and the candidates' scores c:

        Z = exp(s) + Σ exp(c)      p = exp(s) / Z      L = -log p = log Z - s

    As in any softmax, a score's gradient is its probability, less 1 if it is the right answer:

        ds = p - 1                 dc = exp(c) / Z

    s, L: (..., M), one for each of a row's M targets   c: (..., K), shared by those M pairs
    """

    def forward(self, s: Floats, c: Floats) -> Floats:
        s, c = _safe_for_exp(s, c)
        self.exp_s = np.exp(s)
        self.exp_c = np.exp(c)
        self.Z = self.exp_s + row_sums(self.exp_c)
        L: Floats = np.log(self.Z) - s
        return L

    def backward(self, dL: Floats) -> tuple[Floats, Floats]:
        p = self.exp_s / self.Z
        ds = dL * (p - 1)
        dc = self.exp_c * row_sums(dL / self.Z)  # a candidate is in all M of its row's softmaxes
        return ds, dc


class SampledSoftmaxWithLoss(SampledLoss):
    """That rule, on the scores of the table W. W: (V, H)   b: (V,), learned, or None"""

    def __init__(self, W: Floats, sampler: Sampler, b: Floats | None = None) -> None:
        super().__init__(W, sampler, SampledSoftmax(), b)


def _safe_for_exp(s: Floats, c: Floats) -> tuple[Floats, Floats]:
    """Scores with the same loss and gradient, for which Z is neither 0 nor infinite."""
    if largest(np.abs(s)) < SAFE_SCORE and largest(c) < SAFE_SCORE:
        return s, c
    # Taking one number from all the scores of a row changes no probability. After this one,
    # no candidate is above 0, and every pair has a score of at least 0, so Z is at least 1.
    shift = np.maximum(c.max(axis=-1, keepdims=True), s.min(axis=-1, keepdims=True))
    # A target that leads by SAFE_SCORE has a loss of 0 to many digits, so a longer lead is cut.
    return np.minimum(s - shift, SAFE_SCORE), c - shift
