"""Whether the losses of several runs measure the same thing."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from nplayers.tools.files import PathLike
from word2vec.text.warning import warn

# These change what the loss measures, and not only how low it gets.
_LOSS_DEPENDS_ON = ("corpus", "model", "loss", "candidates", "window", "sample")


def warn_if_incomparable(paths: Sequence[PathLike]) -> None:
    """One warning if the checkpoints beside these losses show that they measure other things."""
    runs = []
    for path in paths:
        with suppress(OSError, InputError):  # a loss file is worth plotting without a checkpoint
            runs.append(_how_trained(Path(path)))
    differing = [name for name in _LOSS_DEPENDS_ON if len({run.get(name) for run in runs}) > 1]
    if differing:
        warn(f"these losses are not comparable: the runs differ in {', '.join(differing)}")


def _how_trained(path: Path) -> dict[str, Any]:
    """The settings and the corpus's fingerprint, given a run's folder or a file in it."""
    folder = path if path.is_dir() else path.parent
    about = Checkpoint(folder / "checkpoint.npz").about
    return {**about.get("settings", {}), "corpus": about.get("corpus")}
