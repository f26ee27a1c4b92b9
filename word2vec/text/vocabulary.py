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
        return {word: word_id for word_id, word in enumerate(self.words)}

    def usual_sample(self) -> float:
        """A threshold for subsampling that suits this text: the smaller it is, the milder."""
        total = int(self.counts.sum())
        if total <= 1000:
            return 0.0
        by_size = max(6e-5, 0.14 / total**0.5)
        # With few words, such as the items of a shop, a low threshold would thin out all of them.
        threshold = max(by_size, 0.5 / len(self))
        return float(f"{threshold:.1g}")

    def keep_chances(self, sample: float) -> Floats:
        """Each word's chance of surviving subsampling, by word2vec.c's rule; 1 if sample is 0.

        With f a word's share of the text and r = sample / f, the chance is √r + r.
        """
        if not sample:
            return np.ones(len(self))
        counts = np.maximum(self.counts, 1)  # A given vocabulary may list words that never occur.
        r = sample * self.counts.sum() / counts
        chances: Floats = np.minimum(np.sqrt(r) + r, 1)
        return chances


def save_words(path: PathLike, words: Sequence[str]) -> None:
    """Write a `vocabulary.txt`: a word a line, in id order."""
    for word in words:
        if not _survives_as_a_line(word):
            raise InputError(f"{path} cannot hold the word {word!r}")
    text = "".join(f"{word}\n" for word in words)
    with replacing(path) as file:
        file.write(text.encode())


def load_words(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Read a `vocabulary.txt`. A count after each word, as `word2vec vocab` prints, is ignored."""
    text = read_text(path, encoding).rstrip(" \t\n")
    lines = [line.strip(" \t") for line in text.split("\n")]
    if "" in lines:
        line_number = lines.index("") + 1
        raise InputError(f"{path}, line {line_number}: no word, so later ids are in doubt")
    return _without_counts(lines)


def _survives_as_a_line(word: str) -> bool:
    """Whether `load_words`, which splits lines and trims them, would give this word back."""
    if not word or "\n" in word or "\r" in word:
        return False
    return word == word.strip(" \t\ufeff")


def _without_counts(lines: list[str]) -> list[str]:
    has_tabs = all("\t" in line for line in lines)
    words = []
    counts = []
    for line in lines:
        fields = line.split("\t") if has_tabs else line.split()
        if len(fields) != 2 or not fields[1].strip().isdecimal():
            return lines
        words.append(fields[0].strip(" "))
        counts.append(int(fields[1]))
    # After a space, a number may be part of an item's name, as in "room 12" and "room 7".
    are_counts = len(set(words)) == len(words) and counts == sorted(counts, reverse=True)
    return words if has_tabs or are_counts else lines
