"""When two strings are the same word: the rules for case, accents and apostrophes.

The default tokenizer stores each word in one spelling, by `plain_characters` and `plain_word`.
A query tries the `spellings` of a word in turn. A test, whose words and vectors may both come
from elsewhere, compares them by `fold`.
"""

import difflib
import unicodedata
from collections.abc import Callable, Iterable

_APOSTROPHES = "'’‘ʼ´＇"
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"  # Persian and Indic words hold them.
INNER_SIGNS = "'_" + _JOINERS  # These count only inside a word.

# Unicode's tags for a character that is only another's shape: bold, wide, or joined as in Arabic.
_SHAPES = {"<font>", "<wide>", "<narrow>", "<initial>", "<medial>", "<final>", "<isolated>"}
_ARMENIAN_AND = "\N{ARMENIAN SMALL LIGATURE ECH YIWN}"  # It has a key of its own, as a letter.


class CharacterTable(dict[int, str]):
    """A table for `str.translate` that asks `rule` about each character when it first comes up."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self.rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self.rule(chr(code))
        return self[code]


def _as_typed(character: str) -> str:
    """What a person would type for a typesetter's form, such as fi for ﬁ and A for Ａ.

    Unicode's NFKC goes too far. It also lowers the raised letter of nº, and takes apart or fuses
    letters that keyboards have, such as Korean ㅋ and Thai ำ.
    """
    tag, _, codes = unicodedata.decomposition(character).partition(" ")
    # The tag <compat> marks ligatures in the alphabets that have case, but real letters elsewhere.
    has_case = character.lower() != character.upper()
    is_ligature = tag == "<compat>" and has_case and character != _ARMENIAN_AND
    if tag in _SHAPES or is_ligature:
        return "".join(_as_typed(chr(int(code, 16))) for code in codes.split())
    return character


def plain_character(character: str, respell: Callable[[str], str] = _as_typed) -> str:
    """A letter, accent or numeral as `respell` has it; for most other characters, a space."""
    if character in _APOSTROPHES:
        return "'"
    if character in INNER_SIGNS:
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
        return respell(character)
    return " "


_PLAIN = CharacterTable(plain_character)
_AS_TYPED = CharacterTable(_as_typed)


def plain_characters(text: str) -> str:
    """The text with one form for each letter, and a space for all that is no part of a word."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def plain_word(characters: str) -> str:
    """A run of plain characters in lower case, less the signs that count only inside a word."""
    return _lower_case(characters.strip(INNER_SIGNS))


def _lower_case(text: str) -> str:
    # Python lowers Turkish İ to an i with a second dot, which nobody types.
    lowered = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
    return unicodedata.normalize("NFC", lowered)


def spellings(word: str) -> list[str]:
    """The other ways in which a vocabulary may hold this word, the closest first."""
    composed = unicodedata.normalize("NFC", word)
    decomposed = unicodedata.normalize("NFD", word)
    candidates = [composed, decomposed, composed.lower()]
    characters = plain_characters(word.strip())
    # A space marks something visible that the tokenizer drops, and "C++" is not the word "c".
    if " " not in characters:
        candidates.append(plain_word(characters))
        # Vectors from release 0.1.0, and from many other tools, hold their words in NFKC.
        candidates.append(plain_word(unicodedata.normalize("NFKC", characters)))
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

    It is in upper case, as gensim's is, so that scores compare. Only Turkish ı stays as it is,
    since its capital is also that of i, and sınır (border) is not sinir (nerve).
    """
    if word.isascii():  # This is much quicker than the rules, and settles most words.
        return word.upper()
    typed = unicodedata.normalize("NFC", word).translate(_AS_TYPED).replace("’", "'")
    parts = _lower_case(typed).split("ı")
    return "ı".join(part.upper() for part in parts)
