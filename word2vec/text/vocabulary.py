"""The words of a corpus, in id order, with their counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats, Ids
from nplayers.tools.files import PathLike, replacing
from word2vec.text.reading import read_text


@dataclass
class Vocabulary:
    """`words[i]` is the word with id i, and it occurs `counts[i]` times."""

    words: list[str]
    counts: Ids

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    def keep_chances(self, sample: float) -> Floats:
        """Each word's chance of surviving subsampling, by word2vec.c's rule; 1 if sample is 0.

        With f a word's share of the text and r = sample / f, the chance is √r + r.
        """
        if not sample:
            return np.ones(len(self))
        r = sample * self.counts.sum() / np.maximum(self.counts, 1)
        return np.asarray(np.minimum(np.sqrt(r) + r, 1))


def save_words(path: PathLike, words: Sequence[str]) -> None:
    """Write a `vocabulary.txt`: a word a line, in id order."""
    for word in words:
        if not word or word != word.strip(" \t\ufeff") or "\n" in word or "\r" in word:
            raise InputError(f"{path} cannot hold the word {word!r}")
    with replacing(path) as file:
        file.write("".join(f"{word}\n" for word in words).encode())


def load_words(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Read a `vocabulary.txt`. A count after each word, as `word2vec vocab` prints, is ignored."""
    words = [line.strip(" \t") for line in read_text(path, encoding).rstrip(" \t\n").split("\n")]
    if "" in words:
        raise InputError(f"{path}, line {words.index('') + 1}: no word, so later ids are in doubt")
    if all(len(word.split()) == 2 and word.split()[1].isdigit() for word in words):
        return [word.split()[0] for word in words]
    return words
