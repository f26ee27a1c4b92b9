"""Labels at the ends of paths, placed where they hide neither a path nor each other."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from nplayers.contract import Floats
from nplayers.tools.figures import without_glyph_warnings

DISTANCES = range(8, 200, 10)  # pixels between a path's end and its label
TURNS = np.radians(sorted(range(-160, 181, 20), key=abs))  # away from the path's own direction


class Label(NamedTuple):
    text: str
    colour: str
    path: Floats  # (points, 2); the label names its end


def place_labels(axes: Axes, labels: Sequence[Label], style: dict[str, Any]) -> None:
    """Each label takes the nearest free place. One that had to move away gets a dotted line."""
    to_data = axes.transData.inverted()
    paths = [axes.transData.transform(label.path) for label in labels]
    lines = [Path(path) for path in paths]
    taken = [Bbox([path[-1], path[-1]]).padded(5) for path in paths]

    def is_free(box: Bbox) -> bool:
        if axes.bbox.count_contains(box.corners()) < 4 or box.count_overlaps(taken):
            return False
        return not any(line.intersects_bbox(box, filled=False) for line in lines)

    for label, path in zip(labels, paths, strict=True):
        text = axes.text(0, 0, label.text, color=label.colour, ha="center", va="center", **style)
        with without_glyph_warnings():
            size = np.array(text.get_window_extent().padded(2).size)
        nearest = next(_places(path, size))
        free_places = (place for place in _places(path, size) if is_free(place))
        box = next(free_places, nearest)
        taken.append(box)
        x, y = to_data.transform(box.get_points().mean(axis=0))
        text.set_position((x, y))
        edge = np.clip(path[-1], box.min, box.max)
        if np.linalg.norm(edge - path[-1]) > 15:
            leader = to_data.transform([path[-1], edge])
            axes.plot(*leader.T, color=label.colour, linestyle=":", linewidth=0.8)


def _places(path: Floats, size: Floats) -> Iterator[Bbox]:
    """Boxes of this size around a path's end, the nearest first. All is in pixels."""
    dx, dy = path[-1] - path[0]
    heading = np.arctan2(dy, dx)
    for distance in DISTANCES:
        for angle in heading + TURNS:
            direction = np.array([np.cos(angle), np.sin(angle)])
            to_edge = direction / np.abs(direction).max() * size / 2
            middle = path[-1] + distance * direction + to_edge
            yield Bbox([middle - size / 2, middle + size / 2])
