"""Text to words. A tokenizer is a function from a string to a list of words."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from nplayers import InputError
from word2vec.text.spelling import plain_characters, plain_word

Tokenizer = Callable[[str], list[str]]

BYTE_ORDER_MARK = "\ufeff"


def words(text: str) -> list[str]:
    """Lower-cased runs of letters, marks and digits in any script; ' and _ stay inside a word."""
    # Most pieces are one plain word, which needs none of the rules of spelling.
    if text.isalnum() and text.isascii():
        return [text.lower()]
    spelled = [plain_word(run) for run in plain_characters(text).split()]
    return [word for word in spelled if word]


def whitespace(text: str) -> list[str]:
    """Whatever stands between spaces, exactly as given: for item ids and prepared text."""
    return text.split()


def commas(text: str) -> list[str]:
    """Whatever stands between commas, with its inner spaces: for baskets of named items."""
    items = [exact_item(piece) for piece in text.split(",")]
    return [item for item in items if item]


@lru_cache(maxsize=1 << 16)
def exact_item(text: str) -> str:
    """A name as it is given, but on one line, with single spaces inside and none round it."""
    # JSON can hold half of an emoji, which no file of ours could.
    whole = text.encode(errors="replace").decode()
    return " ".join(whole.replace("\0", " ").split())


TOKENIZERS: dict[str, Tokenizer] = {"words": words, "whitespace": whitespace, "commas": commas}


def tokenize(
    text: str, tokenizer: str | Tokenizer = "words", token_pattern: str | None = None
) -> list[str]:
    """The words of a text, as `train` finds them with the same arguments."""
    if not isinstance(text, str):
        raise InputError(f"`text` is one string, not {text!r:.40}")
    cut = line_tokenizer(tokenizer, token_pattern)
    text = text.replace(BYTE_ORDER_MARK, "")
    # A user's own tokenizer sees a piece at a time, and the others a line.
    parts = text.split() if callable(tokenizer) else text.split("\n")
    return [word for part in parts for word in cut(part)]


def line_tokenizer(tokenizer: str | Tokenizer, token_pattern: str | None = None) -> Tokenizer:
    """The function that these two arguments stand for."""
    if token_pattern is not None:
        if tokenizer not in ("words", "whitespace"):
            raise InputError("`token_pattern` finds the words itself: leave `tokenizer` out")
        return _matcher(token_pattern, keep_case=tokenizer == "whitespace")
    if callable(tokenizer):
        return tokenizer
    if tokenizer not in TOKENIZERS:
        raise InputError(f"`tokenizer` is one of {', '.join(TOKENIZERS)}, not {tokenizer!r:.60}")
    return TOKENIZERS[tokenizer]


def _matcher(token_pattern: str, keep_case: bool) -> Tokenizer:
    """A tokenizer whose words are the pattern's matches."""
    if not isinstance(token_pattern, str):
        raise InputError(f"`token_pattern` is a string, not {token_pattern!r:.40}")
    try:
        pattern = re.compile(token_pattern, re.NOFLAG if keep_case else re.IGNORECASE)
    except re.error as error:
        raise InputError(f"`token_pattern` is no regular expression: {error}") from None

    def matches(text: str) -> list[str]:
        if not keep_case:
            text = unicodedata.normalize("NFC", text).replace("İ", "i").lower()
        items = (exact_item(match[0]) for match in pattern.finditer(text))
        return [item for item in items if item]

    return matches


_SCRIPTS_WITHOUT_SPACES = (
    "\u0e00-\u0eff"  # Thai and Lao
    "\u1000-\u109f"  # Burmese
    "\u1780-\u17ff"  # Khmer
    "\u3040-\u30ff"  # Japanese kana
    "\u3400-\u9fff"  # Chinese characters
)
# Eight of their characters in a row are seldom one word.
_PHRASE = re.compile(f"[{_SCRIPTS_WITHOUT_SPACES}]{{8}}")


def looks_unsegmented(word: str) -> bool:
    """Whether this is a whole phrase in a script without spaces, such as Chinese or Thai."""
    if word.isascii():  # This is much quicker than the search, and settles most words.
        return False
    return _PHRASE.search(word) is not None
