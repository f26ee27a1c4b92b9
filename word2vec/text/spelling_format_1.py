"""The default tokenizer of checkpoint format 1, whose runs need the very same words to resume."""

import unicodedata

from word2vec.text.spelling import INNER_SIGNS, CharacterTable, plain_character


def _nfkc(character: str) -> str:
    return unicodedata.normalize("NFKC", character)


_PLAIN = CharacterTable(lambda character: plain_character(character, respell=_nfkc))


def words(text: str) -> list[str]:
    """As `tokenizers.words`, but each letter is put in NFKC, and İ keeps its dot when lowered."""
    runs = unicodedata.normalize("NFC", text).translate(_PLAIN).split()
    trimmed = [run.strip(INNER_SIGNS) for run in runs]
    return [unicodedata.normalize("NFC", run.lower()) for run in trimmed if run]
