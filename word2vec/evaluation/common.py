"""What the three kinds of test share."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Protocol

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.history import STANDARD
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors

RESTRICT = 300_000  # as in gensim, so that scores compare
Rows = list[tuple[int, list[str]]]  # line numbers and cells


class TrainedRun(Protocol):
    """What the tests need of a training run. Training imports them, so they cannot import it."""

    @property
    def vectors(self) -> WordVectors: ...

    @property
    def keep(self) -> Floats:
        """Each word's chance of surviving subsampling: (V,)."""

    @property
    def W_in(self) -> Floats:
        """The input vectors: (V, H)."""

    @property
    def model(self) -> Any:
        """Its `loss.log_probabilities(h)` predicts every word from input vectors."""


class Test:
    """Questions read from a file."""

    kind: str
    file: str

    @property
    def column(self) -> str:
        """This test's name in a loss history."""
        name = Path(self.file).name
        return f"{name} score" if name.lower() in STANDARD else name

    def score(
        self, vectors: WordVectors, restrict: int = RESTRICT, run: TrainedRun | None = None
    ) -> dict[str, Any]:
        if restrict < 1:
            raise InputError(f"--restrict must be at least 1, not {restrict}")
        spellings: dict[str, list[int]] = defaultdict(list)
        for i, word in enumerate(vectors.words[:restrict]):
            spellings[fold(word)].append(i)
        result = self._score(vectors, dict(spellings), restrict, run)
        return {"file": self.file, "kind": self.kind} | result

    def _score(
        self, vectors: WordVectors, ids: dict[str, list[int]], restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        """`ids` lists the spellings of each folded word; the first supplies its vector."""
        raise NotImplementedError


def accuracy(right: int, answered: int, total: int) -> dict[str, Any]:
    score = right / answered if answered else None
    return {"score": score, "correct": right, "answered": answered, "total": total}
