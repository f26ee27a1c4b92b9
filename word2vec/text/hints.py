"""Signs that a tokenizer is cutting up items, and the option that would keep them whole."""

import re

from word2vec.text import tokenizers
from word2vec.text.baskets import look_like_baskets

_SAMPLE = 20_000  # characters


def tokenizer_hint(opening: str, tokenizer: str) -> str | None:
    """Advice for a text that begins like this, if it needs any."""
    sample = opening[:_SAMPLE]
    if look_like_baskets(sample.split("\n")):
        return "the lines look like baskets: `tokenizer='commas'` keeps each item whole"
    if tokenizer != "words":
        return None
    pieces = sample.split()
    # A sign inside a piece cuts it. Chinese has such commas too, but they are not ASCII.
    joined = [piece for piece in pieces if re.search(r"\w[!-/:-@|]+\w", piece)]
    cut = [piece for piece in joined if len(tokenizers.words(piece)) > 1]
    if len(cut) <= len(pieces) / 3:
        return None
    example = cut[0][:40]
    parts = " ".join(tokenizers.words(example))
    better = "commas" if sum("," in piece for piece in cut) > len(cut) / 2 else "whitespace"
    return f"{example!r} is read as {parts!r}: `tokenizer='{better}'` keeps such items whole"
