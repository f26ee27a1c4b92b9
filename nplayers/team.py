"""A few threads that do one job side by side. NumPy's loops run without Python's lock."""

import ctypes
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")


class Team:
    """The calling thread, and `size - 1` helpers from a pool. `Team()` works alone."""

    def __init__(self, size: int = 1, pool: ThreadPoolExecutor | None = None) -> None:
        self.size, self.pool = size, pool

    def run(self, job: Callable[[int], Result]) -> list[Result]:
        """[job(0), job(1), ...]. All have ended before an error in any of them is raised."""
        if self.pool is None:
            return [job(member) for member in range(self.size)]
        # The copied context carries the caller's np.errstate to the helpers.
        others = [self.pool.submit(copy_context().run, job, i) for i in range(1, self.size)]
        try:
            return [job(0), *(other.result() for other in others)]
        except BaseException:
            wait(others)
            raise


@contextmanager
def team_of(size: int) -> Iterator[Team]:
    if size == 1:
        yield Team()
        return
    with ThreadPoolExecutor(size - 1, "nplayers") as pool, one_blas_thread():
        yield Team(size, pool)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads fight a team for the cores, and only slow very small steps down.

    NumPy has no switch for them, so ask the OpenBLAS in its wheels. Any other is left as it is.
    """
    try:
        blas = ctypes.CDLL(np.linalg._umath_linalg.__file__)
        before = blas.scipy_openblas_get_num_threads64_()
    except (AttributeError, OSError):
        yield
        return
    blas.scipy_openblas_set_num_threads64_(1)
    try:
        yield
    finally:
        blas.scipy_openblas_set_num_threads64_(before)
