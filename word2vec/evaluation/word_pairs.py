"""Word pairs with people's ratings of how alike they are."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nplayers.contract import Floats
from word2vec.evaluation.common import Test, TrainedRun
from word2vec.evaluation.lookup import Lookup
from word2vec.evaluation.table import Table
from word2vec.text.numbers import parse_number


class RatedPair(NamedTuple):
    a: str
    b: str
    rating: float


class WordPairs(Test):
    """Spearman's correlation between the cosines and the ratings."""

    kind = "word pairs"

    def __init__(self, table: Table, columns: list[int]) -> None:
        super().__init__(table, columns)
        self.pairs: list[RatedPair] = []
        for row in table.select(columns):
            a, b, rating_cell = row.cells
            if not (a or b or rating_cell):
                continue  # The row holds only its number.
            rating = parse_number(rating_cell)
            if not a or not b or rating is None:
                raise table.fault(row.line, "two words and a score")
            self.pairs.append(RatedPair(a, b, rating))

    def _words(self) -> Iterator[str]:
        for pair in self.pairs:
            yield pair.a
            yield pair.b

    def _score(self, ids: Lookup, run: TrainedRun | None) -> dict[str, Any]:
        known = [pair for pair in self.pairs if ids.has_vector(pair.a) and ids.has_vector(pair.b)]
        score = None
        if known:
            a_units = ids.units([pair.a for pair in known])
            b_units = ids.units([pair.b for pair in known])
            ratings = np.array([pair.rating for pair in known])
            score = spearman(np.vecdot(a_units, b_units), ratings)
        return {"score": score, "answered": len(known), "total": len(self.pairs)}


def spearman(x: Floats, y: Floats) -> float | None:
    """The correlation of the ranks, or None if either side has only one value."""
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    return float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])


def _ranks(x: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    _, value_index, counts = np.unique(x, return_inverse=True, return_counts=True)
    last_ranks = counts.cumsum()
    mean_ranks = last_ranks - (counts - 1) / 2
    return np.asarray(mean_ranks[value_index])
