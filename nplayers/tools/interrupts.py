"""A stop in the middle of an update would leave weights that no checkpoint can go on from."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any


@dataclass
class Interrupt:
    arrived: bool = False


@contextmanager
def held_interrupt() -> Iterator[Interrupt]:
    """Note a Ctrl-C or a SIGTERM, for the caller to act on between steps. A second acts at once."""
    interrupt = Interrupt()
    usual_handlers = _handlers_to_hold()

    def restore() -> None:
        for number, handler in usual_handlers.items():
            signal.signal(number, handler)

    def note(*_: object) -> None:
        interrupt.arrived = True
        restore()

    for number in usual_handlers:
        signal.signal(number, note)
    try:
        yield interrupt
    finally:
        restore()


def _handlers_to_hold() -> dict[int, Any]:
    if threading.current_thread() is not threading.main_thread():
        return {}  # Python gives signals to the main thread alone
    handlers: dict[int, Any] = {}
    if callable(signal.getsignal(signal.SIGINT)):
        handlers[signal.SIGINT] = signal.getsignal(signal.SIGINT)
    # Schedulers and containers send SIGTERM. A program that handles it itself is left to do so.
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        handlers[signal.SIGTERM] = signal.SIG_DFL
    return handlers
