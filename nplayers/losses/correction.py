"""TensorFlow's two corrections to sampled scores. Only a loss with a learned bias uses them.

A sampler favours frequent ids, which would push their scores down too often. Taking log Q, the
log of how often an id is drawn, from each score undoes that. A model without a bias needs no such
step: its bias can be thought of as fixed at log Q, and the two cancel.

A hit is a candidate that happens to be the pair's own target. It is given a score of -∞, which
leaves it out. Without a bias, hits stay in, as in the InfoNCE loss (van den Oord et al. 2018).
"""

import numpy as np

from nplayers.contract import Floats, Ids, Layer, Weightless
from nplayers.losses.sampling import Candidates, Distinct, Sampler, ids_of
from nplayers.speed.shortcuts import column_sums


class Correction(Weightless):
    """Wraps a rule, and hands it corrected scores. Neither correction changes a gradient.

    Hits differ from pair to pair, so each pair gets a copy of its row's candidate scores.

    s: (..., M) -> (..., M, 1)   c: (..., K) -> (..., M, K)
    """

    def __init__(self, rule: Layer, sampler: Sampler) -> None:
        self.rule = rule
        self.sampler = sampler

    def forward(self, s: Floats, c: Floats, targets: Ids, candidates: Candidates) -> Floats:
        tries = candidates.tries if isinstance(candidates, Distinct) else None
        s = s[..., None]
        c = c[..., None, :]
        targets = _spread(targets, s.ndim - 1)[..., None]
        drawn = _spread(ids_of(candidates), c.ndim)

        s = s - self.sampler.log_expected_count(targets, tries).astype(s.dtype)
        c = c.repeat(targets.shape[-2], axis=-2)
        c -= self.sampler.log_expected_count(drawn, tries).astype(c.dtype)
        np.copyto(c, -np.inf, where=targets == drawn)
        L: Floats = self.rule.forward(s, c)
        return L[..., 0]

    def backward(self, dL: Floats) -> tuple[Floats, Floats]:
        ds, dc = self.rule.backward(dL[..., None])
        return ds[..., 0], column_sums(dc)


def _spread(ids: Ids, ndim: int) -> Ids:
    """Put axes of size 1 before the last one, so that the rows that share the ids all see them."""
    new_axes = (1,) * (ndim - ids.ndim)
    return ids.reshape(*ids.shape[:-1], *new_axes, -1)
