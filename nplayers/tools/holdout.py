"""The loss on examples that are never trained on. It tells learning from memorising."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from nplayers.contract import Batch, Floats, InputError, Layer
from nplayers.tools.copies import generators_in
from nplayers.tools.history import HOLDOUT
from nplayers.tools.position import LossSum, Row

TIMES_AN_EPOCH = 10


class Holdout:
    """Measures a model on the same batches, with the same random draws, every time."""

    def __init__(self, model: Layer, batches: Iterable[Batch | tuple[Any, ...]]) -> None:
        if callable(batches):
            raise InputError("`holdout` is the batches themselves, such as those of batches(0)")
        self.model = model
        self.batches = [_as_batch(batch) for batch in batches]
        if not any(batch.total_weight for batch in self.batches):
            raise InputError("`holdout` has no examples")
        self.generators = generators_in(model)

    def record(self, history: list[Row]) -> None:
        """Put the loss into the row that has just been added, if it is time for one."""
        if _is_due(history):
            history[-1][HOLDOUT] = self.loss()

    @np.errstate(all="ignore")  # the next training step reports weights that have blown up
    def loss(self) -> float:
        total = LossSum()
        with _fixed_draws(self.generators):
            for batch in self.batches:
                mean_loss = float(self.model.forward(*batch.inputs))
                total = total.plus(mean_loss, batch.total_weight)
        return total.mean


def batches_of(holdout: tuple[Floats, Floats], batch_size: int) -> list[Batch]:
    """The held-out `(x, t)` of `Trainer.fit`, in order."""
    if not isinstance(holdout, tuple | list) or len(holdout) != 2:
        raise InputError("`holdout` is a pair of arrays, (x, t)")
    x = np.atleast_1d(holdout[0])
    t = np.atleast_1d(holdout[1])
    if len(x) != len(t):
        raise InputError(f"`holdout` has {len(x)} inputs and {len(t)} targets")
    parts = [slice(start, start + batch_size) for start in range(0, len(x), batch_size)]
    return [Batch((x[part], t[part])) for part in parts]


def _as_batch(batch: Batch | tuple[Any, ...]) -> Batch:
    if isinstance(batch, np.ndarray):
        raise InputError("`holdout` is a list of batches here, such as [(x, t)]")
    return batch if isinstance(batch, Batch) else Batch(tuple(batch))


def _is_due(history: list[Row]) -> bool:
    """This depends on the history alone, so a resumed run measures at the same steps."""
    progress = history[-1]["progress"]
    # Progress is whole at an epoch's two ends, and throughout if the batches do not report it.
    if len(history) == 1 or progress % 1 == 0:
        return True
    return int(progress * TIMES_AN_EPOCH) > int(history[-2]["progress"] * TIMES_AN_EPOCH)


@contextmanager
def _fixed_draws(generators: list[np.random.Generator]) -> Iterator[None]:
    """Seed the model's generators, and afterwards put them back where training left them."""
    sources = [generator.bit_generator for generator in generators]
    states = [source.state for source in sources]
    for seed, source in enumerate(sources):
        source.state = type(source)(seed).state
    try:
        yield
    finally:
        for source, state in zip(sources, states, strict=True):
            source.state = state
