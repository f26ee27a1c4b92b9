"""Scores for word vectors. A test is a file, and its kind follows from its content."""

import os
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.evaluation.analogies import Analogies
from word2vec.evaluation.columns import Choice, find_columns, is_header
from word2vec.evaluation.common import RESTRICT, Test, TrainedRun
from word2vec.evaluation.completion import SentenceCompletion
from word2vec.evaluation.table import Table
from word2vec.evaluation.word_pairs import WordPairs
from word2vec.text.datasets import locate
from word2vec.text.tables import read_table
from word2vec.vectors.word_vectors import WordVectors

__all__ = ["Analogies", "SentenceCompletion", "Test", "WordPairs", "evaluate", "load_test"]


def load_test(path: PathLike, test_encoding: str = "utf-8", columns: Choice | None = None) -> Test:
    """Read analogy questions, word pairs or sentences with a gap, by path or data set's name."""
    try:
        return _read_test(path, test_encoding, columns)
    except InputError as error:
        # Callers also read a corpus or vectors, and their `encoding` belongs to those.
        raise InputError(str(error).replace("`encoding", "`test_encoding")) from None


def _read_test(path: PathLike, encoding: str, choice: Choice | None) -> Test:
    if isinstance(choice, str):
        choice = [name.strip() for name in choice.split(",")]
    chosen = list(choice or [])
    rows = read_table(locate(path), encoding)
    table = Table(os.fspath(path), rows, lambda row: is_header(row, chosen))
    columns = find_columns(table, chosen)
    if table.gap_columns:
        return SentenceCompletion(table, columns, encoding)
    if len(columns) == 4:
        return Analogies(table, columns)
    return WordPairs(table, columns)


def evaluate(
    subject: WordVectors | TrainedRun,
    path: PathLike,
    restrict: int = RESTRICT,
    encoding: str = "utf-8",
    columns: Choice | None = None,
    *,
    unseen: bool = False,
) -> dict[str, Any]:
    """Score vectors or a run: {file, kind, columns, score, answered, total, ...}.

    Only the first `restrict` words count. `score` covers the `answered` questions, those
    whose words are known, and is None if there are too few. `columns` gives the names, or the
    numbers from 1, of two words and a score or of an analogy's four words.

    With `unseen`, for a run with subwords, a word is also known if the run has one of its
    n-grams, or has the word itself past `restrict`. Only an analogy's fourth word must still be
    among the first `restrict`, which supply the answers. Sentences are then completed by cosine.
    """
    test = _read_test(path, encoding, columns)
    if isinstance(subject, WordVectors):
        return test.score(subject, restrict, unseen=unseen)
    return test.score(subject.vectors, restrict, subject, unseen)
