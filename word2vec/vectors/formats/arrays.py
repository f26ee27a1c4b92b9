"""NumPy's .npy files, which hold a matrix and no words."""

import os

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike, replacing


def is_named_npy(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".npy")


def write_array(path: PathLike, matrix: Floats) -> None:
    with replacing(path) as file:
        np.save(file, matrix, allow_pickle=False)


def read_array(path: PathLike, limit: int | None) -> Floats:
    """The first `limit` rows, as float32."""
    try:
        # Mapping a file checks its size against its header, and can never unpickle.
        stored = np.lib.format.open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # A damaged header fails in many ways, as it is parsed as Python.
        raise InputError(f"{path} is damaged, or is not a NumPy array of numbers") from error
    if stored.ndim != 2 or not stored.size or stored.dtype.kind not in "fiu":
        raise InputError(
            f"{path} holds {stored.dtype} of shape {stored.shape}, not a row of numbers a word"
        )
    with np.errstate(over="ignore"):  # The caller refuses what has become infinite.
        return np.array(stored[:limit], np.float32, order="C")
