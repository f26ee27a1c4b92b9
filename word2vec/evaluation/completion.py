"""Sentence completion (Zweig and Burges 2011): which of five words belongs in the gap?"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.evaluation.columns import ID
from word2vec.evaluation.common import Test, TrainedRun, accuracy
from word2vec.evaluation.lookup import Lookup
from word2vec.evaluation.table import GAP, Table
from word2vec.text import tokenizers
from word2vec.text.tables import read_table

LETTERS = tuple("abcdefghij")


class Question(NamedTuple):
    context: list[str]
    choices: list[list[str]]  # A hyphen makes a choice several words.
    answer: int


class SentenceCompletion(Test):
    """Rows of id, sentence with ___ and choices; the right letters are in a file beside it.

    With a run, the best choice is the one that best predicts the sentence's words. With
    vectors alone, it is the one with the largest summed cosine to them.
    """

    kind = "sentence completion"

    def __init__(self, table: Table, columns: list[int], encoding: str = "utf-8") -> None:
        super().__init__(table, columns)
        self.questions: list[Question] = []
        answers_file = _answers_beside(self.file)
        answers = _read_answers(answers_file, encoding)
        for row in table.select(columns):
            question_id, sentence, *choice_cells = row.cells
            letters = [letter for letter, cell in zip(LETTERS, choice_cells, strict=False) if cell]
            if GAP not in sentence or len(letters) < 2:
                raise table.fault(row.line, "an id, a sentence with ___ and its choices")
            letter = answers.get(question_id, "")
            if letter not in letters:
                raise InputError(
                    f"{answers_file} has no answer (a, b, c, ...) for question {question_id}"
                )
            context = tokenizers.words(re.sub("___+", " ", sentence))
            choices = [tokenizers.words(cell) for cell in choice_cells]
            self.questions.append(Question(context, choices, LETTERS.index(letter)))

    def _words(self) -> Iterator[str]:
        for question in self.questions:
            for choice in question.choices:
                yield from choice
            yield from question.context

    def _score(self, ids: Lookup, run: TrainedRun | None) -> dict[str, Any]:
        if ids.unseen:
            run = None  # A model predicts only the words of its vocabulary.
        correct = 0
        answered = 0
        for question in self.questions:
            choice = _best_choice(question, ids, run)
            if choice is not None:
                answered += 1
            if choice == question.answer:
                correct += 1
        rule = "cosine" if run is None else "prediction"
        return accuracy(correct, answered, len(self.questions)) | {"rule": rule}


def _best_choice(question: Question, ids: Lookup, run: TrainedRun | None) -> int | None:
    """The choice whose words fit best on average, or None if too few words are known."""
    context = _known(question.context, ids)
    choices = [_known(choice, ids) for choice in question.choices]
    candidates = [word for choice in choices for word in choice]
    if not context or not candidates:
        return None
    if run is None:
        fits = _fit_by_cosine(ids, candidates, context)
    else:
        fits = _fit_by_prediction(run, _ids_of(candidates, ids), _ids_of(context, ids))
    fit_by_word = dict(zip(candidates, fits, strict=True))
    scores = np.full(len(choices), -np.inf)  # A choice with no known word is never taken.
    for index, choice in enumerate(choices):
        if choice:
            scores[index] = np.mean([fit_by_word[word] for word in choice])
    return int(scores.argmax())


def _fit_by_cosine(ids: Lookup, candidates: list[str], context: list[str]) -> Floats:
    cosines = ids.units(candidates) @ ids.units(context).T
    return np.asarray(cosines.sum(axis=1))


def _fit_by_prediction(run: TrainedRun, candidates: list[int], context: list[int]) -> Floats:
    """The model learned from subsampled text, so a word counts by its chance of being kept."""
    log_probabilities = run.log_probabilities(candidates)
    return np.asarray(log_probabilities[:, context] @ run.keep[context])


def _known(words: list[str], ids: Lookup) -> list[str]:
    return [word for word in words if ids.has_vector(word)]


def _ids_of(words: list[str], ids: Lookup) -> list[int]:
    return [ids[word] for word in words]


def _answers_beside(file: str) -> Path:
    questions = Path(file)
    answers = questions.with_name(re.sub("(?i)questions", "answers", questions.name))
    if answers == questions or not answers.exists():
        raise InputError(
            f"{file} needs its answers beside it, in a file with 'answers' in place of "
            "'questions' in the name"
        )
    return answers


def _read_answers(path: Path, encoding: str) -> dict[str, str]:
    """The right letter for each question's id."""
    rows = read_table(path, encoding)
    table = Table(str(path), rows, lambda row: "answer" in map(str.lower, row.cells))
    letters = table.columns_named("answer") or table.columns_where(_letter)
    others = [column for column in table.columns_where(bool) if column not in letters]
    ids = table.columns_named(ID) or others[:1]
    if len(ids) != 1 or len(letters) != 1:
        raise table.fault(table.rows[0].line, "a question's id and its answer (a, b, c, ...)")

    answers: dict[str, str] = {}
    for row in table.select(ids + letters):
        question_id, answer = row.cells
        if answers.setdefault(question_id, _letter(answer)) != _letter(answer):
            raise table.fault(row.line, "one answer for each question")
    return answers


def _letter(cell: str) -> str:
    """The letter that a file writes as b, B or b), or nothing if the cell holds none."""
    letter = cell.lower().strip("().")
    return letter if letter in LETTERS else ""
