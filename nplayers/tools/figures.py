"""What all pictures share: a figure that needs no screen, and text that stays text."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure

from nplayers.contract import InputError
from nplayers.tools.files import PathLike, replacing

FORMATS = ("png", "svg", "pdf")
DEFAULT_FONT = "DejaVu Sans"  # it comes with matplotlib
LEGEND_WIDTH = 80  # characters


class Picture(Figure):
    """A Figure that a notebook shows, and that leaves missing glyphs to `text_style`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options["dpi"] = 120
        super().__init__(*args, **options)

    def draw(self, renderer: Any) -> None:
        with without_glyph_warnings():
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


@contextmanager
def without_glyph_warnings() -> Iterator[None]:
    """matplotlib warns for each character that it cannot draw; `text_style` has said it once."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def nth_colour(number: int) -> str:
    """One of matplotlib's ten colours, which start again after the last."""
    return f"C{number % 10}"


def printable(text: str) -> str:
    """Text without the control characters that would make an SVG file ill-formed."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def text_style(labels: Iterable[str], font: str | None = None) -> dict[str, Any]:
    """Text options that draw these labels as typed. `font` is a font's name or its file."""
    try:
        families = _font_families(font)
        drawable = {character for family in families for character in _characters_of(family)}
    except ValueError, RuntimeError:
        raise InputError(f"cannot use the font {font!r}: give the path of a font file") from None
    undrawable = [label for label in labels if not drawable.issuperset(printable(label))]
    if undrawable:
        warnings.warn(
            f"the font cannot draw {len(undrawable)} label(s), such as {undrawable[0]!r}: "
            "name one that can with `font`",
            stacklevel=3,
        )
    return {"family": families, "parse_math": False, "usetex": False}


def _font_families(font: str | None) -> list[str]:
    """The fonts to try for each character, in order."""
    if not font:
        return [DEFAULT_FONT]
    if Path(font).is_file():
        font_manager.fontManager.addfont(font)
        return [font_manager.get_font(font).family_name, DEFAULT_FONT]
    return [font, DEFAULT_FONT]


def _characters_of(family: str) -> list[str]:
    properties = font_manager.FontProperties(family=[family])
    file = font_manager.findfont(properties, fallback_to_default=False)
    return [chr(code) for code in font_manager.get_font(file).get_charmap()]


def add_legend(figure: Figure, entries: list[tuple[Any, str]], style: dict[str, Any]) -> None:
    """A legend above the plot, where it hides nothing."""
    handles = [handle for handle, _ in entries]
    labels = [printable(label) for _, label in entries]
    entry_width = max(len(label) for label in labels) + 6  # the handle takes room too
    columns = max(1, min(len(labels), LEGEND_WIDTH // entry_width))
    legend = figure.legend(
        handles, labels, loc="outside upper center", ncols=columns, frameon=False
    )
    for text in legend.get_texts():
        text.set(**style)


def format_of(path: PathLike) -> str:
    """The format that a picture's name asks for."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write PNG, SVG or PDF, as the name says."""
    kind = format_of(path)
    with replacing(path) as file:
        figure.savefig(file, format=kind)
