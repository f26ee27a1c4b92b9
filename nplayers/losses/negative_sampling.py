"""Negative sampling (Mikolov et al. 2013): tell real pairs from drawn ones, yes or no."""

from nplayers.contract import Floats, Ids, collect
from nplayers.functions import row_sums, sigmoid, softplus
from nplayers.losses.candidates import CandidateScores
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates, Sampler


class NegativeSamplingLoss:
    """The true score s should say yes, and each candidate's score c should say no:

        L = -log σ(s) - (n / K) Σ log σ(-c)      ds = σ(s) - 1      dc = (n / K) σ(c)

    The K shared candidates together weigh as much as n `negatives` of a pair's own, and
    hits are taken out of the sum. W: (V, H). Without candidates, the sampler draws some.
    """

    def __init__(self, W: Floats, sampler: Sampler, negatives: float = 5) -> None:
        self.W, self.scores, self.negatives = W, CandidateScores(W, sampler), negatives
        self.params, self.grads = collect(self.scores)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        self.pairs = Pairs(h, targets, weights, self.W)
        self.s, self.c, self.hits = self.scores.forward(h, self.pairs.targets, candidates)
        self.share, no = self.negatives / self.c.shape[-1], softplus(self.s)
        noise = row_sums(softplus(self.c)) - self.hits * no
        return self.pairs.mean(no - self.s + self.share * noise)  # -log σ(s) = softplus(s) - s

    def backward(self, dout: float = 1) -> Floats:
        dL = self.pairs.weights * float(dout / self.pairs.total)
        ds = dL * ((1 - self.share * self.hits) * sigmoid(self.s) - 1)
        dc = sigmoid(self.c) * (self.share * row_sums(dL))
        return self.scores.backward(ds, dc)

    def log_probabilities(self, h: Floats) -> Floats:
        """At the optimum s = log(P / nq), so a softmax of s + log q estimates P."""
        return self.scores.log_probabilities(h)
