"""What a query asks for, and what to suggest when the vocabulary lacks it."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from nplayers import InputError
from word2vec.text.spelling import close_spellings

Word = str | int  # An integer stands for its decimal string, as it does in a token list.
_WORD_TYPES = (str, int, np.integer)
MOST_SUGGESTIONS = 3
MOST_WORDS_TO_SUGGEST_FROM = 200_000  # Searching millions would make an error slow to appear.


class UnknownWordError(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would put the message in quotes.


def is_word(value: Any) -> bool:
    return isinstance(value, _WORD_TYPES) and not isinstance(value, bool)


def as_word(value: Any) -> str:
    if not is_word(value):
        raise InputError(f"expected one word or an integer id, not {value!r:.40}")
    return str(value)


def as_words(value: Any) -> list[str]:
    """One word, or a list, an array or a pandas column of them, as a list of strings."""
    if hasattr(value, "columns"):  # Going through a whole table would give its columns' names.
        raise InputError("give one column of this table, as in table['word']")
    if is_word(value) or isinstance(value, bytes) or not isinstance(value, Iterable):
        return [as_word(value)]
    return [word if type(word) is str else as_word(word) for word in value]


def unknown_word(word: str, respelled: str, known_words: Sequence[str]) -> UnknownWordError:
    """The error for a missing word, with the likeliest of the words that are there."""
    candidates = [
        respelled,
        *_with_tags(word, known_words),
        *close_spellings(word, known_words[:MOST_WORDS_TO_SUGGEST_FROM]),
    ]
    suggestions = [known for known in dict.fromkeys(candidates) if known != word]
    message = f"{word!r} is not in the vocabulary"
    if suggestions:
        message += f"; did you mean {', '.join(map(repr, suggestions[:MOST_SUGGESTIONS]))}?"
    return UnknownWordError(message)


def _with_tags(word: str, known_words: Sequence[str]) -> list[str]:
    """Known words that are this one with a tag before or after it: kettle_NOUN, /c/en/kettle."""
    typed = word.lower()
    escaped = re.escape(typed)
    tagged = re.compile(rf"^{escaped}[\W_]+\w+$|[\W_]{escaped}$")
    # The plain search is much faster than the pattern, and rules out nearly all words.
    holders = (known for known in known_words if typed in known.lower())
    matches = (known for known in holders if tagged.search(known.lower()))
    return list(islice(matches, MOST_SUGGESTIONS))
