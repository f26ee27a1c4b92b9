"""Analogy questions: four words a line, under `: section` lines."""

from collections import defaultdict
from itertools import chain
from typing import Any

import numpy as np

from nplayers import InputError
from word2vec.evaluation.common import Rows, Test, TrainedRun, accuracy
from word2vec.text.spelling import fold
from word2vec.vectors.word_vectors import WordVectors, unit_length


class Analogies(Test):
    """a b c d is right if d is the word nearest to b - a + c, those three left out.

    Sections whose names begin with "gram" are syntactic, and the others semantic.
    """

    kind = "analogies"

    def __init__(self, file: str, rows: Rows) -> None:
        self.file = file
        self.sections: dict[str, list[list[str]]] = defaultdict(list)
        section, start = "questions", next((n for n, row in rows if row[0].startswith(":")), 0)
        titled = start == rows[:2][-1][0] > rows[0][0]  # one line above the first section
        for line, cells in rows[titled:]:
            words = [cell for cell in cells if cell] if "" in cells else cells
            if words[0][0] == ":":
                section = " ".join(words).lstrip(": ")
            elif len(words) == 4:
                self.sections[section].append(words)
            elif self.sections or line > max(start, rows[0][0]):  # else a title
                raise InputError(
                    f"{file}, line {line}: expected an analogy's four words (or in a file of "
                    f"word pairs, two words and a score), not {' '.join(words)!r:.60}"
                )
        if not self.sections:
            raise InputError(f"{file} holds no analogies (four words a line) and no word pairs")

    def _score(
        self, vectors: WordVectors, ids: dict[str, list[int]], restrict: int, run: TrainedRun | None
    ) -> dict[str, Any]:
        counts = {}
        for section, questions in self.sections.items():
            found = {w: ids[fold(w)] for w in set(chain(*questions)) if fold(w) in ids}
            known = list(filter(set(found).issuperset, questions))
            asked = np.array([[found[w][0] for w in words[:3]] for words in known], np.intp)
            answers = vectors.answer(
                unit_length(vectors.matrix[asked.reshape(-1, 3)]),
                weights=np.array([-1, 1, 1], np.float32),
                left_out=[found[a] + found[b] + found[c] for a, b, c, _ in known],
                topn=1,
                restrict=restrict,
            )
            right = sum(
                fold(word) == fold(words[3])
                for words, best in zip(known, answers, strict=True)
                for word, _ in best
            )
            counts[section] = right, len(known), len(questions)

        def total(names: list[str]) -> dict[str, Any]:
            return accuracy(*(sum(counts[name][i] for name in names) for i in range(3)))

        return total(list(counts)) | {
            "semantic": total([name for name in counts if not name.startswith("gram")]),
            "syntactic": total([name for name in counts if name.startswith("gram")]),
            "sections": {name: total([name]) for name in counts},
        }
