"""Squared paper for diagrams: x runs right, y runs down, and the picture fits what is drawn.

A unit has the same length on every sheet, so a larger diagram makes a larger picture and its
text never gets crowded.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.transforms import Bbox

from nplayers.tools.figures import Picture, printable, text_style, without_glyph_warnings
from word2vec.course.drawings.style import FONT_SIZE, GREY, PLAIN, SMALL, Colour

UNIT = 0.25  # inches
MARGIN = 0.4  # units


class Point(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Grid:
    """Where a table of equal cells lies."""

    left: float
    top: float
    rows: int
    columns: int
    cell_width: float = 0.8
    cell_height: float = 0.8

    @property
    def right(self) -> float:
        return self.left + self.columns * self.cell_width

    @property
    def bottom(self) -> float:
        return self.top + self.rows * self.cell_height

    @property
    def middle(self) -> Point:
        return Point((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    def x(self, column: int) -> float:
        return self.left + (column + 0.5) * self.cell_width

    def y(self, row: int) -> float:
        return self.top + (row + 0.5) * self.cell_height


class Sheet:
    """`words` are the user's texts that will be written on it."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.style = text_style(words)
        self.picture = Picture(figsize=(1, 1))
        FigureCanvasAgg(self.picture)  # without a canvas, each text measured makes a new one
        self.axes = self.picture.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        # Text can be measured in units from the start, because the scale is already the final one.
        self.axes.set(xlim=(0, 1 / UNIT), ylim=(1 / UNIT, 0))

    def width_of(self, texts: Iterable[str], size: float = FONT_SIZE) -> float:
        """The width of the widest of these texts."""
        sample = self.axes.text(0, 0, printable_lines(texts), size=size, **self.style)
        with without_glyph_warnings():
            pixels = sample.get_window_extent().width
        sample.remove()
        return float(pixels / self.picture.dpi / UNIT)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = PLAIN,
        align: str = "center",
        size: float = FONT_SIZE,
        bold: bool = False,
    ) -> None:
        self.axes.text(
            x,
            y,
            printable(text),
            color=colour.ink,
            ha=align,
            va="center_baseline",
            size=size,
            weight="bold" if bold else "normal",
            **self.style,
        )

    def box(self, x: float, y: float, width: float, height: float, colour: Colour = PLAIN) -> None:
        """A box whose middle is (x, y). A coloured one lies over its plain neighbours' edges."""
        plain = colour == PLAIN
        box = Rectangle(
            (x - width / 2, y - height / 2),
            width,
            height,
            facecolor=colour.fill,
            edgecolor="#aaaaaa" if plain else colour.ink,
            linewidth=0.8,
            zorder=1 if plain else 1.5,
            clip_on=False,
        )
        self.axes.add_patch(box)

    def arrow(self, start: Point, end: Point, colour: Colour = GREY, head: bool = True) -> None:
        arrow = FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>" if head else "-",
            mutation_scale=11,
            color=colour.ink,
            linewidth=1.2,
            shrinkA=0,
            shrinkB=0,
            zorder=2,
            clip_on=False,
        )
        self.axes.add_patch(arrow)

    def cell(self, grid: Grid, row: int, column: int, colour: Colour = PLAIN) -> None:
        self.box(grid.x(column), grid.y(row), grid.cell_width, grid.cell_height, colour)

    def row(self, grid: Grid, row: int, colour: Colour = PLAIN) -> None:
        for column in range(grid.columns):
            self.cell(grid, row, column, colour)

    def column(self, grid: Grid, column: int, colour: Colour = PLAIN) -> None:
        for row in range(grid.rows):
            self.cell(grid, row, column, colour)

    def grid(self, grid: Grid, colour: Colour = PLAIN) -> None:
        for row in range(grid.rows):
            self.row(grid, row, colour)

    def heading(self, grid: Grid, name: str, shape: str, colour: Colour = PLAIN) -> None:
        """A table's name, and under it its shape, both above the table."""
        self.text(grid.middle.x, grid.top - 1.2, name, colour, bold=True)
        self.text(grid.middle.x, grid.top - 0.5, shape, GREY, size=SMALL)

    def row_labels(self, grid: Grid, labels: Sequence[str]) -> None:
        for row, label in enumerate(labels):
            self.text(grid.left - 0.25, grid.y(row), label, align="right")

    def finish(self) -> Picture:
        """Cut the picture to the size of what is on it."""
        with without_glyph_warnings():
            extents = [part.get_window_extent() for part in [*self.axes.texts, *self.axes.patches]]
        used = Bbox.union(extents).transformed(self.axes.transData.inverted())
        left = used.xmin - MARGIN
        right = used.xmax + MARGIN
        top = used.ymin - MARGIN
        bottom = used.ymax + MARGIN
        self.axes.set(xlim=(left, right), ylim=(bottom, top))
        self.picture.set_size_inches((right - left) * UNIT, (bottom - top) * UNIT)
        return self.picture


def printable_lines(texts: Iterable[str]) -> str:
    return "\n".join(printable(text) for text in texts)
