"""How other code watches a Trainer: to print, plot, score or save."""

from typing import Any


class Callback:
    """Override any of these. Each is called between two steps, and is given the Trainer."""

    def on_start(self, trainer: Any) -> None:
        """The first step comes next."""

    def on_step(self, trainer: Any) -> None:
        """A step has ended."""

    def on_epoch(self, trainer: Any) -> None:
        """An epoch has ended. Numbers put into `trainer.history[-1]` are kept with the loss."""

    def on_interrupt(self, trainer: Any) -> None:
        """Ctrl-C or SIGTERM came. The last step is whole, and KeyboardInterrupt comes next."""

    def on_end(self, trainer: Any) -> None:
        """Training has stopped, for whatever reason."""
