"""Markers for what is done with rows of vectors: neighbours and means."""

from collections.abc import Sequence

import numpy as np

from nplayers import ContextMean
from nplayers.contract import Floats
from word2vec.course.marking.numbers import short_numbers
from word2vec.course.marking.trial import Answer, NotYet, Trial
from word2vec.vectors.word_vectors import WordVectors


def mark_nearest(answer: Answer) -> str:
    # Dot products, distances and cosines put these rows in three different orders.
    flat = np.array([[9.0, 9], [0.4, 0.1], [2, 0], [-3, 1], [2, -1], [0.5, 2]])
    _try_nearest(answer, flat, 2, 3)
    _try_nearest(answer, flat, 2, 5, "Row i must stay out even when some cosines are negative.")

    rng = np.random.default_rng(0)
    for V, H, i, n in [(7, 4, 0, 1), (5, 5, 4, 3), (9, 3, 6, 4)]:
        lengths = rng.integers(1, 9, (V, 1))
        _try_nearest(answer, short_numbers(rng, V, H) * lengths, i, n)

    twins = np.array([[0.0, 2], [3, 1], [0, 4], [1, 1]])
    for i in (0, 2):
        hint = "Another row may tie with row i for first place, so leave i out by its number."
        _try_nearest(answer, twins, i, 2, hint)
    return "nearest ranks by cosine, best first and without row i, in five matrices."


def _try_nearest(answer: Answer, matrix: Floats, i: int, n: int, hint: str = "") -> None:
    trial = Trial("nearest", hint, matrix=matrix, i=i, n=n)
    result = trial.call(answer)
    ranking = _ranking(matrix, i)
    by_dot = sorted(ranking, key=lambda row: -matrix[row] @ matrix[i])
    by_distance = sorted(ranking, key=lambda row: np.linalg.norm(matrix[row] - matrix[i]))
    mistakes = {
        "The right rows, in the wrong order: the best comes first.": ranking[:n][::-1],
        "These are the farthest rows: a sort puts the smallest first.": ranking[::-1][:n],
        "That is the order of the dot products. A cosine ignores the rows' lengths.": by_dot[:n],
        "That is the order of the distances. A cosine looks only at direction.": by_distance[:n],
        "Row i is always nearest to itself: leave it out.": [i, *ranking][:n],
    }
    trial.compare("the list of rows", result, ranking[:n], mistakes)
    if np.asarray(result).dtype.kind not in "iu":
        raise trial.fault("row numbers must be integers, or they cannot pick rows.", got=result)


def _ranking(matrix: Floats, i: int) -> list[int]:
    """All the other rows, in the order of the library's `most_similar`."""
    vectors = WordVectors([str(row) for row in range(len(matrix))], matrix)
    return [int(row) for row, _ in vectors.most_similar(str(i), topn=len(matrix) - 1)]


def mark_context_means(answer: Answer) -> str:
    cases = [
        ([[1, 1, 0], [0, 1, 1]], ""),
        ([[0.5, 1, 0, 1, 0.5], [0, 2, 0, 0, 1]], "Divide by the sum of a row's weights."),
        ([[0, 1, 0.5], [1, 0, 2], [3, 1, 0]], "Each row of weights makes one mean."),
        ([[0.1, 0.3, 0], [0, 1, 2]], "A row's weights may sum to less than 1."),
        ([[1, 0, 2], [0, 0, 0]], "A row of zeros should give zeros, and 0 / 0 is nan."),
    ]
    rng = np.random.default_rng(0)
    for rows, hint in cases:
        weights = np.array(rows, np.float64)
        M = weights.shape[1]
        x = short_numbers(rng, M, 4)
        trial = Trial("context_means", hint, x=x, weights=weights)
        expected = ContextMean().forward(x, weights)
        sums = expected * weights.sum(axis=1, keepdims=True)
        mistakes = {
            "These are weighted sums, not yet means.": sums,
            "Divide by the sum of each row's weights, not by the number of vectors.": sums / M,
        }
        trial.compare("the result", trial.call(answer), expected, mistakes)
    return "context_means agrees with ContextMean, for uneven weights and a row of zeros too."


def mark_neighbours(W_in: Floats | None, words: Sequence[str]) -> str:
    if W_in is None:
        raise NotYet("W_in is None, so train_vectors is not written yet, or lacks a `return`.")
    words = list(words)
    if "row" not in words or "column" not in words:
        raise NotYet('the words lack "row" or "column": give those of the built-in text.')
    if not isinstance(W_in, np.ndarray | list) or np.ndim(W_in) != 2 or len(W_in) != len(words):
        raise NotYet(f"W_in should be one table, with a row for each of the {len(words)} words.")
    matrix = np.asarray(W_in)
    if not np.isfinite(matrix).all():
        raise NotYet("W_in holds nan or inf, so training blew up. Try a lower learning rate.")
    if not matrix[words.index("row")].any():
        raise NotYet('the vector of "row" is all zeros. W_in must start from random numbers.')

    nearest = [words[row] for row in _ranking(matrix, words.index("row"))[:5]]
    found = f'the nearest words to "row" are {", ".join(nearest)}.'
    if "column" not in nearest:
        raise NotYet(
            f'{found} "column" is not among them. Mend what check(train_vectors) finds, and '
            "look at what it has not checked. The usual causes are: the Adagrad steps outside the "
            "loop over batches; pairs made from lines that were not subsampled; no shuffle; "
            "negatives drawn without p=chances; one array of sums for both tables; gradients "
            "divided by N; W_out returned; or a window, rate or batch size unlike the lesson's."
        )
    return f'{found} Your own word2vec has found "column".'
