"""Bars for a softmax, and lines for anything."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from nplayers.contract import InputError
from nplayers.losses.softmax import SoftmaxWithLoss
from nplayers.tools.figures import Picture, add_legend, nth_colour, printable, text_style
from word2vec.course.drawings.style import GREY, ORANGE, RED, SMALL, WIDTH

FEW_POINTS = 20
# Dashes and hollow markers let a curve show through another that lies on it.
DASHES = ["-", "--", "-.", ":"]
MARKERS = ["o", "x", "s", "+"]


def draw_softmax(words: Sequence[str], scores: ArrayLike, right: int) -> Picture:
    """One example's scores, probabilities and gradient. `right` is the right word's index."""
    scores = np.asarray(scores, float)
    if scores.shape != (len(words),) or not np.isfinite(scores).all():
        raise InputError(f"`scores` must have a finite number for each of the {len(words)} words")
    layer = SoftmaxWithLoss()
    loss = layer.forward(scores[None], np.array([right]))
    p = np.exp(layer.log_p[0])
    gradient = layer.backward()[0]

    style = text_style(words)
    picture = Picture(figsize=(WIDTH, 1.1 + 0.36 * len(words)), layout="constrained")
    panels = picture.subplots(1, 3, sharey=True)
    titles = ["scores s", "p = softmax(s)", "gradient ds"]
    for axes, title, values, colour in zip(
        panels, titles, [scores, p, gradient], [GREY, ORANGE, RED], strict=True
    ):
        bars = axes.barh(range(len(words)), values, 0.7, color=colour.fill, edgecolor=colour.ink)
        bars[right].set_facecolor(colour.ink)
        for row, value in enumerate(values):
            # A negative bar's value stands right of the axis, where its row is empty.
            tip = (max(value, 0), row)
            axes.annotate(f"{value:z.2f}", tip, (4, 0), textcoords="offset points", va="center")
        low = min(values.min(), 0)
        high = max(values.max(), 0)
        span = high - low or 1
        axes.set_xlim(low - 0.05 * span, high + 0.5 * span)
        axes.axvline(0, color=GREY.ink, linewidth=0.8)
        axes.set_title(title, size=10, color=colour.ink, weight="bold")
        axes.set_xticks([])
        axes.tick_params(left=False)
        axes.spines[:].set_visible(False)
    panels[0].set_yticks(range(len(words)), [printable(word) for word in words], **style)
    panels[0].get_yticklabels()[right].set_fontweight("bold")
    panels[0].invert_yaxis()
    caption = f'The right word is "{words[right]}", so L = -log {p[right]:.3g} = {loss:z.2f}'
    picture.supxlabel(printable(caption), size=SMALL + 1, **style)
    return picture


def draw_lines(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]], x_label: str, y_label: str, log: str = ""
) -> Picture:
    """`curves` is {label: (x, y)}. `log` names the logarithmic axes: "", "x", "y" or "xy"."""
    if log not in ("", "x", "y", "xy"):
        raise InputError(f'`log` must be "", "x", "y" or "xy", not {log!r}')
    if not curves:
        raise InputError("`curves` is empty")
    style = text_style([*map(str, curves), x_label, y_label])
    picture = Picture(figsize=(WIDTH, 3.7), layout="constrained")
    axes = picture.subplots()
    entries = []
    whole_xs = True
    for place, (label, (x, y)) in enumerate(curves.items()):
        x = np.asarray(x)
        y = np.asarray(y)
        if x.ndim != 1 or x.shape != y.shape:
            raise InputError(f"{label!r} needs as many x as y, not {x.shape} and {y.shape}")
        (line,) = axes.plot(x, y, color=nth_colour(place), linestyle=DASHES[place % len(DASHES)])
        if len(x) <= FEW_POINTS:
            line.set(marker=MARKERS[place % len(MARKERS)], markersize=7, markerfacecolor="none")
        entries.append((line, str(label)))
        if x.dtype.kind not in "iu":
            whole_xs = False
    if "x" in log:
        axes.set_xscale("log")
    elif whole_xs:
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if "y" in log:
        axes.set_yscale("log")
    axes.set_xlabel(printable(x_label), **style)
    axes.set_ylabel(printable(y_label), **style)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    add_legend(picture, entries, style)
    return picture
