"""Several copies of a model share one batch and one set of weights.

A replica always gets the same slice and sums run in a fixed order, so results repeat exactly.
"""

from itertools import combinations
from typing import Any

import numpy as np

from nplayers.contract import Batch, InputError, Layer, collect
from nplayers.team import Team
from nplayers.tools.copies import sharing_weights


class Replicas:
    """A layer made of a model and its copies. To an optimizer, each weight is simply shared."""

    def __init__(self, model: Layer, count: int, team: Team) -> None:
        distinct = {id(param): param for param in model.params}.values()
        if any(np.may_share_memory(a, b) for a, b in combinations(distinct, 2)):
            raise InputError("two params overlap in memory (W and W.T?), which needs `workers=1`")
        self.models = [model, *(sharing_weights(model) for _ in range(count - 1))]
        self.team = team

    def deal(self, batch: Batch) -> None:
        """Give each replica a slice of the batch's first axis, and note its share of the weight."""
        size = len(batch.inputs[0])
        if any(isinstance(x, np.ndarray) and len(x) != size for x in batch.inputs):
            raise InputError("workers split a batch's arrays, so all must have the same length")
        self.busy = self.models[: max(size, 1)]
        count = len(self.busy)
        self.slices = [slice(size * i // count, size * (i + 1) // count) for i in range(count)]
        weights = np.ones(size) if batch.weights is None else batch.weights
        total = batch.total_weight or 1
        self.shares = [float(weights[part].sum()) / total for part in self.slices]
        self.params, self.grads = collect(*self.busy)

    def forward(self, *inputs: Any) -> float:
        def forward_one(model: Layer, part: slice, share: float) -> float:
            sliced = [x[part] if isinstance(x, np.ndarray) else x for x in inputs]
            return share * float(model.forward(*sliced))

        return sum(self.team.map(forward_one, self.busy, self.slices, self.shares))

    def backward(self, dout: float = 1) -> None:
        def backward_one(model: Layer, share: float) -> None:
            model.backward(dout * share)

        self.team.map(backward_one, self.busy, self.shares)
