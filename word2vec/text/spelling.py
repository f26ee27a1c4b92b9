"""When two strings are the same word: the rules for case, accents and apostrophes.

The default tokenizer stores each word in one spelling, by `plain_characters` and `plain_word`.
A query tries the `spellings` of a word in turn. A test, whose words and vectors may both come
from elsewhere, compares them by `fold`.
"""

import difflib
import unicodedata
from collections.abc import Iterable

_APOSTROPHES = "'’‘ʼ´＇"
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"  # Persian and Indic words hold them.


class _CharacterTable(dict[int, str]):
    """A table for `str.translate` that works out each character when it first comes up."""

    def __missing__(self, code: int) -> str:
        self[code] = _plain_character(chr(code))
        return self[code]


_CHARACTERS = _CharacterTable()


def _plain_character(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    if character == "_" or character in _JOINERS:
        return character
    category = unicodedata.category(character)
    is_format_mark = category == "Cf" and character != "\N{ZERO WIDTH SPACE}"
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    if is_format_mark or is_variation_selector:
        # A soft hyphen, a byte-order mark and the like are invisible, so they split no word.
        return ""
    is_letter_or_accent = category.startswith(("L", "M"))
    is_numeral = category in ("Nd", "Nl")
    if is_letter_or_accent or is_numeral:
        # NFKC spells out typographic variants, such as the ligature ﬁ.
        return unicodedata.normalize("NFKC", character)
    return " "


def plain_characters(text: str) -> str:
    """The text with one form for each letter, and a space for all that is no part of a word."""
    return unicodedata.normalize("NFC", text).translate(_CHARACTERS)


def plain_word(characters: str) -> str:
    """A run of plain characters in lower case, less the signs that count only inside a word."""
    trimmed = characters.strip("'_" + _JOINERS)
    return unicodedata.normalize("NFC", trimmed.lower())


def spellings(word: str) -> list[str]:
    """The other ways in which a vocabulary may hold this word, the closest first."""
    composed = unicodedata.normalize("NFC", word)
    decomposed = unicodedata.normalize("NFD", word)
    candidates = [composed, decomposed, composed.lower()]
    characters = plain_characters(word.strip())
    # A space marks something visible that the tokenizer drops, and "C++" is not the word "c".
    if " " not in characters:
        candidates.append(plain_word(characters))
    return candidates


def close_spellings(word: str, known_words: Iterable[str]) -> list[str]:
    """Up to three known words of which this one may be a misspelling, the closest first."""
    typed = word.lower()
    # difflib is slow, so it sees only words of about this length that begin or end alike.
    known_by_lower_case: dict[str, str] = {}
    for known in known_words:
        if abs(len(known) - len(word)) > 2:
            continue
        lower_case = known.lower()
        begins_alike = lower_case[:1] in typed[:2]  # The first two letters may be swapped.
        ends_alike = known[-2:] == typed[-2:]
        if begins_alike or ends_alike:
            known_by_lower_case.setdefault(lower_case, known)
    matches = difflib.get_close_matches(typed[:100], known_by_lower_case, n=3, cutoff=0.7)
    return [known_by_lower_case[match] for match in matches]


def fold(word: str) -> str:
    """A key that ignores case, and how an accent or an apostrophe is typed.

    It is in upper case, as gensim's is, so that scores compare.
    """
    return unicodedata.normalize("NFKC", word).upper().replace("’", "'")
