"""A word's character n-grams, through which words that are spelt alike share what they learn."""

import unicodedata

LENGTHS = (3, 4, 5, 6)


def ngrams_of(word: str) -> list[str]:
    """The word's beginnings and endings: "<wa", "<wal", ... and "ed>", "ked>", ... for "walked".

    Accents count as letters of their own, and a Korean syllable as the letters that it is made of.
    """
    # Vector files keep no space at the end of a word, where an item's n-gram could have one.
    marked = unicodedata.normalize("NFD", f"<{word}>").replace(" ", "_")
    lengths = [length for length in LENGTHS if length < len(marked)]
    beginnings = [marked[:length] for length in lengths]
    endings = [marked[-length:] for length in lengths]
    return beginnings + endings
