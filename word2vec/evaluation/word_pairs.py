"""Word pairs with people's ratings of how alike they are."""

import re
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.evaluation.common import FoldedIds, Rows, Test, TrainedRun
from word2vec.text.numbers import parse_number
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors, unit_length

_FAULTY_RATING = re.compile(r"(?i)\d.*|.*\d[.,]\d.*|#.*|\W*|nan|-?inf|infinity|n/?a|null|none")
_RATING_NAME = re.compile("(?i)score|rating|mean|sim|gold|average|avg")


class RatedPair(NamedTuple):
    a: str
    b: str
    rating: float


class WordPairs(Test):
    """Spearman's correlation between the cosines and the ratings.

    A row is two words, and its rating is the column that the header calls a score, or else the
    first number after them. A first column that numbers the rows is ignored.
    """

    kind = "word pairs"

    def __init__(self, file: str, rows: Rows) -> None:
        self.file = file
        self.pairs: list[RatedPair] = []
        start = _first_data_row(file, rows)
        table = [cells for _, cells in rows]
        header = table[start - 1] if start > 0 else []
        width = len(table[start])
        word_column = _word_column(table[start:])
        rating_column = _rating_column(header, table[start], word_column + 2)
        for line, cells in rows[start:]:
            rating = None
            if rating_column is not None and len(cells) == width:
                rating = parse_number(cells[rating_column])
            words = cells[word_column : word_column + 2]
            if rating is None or "" in words:
                raise InputError(
                    f"{file}, line {line}: expected two words and a score in {width} "
                    f"columns, not {' | '.join(cells)!r:.60}"
                )
            a, b = words
            self.pairs.append(RatedPair(fold(a), fold(b), rating))

    def _score(
        self, vectors: WordVectors, ids: FoldedIds, restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        known = [pair for pair in self.pairs if pair.a in ids and pair.b in ids]
        score = None
        if known:
            a_units = unit_length(vectors.matrix[[ids[pair.a][0] for pair in known]])
            b_units = unit_length(vectors.matrix[[ids[pair.b][0] for pair in known]])
            ratings = np.array([pair.rating for pair in known])
            score = spearman(np.vecdot(a_units, b_units), ratings)
        return {"score": score, "answered": len(known), "total": len(self.pairs)}


def has_rating(cells: list[str]) -> bool:
    """Whether a number follows the first two cells."""
    return any(parse_number(cell) is not None for cell in cells[2:])


def _first_data_row(file: str, rows: Rows) -> int:
    """The index of the first rated row of the usual width. Above it are titles, or faults."""
    rated = [cells for _, cells in rows if has_rating(cells)]
    # Of two widths that are as usual, the later wins, because titles come first.
    width = mode(len(cells) for cells in reversed(rated))
    start = next(
        index for index, (_, cells) in enumerate(rows) if len(cells) == width and has_rating(cells)
    )
    for line, cells in rows[:start]:
        lacks_rating = len(cells) == 2 and " " not in "".join(cells)
        has_faulty_rating = len(cells) >= width and all(map(_FAULTY_RATING.fullmatch, cells[2:]))
        if lacks_rating or has_faulty_rating:
            raise InputError(f"{file}, line {line}: neither a header nor two words and a score")
    return start


def _word_column(table: list[list[str]]) -> int:
    """The column of the first word, past empty columns and one that labels the rows."""
    first_row = table[0]
    column = next(index for index, cell in enumerate(first_row) if cell)
    has_spare_column = len(first_row) - column > 3
    if has_spare_column and _labels_rows([cells[column:] for cells in table]):
        return column + 1
    return column


def _labels_rows(table: list[list[str]]) -> bool:
    """Whether the first column is no word: it counts up, or a word stands where a rating would."""
    labels = []
    for cells in table:
        digits = re.sub(r"\D", "", cells[0]) if cells else ""
        if not digits:
            return False
        labels.append(int(digits[:18]))  # int() refuses thousands of digits.
    if labels in (list(range(len(table))), list(range(1, len(table) + 1))):
        return True
    unrated = [cells for cells in table if len(cells) < 3 or parse_number(cells[2]) is None]
    return all(cells[0].isdecimal() for cells in table) and len(unrated) > len(table) / 2


def _rating_column(header: list[str], cells: list[str], start: int) -> int | None:
    """Of the numbers from column `start` on, the one that the header names, or else the first."""
    numeric = [i for i in range(start, len(cells)) if parse_number(cells[i]) is not None]
    if len(header) == len(cells):
        for column in numeric:
            if _RATING_NAME.search(header[column]):
                return column
    return numeric[0] if numeric else None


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
