"""Fitting a user's own model or loss into `train`."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nplayers import Batch, InputError, Layer, Sampler, collect
from nplayers.contract import Floats, Ids
from word2vec.batches import Epochs
from word2vec.training.settings import HOW_TO_GIVE


def takes_tiles(layer: Any) -> bool:
    """Whether `forward` has places for candidates and weights, after its first two arguments."""
    try:
        inspect.signature(layer.forward).bind("first", "second", "candidates", "weights")
    except TypeError:
        return False
    return True


def make_part(name: str, maker: Callable[[Floats, Any], Any], table: Floats, second: Any) -> Any:
    """Make the "model" or the "loss", and refuse one that could not train its table."""
    try:
        layer = maker(table, second)
    except TypeError as error:
        raise InputError(f"{HOW_TO_GIVE[name]} (this one failed with: {error})") from error
    if not all(hasattr(layer, member) for member in ("params", "grads", "forward", "backward")):
        raise InputError(f"{HOW_TO_GIVE[name]}, and must make a layer, not {layer!r:.40}")
    if not any(np.may_share_memory(param, table) for param in layer.params):
        raise InputError(
            f"your {name}'s params must hold the very table that it is given, or the vectors "
            "would never change: keep it as it is, without .astype() or .copy()"
        )
    return layer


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
