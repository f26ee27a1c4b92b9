"""A vocabulary's n-grams, their table of vectors, and the layer that joins them to the words'."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats, Ids
from word2vec.subwords.layer import NO_NGRAM, SubwordEmbedding
from word2vec.text.ngrams import ngrams_of

# An n-gram of one or two words has little to pass on. Leaving those out keeps the table
# smaller than the vocabulary, so nothing is hashed and no two n-grams share a row.
FEWEST_WORDS = 3
BLOCK = 4096  # words that are put together at a time, so that no copy is 8 times the table


class Subwords:
    """A checkpoint holds `G` but not its n-grams, so the same words must always give the same."""

    def __init__(self, words: Sequence[str], W_in: Floats) -> None:
        self.ngrams, self.ngram_ids = _shared_ngrams(words)
        self.G = np.zeros((len(self.ngrams), W_in.shape[1]), W_in.dtype)
        self.layer = SubwordEmbedding(W_in, self.G, self.ngram_ids)
        used = self.ngram_ids[self.ngram_ids != NO_NGRAM]
        self.word_counts = np.bincount(used)  # how many words have each n-gram
        # The layer takes Σ / √n of a word's n-grams, which is √n times their mean.
        self.usual_root = float(np.sqrt(len(used) / len(words)))

    def word_vectors(self, word_ids: Sequence[int] | None = None) -> Floats:
        """What the layer gives for these words, or for all."""
        ids = np.arange(len(self.ngram_ids)) if word_ids is None else np.asarray(word_ids, int)
        vectors = np.empty((len(ids), self.G.shape[1]), self.G.dtype)
        for start in range(0, len(ids), BLOCK):
            block = slice(start, start + BLOCK)
            vectors[block] = self.layer.forward(ids[block])
        return vectors

    def ngram_vectors(self, centred: bool) -> Floats:
        """Rows whose mean, over an unseen word's n-grams, lies among the words' vectors."""
        vectors: Floats = self.G * self.usual_root
        if centred:
            shares = (self.word_counts / self.word_counts.sum()).astype(vectors.dtype)
            vectors -= np.einsum("g,gh->h", shares, vectors)  # BLAS's rounding varies with cores
        return vectors

    def share_out(self) -> None:
        """Give each n-gram its words' mean, and leave every word's whole vector as it was."""
        W = self.layer.words.W
        means = self.sums_over_words(W) / self.word_counts[:, None]
        self.G[...] = means / self.usual_root
        W -= self.word_vectors() - W

    def sums_over_words(self, rows: Floats) -> Floats:
        """For each n-gram, the sum of the rows of the words that have it. (V, D) -> (n-grams, D)"""
        sums = np.zeros((len(self.ngrams) + 1, rows.shape[1]), rows.dtype)
        for column in self.ngram_ids.T:
            np.add.at(sums, column, rows)  # NO_NGRAM is -1, and so adds to the spare last row
        return sums[:-1]


def _shared_ngrams(words: Sequence[str]) -> tuple[list[str], Ids]:
    """The n-grams, and each word's as places in that list, filled up with NO_NGRAM."""
    of_each_word = [ngrams_of(word) for word in words]
    word_counts = Counter(chain.from_iterable(of_each_word))
    ngrams = [ngram for ngram, count in word_counts.items() if count >= FEWEST_WORDS]
    if not ngrams:
        raise InputError(
            f"no {FEWEST_WORDS} words begin or end alike, so `subwords` has nothing to learn: "
            "leave it out, or add text"
        )
    id_of = {ngram: ngram_id for ngram_id, ngram in enumerate(ngrams)}
    ids = np.full((len(words), max(map(len, of_each_word))), NO_NGRAM, np.int32)
    for word_id, own in enumerate(of_each_word):
        known = [id_of[ngram] for ngram in own if ngram in id_of]
        ids[word_id, : len(known)] = known
    return ngrams, ids
