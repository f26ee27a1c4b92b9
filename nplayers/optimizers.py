"""Optimizers turn gradients into changes of the weights. Each states its rule once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nplayers.contract import Floats
from nplayers.gradients import Gradient, LazyGradient, RowGradient, Rows, merge_shared, slices
from nplayers.team import Team

BLOCK = 1 << 16  # numbers updated at a time, so that a rule's temporaries stay in the cache


class Optimizer:
    """The loop that all optimizers share. A subclass gives `change`, and maybe `start`."""

    def __init__(self, lr: float) -> None:
        self.lr, self.steps = lr, 0
        self._states: dict[int, tuple[Floats, list[Floats]]] = {}
        self._factors: dict[int, float] = {}

    def start(self, param: Floats) -> list[Floats]:
        """The arrays that the rule keeps for a parameter."""
        return []

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        """What to take from these rows of a parameter, given their gradient g."""
        raise NotImplementedError

    def state(self, param: Floats) -> list[Floats]:
        if id(param) not in self._states:
            self._states[id(param)] = param, self.start(np.atleast_1d(param))
        return self._states[id(param)][1]

    def scale_rate(self, param: Floats, factor: float) -> None:
        """Give one parameter a learning rate of its own: `factor` times `lr`."""
        self._factors[id(param)] = factor

    def update(
        self, params: Sequence[Floats], grads: Sequence[Gradient], team: Team | None = None
    ) -> None:
        """One step, in place. The members of a team each take their own rows."""
        params, grads = merge_shared(params, grads)
        team = team or Team()
        self.steps += 1
        # Splitting a RowGradient costs a pass over it, so tables first go whole to members.
        tables = sum(isinstance(grad, RowGradient) for grad in grads)
        jobs = []
        for param, grad in zip(params, grads, strict=True):
            parts = max(1, team.size // tables) if isinstance(grad, RowGradient) else team.size
            jobs += [(param, self.state(param), _blocks(grad, i, parts)) for i in range(parts)]

        def work(member: int) -> None:
            for param, state, blocks in jobs[member :: team.size]:
                lr = self.lr * self._factors.get(id(param), 1)
                for rows, g in blocks:
                    (param if param.ndim else param[None])[rows] -= self.change(g, lr, rows, state)

        team.run(work)


def _blocks(grad: Gradient, part: int, parts: int) -> Iterator[tuple[Rows, Floats]]:
    """One part of a gradient, some rows at a time. It is worked out only as it is read."""
    size = max(1, BLOCK // math.prod(grad.shape[1:]))
    if isinstance(grad, LazyGradient):
        return grad.blocks(size, part, parts)
    array = np.atleast_1d(grad)
    return ((rows, array[rows]) for rows in slices(len(array), size, part, parts))


class SGD(Optimizer):
    """W -= lr g"""

    def __init__(self, lr: float = 0.01) -> None:
        super().__init__(lr)

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        return lr * g


class Adagrad(Optimizer):
    """a += g², then W -= lr g / √a: what has had large gradients takes small steps.

    The accumulator a starts at `initial`. With `per_row`, a row has one accumulator, which
    grows by the mean of its g²: half the memory and less work.
    """

    def __init__(self, lr: float = 0.01, initial: float = 0.1, per_row: bool = False) -> None:
        super().__init__(lr)
        self.initial, self.per_row = initial, per_row

    def start(self, param: Floats) -> list[Floats]:
        shape = (*param.shape[:-1], 1) if self.per_row and param.ndim > 1 else param.shape
        return [np.full(shape, max(self.initial, 1e-20), param.dtype)]  # never 0 / 0

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        per_row = self.per_row and g.ndim > 1
        squares = np.vecdot(g, g)[..., None] / g.shape[-1] if per_row else g * g
        state[0][rows] = a = state[0][rows] + squares
        step: Floats = g * (lr / np.sqrt(a))
        return step


class Adam(Optimizer):
    """W -= lr m / √v, with m and v running means of g and g² (Kingma and Ba 2015).

    In a table, only the rows that a step touches move, and only their means decay.
    """

    def __init__(self, lr: float = 0.001, beta1: float = 0.9, beta2: float = 0.999) -> None:
        super().__init__(lr)
        self.beta1, self.beta2 = beta1, beta2

    def start(self, param: Floats) -> list[Floats]:
        return [np.zeros_like(param), np.zeros_like(param)]

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        state[0][rows] = m = self.beta1 * state[0][rows] + (1 - self.beta1) * g
        state[1][rows] = v = self.beta2 * state[1][rows] + (1 - self.beta2) * g * g
        # Both means start at 0, so early ones are too small by a known factor.
        m, v = m / (1 - self.beta1**self.steps), v / (1 - self.beta2**self.steps)
        return lr * m / (np.sqrt(v) + 1e-8)


@dataclass(frozen=True)
class LinearFall:
    """A schedule: from `lr` straight down to 0 at the first of `ends`, counted in epochs.

    It stays at `lr` for the share `hold` of the way.
    Each further end starts a fresh fall, which is how a finished run is given more epochs.
    """

    lr: float
    ends: Sequence[float]
    hold: float = 0.0

    def __call__(self, progress: float) -> float:
        for start, end in zip([0, *self.ends], self.ends, strict=False):
            if progress < end:
                return self.lr * min(1, (end - progress) / (end - start) / (1 - self.hold))
        return 0.0
