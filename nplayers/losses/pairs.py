"""The two shapes in which a loss takes its targets, brought to one."""

import numpy as np

from nplayers.contract import Floats, Ids, InputError


class Pairs:
    """Which rows of h predict which targets. One target a row is the case M = 1.

    targets: (..., M)   weights: (..., T, M)   on a tile
    targets: (..., 1)   weights: (..., 1)      otherwise
    """

    def __init__(self, h: Floats, targets: Ids, weights: Floats | None, like: Floats) -> None:
        targets, rows = np.asarray(targets), h.shape[:-1]
        self.tiled = weights is not None and weights.ndim > targets.ndim
        if weights is None:
            weights = np.ones(rows, like.dtype)
        if self.tiled:
            fits = weights.shape == (*rows, targets.shape[-1]) and targets.shape[:-1] == rows[:-1]
        else:
            fits = targets.shape in (rows, (*rows, 1)) and weights.size == targets.size
        if not fits:
            raise InputError(
                f"targets {targets.shape} and weights {weights.shape} do not fit h {h.shape}"
            )
        self.targets = targets if self.tiled else targets.reshape(*rows, 1)
        self.weights = np.asarray(weights, like.dtype).reshape(*rows, -1)
        self.total = float(self.weights.sum()) or 1.0  # no pairs: a loss of 0

    def mean(self, losses: Floats) -> float:
        """The weighted mean of one loss for each cell of `weights`."""
        return weighted_sum(self.weights, losses) / self.total


def weighted_sum(weights: Floats, values: Floats) -> float:
    """Σ weights · values. `np.dot` would wake BLAS's threads, which get in the replicas' way."""
    return float(np.einsum("i,i", weights.ravel(), values.ravel()))
