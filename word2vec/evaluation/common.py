"""What the three kinds of test share."""

from pathlib import Path
from typing import Any, Protocol

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.history import STANDARD
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors

RESTRICT = 300_000  # This is gensim's default, so that scores compare.
Rows = list[tuple[int, list[str]]]  # Each row is a line's number and its cells.
# The ids of all spellings of each folded word. The first, the commonest, supplies its vector.
FoldedIds = dict[str, list[int]]


class TrainedRun(Protocol):
    """What the tests need of a training run. Training imports them, so they cannot import it."""

    @property
    def vectors(self) -> WordVectors: ...

    @property
    def keep(self) -> Floats:
        """Each word's chance of surviving subsampling: (V,)."""

    def log_probabilities(self, word_ids: list[int]) -> Floats:
        """For each of n given words, log P(word | it) of every word: (n, V)."""


class Test:
    """Questions read from a file."""

    kind: str
    file: str

    @property
    def column(self) -> str:
        """This test's name in a loss history, apart from the columns that training fills."""
        name = Path(self.file).name
        return f"{name} score" if name.lower() in STANDARD else name

    def score(
        self, vectors: WordVectors, restrict: int = RESTRICT, run: TrainedRun | None = None
    ) -> dict[str, Any]:
        """Only the first `restrict` words count. Only sentence completion uses the `run`."""
        if restrict < 1:
            raise InputError(f"`restrict` must be at least 1, not {restrict}")
        ids: FoldedIds = {}
        for word_id, word in enumerate(vectors.words[:restrict]):
            ids.setdefault(fold(word), []).append(word_id)
        result = self._score(vectors, ids, restrict, run)
        return {"file": self.file, "kind": self.kind} | result

    def _score(
        self, vectors: WordVectors, ids: FoldedIds, restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        raise NotImplementedError


def accuracy(correct: int, answered: int, total: int) -> dict[str, Any]:
    """A question with an unknown word is not answered, and does not count against the score."""
    score = correct / answered if answered else None
    return {"score": score, "correct": correct, "answered": answered, "total": total}
