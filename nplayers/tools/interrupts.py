"""Ctrl-C in the middle of an update would leave weights that no checkpoint can go on from."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Interrupt:
    arrived: bool = False


@contextmanager
def held_interrupt() -> Iterator[Interrupt]:
    """Note a Ctrl-C, for the caller to act on between steps. A second one is raised at once."""
    interrupt = Interrupt()
    usual_handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual_handler):
        yield interrupt
        return

    def note(*_: object) -> None:
        interrupt.arrived = True
        signal.signal(signal.SIGINT, usual_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, usual_handler)
