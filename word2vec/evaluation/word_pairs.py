"""Word pairs with people's ratings of how alike they are."""

import re
from statistics import mode
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.evaluation.common import Rows, Test, TrainedRun
from word2vec.text.numbers import parse_number
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors, unit_length

_FAULTY_RATING = re.compile(r"(?i)\d.*|.*\d[.,]\d.*|#.*|\W*|nan|-?inf|infinity|n/?a|null|none")
_RATING_NAME = re.compile("(?i)score|rating|mean|sim|gold|average|avg")


class WordPairs(Test):
    """Spearman's correlation between the cosines and the ratings.

    A row is two words, and its rating is the column that the header calls a score, or else the
    first number after them. A first column that numbers the rows is ignored.
    """

    kind = "word pairs"

    def __init__(self, file: str, rows: Rows) -> None:
        self.file = file
        self.pairs: list[tuple[str, str, float]] = []
        # The usual row has the layout. A row above the first such is a title, or else a fault.
        rated = [cells for _, cells in rows if _rating_column(cells, 2)]
        width = mode(map(len, reversed(rated)))
        start = next(i for i, (_, row) in enumerate(rows) if len(row) == width and row in rated)
        for line, cells in rows[:start]:
            no_score = len(cells) == 2 and " " not in "".join(cells)
            if no_score or (len(cells) >= width and all(map(_FAULTY_RATING.fullmatch, cells[2:]))):
                raise InputError(f"{file}, line {line}: neither a header nor two words and a score")
        header, rows, sample = rows[start - 1][1] if start else [], rows[start:], rows[start][1]
        first = next(i for i, cell in enumerate(sample) if cell)
        first += width > first + 3 and _labels_rows([cells[first:] for _, cells in rows])
        column = _rating_column(sample, first + 2)
        if len(header) == width:
            named = [i for i in range(first + 2, width) if _RATING_NAME.search(header[i])]
            column = next((i for i in named if parse_number(sample[i]) is not None), column)
        for line, cells in rows:
            rating = parse_number(cells[column]) if column and len(cells) == len(sample) else None
            if rating is None or not (cells[first] and cells[first + 1]):
                raise InputError(
                    f"{file}, line {line}: expected two words and a score in {len(sample)} "
                    f"columns, not {' | '.join(cells)!r:.60}"
                )
            self.pairs.append((fold(cells[first]), fold(cells[first + 1]), rating))

    def _score(
        self, vectors: WordVectors, ids: dict[str, list[int]], restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        known = [(ids[a][0], ids[b][0], y) for a, b, y in self.pairs if a in ids and b in ids]
        score = None
        if known:
            a, b, ratings = map(np.array, zip(*known, strict=True))
            cosines = np.vecdot(unit_length(vectors.matrix[a]), unit_length(vectors.matrix[b]))
            score = spearman(cosines, ratings)
        return {"score": score, "answered": len(known), "total": len(self.pairs)}


def _labels_rows(rows: list[list[str]]) -> bool:
    """Whether the first column is no word: it counts up, or a word stands where a rating would."""
    ids = [int(digits) for row in rows if row and (digits := re.sub(r"\D", "", row[0])[:18])]
    if len(ids) < len(rows):
        return False
    words = sum(parse_number("".join(row[2:3])) is None for row in rows)
    counted = all(row[0].isdecimal() for row in rows)
    return (counted and 2 * words > len(rows)) or ids in (
        [*range(len(ids))],
        [*range(1, len(ids) + 1)],
    )


def _rating_column(cells: list[str], start: int) -> int | None:
    return next((i for i in range(start, len(cells)) if parse_number(cells[i]) is not None), None)


def spearman(x: Floats, y: Floats) -> float | None:
    """The correlation of the ranks, or None if either side has only one value."""
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    return float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])


def _ranks(x: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    _, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    return np.asarray(counts.cumsum() - (counts - 1) / 2)[which]
