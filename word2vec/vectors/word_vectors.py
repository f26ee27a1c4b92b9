"""Word vectors, ours or anyone's, and the questions to ask of them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.text.tokenizers import Tokenizer
from word2vec.text.warning import warn
from word2vec.vectors.candidates import known_ids, shortlist
from word2vec.vectors.formats import read_vectors, write_vectors
from word2vec.vectors.gensim_names import no_attribute
from word2vec.vectors.lengths import unit_length
from word2vec.vectors.lookup import Word, as_word, as_words
from word2vec.vectors.new_text import read_texts
from word2vec.vectors.ranking import rank
from word2vec.vectors.run_lexicon import RunLexicon
from word2vec.vectors.shipped import ENGLISH, means_english
from word2vec.vectors.terms import Queries, Query, Term, as_queries, terms_of, units_of
from word2vec.vectors.text_means import text_means
from word2vec.vectors.word_table import WordTable

__all__ = ["Ranking", "WordVectors", "unit_length"]

Words = Word | Iterable[Word]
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
        """Write .bin, .txt or .vec, maybe with .gz; or the `format` "glove" or "matrix".

        A .npy has its words in a vocabulary.txt, and the projector's a.tsv in a.labels.tsv.
        """
        # A nan or an inf shows in the extremes, so no array of the matrix's size is needed.
        if not np.isfinite([self.matrix.min(), self.matrix.max()]).all():
            raise InputError("vectors with values that are not finite cannot be saved")
        write_vectors(path, self.words, self.matrix, format, decimals)

    def embed(
        self,
        texts: str | Iterable[Any],
        *,
        tokenizer: str | Tokenizer | None = None,
        pre_normalize: bool = True,
    ) -> Floats:
        """A row for each string or token list: the mean of its words' vectors. (N, H)

        Strings are cut as the run's corpus was, or else by `tokenizer`. With `pre_normalize`
        each word's vector has length 1, so that all count alike. A text with no known word,
        or a missing one, gets zeros and a warning.
        """
        rows, word_counts = text_means(self, read_texts(self, texts, tokenizer), pre_normalize)
        empty = np.flatnonzero(word_counts == 0)
        if len(empty):
            warn(
                f"{len(empty):,} of {len(rows):,} texts have no known word, so their "
                f"rows are zeros; the first is row {empty[0]}, counting from 0"
            )
        return rows

    def similarity(self, a: Query, b: Query) -> float:
        unit_a, unit_b = units_of(self, [a, b])
        return float(unit_a @ unit_b)

    def most_similar(
        self,
        positive: Queries = (),
        negative: Queries = (),
        topn: int = 10,
        *,
        method: str = "add",
        keep_inputs: bool = False,
        restrict: int | None = None,
        among: Words | None = None,
        exclude: Words = (),
    ) -> Ranking:
        """The words most like the positive ones and least like the negative ones.

        "add" ranks by the cosine with the signed sum of unit vectors (3CosAdd); "mul" by the
        ratio of the products of (1 + cosine) / 2 (3CosMul). Weights are given as
        {"king": 1, "man": -0.5}, or as a list of such pairs.

        The words asked about are left out unless `keep_inputs`. The answers come from the first
        `restrict` words and from `among`, and never from `exclude`.
        """
        terms = terms_of(self, positive, negative)
        return self._answer_one(terms, topn, keep_inputs, method, restrict, among, exclude)

    def neighbours(
        self,
        queries: Iterable[Query],
        topn: int = 10,
        restrict: int | None = None,
        *,
        among: Words | None = None,
        exclude: Words = (),
    ) -> list[Ranking]:
        """`most_similar` for each of many words or vectors, several times faster than a loop."""
        queries = as_queries(self, queries)
        units = units_of(self, queries)[:, np.newaxis]  # Each is a question of one term.
        weights = np.ones(1, np.float32)
        inputs = [[query] for query in queries]
        return self._answer_among(units, weights, inputs, topn, "add", restrict, among, exclude)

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
        terms = [Term(word, len(pairs))]
        for a, b in pairs:
            terms += [Term(a, -1), Term(b, 1)]
        return self._answer_one(terms, topn, keep_inputs)

    def odd_one_out(self, words: Sequence[Word]) -> str:
        """The word farthest from the mean of the words."""
        if isinstance(words, str) or len(words) < 3:
            raise InputError("it takes three words for one to be odd")
        words = list(words)  # A pandas column would be indexed by its labels.
        units = units_of(self, words)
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
        barred: Sequence[int] = (),
    ) -> list[Ranking]:
        """Rank the words for Q questions, each of n terms, such as an analogy's -a, +b and +c.

        units: (Q, n, H), of length 1   weights: (n,)   left_out: the ids barred for each question
        barred: those barred for all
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
            scores: Floats = directions @ matrix.T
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
        for ids, scores in rank(score, left_out, len(matrix), topn, barred):
            words = [self.words[word_id] for word_id in ids.tolist()]
            rankings.append(list(zip(words, scores.tolist(), strict=True)))
        return rankings

    def _answer_one(
        self,
        terms: list[Term],
        topn: int,
        keep_inputs: bool,
        method: str = "add",
        restrict: int | None = None,
        among: Words | None = None,
        exclude: Words = (),
    ) -> Ranking:
        """The ranking for the one question that has these terms."""
        queries = [term.query for term in terms]
        weights = np.array([term.weight for term in terms])
        if method == "mul" and (abs(weights) != 1).any():
            raise InputError("`method='mul'` takes no weights other than 1 and -1")
        weights = weights / abs(weights).max()  # Only their ratios count, and these fit float32.
        units = units_of(self, queries)[np.newaxis]
        inputs = [] if keep_inputs else queries
        [ranking] = self._answer_among(
            units, weights.astype(np.float32), [inputs], topn, method, restrict, among, exclude
        )
        return ranking

    def _answer_among(
        self,
        units: Floats,
        weights: Floats,
        inputs: list[list[Query]],
        topn: int,
        method: str,
        restrict: int | None,
        among: Words | None,
        exclude: Words,
    ) -> list[Ranking]:
        """`answer` with only the words `among`, less `exclude` and each question's `inputs`."""
        candidates = self
        if among is not None:
            words = shortlist(self, as_words(among), restrict)
            if not words:
                return [[] for _ in inputs]
            candidates = type(self)(words, self[words], copy=False, lexicon=self.lexicon)
        left_out = [known_ids(candidates, queries) for queries in inputs]
        barred = known_ids(candidates, as_words(exclude))
        return candidates.answer(units, weights, left_out, topn, method, restrict, barred)

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

        def __getattr__(self, name):
            raise no_attribute(self, name)
