"""What the three kinds of test share."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from nplayers.contract import Floats
from nplayers.tools.history import STANDARD
from word2vec.evaluation.lookup import Lookup
from word2vec.evaluation.table import Table
from word2vec.vectors.word_vectors import WordVectors

RESTRICT = 300_000  # This is gensim's default, so that scores compare.
_MISSING_WORDS_NAMED = 5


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

    def __init__(self, table: Table, columns: list[int]) -> None:
        self.file = table.file
        self.columns = table.labels(columns)

    @property
    def column(self) -> str:
        """This test's name in a loss history, apart from the columns that training fills."""
        name = Path(self.file).name
        return f"{name} score" if name.lower() in STANDARD else name

    def score(
        self,
        vectors: WordVectors,
        restrict: int = RESTRICT,
        run: TrainedRun | None = None,
        unseen: bool = False,
    ) -> dict[str, Any]:
        """Only the first `restrict` words count. Only sentence completion uses the `run`."""
        return self.score_in(Lookup(vectors, restrict, unseen), run)

    def score_in(self, ids: Lookup, run: TrainedRun | None = None) -> dict[str, Any]:
        """A Lookup takes longer to make than word pairs take to score, so tests may share one."""
        about = {"file": self.file, "kind": self.kind, "columns": self.columns}
        result = about | self._score(ids, run) | self._unknown_words(ids)
        if ids.unseen:
            result["unseen"] = sum(map(ids.is_composed, set(self._given_words())))
        return result

    def _unknown_words(self, ids: Lookup) -> dict[str, Any]:
        """Why questions go unanswered: some words that the vectors lack, and the cut-off."""
        unknown = list(dict.fromkeys(self._lacking(ids)))
        missing = [word for word in unknown if not ids.is_past_restrict(word)]
        return {
            "missing": missing[:_MISSING_WORDS_NAMED],
            "past_restrict": len(unknown) - len(missing),
        }

    def _lacking(self, ids: Lookup) -> Iterator[str]:
        """The words for want of which questions go unanswered."""
        return (word for word in dict.fromkeys(self._words()) if not ids.has_vector(word))

    def _given_words(self) -> Iterator[str]:
        """The words for which a composed vector will do."""
        return self._words()

    def _words(self) -> Iterator[str]:
        raise NotImplementedError

    def _score(self, ids: Lookup, run: TrainedRun | None) -> dict[str, Any]:
        raise NotImplementedError


def accuracy(correct: int, answered: int, total: int) -> dict[str, Any]:
    """A question with an unknown word is not answered, and does not count against the score."""
    score = correct / answered if answered else None
    return {"score": score, "correct": correct, "answered": answered, "total": total}
