"""Scores for word vectors. A test is a file, and its kind follows from its content."""

import os
from typing import Any

from nplayers import InputError
from nplayers.files import PathLike
from word2vec.datasets import locate
from word2vec.evaluation.analogies import Analogies
from word2vec.evaluation.common import RESTRICT, Test, number
from word2vec.evaluation.completion import SentenceCompletion
from word2vec.evaluation.word_pairs import WordPairs
from word2vec.reading import read_table
from word2vec.run import Run
from word2vec.vectors import WordVectors

__all__ = ["Analogies", "SentenceCompletion", "Test", "WordPairs", "evaluate", "load_test"]


def load_test(path: PathLike, encoding: str = "utf-8") -> Test:
    """Read analogy questions, word pairs or sentences with a gap, by path or data set's name."""
    name, found = os.fspath(path), locate(path)
    rows = read_table(found, encoding)
    if not rows:
        raise InputError(f"{name} holds no questions")
    most = len(rows) / 2
    if sum(any("___" in cell for cell in cells) for _, cells in rows) >= most:
        return SentenceCompletion(name, rows, encoding)
    has_sections = any(cells[0].startswith(":") for _, cells in rows)
    if has_sections or not any(number(cell) is not None for _, row in rows for cell in row[2:]):
        return Analogies(name, rows)
    return WordPairs(name, rows)


def evaluate(
    subject: WordVectors | Run, path: PathLike, restrict: int = RESTRICT
) -> dict[str, Any]:
    """Score vectors or a run: {file, kind, score, answered, total, ...}.

    Only the first `restrict` words count. `score` covers the `answered` questions, those
    whose words are known, and is None if there are too few.
    """
    if isinstance(subject, Run):
        return load_test(path).score(subject.vectors, restrict, subject)
    return load_test(path).score(subject, restrict)
