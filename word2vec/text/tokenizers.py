"""Text to words. A tokenizer is a function from a string to a list of words."""

import re
from collections.abc import Callable

from word2vec.text.spelling import plain_characters, plain_word

Tokenizer = Callable[[str], list[str]]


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


TOKENIZERS: dict[str, Tokenizer] = {"words": words, "whitespace": whitespace}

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
