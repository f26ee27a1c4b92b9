"""The one ranking routine behind every query and test."""

from collections.abc import Callable, Sequence

import numpy as np

from nplayers.contract import Floats, Ids

SCORES_AT_ONCE = 1 << 23  # This bounds the memory that a batch of queries takes.
FEWEST_QUERIES_AT_ONCE = 32  # With fewer, the time goes to reading the matrix again and again.


def rank(
    score: Callable[[slice], Floats],
    left_out: Sequence[Sequence[int]],
    size: int,
    topn: int,
    barred: Sequence[int] = (),
) -> list[tuple[Ids, Floats]]:
    """For each query, the ids and scores of the best `topn` of `size` words, best first.

    `score(queries)` gives a (queries, size) array. Many queries are scored by one product,
    and `left_out[q]` lists the ids that query q may not answer with. No query may answer
    with the `barred` ids. Ties go to the lower id.
    """
    answers = []
    barred_ids = np.array([word_id for word_id in barred if word_id < size], np.intp)
    batch_size = max(FEWEST_QUERIES_AT_ONCE, SCORES_AT_ONCE // size)
    for start in range(0, len(left_out), batch_size):
        queries = slice(start, start + batch_size)
        for scores, left_out_ids in zip(score(queries), left_out[queries], strict=True):
            scores[barred_ids] = -np.inf
            for word_id in left_out_ids:
                if word_id < size:
                    scores[word_id] = -np.inf
            best = _best(scores, topn)
            # A word that is left out still ranks last, which shows if `topn` is large.
            best = best[scores[best] > -np.inf]
            answers.append((best, scores[best]))
    return answers


def _best(scores: Floats, topn: int) -> Ids:
    """The ids of the `topn` highest scores, best first, without sorting all of them."""
    if topn == 1:
        return np.array([scores.argmax()])
    lowest_wanted = np.partition(scores, -topn)[-topn] if topn < len(scores) else -np.inf
    contenders = np.flatnonzero(scores >= lowest_wanted)
    order = np.argsort(-scores[contenders], kind="stable")
    return contenders[order[:topn]]
