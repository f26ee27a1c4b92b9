"""Which words a vector file can hold, and how it spells them.

To other tools a space ends the word, so "whole milk" is stored as "whole␣milk".
"""

import re
from collections.abc import Sequence
from pathlib import Path

from nplayers import InputError
from nplayers.tools.files import PathLike

OPEN_BOX = "\N{OPEN BOX}"
_INNER_BOXES = re.compile(f"(?<=[^{OPEN_BOX}]){OPEN_BOX}+(?=[^{OPEN_BOX}])")
# These would end a word or a record early, or are half a character, which UTF-8 cannot hold.
_UNWRITABLE = re.compile("[\t\n\r\0\ud800-\udfff]")


def listing_beside(path: PathLike) -> Path:
    """Where the words of a wordless matrix are."""
    return Path(path).with_name("vocabulary.txt")


def labels_beside(path: PathLike) -> Path:
    """Where the labels of the projector's vectors are: a.labels.tsv for a.tsv."""
    return Path(path).with_suffix(".labels.tsv")


def as_label(word: str) -> str:
    """A word as a line that the projector shows, and that no spreadsheet takes for a formula."""
    if not word.replace("\ufeff", " ").strip():
        return ascii(word)  # The projector skips a blank line, which would shift all later labels.
    return f" {word}" if word.startswith(("=", "+", "-", "@", '"')) else word


def to_stored(word: str) -> str:
    return word.replace(" ", OPEN_BOX)


def from_stored(word: str) -> str:
    """A ␣ between other characters is a space. Alone or at a word's end, it is itself."""
    return _INNER_BOXES.sub(lambda boxes: " " * len(boxes[0]), word)


def check_storable(words: Sequence[str]) -> None:
    """Refuse a word that a vector file would not give back."""
    for word in words:
        if _UNWRITABLE.search(word):
            raise InputError(
                f"the word {word!r:.60} cannot be saved: "
                "it holds a tab, a line break, a zero byte or half a character"
            )
        if (" " in word or OPEN_BOX in word) and from_stored(to_stored(word)) != word:
            raise InputError(
                f"the word {word!r:.60} cannot be saved: "
                f"a space may stand only inside a word, and {OPEN_BOX} only at its ends"
            )


def check_words(words: Sequence[str]) -> None:
    """Refuse, before any training, what a vector file or a vocabulary.txt could not hold."""
    check_storable(words)
    for word in words:
        if not word or word != word.strip("\ufeff"):
            raise InputError(
                f"the word {word!r:.60} cannot be saved: "
                "it is empty, or has a byte-order mark at one end"
            )
