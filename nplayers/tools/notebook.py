"""A loss curve that grows in a notebook's cell. IPython is used only if it is running already."""

import sys
import time
from collections.abc import Sequence
from typing import Any

from nplayers.tools.history import Row, as_columns
lazy from nplayers.tools.plotting import plot_loss  # matplotlib is slow to import

SHORTEST_PAUSE = 0.5  # seconds between two pictures
PAUSE_FOR_DRAWING = 5  # times as long as the last picture took, so that training has most of it


def in_notebook() -> bool:
    """IPython in a terminal has no kernel, and cannot show a picture."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class GrowingCurve:
    """One output of the cell, which each new picture replaces."""

    def __init__(self) -> None:
        self.output: Any = None
        self.next_time = time.monotonic() + SHORTEST_PAUSE

    def is_due(self) -> bool:
        return time.monotonic() >= self.next_time

    def draw(self, history: Sequence[Row], title: str) -> None:
        began = time.monotonic()
        figure = plot_loss({"loss": as_columns(history)})
        figure.axes[0].set_title(title, fontsize="medium")
        if self.output is None:
            self.output = sys.modules["IPython"].display.display(figure, display_id=True)
        else:
            self.output.update(figure)
        ended = time.monotonic()
        self.next_time = ended + max(SHORTEST_PAUSE, PAUSE_FOR_DRAWING * (ended - began))
