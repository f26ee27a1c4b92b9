"""What sampled softmax and negative sampling share: scoring targets and candidates."""

import numpy as np

from nplayers.contract import Floats, Ids, collect
from nplayers.functions import log_softmax
from nplayers.layers import Scores
from nplayers.losses.sampling import Candidates, Distinct, Sampler


class CandidateScores:
    """Scores each row of h against its targets and against K candidates, and counts hits.

    candidates: (K,) for the whole batch, or (tiles, K)
    true: (..., T, M)   sampled: (..., T, K)   hits: (..., 1, M)

    A hit is a candidate that happens to be a pair's own target, and so is no wrong answer.
    Its score is the true score, so a loss can sum over all candidates, once for all the
    pairs of a row, and take each pair's hits out again.

    A sampler favours some ids, and taking log Q from each score undoes that. Without `b`
    the bias is fixed at log Q, so the two cancel and neither needs computing.
    """

    def __init__(self, W: Floats, sampler: Sampler, b: Floats | None = None) -> None:
        self.W, self.b, self.sampler = W, b, sampler
        self.true, self.sampled = Scores(W, b), Scores(W, b)
        self.params, self.grads = collect(self.true, self.sampled)

    def forward(
        self, h: Floats, targets: Ids, candidates: Candidates | None
    ) -> tuple[Floats, Floats, Floats]:
        if isinstance(candidates, Distinct):
            ids, tries = candidates.ids, candidates.tries
        else:
            ids, tries = self.sampler.draw() if candidates is None else np.asarray(candidates), None
        true, sampled = self.true.forward(h, targets), self.sampled.forward(h, ids)
        if self.b is not None:
            true -= _align(self._log_q(targets, tries), true)
            sampled -= _align(self._log_q(ids, tries), sampled)
        return true, sampled, _align(_count_hits(targets, ids).astype(true.dtype), true)

    def backward(self, dtrue: Floats, dsampled: Floats) -> Floats:
        dh = self.true.backward(dtrue)
        dh += self.sampled.backward(dsampled)
        return dh

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id, with the bias put back. h: (..., H) -> (..., V)"""
        b = self._log_q(np.arange(len(self.W)), None) if self.b is None else self.b
        return log_softmax(h @ self.W.T + b)

    def _log_q(self, ids: Ids, tries: int | None) -> Floats:
        return self.sampler.log_expected_count(ids, tries).astype(self.W.dtype)


def _count_hits(targets: Ids, candidates: Ids) -> Ids:
    """How often each target is among its candidates. Narrow types make it several times faster."""
    row = targets.astype(np.int32).reshape(*candidates.shape[:-1], 1, -1)
    same = (row == candidates.astype(np.int32)[..., None]).view(np.uint8)
    counts: Ids = same.sum(axis=-2, dtype=np.min_scalar_type(candidates.shape[-1]))
    return counts.reshape(targets.shape)


def _align(x: Floats, other: Floats) -> Floats:
    """Put axes of size 1 before the last axis of x, until it has as many as `other`."""
    return x.reshape(*x.shape[:-1], *[1] * (other.ndim - x.ndim), -1)
