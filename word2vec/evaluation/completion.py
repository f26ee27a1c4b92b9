"""Sentence completion (Zweig and Burges 2011): which of five words belongs in the gap?"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from word2vec.evaluation.common import Rows, Test, TrainedRun, accuracy
from word2vec.text import tokenizers
from word2vec.text.spelling import fold
from word2vec.text.tables import read_table
from word2vec.vectors.word_vectors import WordVectors, unit_length


class Question(NamedTuple):
    context: list[str]
    choices: list[list[str]]  # a hyphen makes a choice several words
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
        key = Path(file).with_name(re.sub("(?i)questions", "answers", Path(file).name))
        if key == Path(file) or not key.exists():
            raise InputError(
                f"{file} needs its answers beside it, in a file with 'answers' in place of "
                "'questions' in the name"
            )
        letters = {
            row[0]: row[1].lower().rstrip(")") for _, row in read_table(key, encoding) if row[1:]
        }
        for line, cells in rows:
            if len(cells) < 4 or "___" not in cells[1]:
                if self.questions or any("___" in cell for cell in cells):
                    raise InputError(
                        f"{file}, line {line}: expected id, sentence with ___, choices"
                    )
                continue  # a title or the header
            choices = [_words(cell) for cell in cells[2:] if cell]
            letter = letters.get(cells[0], "")
            if letter not in list("abcdefghij"[: len(choices)]):
                raise InputError(f"{key} has no answer (a, b, c, ...) for question {cells[0]}")
            context = _words(re.sub("___+", " ", cells[1]))
            self.questions.append(Question(context, choices, ord(letter) - ord("a")))

    def _score(
        self, vectors: WordVectors, ids: dict[str, list[int]], restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        right = answered = 0
        for question in self.questions:
            context = [ids[word][0] for word in question.context if word in ids]
            choices = [[ids[w][0] for w in choice if w in ids] for choice in question.choices]
            asked = [i for choice in choices for i in choice]
            if not context or not asked:
                continue
            if run:
                log_p = run.model.loss.log_probabilities(run.W_in[asked])[:, context]
                fits = log_p @ run.keep[context]
            else:
                units = unit_length(vectors.matrix[asked]), unit_length(vectors.matrix[context])
                fits = (units[0] @ units[1].T).sum(axis=1)
            fit = dict(zip(asked, fits, strict=True))
            scores = [np.mean([fit[i] for i in choice] or [-np.inf]) for choice in choices]
            right, answered = right + int(np.argmax(scores) == question.answer), answered + 1
        rule = "prediction" if run else "cosine"
        return accuracy(right, answered, len(self.questions)) | {"rule": rule}


def _words(text: str) -> list[str]:
    return [fold(word) for word in tokenizers.words(text)]
