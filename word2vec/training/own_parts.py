"""Fitting a user's own model or loss into `train`."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from nplayers import Batch, InputError, Layer, Sampler, collect
from nplayers.contract import Ids
from word2vec.batches import Epochs


def takes_tiles(layer: Any) -> bool:
    """Whether `forward` has places for candidates and weights, after its first two arguments."""
    try:
        inspect.signature(layer.forward).bind("first", "second", "candidates", "weights")
    except TypeError:
        return False
    return True


def check_layer(name: str, layer: Any) -> None:
    members = ("params", "grads", "forward", "backward")
    missing = [member for member in members if not hasattr(layer, member)]
    if missing:
        raise InputError(
            f"`{name}` must make a layer, but {type(layer).__name__} has no {missing[0]}"
        )


class SeededDraws:
    """Wraps a model that knows only `forward(contexts, target)`, so its loss draws candidates.

    Each step brings a seed for those draws. They then repeat with any workers, resumed or not.
    """

    def __init__(self, model: Layer, sampler: Sampler) -> None:
        self.model = model
        self.sampler = sampler
        self.params, self.grads = collect(model)

    def forward(self, contexts: Ids, target: Ids, seed: tuple[int, ...]) -> Any:
        self.sampler.rng = np.random.default_rng(seed)
        return self.model.forward(contexts, target)

    def backward(self, dout: float = 1) -> None:
        self.model.backward(dout)


def with_seeds(batches: Epochs, seed: int) -> Epochs:
    """The same batches, with the third input that `SeededDraws` takes."""

    def seeded(epoch: int) -> Iterator[Batch]:
        for number, batch in enumerate(batches(epoch), start=1):
            yield batch._replace(inputs=(*batch.inputs, (seed, epoch, number)))

    return seeded
