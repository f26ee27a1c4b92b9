"""Several copies of a model work out the gradient of one batch for one set of weights.

To the optimizer, replicas are nothing new: each weight is shared, and its gradients add up.
A replica always gets the same share and sums run in a fixed order, so results repeat exactly.
"""

from copy import deepcopy
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from nplayers.contract import Floats, InputError, Layer, collect
from nplayers.team import Team


class Batch(NamedTuple):
    """One step's arguments for `model.forward`, with what the Trainer needs to know of them.

    Replicas split every array in `inputs` along its first axis; anything else goes to all.
    """

    inputs: tuple[Any, ...]
    weights: Floats | None = None  # the total weight of each item on that axis; 1 if None
    progress: float = 0.0  # the share of the epoch that comes before this batch


class Replicas:
    """A model and its copies, one for each member of a team. One member needs no copy."""

    def __init__(self, model: Layer, team: Team) -> None:
        self.team = team
        self.models = [model, *(_replica(model) for _ in range(team.size - 1))]

    def gradients(self, batch: Batch, summed: bool) -> tuple[float, float]:
        """Run both passes. Returns the batch's total loss and total weight.

        `params` and `grads` then hold the gradient of the mean loss, or of the `summed` one.
        """
        size = len(batch.inputs[0])
        weights = np.ones(size) if batch.weights is None else batch.weights
        total, parts = float(weights.sum()), min(self.team.size, size)
        if parts > 1 and any(isinstance(x, np.ndarray) and len(x) != size for x in batch.inputs):
            raise InputError("replicas split a batch's arrays, so all must have the same length")

        def run_part(part: int) -> float:
            if part >= parts:
                return 0.0
            mine = slice(size * part // parts, size * (part + 1) // parts)
            inputs = [x[mine] if parts > 1 and isinstance(x, np.ndarray) else x for x in batch[0]]
            weight = float(weights[mine].sum())
            loss = float(self.models[part].forward(*inputs))
            dout = weight if summed else weight / (total or 1)
            self.models[part].backward(*(() if dout == 1 else (dout,)))
            return loss * weight

        self.params, self.grads = collect(*self.models[:parts])
        return sum(self.team.run(run_part)), total


def _replica(model: Layer) -> Layer:
    """A deep copy of everything but the weights and views of them."""
    shared = {id(param): param for param in model.params}
    if any(np.may_share_memory(a, b) for a, b in combinations(shared.values(), 2)):
        raise InputError("two params overlap in memory (W and W.T?); such a model needs workers=1")
    seen: dict[int, Any] = dict(shared)
    deepcopy(model, seen)
    for item in seen[id(seen)]:  # where deepcopy lists the originals that it met
        if isinstance(item, np.ndarray) and any(np.may_share_memory(item, p) for p in model.params):
            shared[id(item)] = item
    return deepcopy(model, shared)
