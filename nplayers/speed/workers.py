"""Stand-ins for a model and an optimizer, which do the same work on several threads."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from nplayers.contract import Batch, Floats, Layer
from nplayers.gradients import Gradient, merge_shared
from nplayers.optimizers import Optimizer
from nplayers.speed.replicas import Replicas
from nplayers.team import Team


class TeamUpdate:
    """`Optimizer.update`, with each parameter on a thread of its own."""

    def __init__(self, optimizer: Optimizer, team: Team) -> None:
        self.optimizer = optimizer
        self.team = team

    def update(self, params: Sequence[Floats], grads: Sequence[Gradient]) -> None:
        self.optimizer.steps += 1
        self.team.map(self.optimizer.update_one, *merge_shared(params, grads))


class Workers:
    def __init__(self, model: Layer, optimizer: Any, count: int, team: Team) -> None:
        self.replicas = Replicas(model, count, team)
        self.optimizer = optimizer
        if type(optimizer).update is Optimizer.update:  # another `update` must run as it is written
            self.optimizer = TeamUpdate(optimizer, team)

    def stand_ins(self, batch: Batch) -> tuple[Layer, Any]:
        """The model and the optimizer for one step."""
        self.replicas.deal(batch)
        return self.replicas, self.optimizer


@contextmanager
def start_workers(model: Layer, optimizer: Any, count: int) -> Iterator[Workers | None]:
    """None for a count of 1: one worker uses the model and the optimizer themselves."""
    if count == 1:
        yield None
        return
    with ThreadPoolExecutor(count - 1, "nplayers") as helpers:
        yield Workers(model, optimizer, count, Team(helpers))
