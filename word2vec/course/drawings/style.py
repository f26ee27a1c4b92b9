"""What the drawings have in common: colours, the way to write a number, and finding a word."""

from collections.abc import Sequence
from typing import NamedTuple

from nplayers.contract import InputError

WIDTH = 6.25  # inches, which a Picture makes 750 pixels
FONT_SIZE = 10  # points
SMALL = 9


class Colour(NamedTuple):
    ink: str  # for text and lines
    fill: str  # pale enough to write on


# Blue and orange mean what they do on the page of `word2vec trace`.
BLUE = Colour("#1f62a8", "#bfdcf7")  # the words that are given, and a layer's input
ORANGE = Colour("#b85c00", "#ffd49e")  # the words to be guessed, and a layer's output
RED = Colour("#c4202c", "#fac8c8")  # gradients
GREY = Colour("#666666", "#dddddd")
PLAIN = Colour("#222222", "#ffffff")


def number(value: float) -> str:
    """Three figures at most, but a large number's whole part in full."""
    if 1000 <= abs(value) < 1e6:
        return f"{value:.0f}"
    return f"{value:z.3g}"


def id_of(word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise InputError(f"{word!r} is not in `words`")
    return list(words).index(word)
