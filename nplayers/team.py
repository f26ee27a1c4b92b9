"""Threads: a few of ours that work side by side, and BLAS's own, which are switched off.

NumPy's loops run without Python's lock, so threads do use several cores. Nothing here is needed
to follow a training step.
"""

import ctypes
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Team:
    """The calling thread, and the helpers of a pool."""

    def __init__(self, helpers: ThreadPoolExecutor) -> None:
        self.helpers = helpers

    def map[Result](self, job: Callable[..., Result], *columns: Iterable[Any]) -> list[Result]:
        """As the built-in `map`. All jobs have ended before an error in any of them is raised."""
        mine, *theirs = zip(*columns, strict=True)
        # The copied context carries the caller's np.errstate to the helpers.
        futures = [self.helpers.submit(copy_context().run, job, *arguments) for arguments in theirs]
        try:
            return [job(*mine), *(future.result() for future in futures)]
        except BaseException:
            wait(futures)
            raise


class _Switch(NamedTuple):
    get_threads: Callable[[], int]
    set_threads: Callable[[int], None]


_SWITCH_NAMES = [
    ("scipy_openblas_get_num_threads64_", "scipy_openblas_set_num_threads64_"),  # NumPy's wheels
    ("scipy_openblas_get_num_threads", "scipy_openblas_set_num_threads"),  # 32-bit wheels
    ("openblas_get_num_threads", "openblas_set_num_threads"),  # conda and Linux distributions
    ("MKL_Get_Max_Threads", "MKL_Set_Num_Threads"),
]
_lock = threading.Lock()
_threads_before: list[int] = []  # one entry for each `with` that is open, in any thread


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads only slow small products down, and fight other work for the cores.

    They also make the rounding depend on the number of cores. NumPy has no switch for them, so
    this asks OpenBLAS or MKL itself. Any other BLAS is left as it is.
    """
    switch = _find_switch()
    if switch is None:
        yield
        return
    with _lock:
        _threads_before.append(switch.get_threads())
        switch.set_threads(1)
    try:
        yield
    finally:
        with _lock:
            switch.set_threads(_threads_before.pop())


@cache
def _find_switch() -> _Switch | None:
    # On Linux and macOS a module leads to the libraries that it uses. Windows must be told the
    # file, which wheels keep beside NumPy and conda calls libcblas.dll.
    beside_numpy = Path(np.__file__).parent.with_name("numpy.libs").glob("*openblas*.dll")
    places = [np.linalg._umath_linalg.__file__, *map(str, beside_numpy), "libcblas.dll"]
    for place in places:
        try:
            library = ctypes.CDLL(place)
        except OSError:
            continue
        for getter, setter in _SWITCH_NAMES:
            if hasattr(library, setter):
                return _Switch(getattr(library, getter), getattr(library, setter))
    return None
