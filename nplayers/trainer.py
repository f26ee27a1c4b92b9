"""The training loop: forward, backward, update, and a record of the loss.

`Trainer.step` is all of the learning. The rest feeds it batches and keeps the books.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from nplayers.callbacks import Callback
from nplayers.contract import Batch, Floats, InputError, Layer
from nplayers.gradients import clip_gradients, merge_shared
from nplayers.optimizers import Optimizer
from nplayers.speed.workers import Workers, start_workers
from nplayers.team import one_blas_thread
from nplayers.tools.holdout import Holdout, batches_of
from nplayers.tools.interrupts import held_interrupt
from nplayers.tools.position import Position, Row
lazy from nplayers.tools.plotting import show_loss  # matplotlib is slow to import

Batches = Iterable[Batch | tuple[Any, ...]]


class Trainer:
    """Trains a model with an optimizer, which is anything that has `update(params, grads)`.

    schedule: gives the learning rate for a progress in epochs
    summed:   step along the gradient of a batch's total loss, not of its mean
    workers:  threads that share each step

    `history` gains a row after the first step (the untrained loss), every `eval_interval`
    steps and after each epoch. Its `loss` is the mean since the row before, and its
    `running` the mean since the epoch began. Given `holdout`, examples that are never trained
    on, about ten rows an epoch also have their loss, as `holdout`.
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
        self.model = model
        self.optimizer = optimizer
        self.schedule = schedule
        self.summed = summed
        self.workers = workers
        self.callbacks = list(callbacks)
        self.position = Position(seed=int(np.random.default_rng(rng).integers(1 << 62)))
        self.history: list[Row] = []
        self.last_epoch = 0  # where the present call of `fit` or `fit_stream` ends
        self._last_batching: tuple[int, int] | None = None

    @np.errstate(all="ignore")  # one DivergedError says more than many warnings
    def step(
        self, batch: Batch, max_grad: float | None = None, workers: Workers | None = None
    ) -> float:
        """Learn from one batch, and return its mean loss."""
        model = self.model
        optimizer = self.optimizer
        if workers:  # these do just the same, on several threads
            model, optimizer = workers.stand_ins(batch)

        loss = self._finite(model.forward(*batch.inputs))
        if self.summed:
            model.backward(batch.total_weight)  # the total loss is the mean times this
        else:
            model.backward()
        optimizer.update(*_params_and_grads(model, max_grad))
        return loss

    def fit(
        self,
        x: Floats,
        t: Floats,
        max_epoch: int = 10,
        batch_size: int = 32,
        max_grad: float | None = None,
        eval_interval: int | None = 20,
        shuffle: bool = True,
        holdout: tuple[Floats, Floats] | None = None,
    ) -> None:
        """Train `model.forward(x, t)` for `max_epoch` more epochs, last partial batch included."""
        x = np.asarray(x)
        t = np.asarray(t)
        N = len(x)
        if len(t) != N or batch_size < 1:
            raise InputError(f"cannot batch {N} inputs and {len(t)} targets by {batch_size}")
        if self._last_batching not in (None, (N, batch_size)):
            self.position.batch = 0  # an interrupted epoch had other batches, so it begins again
        self._last_batching = N, batch_size

        def batches(epoch: int) -> Iterator[Batch]:
            rng = np.random.default_rng([self.position.seed, epoch])
            order = rng.permutation(N) if shuffle else np.arange(N)
            for start in range(0, N, batch_size):
                chosen = order[start : start + batch_size]
                yield Batch((x[chosen], t[chosen]), progress=start / N)

        held_out = None if holdout is None else batches_of(holdout, batch_size)
        self.fit_stream(batches, max_epoch, max_grad, eval_interval, held_out)

    def fit_stream(
        self,
        batches: Callable[[int], Batches] | Batches,
        max_epoch: int = 1,
        max_grad: float | None = None,
        eval_interval: int | None = 20,
        holdout: Batches | None = None,
    ) -> None:
        """Train on `batches(epoch)`, or on an iterable. A batch is a Batch or a plain tuple."""
        interval = math.inf if eval_interval is None else eval_interval
        if max_epoch < 0 or interval < 1 or self.workers < 1:
            raise InputError("epochs cannot be negative, nor `eval_interval` or `workers` below 1")
        self._holdout = None if holdout is None else Holdout(self.model, holdout)
        self.last_epoch = self.position.epoch + max_epoch
        with self._running() as workers:
            for _ in range(max_epoch):
                for batch in self._still_to_do(batches):
                    self._before_step(batch, interval)
                    loss = self.step(batch, max_grad, workers)
                    self._after_step(batch, loss)
                self._after_epoch()

    @property
    def loss_list(self) -> list[float]:
        return [row["loss"] for row in self.history]

    def plot(self, ylim: tuple[float, float] | None = None) -> Figure:
        """The loss curve, shown in a window if there is a screen. `.savefig` writes it."""
        return show_loss(self.history, ylim)

    @contextmanager
    def _running(self) -> Iterator[Workers | None]:
        """Start the workers and the callbacks, and end them whatever happens."""
        self._start_time = time.perf_counter() - self.position.seconds
        with ExitStack() as stack:
            stack.enter_context(one_blas_thread())
            workers = stack.enter_context(start_workers(self.model, self.optimizer, self.workers))
            self._interrupt = stack.enter_context(held_interrupt())
            for callback in self.callbacks:
                callback.on_start(self)
                stack.callback(callback.on_end, self)
            yield workers
            self._stop_if_interrupted()

    def _still_to_do(self, batches: Callable[[int], Batches] | Batches) -> Iterator[Batch]:
        """This epoch's batches, less those that were done before an interruption."""
        stream = batches(self.position.epoch) if callable(batches) else batches
        for batch in islice(stream, self.position.batch, None):
            yield batch if isinstance(batch, Batch) else Batch(tuple(batch))

    def _before_step(self, batch: Batch, interval: float) -> None:
        position = self.position
        # A row is added only now, so that an epoch's last step gets one row and not two.
        if position.step == 1 or position.step % interval == 0:
            self._add_row()
        self._stop_if_interrupted()
        position.progress = position.epoch + batch.progress
        if self.schedule:
            self.optimizer.lr = self.schedule(position.progress)

    def _after_step(self, batch: Batch, loss: float) -> None:
        self.position.count_step(loss, batch.total_weight)
        self.position.seconds = time.perf_counter() - self._start_time
        for callback in self.callbacks:
            callback.on_step(self)

    def _after_epoch(self) -> None:
        position = self.position
        if not position.since_epoch.weight:
            raise InputError(
                f"epoch {position.epoch + 1} has no examples (a generator can be read only once: "
                "pass a function that makes one for each epoch)"
            )
        position.progress = position.epoch + 1.0
        self._add_row()
        position.count_epoch()
        for callback in self.callbacks:
            callback.on_epoch(self)

    def _add_row(self) -> None:
        """Record the steps since the last row, if there were any."""
        if self.position.since_row.weight:
            self.position.add_row(self.history)
            if self._holdout:
                self._holdout.record(self.history)

    def _stop_if_interrupted(self) -> None:
        if self._interrupt.arrived:
            for callback in self.callbacks:
                callback.on_interrupt(self)
            raise KeyboardInterrupt

    def _finite(self, loss: float) -> float:
        """Stop before a loss that is not a number can spoil the weights."""
        if not math.isfinite(loss):
            lr = getattr(self.optimizer, "lr", 0)
            raise DivergedError(self.position.step + 1, lr, "the loss is not finite")
        return float(loss)


def _params_and_grads(model: Layer, max_grad: float | None) -> tuple[list[Floats], list[Any]]:
    """Each weight once with its whole gradient, which is clipped if there is a `max_grad`.

    Our optimizers would merge shared weights themselves, but clipping and a user's would not.
    """
    params, grads = merge_shared(model.params, model.grads)
    if max_grad is not None:
        clip_gradients(grads, max_grad)
    return params, grads


class DivergedError(InputError):
    """Training blew up, which almost always means that the learning rate is too large."""

    ADVICE = "use a smaller rate, and try any layer of your own with check_gradients"

    def __init__(self, step: int, lr: float, sign: str) -> None:
        super().__init__(step, lr, sign)  # another process makes it again from these

    def __str__(self) -> str:
        step, lr, sign = self.args
        return f"{sign} at step {step}, with learning rate {lr:g}: {self.ADVICE}"
