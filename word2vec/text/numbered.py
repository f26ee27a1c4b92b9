"""A text that has been read, before its vocabulary is chosen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nplayers.contract import Ids
from word2vec.text.encoder import LINE_END

BLOCK = 1 << 18  # numbers handled at a time, so that no step copies the whole text


@dataclass
class NumberedText:
    """Ids depend on counts, which are known only at the end. Until then a word has a number."""

    numbers: Ids
    words: list[str]  # `words[n]` has the number n

    def blocks(self, size: int = 0) -> Iterator[Ids]:
        """The numbers, BLOCK at a time, or `size` if that is more."""
        size = max(size, BLOCK)
        for start in range(0, len(self.numbers), size):
            yield self.numbers[start : start + size]

    def count_words(self) -> Ids:
        """How often each number occurs. Line ends are not counted."""
        distinct = len(self.words)
        counts = np.zeros(distinct, np.int64)
        # Each block costs a pass over all the counts, so it is at least as long as they are.
        for block in self.blocks(distinct):
            counts += np.bincount(block, minlength=distinct)
        counts[LINE_END] = 0
        return counts
