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


class Picture(Figure):
    """A Figure that a notebook shows, and that leaves missing glyphs to `text_style`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        options["dpi"] = 120
        super().__init__(*args, **options)

    def draw(self, renderer: Any) -> None:
        with without_glyph_warnings():
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


@contextmanager
def without_glyph_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def printable(text: str) -> str:
    """Text without the control characters that would make an SVG file ill-formed."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def text_style(labels: Iterable[str], font: str | None = None) -> dict[str, Any]:
    """Text options that draw these labels as typed. `font` is a font's name or its file."""
    families = ["DejaVu Sans"]
    try:
        if font and Path(font).is_file():
            font_manager.fontManager.addfont(font)
            font = font_manager.get_font(font).family_name
        families = [font, *families] if font else families
        wanted = [font_manager.FontProperties(family=[family]) for family in families]
        files = [font_manager.findfont(each, fallback_to_default=False) for each in wanted]
    except (ValueError, RuntimeError):
        raise InputError(f"cannot use the font {font!r}: give the path of a font file") from None
    drawn = set().union(*(font_manager.get_font(file).get_charmap() for file in files))
    if missing := [label for label in labels if not drawn >= set(map(ord, printable(label)))]:
        warnings.warn(
            f"the font cannot draw {len(missing)} label(s), such as {missing[0]!r}: "
            "name one that can with --font (font= in Python)",
            stacklevel=3,
        )
    return {"family": families, "parse_math": False, "usetex": False}


def add_legend(figure: Figure, entries: list[tuple[Any, str]], style: dict[str, Any]) -> None:
    """A legend above the plot, where it hides nothing."""
    handles, labels = [handle for handle, _ in entries], [printable(text) for _, text in entries]
    columns = max(1, min(len(labels), 80 // (max(map(len, labels)) + 6)))
    legend = figure.legend(
        handles, labels, loc="outside upper center", ncols=columns, frameon=False
    )
    for text in legend.get_texts():
        text.set(**style)


def format_of(path: PathLike) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write PNG, SVG or PDF, as the name says."""
    kind = format_of(path)
    with replacing(path) as file:
        figure.savefig(file, format=kind)
