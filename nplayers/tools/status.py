"""Lines on standard error for the person who is watching, one of which can be rewritten."""

import re
import shutil
import sys
import time
from collections.abc import Callable


def write_line(text: str) -> None:
    """A line that stays. It takes the place of a status line."""
    if sys.stderr.isatty():
        _write_status("")
    print(inert(text), file=sys.stderr)


def inert(text: str) -> str:
    """Spell out control characters, which in a word from a file could steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


class StatusLine:
    """One line rewritten in place on a terminal; elsewhere a plain line every five seconds."""

    def __init__(self) -> None:
        self.on_terminal = sys.stderr.isatty()
        self.interval = 0.2 if self.on_terminal else 5  # seconds
        self.last_shown = time.monotonic()

    def update(self, make_text: Callable[[], str]) -> None:
        """Most calls come too soon to be shown, so the text is only made when it is needed."""
        if time.monotonic() - self.last_shown < self.interval:
            return
        self.last_shown = time.monotonic()
        if self.on_terminal:
            _write_status(make_text())
        else:
            write_line(make_text())

    def clear(self) -> None:
        if self.on_terminal:
            _write_status("")


def _write_status(text: str) -> None:
    """Write over the terminal's last line with spaces, as not every console knows escape codes."""
    width = shutil.get_terminal_size().columns - 1  # a line that wraps cannot be written over
    print(f"\r{text[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)
