"""Loss curves."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
lazy from matplotlib import pyplot  # it looks for a screen, which a file does not need

from nplayers.contract import Floats, Ids, InputError
from nplayers.tools.figures import Picture, add_legend, nth_colour, text_style
from nplayers.tools.history import HOLDOUT, STANDARD, Columns, Row, as_columns

MOST_POINTS = 2000  # more than a picture has pixels across
FEWEST_FOR_A_LINE = 25  # fewer points are marked as well: a line through one would not show
FEWEST_FOR_A_STAIR = 10  # rows in an epoch; with fewer, the mean must reach across epochs
CAUTION_WIDTH = 80  # characters


def plot_loss(
    runs: Mapping[str, Columns],
    x: str = "steps",
    smooth: float = 0.05,
    font: str | None = None,
    figure: Figure | None = None,
    caution: str | None = None,
) -> Figure:
    """Each run's loss against "steps", "epochs" or "seconds", with test scores in a panel below.

    The faint line is the loss as recorded; the strong one is its moving mean over the share
    `smooth` of the run. The dotted line is the untrained loss, that of step 1, and the dashed
    one the held-out loss. A `caution` is written above the curves.
    """
    if not runs:
        raise InputError("a loss plot needs a run")
    if not 0 <= smooth <= 1:
        raise InputError(f"`smooth` must be from 0 to 1, not {smooth}")
    columns = dict.fromkeys(column for run in runs.values() for column in run)
    tests = [column for column in columns if column not in STANDARD]
    style = text_style([*runs, *tests], font)
    figure = figure or Picture()
    panels = _add_panels(figure, with_scores=bool(tests))
    loss_panel = panels[0]
    bottom_panel = panels[-1]
    bottom_panel.set_xlabel(x)
    if caution:
        sentence = textwrap.fill(caution[0].upper() + caution[1:], CAUTION_WIDTH)
        loss_panel.set_title(sentence, color="firebrick", fontsize="medium")

    markers = dict(zip(tests, cycle("os^Dv")))
    legend = []
    for number, (name, run) in enumerate(runs.items()):
        colour = nth_colour(number)
        x_values = _x_values(name, run, x)
        curve = _draw_loss(loss_panel, x_values, run, smooth, colour)
        legend.append((curve, name))
        if _starts_untrained(run):
            loss_panel.axhline(run["loss"][0], color=colour, linestyle=":", linewidth=1)
        if _has_holdout(run):
            measured = ~np.isnan(run[HOLDOUT])
            loss_panel.plot(x_values[measured], run[HOLDOUT][measured], "--", color=colour)
        for test, marker in markers.items():
            if test in run:
                scored = ~np.isnan(run[test])
                bottom_panel.plot(x_values[scored], run[test][scored], color=colour, marker=marker)

    # These stand for something that every run has in its own colour, so they are grey.
    if any(_has_holdout(run) for run in runs.values()):
        legend.append((Line2D([], [], linestyle="--", color="grey"), "held out"))
    if any(_starts_untrained(run) for run in runs.values()):
        legend.append((Line2D([], [], linestyle=":", color="grey"), "untrained"))
    for test, marker in markers.items():
        legend.append((Line2D([], [], linestyle="", marker=marker, color="grey"), test))
    add_legend(figure, legend, style)
    return figure


def show_loss(history: Sequence[Row], ylim: tuple[float, float] | None = None) -> Figure:
    """One history's curve, in a window if matplotlib has a screen to open one on."""
    figure = pyplot.figure(FigureClass=Picture)
    try:
        plot_loss({"loss": as_columns(history)}, figure=figure)
        figure.axes[0].set_ylim(ylim)
        if figure.canvas.required_interactive_framework:
            pyplot.show()
    finally:
        pyplot.close(figure)
    return figure


def _add_panels(figure: Figure, with_scores: bool) -> list[Axes]:
    """A panel for the loss, and if asked a lower one for the scores."""
    figure.set_layout_engine("constrained")
    if with_scores:
        figure.set_size_inches(7, 5.6)
        panels = list(figure.subplots(2, sharex=True, height_ratios=[2, 1]))
        panels[1].set_ylabel("test score")
    else:
        figure.set_size_inches(7, 4)
        panels = [figure.subplots()]
    panels[0].set_ylabel("loss")
    for panel in panels:
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    return panels


def _x_values(name: str, run: Columns, x: str) -> Floats:
    if len(run["loss"]) == 0:
        raise InputError(f"{name} has recorded no loss yet")
    if x == "steps":
        column = "step"
    elif x == "epochs":
        column = "progress" if "progress" in run else "epoch"  # progress has the fractions too
    else:
        column = x
    if column not in run:
        raise InputError(f"{name} has no {column} column to plot against")
    return run[column]


def _starts_untrained(run: Columns) -> bool:
    return bool(run["step"][0] <= 1)


def _has_holdout(run: Columns) -> bool:
    return HOLDOUT in run and not np.isnan(run[HOLDOUT]).all()


def _draw_loss(panel: Axes, x: Floats, run: Columns, smooth: float, colour: str) -> Line2D:
    """The faint line and the strong one. Returns the strong one, for the legend."""
    loss = run["loss"]
    panel.plot(*_outline(x, loss), color=colour, alpha=0.25, linewidth=0.8)
    smoothed = _moving_mean(loss, smooth, _stair_edges(run))
    shown = np.linspace(0, len(loss) - 1, min(len(loss), MOST_POINTS)).astype(int)
    marker = "." if len(loss) < FEWEST_FOR_A_LINE else ""
    [curve] = panel.plot(x[shown], smoothed[shown], color=colour, marker=marker)
    return curve


def _stair_edges(run: Columns) -> Ids:
    """The rows at which the loss may step down, as an epoch begins; and 0 and the row count."""
    rows = len(run["loss"])
    epoch_starts = np.flatnonzero(np.diff(run.get("epoch", np.ones(rows)))) + 1
    if rows < FEWEST_FOR_A_STAIR * len(epoch_starts):
        return np.array([0, rows])
    return np.array([0, *epoch_starts, rows])


def _moving_mean(y: Floats, share: float, edges: Ids) -> Floats:
    """A centred mean that never reaches over an edge, so that a step stays a step.

    It is narrower at the start, so that the first fall keeps its shape.
    """
    index = np.arange(len(y))
    reach = np.minimum(int(len(y) * share / 2), index // 2)
    next_edge = np.searchsorted(edges, index, side="right")
    start = np.maximum(index - reach, edges[next_edge - 1])
    end = np.minimum(index + reach + 1, edges[next_edge])
    sum_before = np.concatenate(([0], np.cumsum(y)))
    return np.asarray((sum_before[end] - sum_before[start]) / (end - start))


def _outline(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest point of each short stretch: the same picture, spikes included."""
    if len(y) <= MOST_POINTS:
        return x, y
    starts = np.linspace(0, len(y), MOST_POINTS // 2, endpoint=False).astype(int)
    highest = np.maximum.reduceat(y, starts)
    lowest = np.minimum.reduceat(y, starts)
    return x[starts].repeat(2), np.column_stack([highest, lowest]).ravel()
