"""Analogy questions: four words a line, under `: section` lines."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from word2vec.evaluation.common import FoldedIds, Rows, Test, TrainedRun, accuracy
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors, unit_length


class Analogy(NamedTuple):
    """a is to b as c is to d. The words are folded."""

    a: str
    b: str
    c: str
    d: str


class Analogies(Test):
    """a b c d is right if d is the word nearest to b - a + c, those three left out.

    Sections whose names begin with "gram" are syntactic, and the others semantic.
    """

    kind = "analogies"

    def __init__(self, file: str, rows: Rows) -> None:
        self.file = file
        self.sections: dict[str, list[Analogy]] = defaultdict(list)
        headings = (index for index, (_, cells) in enumerate(rows) if cells[0].startswith(":"))
        first_heading = next(headings, 0)
        section = "questions"
        for index, (line, cells) in enumerate(rows):
            if index == 0 and first_heading == 1:
                continue  # A lone line above the first section is a title, even one of four words.
            words = [cell for cell in cells if cell]
            may_be_title = index <= first_heading and not self.sections
            if words[0].startswith(":"):
                section = " ".join(words).lstrip(": ")
            elif len(words) == 4:
                self.sections[section].append(Analogy(*map(fold, words)))
            elif not may_be_title:
                raise InputError(
                    f"{file}, line {line}: expected an analogy's four words (or in a file of "
                    f"word pairs, two words and a score), not {' '.join(words)!r:.60}"
                )
        if not self.sections:
            raise InputError(f"{file} holds no analogies (four words a line) and no word pairs")

    def _score(
        self, vectors: WordVectors, ids: FoldedIds, restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        sections = {
            name: _score_section(questions, vectors, ids, restrict)
            for name, questions in self.sections.items()
        }
        semantic = [result for name, result in sections.items() if not name.startswith("gram")]
        syntactic = [result for name, result in sections.items() if name.startswith("gram")]
        return _combined(list(sections.values())) | {
            "semantic": _combined(semantic),
            "syntactic": _combined(syntactic),
            "sections": sections,
        }


def _score_section(
    questions: list[Analogy], vectors: WordVectors, ids: FoldedIds, restrict: int
) -> dict[str, Any]:
    known = [question for question in questions if all(word in ids for word in question)]
    asked_ids = np.array([(ids[a][0], ids[b][0], ids[c][0]) for a, b, c, _ in known], np.intp)
    rankings = vectors.answer(
        unit_length(vectors.matrix[asked_ids.reshape(len(known), 3)]),
        weights=np.array([-1, 1, 1], np.float32),
        left_out=[ids[a] + ids[b] + ids[c] for a, b, c, _ in known],
        topn=1,
        restrict=restrict,
    )
    correct = 0
    for question, ranking in zip(known, rankings, strict=True):
        # The ranking holds one word, or none if every word was left out.
        if question.d in [fold(word) for word, _ in ranking]:
            correct += 1
    return accuracy(correct, answered=len(known), total=len(questions))


def _combined(results: list[dict[str, Any]]) -> dict[str, Any]:
    return accuracy(
        correct=sum(result["correct"] for result in results),
        answered=sum(result["answered"] for result in results),
        total=sum(result["total"] for result in results),
    )
