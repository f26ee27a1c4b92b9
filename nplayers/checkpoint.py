"""Everything that a Trainer needs to go on, in one .npz file with no pickle in it."""

import io
import json
import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from nplayers.callbacks import Callback
from nplayers.contract import Floats, InputError, Layer
from nplayers.tools import optimizer_state
from nplayers.tools.files import PathLike, replacing
from nplayers.tools.position import LossSum, Position, Row
from nplayers.trainer import DivergedError, Trainer

VERSION = 2  # format 1 differs only in holding less


def save_checkpoint(path: PathLike, trainer: Trainer, about: dict[str, Any] | None = None) -> None:
    """Replace the file atomically. `about` is the caller's own, and anything that JSON holds."""
    arrays: dict[str, Any] = _weights(trainer.model) | _rule_arrays(trainer)
    for array in arrays.values():
        if not np.isfinite([array.min(), array.max()]).all():
            lr = getattr(trainer.optimizer, "lr", 0)
            raise DivergedError(trainer.position.step, lr, "weights are not finite")
    attributes, optimizer_arrays = optimizer_state.pack(trainer.optimizer, trainer.model.params)
    header = {
        "version": VERSION,
        "position": asdict(trainer.position),
        "optimizer": attributes,
        "history": trainer.history,
        "about": about or {},
    }
    arrays |= optimizer_arrays
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with replacing(path) as file:
        np.savez(file, **arrays)


class Checkpoint:
    """A saved checkpoint. Opening it reads the header; the weights are read when asked for."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        with self.reading():
            header = json.loads(self.array("header").tobytes())
            self.version: int = header["version"]
            if self.version > VERSION:
                raise InputError(f"{path} is in format {self.version}: upgrade nplayers")
            self.position = Position(**header["position"])
            self.position.since_row = LossSum(*self.position.since_row)
            self.position.since_epoch = LossSum(*self.position.since_epoch)
            self.optimizer: dict[str, Any] = header["optimizer"]
            self.history: list[Row] = header["history"]
            self.about: dict[str, Any] = header["about"]

    def array(self, name: str) -> Floats:
        with self.reading(), zipfile.ZipFile(self.path) as archive:
            # Reading the member whole checks its CRC before NumPy trusts a shape in it.
            data = archive.read(f"{name}.npy")
            array: Floats = np.load(io.BytesIO(data), allow_pickle=False)
            return array

    def restore(self, trainer: Trainer) -> None:
        """Put a Trainer, built as the saved one was, where that one stood."""
        self.restore_weights(trainer.model)
        optimizer_state.unpack(trainer.optimizer, self.optimizer, self.array)
        self._fill(_rule_arrays(trainer))
        trainer.position = replace(self.position)
        trainer.history = list(self.history)

    def restore_weights(self, model: Layer) -> None:
        self._fill(_weights(model))

    def _fill(self, arrays: dict[str, Floats]) -> None:
        with self.reading(), zipfile.ZipFile(self.path) as archive:
            members = archive.namelist()
        for name, array in arrays.items():
            if f"{name}.npy" not in members:
                raise InputError(
                    f"{self.path} holds no {name}: it is another model's or optimizer's"
                )
            saved = self.array(name)
            # Format 1 kept the state of a single number as an array of one.
            if np.atleast_1d(saved).shape != np.atleast_1d(array).shape:
                raise InputError(f"{self.path} holds {name} as {saved.shape}, not {array.shape}")
            array[...] = saved.reshape(array.shape)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Damage shows as nearly any exception, from zipfile, NumPy or JSON. Make it one."""
        try:
            yield
        except InputError, MemoryError, FileNotFoundError, PermissionError:
            raise
        except Exception as error:
            raise InputError(f"{self.path} is damaged, or is not a checkpoint") from error


class SaveCheckpoints(Callback):
    """Saves at the start, every `seconds` and on Ctrl-C or SIGTERM."""

    def __init__(self, path: PathLike, about: dict[str, Any], seconds: float = 60) -> None:
        self.path = path
        self.about = about
        self.seconds = seconds

    def save(self, trainer: Trainer) -> None:
        save_checkpoint(self.path, trainer, self.about)
        self.saved_at = time.monotonic()

    def save_unless_open(self, trainer: Trainer) -> None:
        """On Windows, a program that reads the file keeps it from being replaced."""
        try:
            self.save(trainer)
        except PermissionError:
            if not os.path.exists(self.path):
                raise
            self.saved_at = time.monotonic()  # the next save will catch up

    on_start = save_unless_open
    on_interrupt = save

    def on_step(self, trainer: Trainer) -> None:
        if trainer.position.step == 1:
            # An optimizer may make its state in its first step. If that cannot be saved, stop now.
            optimizer_state.pack(trainer.optimizer, trainer.model.params)
        if time.monotonic() - self.saved_at >= self.seconds:
            self.save_unless_open(trainer)


def _distinct_params(model: Layer) -> list[Floats]:
    return list({id(param): param for param in model.params}.values())


def _weights(model: Layer) -> dict[str, Floats]:
    return {f"param_{i}": param for i, param in enumerate(_distinct_params(model))}


def _rule_arrays(trainer: Trainer) -> dict[str, Floats]:
    arrays = {}
    for i, param in enumerate(_distinct_params(trainer.model)):
        for j, array in enumerate(optimizer_state.rule_arrays(trainer.optimizer, param)):
            arrays[f"state_{i}_{j}"] = array
    return arrays
