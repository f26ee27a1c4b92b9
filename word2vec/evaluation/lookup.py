"""Finding a test's words among the vectors' words."""

from collections.abc import Sequence

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors, unit_length


class Lookup:
    """The first `restrict` words. An exact match comes before one that differs in case.

    With `unseen`, a question may also hold any other word for which the vectors can answer.
    """

    def __init__(self, vectors: WordVectors, restrict: int, unseen: bool = False) -> None:
        check_restrict(restrict)
        if unseen and vectors.lexicon.ngrams is None:
            raise InputError(
                "`unseen` needs a run that was trained with `subwords=True` "
                "(its folder, and not a vector file): these vectors have no n-grams"
            )
        self.vectors = vectors
        self.restrict = restrict
        self.unseen = unseen
        self._ids_by_folded_word: dict[str, list[int]] = {}
        for word_id, word in enumerate(vectors.words[:restrict]):
            self._ids_by_folded_word.setdefault(fold(word), []).append(word_id)

    def __contains__(self, word: str) -> bool:
        return bool(self.all_spellings(word))

    def __getitem__(self, word: str) -> int:
        """The id of the word as written, or else of its commonest spelling."""
        ids = self.all_spellings(word)
        exact_id = self.vectors.ids.get(word, -1)
        return exact_id if exact_id in ids else ids[0]

    def all_spellings(self, word: str) -> list[int]:
        return self._ids_by_folded_word.get(fold(word), [])

    def is_past_restrict(self, word: str) -> bool:
        word_id = self.vectors.find(word)
        return word_id is not None and word_id >= self.restrict

    def has_vector(self, word: str) -> bool:
        return word in self or (self.unseen and self.vectors.can_answer(self._as_trained(word)))

    def is_composed(self, word: str) -> bool:
        is_listed = word in self or self._as_trained(word) in self.vectors
        return self.has_vector(word) and not is_listed

    def units(self, words: Sequence[str]) -> Floats:
        """A row of length 1 for each of some words that have a vector."""
        row_of = {word: row for row, word in enumerate(dict.fromkeys(words))}
        distinct = np.empty((len(row_of), self.vectors.matrix.shape[1]), np.float32)
        for word, row in row_of.items():
            distinct[row] = self._vector(word)
        return unit_length(distinct)[[row_of[word] for word in words]]

    def _vector(self, word: str) -> Floats:
        if word in self:
            return np.asarray(self.vectors.matrix[self[word]])
        return self.vectors[self._as_trained(word)]

    def _as_trained(self, word: str) -> str:
        """The default tokenizer lowers all text, so no n-gram of its run holds a capital."""
        lowers = self.vectors.lexicon.tokenizer == "words"
        return word.lower() if lowers else word


def check_restrict(restrict: int) -> None:
    if restrict < 1:
        raise InputError(f"`restrict` must be at least 1, not {restrict}")
