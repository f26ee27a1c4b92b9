"""What all sampled losses share: scoring a target and K candidates in place of all V ids.

They differ only in their rule, a layer without weights that turns scores into losses:

    L = rule.forward(s, c)       s: (..., M)   c: (..., K)   L: (..., M)
    ds, dc = rule.backward(dL)

A row of s holds the true scores of one hidden vector, which has M targets: 1 in a plain batch,
more on a tile. Each is a pair, with a loss of its own in L. The same row of c holds that vector's
scores for the K candidates. All M pairs share them, so dc is a sum over the pairs.
There may be any number of leading axes, so count axes from the end. A rule takes no mean over the
examples: dL brings each pair's share of it, and every gradient must be multiplied by dL.

A new loss is a new rule. This one wants each true score above the mean of the candidates':

    class AboveTheMean(Weightless):
        def forward(self, s, c):
            self.gap = c.mean(axis=-1, keepdims=True) - s
            self.K = c.shape[-1]
            return softplus(self.gap)

        def backward(self, dL):
            dgap = dL * sigmoid(self.gap)
            dmean = dgap.sum(axis=-1, keepdims=True)
            return -dgap, np.repeat(dmean / self.K, self.K, axis=-1)

    check_gradients(AboveTheMean(), rng.normal(size=(2, 3, 4)), rng.normal(size=(2, 3, 5)))
    word2vec.train(loss=lambda W, sampler: SampledLoss(W, sampler, AboveTheMean()))
"""

import numpy as np

from nplayers.contract import Floats, Ids, Layer, collect
from nplayers.functions import log_softmax
from nplayers.layers import Scores
from nplayers.losses.correction import Correction
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates, Sampler, ids_of
from nplayers.tools.checks import check_shapes


class SampledLoss:
    """Score the targets and the candidates, give each pair a loss by `rule`, and take the mean.

    W: (V, H)   candidates: (K,) for the whole batch, or (tiles, K); drawn here if not given

    A learned bias b, (V,), brings TensorFlow's recipe with it: see correction.py.
    """

    def __init__(self, W: Floats, sampler: Sampler, rule: Layer, b: Floats | None = None) -> None:
        self.W = W
        self.b = b
        self.sampler = sampler
        self.true_scores = Scores(W, b)
        self.candidate_scores = Scores(W, b)
        self.rule: Layer = rule if b is None else Correction(rule, sampler)
        # W is listed twice, and the optimizer adds up the gradients of its two uses.
        self.params, self.grads = collect(self.true_scores, self.candidate_scores, rule)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        if candidates is None:
            candidates = self.sampler.draw()
        self.pairs = Pairs(h, targets, weights, self.W)
        s = self.true_scores.forward(h, self.pairs.targets)
        c = self.candidate_scores.forward(h, ids_of(candidates))
        if self.b is None:
            L = self.rule.forward(s, c)
        else:
            L = self.rule.forward(s, c, self.pairs.targets, candidates)
        check_shapes("a rule's forward", L, L=s.shape)
        self.score_shapes = {"ds": s.shape, "dc": c.shape}
        return self.pairs.mean(L)

    def backward(self, dout: float = 1) -> Floats:
        dL = self.pairs.mean_backward(dout)
        gradients = self.rule.backward(dL)
        check_shapes("a rule's backward", gradients, **self.score_shapes)
        ds, dc = gradients
        dh = self.true_scores.backward(ds)
        dh += self.candidate_scores.backward(dc)  # h was used twice, so its gradients add up
        return dh

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)

        Trained against drawn ids, a score says how much likelier an id is than the sampler makes
        it. So without a learned bias, log Q must be put back.
        """
        bias = self.b
        if bias is None:
            bias = self.sampler.log_expected_count(np.arange(len(self.W))).astype(h.dtype)
        return log_softmax(h @ self.W.T + bias)
