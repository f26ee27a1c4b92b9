"""Word vectors, ours or anyone's, and the questions to ask of them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.vectors.formats import read_vectors, write_vectors
from word2vec.vectors.lengths import unit_length
from word2vec.vectors.lookup import Word, as_word, is_word
from word2vec.vectors.ranking import rank
from word2vec.vectors.run_lexicon import RunLexicon
from word2vec.vectors.shipped import ENGLISH, means_english
from word2vec.vectors.word_table import WordTable

__all__ = ["Ranking", "WordVectors", "unit_length"]

Query = Word | Floats  # A query is a word or a vector.
Ranking = list[tuple[str, float]]


class WordVectors(WordTable):
    """`matrix[i]` is the vector of `words[i]`. Similarity is the cosine, sign included."""

    @classmethod
    def load(
        cls,
        path: PathLike,
        limit: int | None = None,
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> Self:
        """Read a vector file in any dialect, a run's folder, or the package's own "english".

        With `limit`, only the first words are read.
        """
        lexicon = None
        if means_english(path):
            path = ENGLISH
            encoding = "utf-8"
        elif os.path.isdir(path):
            path = Path(path, "vectors.bin")
            encoding = "utf-8"
            if not path.exists():
                raise InputError(f"{path.parent} holds no vectors.bin: it is not a finished run")
            lexicon = RunLexicon(path.parent, cls.load)
        words, matrix = read_vectors(path, limit, encoding, errors)
        return cls(words, matrix, copy=False, lexicon=lexicon)

    def save(self, path: PathLike, format: str | None = None, decimals: int | None = None) -> None:
        """Write .bin, .txt or .vec, maybe with .gz; or the `format` "glove" or "matrix"."""
        # A nan or an inf shows in the extremes, so no array of the matrix's size is needed.
        if not np.isfinite([self.matrix.min(), self.matrix.max()]).all():
            raise InputError("vectors with values that are not finite cannot be saved")
        write_vectors(path, self.words, self.matrix, format, decimals)

    def similarity(self, a: Query, b: Query) -> float:
        unit_a, unit_b = self._units([a, b])
        return float(unit_a @ unit_b)

    def most_similar(
        self,
        positive: Query | Iterable[Query] = (),
        negative: Query | Iterable[Query] = (),
        topn: int = 10,
        *,
        method: str = "add",
        keep_inputs: bool = False,
        restrict: int | None = None,
    ) -> Ranking:
        """The words most like the positive ones and least like the negative ones.

        "add" ranks by the cosine with the signed sum of unit vectors (3CosAdd); "mul" by the
        ratio of the products of (1 + cosine) / 2 (3CosMul). The words asked about are left
        out unless `keep_inputs`. `restrict` answers from that many first words.
        """
        if is_word(negative) and not isinstance(negative, str):
            # most_similar("cat", 5) would otherwise take away the item 5.
            raise InputError(f"pass `topn` by name, or an id to take away in a list: [{negative}]")
        positive = self._as_list(positive)
        negative = self._as_list(negative)
        queries = positive + negative
        if not queries:
            raise InputError("give at least one word")
        weights = [1] * len(positive) + [-1] * len(negative)
        return self._answer_one(queries, weights, topn, keep_inputs, method, restrict)

    def neighbours(
        self, queries: Iterable[Query], topn: int = 10, restrict: int | None = None
    ) -> list[Ranking]:
        """`most_similar` for each of many words or vectors, several times faster than a loop."""
        queries = self._as_list(queries)
        units = self._units(queries)[:, np.newaxis]  # Each is a question of one term.
        left_out = [self._word_ids([query]) for query in queries]
        return self.answer(units, np.ones(1, np.float32), left_out, topn, "add", restrict)

    def analogy(
        self,
        a: Word,
        b: Word,
        c: Word,
        topn: int = 10,
        method: str = "add",
        keep_inputs: bool = False,
    ) -> Ranking:
        """a is to b as c is to what? With "add", the words nearest to b - a + c."""
        return self.most_similar([b, c], [a], topn, method=method, keep_inputs=keep_inputs)

    def relation(
        self,
        pairs: Sequence[tuple[Word, Word]],
        word: Word,
        topn: int = 10,
        keep_inputs: bool = False,
    ) -> Ranking:
        """An analogy whose step from a to b is the mean over several example pairs."""
        if not pairs:
            raise InputError("give at least one example pair")
        # word + mean(b - a) points the same way as len(pairs) * word + sum(b - a).
        words = [word]
        weights = [len(pairs)]
        for a, b in pairs:
            words += [a, b]
            weights += [-1, 1]
        return self._answer_one(words, weights, topn, keep_inputs)

    def odd_one_out(self, words: Sequence[Word]) -> str:
        """The word farthest from the mean of the words."""
        if isinstance(words, str) or len(words) < 3:
            raise InputError("it takes three words for one to be odd")
        words = list(words)  # A pandas column would be indexed by its labels.
        units = self._units(words)
        closeness = units @ units.mean(axis=0)
        return as_word(words[int(closeness.argmin())])

    def answer(
        self,
        units: Floats,
        weights: Floats,
        left_out: Sequence[Sequence[int]],
        topn: int,
        method: str = "add",
        restrict: int | None = None,
    ) -> list[Ranking]:
        """Rank the words for Q questions, each of n terms, such as an analogy's -a, +b and +c.

        units: (Q, n, H), of length 1   weights: (n,)   left_out: the ids barred for each question
        """
        if topn < 1:
            raise InputError(f"`topn` must be at least 1, not {topn}")
        if restrict is not None and restrict < 1:
            raise InputError(f"`restrict` must be at least 1, not {restrict}")
        if method not in ("add", "mul"):
            raise InputError(f"`method` is add or mul, not {method!r}")
        matrix = self.matrix[:restrict]
        inverse_lengths = self.inverse_lengths[:restrict]

        def cosines(directions: Floats) -> Floats:
            scores = directions @ matrix.T
            scores *= inverse_lengths  # Scaling the scores saves a unit-length copy of the matrix.
            return scores

        def score(questions: slice) -> Floats:
            if method == "add":
                return cosines(unit_length(weights @ units[questions]))
            similarities = (1 + cosines(units[questions])) / 2  # (Q, n, V), from 0 to 1
            like = similarities[:, weights > 0].prod(axis=1)
            unlike = similarities[:, weights < 0].prod(axis=1)
            return np.asarray(like / (unlike + 1e-6))

        rankings = []
        for ids, scores in rank(score, left_out, len(matrix), topn):
            words = [self.words[word_id] for word_id in ids.tolist()]
            rankings.append(list(zip(words, scores.tolist(), strict=True)))
        return rankings

    def _answer_one(
        self,
        queries: Sequence[Query],
        weights: list[int],
        topn: int,
        keep_inputs: bool,
        method: str = "add",
        restrict: int | None = None,
    ) -> Ranking:
        """`answer` for the one question whose terms are these words or vectors."""
        units = self._units(queries)[np.newaxis]
        left_out = [] if keep_inputs else self._word_ids(queries)
        [ranking] = self.answer(
            units, np.array(weights, np.float32), [left_out], topn, method, restrict
        )
        return ranking

    def _as_list(self, queries: Any) -> list[Any]:
        """One word or vector, or any collection of them, as a list."""
        if is_word(queries) or self._is_one_vector(queries):
            return [queries]
        if not isinstance(queries, Iterable):
            raise InputError(f"expected words or vectors, not {queries!r}")
        return list(queries)

    def _is_one_vector(self, value: object) -> bool:
        """An array of words or of ids, or a matrix, is several queries."""
        if not isinstance(value, np.ndarray) or value.ndim != 1:
            return False
        if not np.issubdtype(value.dtype, np.integer):
            return np.issubdtype(value.dtype, np.number)
        fits: bool = len(value) == self.matrix.shape[1]
        if fits and all(number in self for number in value):
            raise InputError(
                "these integers could be ids or a vector: give ids as a list, or a vector as floats"
            )
        return fits

    def _word_ids(self, queries: Sequence[Any]) -> list[int]:
        return [self.id_of(query) for query in queries if is_word(query) and query in self]

    def _units(self, queries: Sequence[Query]) -> Floats:
        """A row of length 1 for each word or vector."""
        rows = np.empty((len(queries), self.matrix.shape[1]), np.float32)
        for row, query in enumerate(queries):
            rows[row] = self._vector(query)
        return unit_length(rows)

    def _vector(self, query: Any) -> Floats:
        if is_word(query):
            return self[query]
        dim = self.matrix.shape[1]
        vector = np.asarray(query, np.float32)
        if vector.shape != (dim,) or not np.isfinite(vector).all():
            raise InputError(f"a query is a word or {dim} finite numbers")
        return vector
