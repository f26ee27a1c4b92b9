"""The shapes in which a question may come, each turned into a list of weighted terms."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.vectors.lengths import unit_length
from word2vec.vectors.lookup import Word, is_word
from word2vec.vectors.word_table import WordTable

Query = Word | Floats  # A query is a word or a vector.
Queries = Query | Iterable[Query | tuple[Query, float]] | Mapping[Any, float]


class Term(NamedTuple):
    query: Query
    weight: float


def terms_of(table: WordTable, positive: Queries, negative: Queries) -> list[Term]:
    """What has no weight of its own counts 1 in `positive`, and -1 in `negative`."""
    if is_word(negative) and not isinstance(negative, str):
        # most_similar("cat", 5) would otherwise take away the item 5.
        raise InputError(f"pass `topn` by name, or an id to take away in a list: [{negative}]")
    added = _terms(table, positive, 1)
    taken = _terms(table, negative, -1)
    if any(term.weight > 0 for term in taken):
        # gensim adds such a word after all, which few who write this can mean.
        raise InputError("a weight keeps its own sign: in `negative`, make it less than 0")
    terms = added + taken
    if not terms:
        raise InputError("give at least one word")
    if not any(term.weight for term in terms):
        raise InputError("give at least one weight that is not 0")
    return terms


def as_queries(table: WordTable, queries: Any) -> list[Any]:
    """One word or vector, or any collection of them, as a list."""
    if is_word(queries) or _is_one_vector(table, queries):
        return [queries]
    if not isinstance(queries, Iterable):
        raise InputError(f"expected words or vectors, not {queries!r}")
    return list(queries)


def units_of(table: WordTable, queries: list[Any]) -> Floats:
    """A row of length 1 for each word or vector."""
    rows = np.empty((len(queries), table.matrix.shape[1]), np.float32)
    for row, query in enumerate(queries):
        rows[row] = table[query] if is_word(query) else _as_vector(table, query)
    return unit_length(rows)


def _terms(table: WordTable, queries: Queries, usual_weight: float) -> list[Term]:
    if isinstance(queries, Mapping):
        return [_weighted(query, weight) for query, weight in queries.items()]
    return [
        _weighted(*query) if _has_weight(table, query) else Term(query, usual_weight)
        for query in as_queries(table, queries)
    ]


def _weighted(query: Query, weight: Any) -> Term:
    if not isinstance(weight, Real) or not math.isfinite(weight):
        raise InputError(f"a weight is a finite number, not {weight!r:.40}")
    return Term(query, float(weight))


def _has_weight(table: WordTable, query: Any) -> bool:
    """Whether this is a pair such as ("king", 0.5). In two dimensions, (3, 4) is a vector."""
    if not isinstance(query, tuple | list) or len(query) != 2:
        return False
    first: Any = query[0]
    if table.matrix.shape[1] != 2 or not np.issubdtype(type(first), np.number):
        return True
    if is_word(first) and first in table:
        raise InputError(
            f"{query} could be an id and its weight, or a vector: give a dict, or an array"
        )
    return False


def _is_one_vector(table: WordTable, value: object) -> bool:
    """An array of words or of ids, or a matrix, is several queries."""
    if not isinstance(value, np.ndarray) or value.ndim != 1:
        return False
    if not np.issubdtype(value.dtype, np.integer):
        return np.issubdtype(value.dtype, np.number)
    fits: bool = len(value) == table.matrix.shape[1]
    if fits and all(number in table for number in value):
        raise InputError(
            "these integers could be ids or a vector: give ids as a list, or a vector as floats"
        )
    return fits


def _as_vector(table: WordTable, query: Any) -> Floats:
    dim = table.matrix.shape[1]
    refusal = f"a query is a word or {dim} finite numbers"
    try:
        vector = np.asarray(query, np.float32)
    except TypeError, ValueError:
        raise InputError(refusal) from None
    # `embed` gives a matrix of one row for one text.
    if vector.shape not in ((dim,), (1, dim)) or not np.isfinite(vector).all():
        raise InputError(refusal)
    return vector
