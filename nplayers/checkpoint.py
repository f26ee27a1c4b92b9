"""Everything that a Trainer needs to go on, in one .npz file with no pickle in it."""

import io
import json
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from nplayers.contract import Floats, InputError
from nplayers.tools.files import PathLike, replacing
from nplayers.trainer import Callback, DivergedError, Position, Trainer

VERSION = 1


def _arrays(trainer: Trainer) -> dict[str, Floats]:
    """Each weight once, in the order of `model.params`, and the optimizer's arrays for it."""
    arrays = {}
    for i, param in enumerate({id(p): p for p in trainer.model.params}.values()):
        arrays[f"param_{i}"] = param
        arrays |= {f"state_{i}_{j}": x for j, x in enumerate(trainer.optimizer.state(param))}
    return arrays


def save_checkpoint(path: PathLike, trainer: Trainer, about: dict[str, Any] | None = None) -> None:
    """Replace the file atomically. `about` is the caller's own, and anything that JSON holds."""
    arrays: dict[str, Any] = _arrays(trainer)
    if not all(np.isfinite([x.min(), x.max()]).all() for x in arrays.values()):
        raise DivergedError(trainer.position.step, trainer.optimizer.lr, "weights are not finite")
    header = {
        "version": VERSION,
        "position": asdict(trainer.position),
        "optimizer": {"lr": trainer.optimizer.lr, "steps": trainer.optimizer.steps},
        "history": trainer.history,
        "about": about or {},
    }
    with replacing(path) as file:
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


class Checkpoint:
    """A saved checkpoint. Opening it reads the header; the weights are read when asked for."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        with self.reading():
            header = json.loads(self.array("header").tobytes())
            if header["version"] != VERSION:
                raise InputError(f"{path} is in format {header['version']}: upgrade nplayers")
            self.position, self.optimizer = Position(**header["position"]), header["optimizer"]
            self.history: list[dict[str, float]] = header["history"]
            self.about: dict[str, Any] = header["about"]

    def array(self, name: str) -> Floats:
        """One array, read-only. Unlike `np.load`, this checks the bytes before trusting a shape."""
        with self.reading(), zipfile.ZipFile(self.path) as archive:
            data = archive.read(f"{name}.npy")
            np.lib.format.read_magic(stream := io.BytesIO(data))
            shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
            flat = np.frombuffer(data, dtype, offset=stream.tell())
            return flat.reshape(shape, order="F" if fortran else "C")

    def restore(self, trainer: Trainer) -> None:
        """Put a Trainer, built as the saved one was, where that one stood."""
        for name, array in _arrays(trainer).items():
            saved = self.array(name)
            if saved.shape != array.shape:
                raise InputError(f"{self.path} holds {name} as {saved.shape}, not {array.shape}")
            array[...] = saved
        trainer.position, trainer.history = Position(**asdict(self.position)), list(self.history)
        trainer.optimizer.lr, trainer.optimizer.steps = (
            self.optimizer["lr"],
            self.optimizer["steps"],
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Damage shows as nearly any exception, from zipfile, NumPy or JSON. Make it one."""
        try:
            yield
        except (InputError, FileNotFoundError, PermissionError):
            raise
        except Exception as error:
            raise InputError(f"{self.path} is damaged, or is not a checkpoint") from error


class SaveCheckpoints(Callback):
    """Saves at the start, every `seconds` and on Ctrl-C."""

    def __init__(self, path: PathLike, about: dict[str, Any], seconds: float = 60) -> None:
        self.path, self.about, self.seconds = path, about, seconds

    def save(self, trainer: Trainer) -> None:
        save_checkpoint(self.path, trainer, self.about)
        self.saved_at = time.monotonic()

    on_start = on_interrupt = save

    def on_step(self, trainer: Trainer) -> None:
        if time.monotonic() - self.saved_at >= self.seconds:
            self.save(trainer)
