"""Scores for word vectors. A test is a file, and its kind follows from its content."""

import os
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.evaluation.analogies import Analogies
from word2vec.evaluation.common import RESTRICT, Rows, Test, TrainedRun
from word2vec.evaluation.completion import SentenceCompletion
from word2vec.evaluation.word_pairs import WordPairs
from word2vec.text.datasets import locate
from word2vec.text.numbers import parse_number
from word2vec.text.tables import read_table
from word2vec.vectors.word_vectors import WordVectors

__all__ = ["Analogies", "SentenceCompletion", "Test", "WordPairs", "evaluate", "load_test"]


def load_test(path: PathLike, encoding: str = "utf-8") -> Test:
    """Read analogy questions, word pairs or sentences with a gap, by path or data set's name."""
    name, found = os.fspath(path), locate(path)
    try:
        return _test_of(name, read_table(found, encoding), encoding)
    except InputError as error:  # beside a corpus or vectors, --encoding is theirs
        raise InputError(str(error).replace("--encoding", "--test-encoding")) from None


def _test_of(name: str, rows: Rows, encoding: str) -> Test:
    if not rows:
        raise InputError(f"{name} holds no questions")
    top = [cells for _, cells in rows[:20]]
    if 2 * sum("___" in "".join(cells) for cells in top) >= len(top):
        return SentenceCompletion(name, rows, encoding)
    if any(cells[0].startswith(":") for _, cells in rows):
        return Analogies(name, rows)
    rated = [
        cells for _, cells in rows if any(parse_number(cell) is not None for cell in cells[2:])
    ]
    fours = [cells for _, cells in rows if len(cells) == 4]
    if not rated or len(fours) > 2 * len(rated):
        return Analogies(name, rows)
    if len(fours) == len(rows) and all(cell.isdigit() for cells in fours for cell in cells):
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
    test = load_test(path, encoding)
    if isinstance(subject, WordVectors):
        return test.score(subject, restrict)
    return test.score(subject.vectors, restrict, subject)
