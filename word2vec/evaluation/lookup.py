"""Finding a test's words among the vectors' words."""

from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors


class Lookup:
    """The first `restrict` words. An exact match comes before one that differs in case."""

    def __init__(self, vectors: WordVectors, restrict: int) -> None:
        self.vectors = vectors
        self.restrict = restrict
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
