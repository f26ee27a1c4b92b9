"""Labels beside points, placed so that none covers another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg

from nplayers.contract import Floats
from nplayers.tools.figures import printable, without_glyph_warnings

LONGEST = 40  # characters
_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
_DIRECTION_LENGTHS = np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
_GAPS = (5, 10, 16, 24, 34, 46, 60, 76, 94, 114, 140, 170)  # pixels from a dot to its label
_DOT_RADIUS = 2.5  # pixels


def place_labels(
    axes: Axes, points: Floats, labels: Sequence[str], colours: Sequence[str], style: dict[str, Any]
) -> None:
    """Each label takes the nearest free place. One that had to move away gets a line."""
    # Text has a size only in pixels, and only to a renderer.
    renderer = RendererAgg(1, 1, axes.figure.dpi)  # type: ignore[no-untyped-call]
    from_pixels = axes.transData.inverted().transform
    dots = axes.transData.transform(points)
    page = _Page(axes.bbox.get_points(), dots)

    for point, dot, label, colour in zip(points, dots, labels, colours, strict=True):
        x, y = point
        text = axes.text(x, y, _shortened(label), color=colour, ha="center", va="center", **style)
        with without_glyph_warnings():
            half_size = np.array(text.get_window_extent(renderer).size) / 2 + 0.5
        centre, gap = page.nearest_free_place(dot, half_size)
        page.take(centre, half_size)
        text.set_position(tuple(from_pixels(centre)))
        if gap > _GAPS[0]:
            edge_x, edge_y = from_pixels(dot.clip(centre - half_size, centre + half_size))
            axes.plot([x, edge_x], [y, edge_y], color="0.7", linewidth=0.5, zorder=1)


def _shortened(label: str) -> str:
    if len(label) > LONGEST:
        label = label[: LONGEST - 1] + "…"
    return printable(label)


class _Page:
    """The boxes that dots and labels have taken, each as a centre and half a size, in pixels."""

    def __init__(self, corners: Floats, dots: Floats) -> None:
        self.bottom_left, self.top_right = corners
        self.centres = dots
        self.half_sizes: Floats = np.full(dots.shape, _DOT_RADIUS)

    def take(self, centre: Floats, half_size: Floats) -> None:
        self.centres = np.vstack([self.centres, centre])
        self.half_sizes = np.vstack([self.half_sizes, half_size])

    def nearest_free_place(self, dot: Floats, half_size: Floats) -> tuple[Floats, int]:
        """A centre for a box, and its gap from `dot`. In a crowd, the best of the farthest."""
        for gap in _GAPS:
            places = dot + _DIRECTIONS * (half_size + gap / _DIRECTION_LENGTHS)
            costs = self._costs(places, half_size)
            if costs.min() == 0:
                break
        return places[costs.argmin()], gap

    def _costs(self, places: Floats, half_size: Floats) -> Floats:
        """The area that a box would cover of the others, at each of these places."""
        distances = np.abs(places[:, None] - self.centres)  # (places, boxes, 2)
        overlaps = np.maximum(half_size + self.half_sizes - distances, 0)
        costs: Floats = overlaps.prod(axis=2).sum(axis=1)
        outside = (places - half_size < self.bottom_left) | (places + half_size > self.top_right)
        costs[outside.any(axis=1)] += 1e9  # to be cut off is worse than any overlap
        return costs
