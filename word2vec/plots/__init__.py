"""Pictures. Each function returns a matplotlib Figure; `save_figure` writes one."""

import os
from collections.abc import Sequence

from matplotlib.figure import Figure

from nplayers.tools import plotting
from nplayers.tools.diagram import plot_model
from nplayers.tools.figures import save_figure
from nplayers.tools.files import PathLike
from word2vec.plots.comparable import warn_if_incomparable
from word2vec.plots.loss_files import read_loss
from word2vec.plots.word_map import plot_words

__all__ = ["plot_loss", "plot_model", "plot_words", "save_figure"]


def plot_loss(
    runs: PathLike | Sequence[PathLike],
    x: str = "steps",
    smooth: float = 0.05,
    font: str | None = None,
    encoding: str = "utf-8",
) -> Figure:
    """The loss curves of run folders or CSV files, against "steps", "epochs" or "seconds"."""
    paths = [runs] if isinstance(runs, str | os.PathLike) else runs
    curves = {os.fspath(path): read_loss(path, encoding) for path in paths}
    if len(paths) > 1:
        warn_if_incomparable(paths)
    return plotting.plot_loss(curves, x, smooth, font)
