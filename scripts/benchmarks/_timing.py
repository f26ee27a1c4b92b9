"""One way to time a job, for our side and for gensim's."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Timed(NamedTuple):
    seconds: float
    result: Any


def best_time(job: Callable[[], Any], patience: float = 2) -> Timed:
    """The best of up to five tries, as many as start within `patience` seconds."""
    tries: list[float] = []
    while not tries or (len(tries) < 5 and sum(tries) < patience):
        start = time.perf_counter()
        result = job()
        tries.append(time.perf_counter() - start)
    return Timed(min(tries), result)
