"""Sentence completion (Zweig and Burges 2011): which of five words belongs in the gap?"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.evaluation.common import FoldedIds, Rows, Test, TrainedRun, accuracy
from word2vec.text import tokenizers
from word2vec.text.spelling import fold
from word2vec.text.tables import read_table
from word2vec.vectors.word_vectors import WordVectors, unit_length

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

    def __init__(self, file: str, rows: Rows, encoding: str = "utf-8") -> None:
        self.file = file
        self.questions: list[Question] = []
        answers_file = _answers_beside(file)
        answers = _read_answers(answers_file, encoding)
        for line, cells in rows:
            if len(cells) < 4 or "___" not in cells[1]:
                has_gap = any("___" in cell for cell in cells)
                if not self.questions and not has_gap:
                    continue  # This is a title or the header.
                raise InputError(f"{file}, line {line}: expected id, sentence with ___, choices")
            question_id, sentence, *choice_cells = cells
            choices = [_words(cell) for cell in choice_cells if cell]
            letter = answers.get(question_id, "")
            if letter not in LETTERS[: len(choices)]:
                raise InputError(
                    f"{answers_file} has no answer (a, b, c, ...) for question {question_id}"
                )
            context = _words(re.sub("___+", " ", sentence))
            self.questions.append(Question(context, choices, LETTERS.index(letter)))

    def _score(
        self, vectors: WordVectors, ids: FoldedIds, restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        correct = 0
        answered = 0
        for question in self.questions:
            choice = _best_choice(question, vectors, ids, run)
            if choice is not None:
                answered += 1
            if choice == question.answer:
                correct += 1
        rule = "cosine" if run is None else "prediction"
        return accuracy(correct, answered, len(self.questions)) | {"rule": rule}


def _best_choice(
    question: Question, vectors: WordVectors, ids: FoldedIds, run: TrainedRun | None
) -> int | None:
    """The choice whose words fit best on average, or None if too few words are known."""
    context = _known_ids(question.context, ids)
    choices = [_known_ids(choice, ids) for choice in question.choices]
    candidates = [word_id for choice in choices for word_id in choice]
    if not context or not candidates:
        return None
    if run is None:
        fits = _fit_by_cosine(vectors, candidates, context)
    else:
        fits = _fit_by_prediction(run, candidates, context)
    fit_by_id = dict(zip(candidates, fits, strict=True))
    scores = np.full(len(choices), -np.inf)  # A choice with no known word is never taken.
    for index, choice in enumerate(choices):
        if choice:
            scores[index] = np.mean([fit_by_id[word_id] for word_id in choice])
    return int(scores.argmax())


def _fit_by_cosine(vectors: WordVectors, candidates: list[int], context: list[int]) -> Floats:
    cosines = unit_length(vectors.matrix[candidates]) @ unit_length(vectors.matrix[context]).T
    return np.asarray(cosines.sum(axis=1))


def _fit_by_prediction(run: TrainedRun, candidates: list[int], context: list[int]) -> Floats:
    """The model learned from subsampled text, so a word counts by its chance of being kept."""
    log_probabilities = run.log_probabilities(candidates)
    return np.asarray(log_probabilities[:, context] @ run.keep[context])


def _known_ids(words: list[str], ids: FoldedIds) -> list[int]:
    return [ids[word][0] for word in words if word in ids]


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
    """The right letter for each question's id. The file may write b as B or b)."""
    answers = {}
    for _, cells in read_table(path, encoding):
        if len(cells) >= 2:
            question_id, letter = cells[:2]
            answers[question_id] = letter.lower().rstrip(")")
    return answers


def _words(text: str) -> list[str]:
    return [fold(word) for word in tokenizers.words(text)]
