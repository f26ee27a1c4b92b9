"""A vector for a whole text: the mean of its words' vectors."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

import numpy as np

from nplayers.contract import Floats, Ids
from nplayers.speed.repeats import sum_repeats
from word2vec.text.encoder import LINE_END
from word2vec.text.numbered import NumberedText
from word2vec.vectors.lengths import unit_length
from word2vec.vectors.word_table import WordTable

NUMBERS_AT_ONCE = 1 << 19  # So few values fit the processor's cache, however long a text is.
_REMEMBERED_WORDS = 1 << 14
_UNSEEN = -1


def text_means(table: WordTable, text: NumberedText, pre_normalize: bool) -> tuple[Floats, Ids]:
    """For each line of the text, its mean and how many of its words have a vector."""
    dim = table.matrix.shape[1]
    line_count = np.count_nonzero(text.numbers == LINE_END)
    sums = np.zeros((line_count, dim), np.float32)
    counts = np.zeros(line_count, np.int64)
    source = _VectorSource(table, text.words, pre_normalize)

    first_line = 0
    words_at_once = max(1, NUMBERS_AT_ONCE // dim)
    for start in range(0, len(text.numbers), words_at_once):
        block = text.numbers[start : start + words_at_once]
        line_of_word = first_line + np.cumsum(block == LINE_END)
        first_line = int(line_of_word[-1])
        for places, vectors in source.vectors_of(block):
            lines, their_sums = sum_repeats([line_of_word[places]], [vectors])
            sums[lines] += their_sums
            np.add.at(counts, line_of_word[places], 1)
    sums /= np.maximum(counts, 1, dtype=np.float32)[:, np.newaxis]
    return sums, counts


class _VectorSource:
    """The vectors of a text's words, by their numbers."""

    def __init__(self, table: WordTable, words: list[str], pre_normalize: bool) -> None:
        self.table = table
        self.words = words
        self.pre_normalize = pre_normalize
        self.compose = lru_cache(_REMEMBERED_WORDS)(table.lexicon.compose)
        ids = map(table.find, words)
        self.ids = np.array([_UNSEEN if word_id is None else word_id for word_id in ids])
        self.ids[LINE_END] = _UNSEEN

    def vectors_of(self, numbers: Ids) -> Iterator[tuple[Ids, Floats]]:
        """The places and the vectors of the known words, and then of those that n-grams make."""
        ids = self.ids.take(numbers)
        known = np.flatnonzero(ids != _UNSEEN)
        vectors = self.table.matrix.take(ids[known], axis=0)
        if self.pre_normalize:
            vectors *= self.table.inverse_lengths[ids[known], np.newaxis]
        yield known, vectors

        if self.table.lexicon.ngrams is not None:
            unseen = np.flatnonzero((ids == _UNSEEN) & (numbers != LINE_END))
            composed = [self.compose(self.words[number]) for number in numbers[unseen].tolist()]
            has_ngrams = [vector is not None for vector in composed]
            if any(has_ngrams):
                vectors = np.array(list(compress(composed, has_ngrams)))
                yield unseen[has_ngrams], unit_length(vectors) if self.pre_normalize else vectors
