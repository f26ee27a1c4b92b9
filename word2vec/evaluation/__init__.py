"""Scores for word vectors. A test is a file, and its kind follows from its content."""

import os
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.evaluation.analogies import Analogies
from word2vec.evaluation.common import RESTRICT, Test, TrainedRun
from word2vec.evaluation.completion import SentenceCompletion
from word2vec.evaluation.word_pairs import WordPairs, has_rating
from word2vec.text.datasets import locate
from word2vec.text.tables import read_table
from word2vec.vectors.word_vectors import WordVectors

__all__ = ["Analogies", "SentenceCompletion", "Test", "WordPairs", "evaluate", "load_test"]


def load_test(path: PathLike, test_encoding: str = "utf-8") -> Test:
    """Read analogy questions, word pairs or sentences with a gap, by path or data set's name."""
    try:
        return _read_test(path, test_encoding)
    except InputError as error:
        # Callers also read a corpus or vectors, and their `encoding` belongs to those.
        raise InputError(str(error).replace("`encoding", "`test_encoding")) from None


def _read_test(path: PathLike, encoding: str) -> Test:
    name = os.fspath(path)
    rows = read_table(locate(path), encoding)
    if not rows:
        raise InputError(f"{name} holds no questions")
    table = [cells for _, cells in rows]

    first_rows = table[:20]
    with_gap = [cells for cells in first_rows if "___" in "".join(cells)]
    if len(with_gap) >= len(first_rows) / 2:
        return SentenceCompletion(name, rows, encoding)

    has_sections = any(cells[0].startswith(":") for cells in table)
    if has_sections:
        return Analogies(name, rows)
    rated = [cells for cells in table if has_rating(cells)]
    four_wide = [cells for cells in table if len(cells) == 4]
    if not rated or len(four_wide) > 2 * len(rated):
        return Analogies(name, rows)

    all_whole_numbers = all(cell.isdigit() for cells in table for cell in cells)
    if len(four_wide) == len(table) and all_whole_numbers:
        raise InputError(
            f"{name} may hold analogies or word pairs: begin it with a line such as `: all`, "
            "or with a header such as `id word1 word2 score`"
        )
    return WordPairs(name, rows)


def evaluate(
    subject: WordVectors | TrainedRun,
    path: PathLike,
    restrict: int = RESTRICT,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Score vectors or a run: {file, kind, score, answered, total, ...}.

    Only the first `restrict` words count. `score` covers the `answered` questions, those
    whose words are known, and is None if there are too few.
    """
    test = _read_test(path, encoding)
    if isinstance(subject, WordVectors):
        return test.score(subject, restrict)
    return test.score(subject.vectors, restrict, subject)
