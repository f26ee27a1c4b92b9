"""Text to words. A tokenizer is a function from a string to a list of words."""

import re
import unicodedata
from collections.abc import Callable

Tokenizer = Callable[[str], list[str]]


class _Spelling(dict[int, str]):
    """A table for `str.translate` that works out each character when it first comes up."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        kind = unicodedata.category(char)
        if char in "'’‘ʼ´＇":
            spelling = "'"
        elif char in "_\u200c\u200d":  # Persian and Indic words hold the two joiners
            spelling = char
        elif (kind == "Cf" and char != "\u200b") or "\ufe00" <= char <= "\ufe0f":
            spelling = ""  # invisible: soft hyphens, byte-order and direction marks
        elif kind[0] in "LM" or kind in ("Nd", "Nl"):
            spelling = unicodedata.normalize("NFKC", char)  # such as the ligature ﬁ
        else:
            spelling = " "
        self[code] = spelling
        return spelling


_SPELLING = _Spelling()


def words(text: str) -> list[str]:
    """Lower-cased runs of letters, marks and digits in any script; ' and _ stay inside a word."""
    if text.isalnum() and text.isascii():
        return [text.lower()]
    text = unicodedata.normalize("NFC", text).translate(_SPELLING)
    runs = (run.strip("'_\u200c\u200d") for run in text.split())
    return [unicodedata.normalize("NFC", run.lower()) for run in runs if run]


def respell(word: str) -> str:
    """A word as `words` spells it, or "" if that would drop or split at something visible."""
    found = words(word)
    intact = " " not in unicodedata.normalize("NFC", word.strip()).translate(_SPELLING)
    return found[0] if found and intact else ""


def whitespace(text: str) -> list[str]:
    """Whatever stands between spaces, exactly as given: for item ids and prepared text."""
    return text.split()


TOKENIZERS: dict[str, Tokenizer] = {"words": words, "whitespace": whitespace}

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{8}")


def looks_unsegmented(word: str) -> bool:
    """Whether this is a whole phrase in a script without spaces, such as Chinese or Thai."""
    return _UNSPACED.search(word) is not None
