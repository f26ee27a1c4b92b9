"""Sampled softmax (Jean et al. 2015): a softmax over the target and K candidates."""

import numpy as np

from nplayers.contract import Floats, Ids, collect
from nplayers.functions import row_sums
from nplayers.losses.candidates import CandidateScores
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates, Sampler

SAFE_SCORE = 30.0  # up to here, exp and sums and ratios of it are far from float32's limits


class SampledSoftmaxWithLoss:
    """Each pair has a softmax of its own, over its true score s and the candidates' scores c:

        L = log Z - s      Z = own + Σ exp(c)      own = (1 - hits) exp(s)
        ds = own / Z - 1   dc = exp(c) / Z

    W: (V, H)   b: (V,), learned, or None. Without candidates, the sampler draws some.
    """

    def __init__(self, W: Floats, sampler: Sampler, b: Floats | None = None) -> None:
        self.W, self.scores = W, CandidateScores(W, sampler, b)
        self.params, self.grads = collect(self.scores)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        self.pairs = Pairs(h, targets, weights, self.W)
        s, c, hits = self.scores.forward(h, self.pairs.targets, candidates)
        s, c = _within_range(s, c)
        self.own, self.exp_c = (1 - hits) * np.exp(s), np.exp(c)
        self.Z = self.own + row_sums(self.exp_c)
        return self.pairs.mean(np.log(self.Z) - s)

    def backward(self, dout: float = 1) -> Floats:
        dL = self.pairs.weights * float(dout / self.pairs.total)
        dZ = dL / self.Z
        return self.scores.backward(dZ * self.own - dL, self.exp_c * row_sums(dZ))

    def log_probabilities(self, h: Floats) -> Floats:
        return self.scores.log_probabilities(h)


def _within_range(s: Floats, c: Floats) -> tuple[Floats, Floats]:
    """Scores with the same loss and gradient whose exp is safe. Most need no change.

    Shifting a row by its best candidate makes Z >= 1. A target that leads by more than
    SAFE_SCORE has a loss of 0 to 13 digits, so its lead can be cut to that.
    """
    if max(s.max(), c.max(), -c.min()) < SAFE_SCORE:
        return s, c
    best = c.max(axis=-1, keepdims=True)
    return np.minimum(s - best, SAFE_SCORE), c - best
