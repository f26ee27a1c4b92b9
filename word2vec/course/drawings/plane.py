"""Vectors of two numbers, drawn in the plane: their angles, and their paths during training."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.typing import ArrayLike

from nplayers.contract import Floats, InputError
from nplayers.tools.figures import Picture, printable, text_style
from word2vec.course.drawings.labels import Label, place_labels
from word2vec.course.drawings.style import BLUE, GREY, ORANGE, SMALL, WIDTH, id_of, number

# Orange, blue and red are left out, because they have a meaning in the other drawings.
GROUP_COLOURS = ["#1b7837", "#762a83", "#8c510a", "#008b8b", "#c51b7d", "#444444"]


def draw_arrows(first: ArrayLike, others: Sequence[ArrayLike]) -> Picture:
    """Arrows from the origin. Each of `others` is labelled with its cosine to `first`."""
    if any(np.shape(vector) != (2,) for vector in [first, *others]):
        raise InputError("`first` and each of `others` must be two numbers")
    vectors = np.array([first, *others], float)
    lengths = np.linalg.norm(vectors, axis=1)
    if not lengths.all():
        raise InputError("a vector of zeros has no direction, and so no cosine")
    cosines = vectors @ vectors[0] / (lengths * lengths[0])

    origin = np.zeros(2)
    picture, axes = _plane(np.vstack([vectors, origin]))
    labels = []
    for place, vector in enumerate(vectors):
        text = f"({number(vector[0])}, {number(vector[1])})"
        if place == 0:
            colour = BLUE.ink
        else:
            colour = ORANGE.ink
            text += f"\ncos = {cosines[place]:z.2f}"
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        # The first lies on top, or a longer arrow in the same direction would hide it.
        axes.annotate("", tuple(vector), (0, 0), arrowprops=arrow, zorder=4 if place == 0 else 3)
        labels.append(Label(text, colour, np.array([origin, vector])))
    place_labels(axes, labels, text_style([]))
    return picture


def draw_trails(
    frames: Sequence[Floats], words: Sequence[str], groups: Sequence[Sequence[str]]
) -> Picture:
    """The path of each word of `groups`, a colour a group. `frames` are (V, 2) tables over time."""
    if len(frames) == 0 or any(np.shape(frame) != (len(words), 2) for frame in frames):
        raise InputError(f"`frames` must be a list of {(len(words), 2)} arrays: a row a word")
    history = np.array(frames, float)
    labels = []
    for group, colour in zip(groups, cycle(GROUP_COLOURS)):
        for word in group:
            trail = history[:, id_of(word, words)]
            labels.append(Label(printable(word), colour, trail))
    if not labels:
        raise InputError("`groups` names no word")

    picture, axes = _plane(np.vstack([label.path for label in labels]))
    for label in labels:
        axes.plot(*label.path.T, color=label.colour, linewidth=1, alpha=0.6)
        x, y = label.path[-1]
        axes.scatter(x, y, s=30, color=label.colour, edgecolors="white", zorder=3)
    axes.set_title("Each dot is where a word ends up.", y=0.94, size=SMALL, color=GREY.ink)
    place_labels(axes, labels, text_style(label.text for label in labels))
    return picture


def _plane(points: Floats) -> tuple[Picture, Axes]:
    """Axes with one scale for x and y, so that angles are true, and with room left for labels."""
    if not np.isfinite(points).all():
        raise InputError("cannot draw vectors that hold inf or nan")
    picture = Picture(figsize=(WIDTH, 4.6))
    FigureCanvasAgg(picture)  # without a canvas, each text measured makes a new one
    axes = picture.add_axes((0.09, 0.07, 0.89, 0.91))
    inches = np.array(axes.bbox.size) / picture.dpi
    inches_for_points = inches - [2.0, 1.3]
    units_per_inch = (np.ptp(points, axis=0) / inches_for_points).max() or 1
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    low = middle - units_per_inch * inches / 2
    high = middle + units_per_inch * inches / 2
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.axhline(0, color=GREY.fill, linewidth=1, zorder=0)
    axes.axvline(0, color=GREY.fill, linewidth=1, zorder=0)
    axes.spines[["top", "right"]].set_visible(False)
    return picture, axes
