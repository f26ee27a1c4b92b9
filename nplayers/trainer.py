"""The training loop: forward, backward, update, and a record of the loss."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from nplayers.contract import Floats, InputError, Layer
from nplayers.gradients import clip_gradients, merge_shared
from nplayers.optimizers import Optimizer
from nplayers.speed.replicas import Batch, Replicas
from nplayers.team import team_of
from nplayers.tools.interrupts import held_interrupt

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Batches = Iterable[Batch | tuple[Any, ...]]


class DivergedError(InputError):
    """Training blew up, which almost always means that the learning rate is too large."""

    def __init__(self, step: int, lr: float, sign: str) -> None:
        super().__init__(f"{sign} at step {step}, with learning rate {lr:g}: use a smaller rate")


class Callback:
    """Override any of these to watch a Trainer. Each is called between two steps."""

    def on_start(self, trainer: "Trainer") -> None: ...

    def on_step(self, trainer: "Trainer") -> None: ...

    def on_epoch(self, trainer: "Trainer") -> None:
        """An epoch has ended. Numbers put into `trainer.history[-1]` are kept with the loss."""

    def on_interrupt(self, trainer: "Trainer") -> None:
        """Ctrl-C was pressed. The last step is whole, and KeyboardInterrupt comes next."""

    def on_end(self, trainer: "Trainer") -> None:
        """Training has stopped, for whatever reason."""


@dataclass
class Position:
    """How far training has come: with the weights and the optimizer, all that resuming needs."""

    seed: int  # `fit` shuffles by this and the epoch alone
    step: int = 0
    epoch: int = 0  # finished epochs
    batch: int = 0  # finished batches of this epoch
    progress: float = 0.0  # in epochs
    seconds: float = 0.0
    # [total loss, total weight] as Python floats, which do not freeze as float32 sums do
    since_row: list[float] = field(default_factory=lambda: [0.0, 0.0])
    since_epoch: list[float] = field(default_factory=lambda: [0.0, 0.0])


class Trainer:
    """Trains a model with an optimizer.

    schedule: gives the learning rate for a progress in epochs
    summed:   step along the gradient of a batch's total loss, not of its mean
    workers:  replicas that share each step

    `history` gains a row after the first step (the untrained loss), every `eval_interval`
    steps and after each epoch. Its `loss` is the mean since the row before, and its
    `running` the mean since the epoch began.
    """

    def __init__(
        self,
        model: Layer,
        optimizer: Optimizer,
        *,
        schedule: Callable[[float], float] | None = None,
        summed: bool = False,
        workers: int = 1,
        callbacks: Sequence[Callback] = (),
        rng: np.random.Generator | None = None,
    ) -> None:
        self.model, self.optimizer, self.schedule = model, optimizer, schedule
        self.summed, self.workers, self.callbacks = summed, workers, list(callbacks)
        self.position = Position(seed=int(np.random.default_rng(rng).integers(1 << 62)))
        self.history: list[dict[str, float]] = []
        self._batching: tuple[int, int] | None = None

    @property
    def loss_list(self) -> list[float]:
        return [row["loss"] for row in self.history]

    def fit(
        self,
        x: Floats,
        t: Floats,
        max_epoch: int = 10,
        batch_size: int = 32,
        max_grad: float | None = None,
        eval_interval: int | None = 20,
        shuffle: bool = True,
    ) -> None:
        """Train `model.forward(x, t)` for `max_epoch` more epochs, last partial batch included."""
        x, t, N = np.asarray(x), np.asarray(t), len(x)
        if len(t) != N or batch_size < 1:
            raise InputError(f"cannot batch {N} inputs and {len(t)} targets by {batch_size}")

        if self._batching not in (None, (N, batch_size)):
            self.position.batch = 0  # an interrupted epoch had other batches: begin it again
        self._batching = N, batch_size

        def batches(epoch: int) -> Iterator[Batch]:
            rng = np.random.default_rng([self.position.seed, epoch])
            order = rng.permutation(N) if shuffle else np.arange(N)
            for start in range(0, N, batch_size):
                chosen = order[start : start + batch_size]
                yield Batch((x[chosen], t[chosen]), progress=start / N)

        self.fit_stream(batches, max_epoch, max_grad, eval_interval)

    def fit_stream(
        self,
        batches: Callable[[int], Batches] | Batches,
        max_epoch: int = 1,
        max_grad: float | None = None,
        eval_interval: int | None = 20,
    ) -> None:
        """Train on `batches(epoch)`, or on an iterable. A batch is a Batch or a plain tuple."""
        every = math.inf if eval_interval is None else eval_interval
        if max_epoch < 0 or min(every, self.workers) < 1:
            raise InputError("epochs cannot be negative, nor eval_interval or workers below 1")
        at = self.position
        self._started = time.perf_counter() - at.seconds
        with team_of(self.workers) as team, held_interrupt() as pressed, ExitStack() as ending:
            replicas = Replicas(self.model, team)
            for callback in self.callbacks:
                callback.on_start(self)
                ending.callback(callback.on_end, self)
            for _ in range(max_epoch):
                stream = batches(at.epoch) if callable(batches) else batches
                for batch in islice(stream, at.batch, None):  # a resumed epoch skips what is done
                    if at.step % every == 0 or at.step == 1:
                        self._record()
                    self._stop_if(pressed)
                    batch = batch if isinstance(batch, Batch) else Batch(tuple(batch))
                    self._step(replicas, batch, max_grad)
                    self._notify("on_step")
                self._end_epoch()
            self._stop_if(pressed)

    def plot(self, ylim: tuple[float, float] | None = None) -> "Figure":
        """The loss curve, shown in a window if there is a screen. `.savefig` writes it."""
        from nplayers.tools.plotting import show_loss  # matplotlib is slow to import

        return show_loss(self.history, ylim)

    def _step(self, replicas: Replicas, batch: Batch, max_grad: float | None) -> None:
        at, optimizer = self.position, self.optimizer
        at.progress = at.epoch + batch.progress
        if self.schedule:
            optimizer.lr = self.schedule(at.progress)
        with np.errstate(all="ignore"):  # one error below says more than many warnings
            loss, weight = replicas.gradients(batch, self.summed)
            if not math.isfinite(loss):
                lr = getattr(optimizer, "lr", 0)
                raise DivergedError(at.step + 1, lr, "the loss is not finite")
            params, grads = merge_shared(replicas.params, replicas.grads)
            if max_grad is not None:
                clip_gradients(grads, max_grad)
            if isinstance(optimizer, Optimizer):
                optimizer.update(params, grads, replicas.team)
            else:  # anything with `update(params, grads)` will do
                optimizer.update(params, [np.asarray(grad) for grad in grads])
        at.step, at.batch = at.step + 1, at.batch + 1
        at.seconds = time.perf_counter() - self._started
        for sums in (at.since_row, at.since_epoch):
            sums[:] = sums[0] + loss, sums[1] + weight

    def _end_epoch(self) -> None:
        at = self.position
        if not at.since_epoch[1]:
            raise InputError(
                f"epoch {at.epoch + 1} has no examples (a generator can be read only once: "
                "pass a function that makes one for each epoch)"
            )
        at.progress = at.epoch + 1.0
        self._record()
        at.epoch, at.batch, at.since_epoch = at.epoch + 1, 0, [0.0, 0.0]
        self._notify("on_epoch")

    def _record(self) -> None:
        at = self.position
        if at.since_row[1]:
            loss, running = (total / weight for total, weight in (at.since_row, at.since_epoch))
            row = {"step": at.step, "epoch": at.epoch + 1, "loss": loss, "running": running}
            self.history.append(row | {"progress": at.progress, "seconds": at.seconds})
            at.since_row = [0.0, 0.0]

    def _notify(self, event: str) -> None:
        for callback in self.callbacks:
            getattr(callback, event)(self)

    def _stop_if(self, pressed: list[bool]) -> None:
        if pressed:
            self._notify("on_interrupt")
            raise KeyboardInterrupt
