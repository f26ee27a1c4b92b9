"""Loss curves."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from nplayers.contract import Floats, InputError
from nplayers.tools.figures import Picture, add_legend, printable, text_style
from nplayers.tools.history import STANDARD, Columns, Row, as_columns

MOST_POINTS = 2000  # more than a picture has pixels across


def plot_loss(
    runs: Mapping[str, Columns],
    x: str = "steps",
    smooth: float = 0.05,
    font: str | None = None,
    figure: Figure | None = None,
) -> Figure:
    """Each run's loss against "steps", "epochs" or "seconds", with test scores in a panel below.

    The faint line is the loss as recorded; the strong one is its moving mean over the share
    `smooth` of the run. The dotted line is the untrained loss, that of step 1.
    """
    if not runs or not 0 <= smooth <= 1:
        raise InputError("a loss plot needs a run, and a smoothing from 0 to 1")
    tests = list(dict.fromkeys(c for run in runs.values() for c in run if c not in STANDARD))
    style = text_style([*runs, *tests], font)
    figure = figure or Picture()
    figure.set_size_inches(7, 5.6 if tests else 4)
    figure.set_layout_engine("constrained")
    ratios = [2, 1] if tests else [1]
    panels = figure.subplots(len(ratios), sharex=True, squeeze=False, height_ratios=ratios)[:, 0]

    markers = dict(zip(tests, cycle("os^Dv")))
    entries: list[tuple[Any, str]] = []
    for index, (name, run) in enumerate(runs.items()):
        along, loss, colour = _along(name, run, x), run["loss"], f"C{index % 10}"
        panels[0].plot(*_outline(along, loss), color=colour, alpha=0.25, linewidth=0.8)
        every = np.linspace(0, len(loss) - 1, min(len(loss), MOST_POINTS)).astype(int)
        smoothed = _moving_mean(loss, smooth)[every]
        marker = "." if len(loss) < 25 else ""
        entries.append(
            (panels[0].plot(along[every], smoothed, color=colour, marker=marker)[0], name)
        )
        if run["step"][0] <= 1:
            panels[0].axhline(loss[0], color=colour, linestyle=":", linewidth=1)
        for test in (test for test in tests if test in run):
            known = ~np.isnan(run[test])
            panels[1].plot(along[known], run[test][known], color=colour, marker=markers[test])

    if any(run["step"][0] <= 1 for run in runs.values()):
        entries.append((panels[0].plot([], [], ":", color="grey")[0], "untrained"))
    for test in tests:
        entries.append((panels[1].plot([], [], markers[test], color="grey")[0], printable(test)))
    add_legend(figure, entries, style)
    for panel, label in zip(panels, ("loss", "test score"), strict=False):
        panel.set_ylabel(label)
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel(x)
    return figure


def show_loss(history: Sequence[Row], ylim: tuple[float, float] | None = None) -> Figure:
    """One history's curve, in a window if matplotlib has a screen to open one on."""
    from matplotlib import pyplot

    figure = pyplot.figure(FigureClass=Picture)
    try:
        plot_loss({"loss": as_columns(history)}, figure=figure).axes[0].set_ylim(ylim)
        if figure.canvas.required_interactive_framework:
            pyplot.show()
    finally:
        pyplot.close(figure)
    return figure


def _along(name: str, run: Columns, x: str) -> Floats:
    column = {"steps": "step", "epochs": "progress" if "progress" in run else "epoch"}.get(x, x)
    if not len(run["loss"]):
        raise InputError(f"{name} has recorded no loss yet")
    if column not in run:
        raise InputError(f"{name} has no {column} column to plot against")
    return run[column]


def _moving_mean(y: Floats, share: float) -> Floats:
    """A centred mean that is narrower at the start, so that the first fall keeps its shape."""
    index = np.arange(len(y))
    reach = np.minimum(int(len(y) * share / 2), index // 2)
    start, end = index - reach, np.minimum(index + reach + 1, len(y))
    sums = np.concatenate(([0], np.cumsum(y)))
    return np.asarray((sums[end] - sums[start]) / (end - start))


def _outline(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest point of each short stretch: the same picture, spikes included."""
    if len(y) <= MOST_POINTS:
        return x, y
    starts = np.linspace(0, len(y), MOST_POINTS // 2, endpoint=False).astype(int)
    extremes = np.maximum.reduceat(y, starts), np.minimum.reduceat(y, starts)
    return x[starts].repeat(2), np.stack(extremes, axis=1).ravel()
