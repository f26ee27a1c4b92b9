"""Which rows of h predict which targets, and the weighted mean of those pairs' losses."""

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.tools.checks import floats_like


class Pairs:
    """Brings a loss's two ways of taking targets to one: one target a row is the case M = 1.

    targets: (..., M)   weights: (..., T, M)   on a tile
    targets: (..., 1)   weights: (..., 1)      otherwise
    """

    def __init__(self, h: Floats, targets: Ids, weights: Floats | None, W: Floats) -> None:
        targets = np.asarray(targets)
        rows = h.shape[:-1]
        self.tiled = weights is not None and weights.ndim > targets.ndim
        if weights is None:
            weights = np.ones(rows, W.dtype)
        if self.tiled:
            fits = weights.shape == (*rows, targets.shape[-1]) and targets.shape[:-1] == rows[:-1]
        else:
            fits = targets.shape in (rows, (*rows, 1)) and weights.size == targets.size
        if not fits:
            raise InputError(
                f"targets {targets.shape} and weights {weights.shape} do not fit h {h.shape}"
            )
        self.targets = targets if self.tiled else targets.reshape(*rows, 1)
        self.weights = floats_like(weights, W).reshape(*rows, -1)
        self.total = float(self.weights.sum()) or 1.0  # with no pairs, the loss is 0

    def mean(self, L: Floats) -> float:
        """Σ weights · L / Σ weights, where L holds each pair's loss."""
        return float(np.vdot(self.weights, L)) / self.total

    def mean_backward(self, dout: float) -> Floats:
        """dL: each pair's loss counts in the mean by its share of the weight."""
        return self.weights * float(dout / self.total)
