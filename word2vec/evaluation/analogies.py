"""Analogy questions: four words a line, under `: section` lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from word2vec.evaluation.common import Test, TrainedRun, accuracy
from word2vec.evaluation.lookup import Lookup
from word2vec.evaluation.table import Table
from word2vec.text.spelling import fold

_SECTION_COLUMN = "section|category|type|relation"
_GRAMMAR = re.compile(r"(?i)gram(mar|matical)?(?![a-z])")
_SYNTACTIC = re.compile(r"(?i)syn(tax|tactic)?(?![a-z])")
_SEMANTIC = re.compile(r"(?i)sem(antics?)?(?![a-z])")


class Analogy(NamedTuple):
    """a is to b as c is to d."""

    a: str
    b: str
    c: str
    d: str


class Analogies(Test):
    """a b c d is right if d is the word nearest to b - a + c, those three left out."""

    kind = "analogies"

    def __init__(self, table: Table, columns: list[int]) -> None:
        super().__init__(table, columns)
        section_by_line = table.sections
        section_columns = table.columns_named(_SECTION_COLUMN)
        if section_columns and not section_by_line:
            section_by_line = {row.line: row.cell(section_columns[0]) for row in table.rows}

        self.sections: dict[str, list[Analogy]] = defaultdict(list)
        for row in table.select(columns):
            if not any(row.cells):
                continue  # The row holds only its number.
            if not all(row.cells):
                raise table.fault(row.line, "an analogy's four words")
            section = section_by_line.get(row.line) or "questions"
            self.sections[section].append(Analogy(*row.cells))

    def _words(self) -> Iterator[str]:
        for questions in self.sections.values():
            for question in questions:
                yield from question

    def _given_words(self) -> Iterator[str]:
        for questions in self.sections.values():
            for a, b, c, _ in questions:
                yield from (a, b, c)

    def _lacking(self, ids: Lookup) -> Iterator[str]:
        yield from super()._lacking(ids)
        for questions in self.sections.values():
            yield from (question.d for question in questions if question.d not in ids)

    def _score(self, ids: Lookup, run: TrainedRun | None) -> dict[str, Any]:
        sections = {name: _score_section(part, ids) for name, part in self.sections.items()}
        result = _combined(list(sections.values()))
        for kind, names in _kinds(list(sections)).items():
            result[kind] = _combined([sections[name] for name in names])
        return result | {"sections": sections}


def _kinds(names: list[str]) -> dict[str, list[str]]:
    """The semantic and the syntactic sections, if their names tell the two apart."""
    syntactic = [name for name in names if _GRAMMAR.match(name) or _SYNTACTIC.match(name)]
    semantic = [name for name in names if name not in syntactic]
    # Mikolov et al. mark only the syntactic sections, with "gram". Others mark both kinds.
    follows_mikolov = any(_GRAMMAR.match(name) for name in names)
    marks_both = all(_SEMANTIC.match(name) for name in semantic)
    if semantic and syntactic and (follows_mikolov or marks_both):
        return {"semantic": semantic, "syntactic": syntactic}
    return {}


def _is_answerable(question: Analogy, ids: Lookup) -> bool:
    """Answers come from the vocabulary, so a composed vector is of no use to the fourth word."""
    *given, answer = question
    return answer in ids and all(ids.has_vector(word) for word in given)


def _score_section(questions: list[Analogy], ids: Lookup) -> dict[str, Any]:
    known = [question for question in questions if _is_answerable(question, ids)]
    given = ids.units([word for a, b, c, _ in known for word in (a, b, c)])
    spellings = ids.all_spellings
    rankings = ids.vectors.answer(
        given.reshape(len(known), 3, given.shape[1]),
        weights=np.array([-1, 1, 1], np.float32),
        left_out=[spellings(a) + spellings(b) + spellings(c) for a, b, c, _ in known],
        topn=1,
        restrict=ids.restrict,
    )
    correct = 0
    for question, ranking in zip(known, rankings, strict=True):
        # The ranking holds one word, or none if every word was left out.
        if fold(question.d) in [fold(word) for word, _ in ranking]:
            correct += 1
    return accuracy(correct, answered=len(known), total=len(questions))


def _combined(results: list[dict[str, Any]]) -> dict[str, Any]:
    return accuracy(
        correct=sum(result["correct"] for result in results),
        answered=sum(result["answered"] for result in results),
        total=sum(result["total"] for result in results),
    )
