"""Scoring several sets of vectors on the same questions, with the same answers to choose from.

Scored alone, a smaller vocabulary skips the rare words' questions and has fewer wrong answers
to give, so it looks better than it is.
"""

from collections.abc import Iterable

from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors


def shared_words(all_vectors: Iterable[WordVectors], restrict: int) -> set[str]:
    """The words that are among the first `restrict` of each, folded as the tests fold them."""
    shared: set[str] | None = None
    for vectors in all_vectors:
        words = set(map(fold, vectors.words[:restrict]))
        shared = words if shared is None else shared & words
    return shared or set()


def narrowed(vectors: WordVectors, shared: set[str], restrict: int) -> WordVectors:
    """The vectors of the shared words alone, in every spelling that they have."""
    ids = [i for i, word in enumerate(vectors.words[:restrict]) if fold(word) in shared]
    return WordVectors([vectors.words[i] for i in ids], vectors.matrix[ids], copy=False)
