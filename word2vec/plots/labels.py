"""Labels beside points, placed so that none covers another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg

from nplayers.contract import Floats
from nplayers.tools.figures import printable, without_glyph_warnings

_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
_GAPS = (5, 10, 16, 24, 34, 46, 60, 76, 94, 114, 140, 170)  # pixels
LONGEST = 40  # characters


def place_labels(
    axes: Axes, points: Floats, labels: Sequence[str], colours: Sequence[str], style: dict[str, Any]
) -> None:
    """Each label takes the nearest free place. One that had to move away gets a line."""
    dpi = axes.figure.dpi
    renderer = RendererAgg(1, 1, dpi)  # type: ignore[no-untyped-call]
    pixels, frame = axes.transData.transform(points), axes.bbox.get_points()
    centres, halves = pixels.copy(), np.full(pixels.shape, 2.5)  # of every box taken; dots first
    for point, pixel, label, colour in zip(points, pixels, labels, colours, strict=True):
        label = printable(label if len(label) <= LONGEST else label[: LONGEST - 1] + "…")
        text = axes.text(point[0], point[1], label, color=colour, ha="center", va="center", **style)
        with without_glyph_warnings():
            half = np.array(text.get_window_extent(renderer).size) / 2 + 0.5
        for gap in _GAPS:
            places = pixel + _DIRECTIONS * (half + gap / np.hypot(*_DIRECTIONS.T)[:, None])
            overlap = (half + halves - np.abs(places[:, None] - centres)).clip(0).prod(axis=2)
            outside = ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
            cost = overlap.sum(axis=1) + 1e9 * outside
            if cost.min() == 0:
                break
        place = places[cost.argmin()]
        centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
        at, edge = axes.transData.inverted().transform(
            [place, pixel.clip(place - half, place + half)]
        )
        text.set_position(at)
        if gap > _GAPS[0]:
            axes.plot(*np.transpose([point, edge]), color="0.7", linewidth=0.5, zorder=1)
