"""Negative sampling (Mikolov et al. 2013): tell real pairs from drawn ones, yes or no."""

from nplayers.contract import Floats, Weightless
from nplayers.functions import sigmoid, softplus
from nplayers.losses.sampled import SampledLoss
from nplayers.losses.sampling import Sampler
from nplayers.speed.shortcuts import row_sums


class NegativeSampling(Weightless):
    """The true score s should say yes, and each candidate's score c should say no:

        L = -log σ(s) - (n / K) Σ log σ(-c)      ds = σ(s) - 1      dc = (n / K) σ(c)

    The paper draws n `negatives` for each pair. Our K shared candidates together weigh as much.

    s, L: (..., M), one for each of a row's M targets   c: (..., K), shared by those M pairs
    """

    def __init__(self, negatives: float = 5) -> None:
        self.negatives = negatives

    def forward(self, s: Floats, c: Floats) -> Floats:
        self.s = s
        self.c = c
        self.candidate_weight = self.negatives / c.shape[-1]
        # -log σ(x) is softplus(-x), which cannot overflow.
        L: Floats = softplus(-s) + self.candidate_weight * row_sums(softplus(c))
        return L

    def backward(self, dL: Floats) -> tuple[Floats, Floats]:
        ds = dL * (sigmoid(self.s) - 1)
        dc = sigmoid(self.c) * (self.candidate_weight * row_sums(dL))  # it is in all M losses
        return ds, dc


class NegativeSamplingLoss(SampledLoss):
    """That rule, on the scores of the table W. W: (V, H)"""

    def __init__(self, W: Floats, sampler: Sampler, negatives: float = 5) -> None:
        super().__init__(W, sampler, NegativeSampling(negatives))
