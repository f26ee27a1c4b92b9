"""Word vectors, ours or anyone's, and the questions to ask of them."""

import difflib
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.text.spelling import spellings
from word2vec.vectors.formats import read_vectors, write_vectors
from word2vec.vectors.ranking import rank

Query = str | Floats  # a word or a vector
Ranking = list[tuple[str, float]]


class UnknownWordError(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would add quotes


class WordVectors:
    """`matrix[i]` is the vector of `words[i]`. Similarity is the cosine, sign included."""

    def __init__(self, words: Sequence[str], matrix: Floats, *, copy: bool = True) -> None:
        """The matrix is copied, because its rows' lengths are worked out only once.

        `copy=False` hands over an array that nothing will change, and saves that memory.
        """
        self.words = list(words)
        self.ids = {word: word_id for word_id, word in enumerate(self.words)}
        if copy:
            self.matrix = np.array(matrix, np.float32)
        else:
            self.matrix = np.asarray(matrix, np.float32).view()
        self.matrix.flags.writeable = False

        one_row_each = self.matrix.ndim == 2 and len(self.matrix) == len(self.words)
        all_distinct = len(self.ids) == len(self.words)
        if not (self.words and one_row_each and all_distinct):
            raise InputError(
                f"{len(self.words)} words, {len(self.ids)} distinct, do not fit {self.matrix.shape}"
            )

    @classmethod
    def load(
        cls,
        path: PathLike,
        limit: int | None = None,
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> Self:
        """Read a vector file in any dialect, or a run's folder; with `limit`, the first words."""
        if os.path.isdir(path):
            path, encoding = Path(path, "vectors.bin"), "utf-8"
            if not path.exists():
                raise InputError(f"{path.parent} holds no vectors.bin: it is not a finished run")
        words, matrix = read_vectors(path, limit, encoding, errors)
        return cls(words, matrix, copy=False)

    def save(self, path: PathLike, format: str | None = None, decimals: int | None = None) -> None:
        """Write .bin, .txt or .vec, maybe with .gz; or the `format` "glove" or "matrix"."""
        if not np.isfinite([self.matrix.min(), self.matrix.max()]).all():
            raise InputError("vectors with values that are not finite cannot be saved")
        write_vectors(path, self.words, self.matrix, format, decimals)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return np.array(self.matrix[self.id_of(word)])

    def find(self, word: str) -> int | None:
        """The id of the word as given, or else as the default tokenizer would spell it."""
        if not isinstance(word, str):
            raise InputError(f"expected one word, not {word!r:.40}")
        if word in self.ids:
            return self.ids[word]
        for spelling in spellings(word):
            if spelling in self.ids:
                return self.ids[spelling]
        return None

    def id_of(self, word: str) -> int:
        if (found := self.find(word)) is not None:
            return found
        folded = word.lower()
        near = [w for w in self.words[:200_000] if abs(len(w) - len(word)) < 3]
        spelt = {
            w.lower(): w
            for w in reversed(near)
            if w.lower()[:1] in folded[:2] or w[-2:] == folded[-2:]
        }
        close = [spelt[w] for w in difflib.get_close_matches(folded[:100], spelt, 3, 0.7)]
        hint = f"; did you mean {', '.join(map(repr, close))}?" if close else ""
        raise UnknownWordError(f"{word!r} is not in the vocabulary{hint}")

    def similarity(self, a: Query, b: Query) -> float:
        return float(self._unit(a) @ self._unit(b))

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
        positive, negative = _several(positive), _several(negative)
        queries = positive + negative
        if not queries:
            raise InputError("give at least one word")
        units = np.array([[self._unit(query) for query in queries]])
        signs = np.array([1] * len(positive) + [-1] * len(negative), np.float32)
        inputs = [] if keep_inputs else [self.id_of(q) for q in queries if isinstance(q, str)]
        return self.answer(units, signs, [inputs], topn, method, restrict)[0]

    def neighbours(
        self, queries: Iterable[Query], topn: int = 10, restrict: int | None = None
    ) -> list[Ranking]:
        """`most_similar` for each of many words or vectors, several times faster than a loop."""
        queries = _several(queries)
        units = np.array([self._unit(q) for q in queries]).reshape(-1, 1, self.matrix.shape[1])
        inputs = [[self.id_of(q)] if isinstance(q, str) else [] for q in queries]
        return self.answer(units, np.ones(1, np.float32), inputs, topn, "add", restrict)

    def analogy(
        self, a: str, b: str, c: str, topn: int = 10, method: str = "add", keep_inputs: bool = False
    ) -> Ranking:
        """a is to b as c is to what? With "add", the words nearest to b - a + c."""
        return self.most_similar([b, c], [a], topn, method=method, keep_inputs=keep_inputs)

    def relation(
        self, pairs: Sequence[tuple[str, str]], word: str, topn: int = 10, keep_inputs: bool = False
    ) -> Ranking:
        """An analogy whose step from a to b is the mean over several example pairs."""
        if not pairs:
            raise InputError("give at least one example pair")
        words = [word, *(each for pair in pairs for each in pair)]
        signs = np.array([len(pairs), *[-1, 1] * len(pairs)], np.float32)
        units = np.array([[self._unit(each) for each in words]])
        return self.answer(
            units, signs, [[] if keep_inputs else list(map(self.id_of, words))], topn
        )[0]

    def odd_one_out(self, words: Sequence[str]) -> str:
        """The word farthest from the mean of the words."""
        if isinstance(words, str) or len(words) < 3:
            raise InputError("it takes three words for one to be odd")
        units = np.array([self._unit(word) for word in words])
        return words[int((units @ units.mean(axis=0)).argmin())]

    def answer(
        self,
        units: Floats,
        signs: Floats,
        left_out: Sequence[Sequence[int]],
        topn: int,
        method: str = "add",
        restrict: int | None = None,
    ) -> list[Ranking]:
        """Rank the words for Q queries of n unit vectors each. units: (Q, n, H)   signs: (n,)"""
        if topn < 1 or (restrict is not None and restrict < 1) or method not in ("add", "mul"):
            raise InputError("--top and --restrict must be at least 1, and the method add or mul")
        matrix, scale = self.matrix[:restrict], self.inverse_norms[:restrict]

        def cosines(queries: Floats) -> Floats:
            scores = queries @ matrix.T
            scores *= scale  # cheaper in memory than a unit-length copy of the matrix
            return scores

        def score(some: slice) -> Floats:
            if method == "add" and len(signs) == 1 and signs[0] == 1:
                return cosines(units[some, 0])
            if method == "add":
                return cosines(unit_length(signs @ units[some]))
            shifted = (1 + cosines(units[some])) / 2
            like, unlike = shifted[:, signs > 0].prod(axis=1), shifted[:, signs < 0].prod(axis=1)
            return np.asarray(like / (unlike + 1e-6))

        return [
            [(self.words[i], value) for i, value in zip(ids.tolist(), scores.tolist(), strict=True)]
            for ids, scores in rank(score, left_out, len(matrix), topn)
        ]

    @cached_property
    def inverse_norms(self) -> Floats:
        return _inverse_norms(self.matrix)

    def _unit(self, query: Query) -> Floats:
        if isinstance(query, str):
            return unit_length(self.matrix[self.id_of(query)])
        vector = np.asarray(query, np.float32)
        if vector.shape != self.matrix.shape[1:] or not np.isfinite(vector).all():
            raise InputError(f"a query is a word or {self.matrix.shape[1]} finite numbers")
        return unit_length(vector)


def unit_length(x: Floats) -> Floats:
    """Each vector scaled to length 1. A zero vector stays zero, so its cosines are 0."""
    if x.ndim == 1:  # the same, with fewer calls: one query's time is mostly overhead
        length = math.sqrt((wide := x.astype(np.float64)).dot(wide))
        return x * (1 / length if length > 1e-30 else 0.0)
    return x * _inverse_norms(x)[..., None]


def _inverse_norms(x: Floats) -> Floats:
    norms = np.sqrt(np.einsum("...i,...i->...", x, x, dtype=np.float64))  # no overflow
    return np.asarray((norms > 1e-30) / (norms + 1e-300), x.dtype)


def _several(queries: Query | Iterable[Query]) -> list[Any]:
    one = isinstance(queries, str) or (
        isinstance(queries, np.ndarray) and queries.ndim == 1 and queries.dtype.kind in "fiu"
    )
    if not isinstance(queries, Iterable):
        raise InputError(f"expected words or vectors, not {queries!r}; give a count as topn=")
    return [queries] if one else list(queries)
