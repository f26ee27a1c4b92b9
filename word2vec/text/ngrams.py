"""A word's character n-grams, through which words that are spelt alike share what they learn."""

import unicodedata

LENGTHS = (3, 4, 5, 6)


def ngrams_of(word: str) -> list[str]:
    """The word's beginnings and endings: "<wa", "<wal", ... and "ed>", "ked>", ... for "walked"."""
    marked = unicodedata.normalize("NFD", f"<{word}>")
    lengths = [length for length in LENGTHS if length < len(marked)]
    return [marked[:length] for length in lengths] + [marked[-length:] for length in lengths]
