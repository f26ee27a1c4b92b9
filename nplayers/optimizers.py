"""Optimizers turn gradients into changes of the weights. Each states its rule once."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.gradients import Gradient, RowGradient, merge_shared
from nplayers.speed.shortcuts import in_blocks

Rows = Ids | EllipsisType  # some rows of a table, or `...` for the whole array


@dataclass
class Memory:
    """What an optimizer remembers about one parameter."""

    param: Floats
    state: list[Floats]  # the rule's own arrays, such as Adagrad's sums
    rate_factor: float = 1


class Optimizer:
    """The loop that all optimizers share. A subclass gives `change`, and maybe `start`."""

    def __init__(self, lr: float = 0.01) -> None:
        self.lr = lr
        self.steps = 0
        self.memories: list[Memory] = []

    def update(self, params: Sequence[Floats], grads: Sequence[Gradient]) -> None:
        """One step, in place."""
        self.steps += 1
        params, grads = merge_shared(params, grads)
        for param, grad in zip(params, grads, strict=True):
            self.update_one(param, grad)

    def update_one(self, param: Floats, grad: Gradient) -> None:
        memory = self.memory_of(param)
        lr = self.lr * memory.rate_factor
        if isinstance(grad, RowGradient):
            for rows, g in in_blocks(*grad.summed()):
                step = self.change(g, lr, rows, memory.state)
                param[rows] = param.take(rows, axis=0) - step
        else:
            param -= self.change(grad, lr, ..., memory.state)

    def start(self, param: Floats) -> list[Floats]:
        """The arrays that the rule keeps for a parameter."""
        return []

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        """What to take from these rows of a parameter, given their gradient g."""
        raise NotImplementedError

    def scale_rate(self, param: Floats, factor: float) -> None:
        """Give one parameter a learning rate of its own: `factor` times `lr`."""
        self.memory_of(param).rate_factor = factor

    def memory_of(self, param: Floats) -> Memory:
        for memory in self.memories:
            if memory.param is param:
                return memory
        if param.dtype.kind != "f":
            raise InputError(f"weights must be floats to be trained, not {param.dtype}")
        memory = Memory(param, self.start(param))
        self.memories.append(memory)
        return memory


class SGD(Optimizer):
    """W -= lr g"""

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        return lr * g


class Adagrad(Optimizer):
    """a += g², then W -= lr g / √a: what has had large gradients takes small steps.

    It is the optimizer of `word2vec.train`.

    The accumulator a starts at `initial`. With `per_row`, a row has one accumulator, which
    grows by the mean of its g²: half the memory and less work.
    """

    def __init__(self, lr: float = 0.01, initial: float = 0.1, per_row: bool = False) -> None:
        super().__init__(lr)
        self.initial = max(initial, 1e-20)  # so that a gradient of 0 never gives 0 / 0
        self.per_row = per_row

    def start(self, param: Floats) -> list[Floats]:
        shape = param.shape
        if self.per_row and param.ndim > 1:
            shape = (*shape[:-1], 1)
        return [np.full(shape, self.initial, param.dtype)]

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        [accumulator] = state
        if self.per_row and g.ndim > 1:
            squares = np.vecdot(g, g)[..., None] / g.shape[-1]  # the mean of g² in each row
        else:
            squares = g * g
        a = accumulator[rows] + squares
        accumulator[rows] = a
        step: Floats = g * (lr / np.sqrt(a))
        return step


class Adam(Optimizer):
    """W -= lr m / √v, with m and v running means of g and g² (Kingma and Ba 2015).

    In a table, only the rows that a step touches move, and only their means decay.
    """

    def __init__(self, lr: float = 0.001, beta1: float = 0.9, beta2: float = 0.999) -> None:
        super().__init__(lr)
        self.beta1 = beta1
        self.beta2 = beta2

    def start(self, param: Floats) -> list[Floats]:
        return [np.zeros_like(param), np.zeros_like(param)]

    def change(self, g: Floats, lr: float, rows: Rows, state: list[Floats]) -> Floats:
        means, mean_squares = state
        m = self.beta1 * means[rows] + (1 - self.beta1) * g
        v = self.beta2 * mean_squares[rows] + (1 - self.beta2) * g * g
        means[rows] = m
        mean_squares[rows] = v
        # Both means start at 0, so early ones are too small by a known factor.
        m = m / (1 - self.beta1**self.steps)
        v = v / (1 - self.beta2**self.steps)
        step: Floats = lr * m / (np.sqrt(v) + 1e-8)
        return step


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
        start = 0.0
        for end in self.ends:
            if progress < end:
                share_left = (end - progress) / (end - start)
                return self.lr * min(1, share_left / (1 - self.hold))
            start = end
        return 0.0
