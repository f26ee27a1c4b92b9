"""The one ranking routine behind every query and test."""

from collections.abc import Callable, Sequence

import numpy as np

from nplayers.contract import Floats, Ids

SCORES_AT_ONCE = 1 << 23


def rank(
    score: Callable[[slice], Floats], left_out: Sequence[Sequence[int]], size: int, topn: int
) -> list[tuple[Ids, Floats]]:
    """For each query, the ids and scores of the best `topn` of `size` words, best first.

    `score(queries)` gives a (queries, size) array. Many queries are scored by one product,
    and `left_out[q]` lists the ids that query q may not answer with. Ties go to the lower id.
    """
    answers = []
    step = max(32, SCORES_AT_ONCE // size)
    for start in range(0, len(left_out), step):
        queries = slice(start, start + step)
        for scores, banned in zip(score(queries), left_out[queries], strict=True):
            for i in banned:
                if i < size:
                    scores[i] = -np.inf
            best = _best(scores, topn)
            answers.append((best, scores[best]))
    return answers


def _best(scores: Floats, topn: int) -> Ids:
    """Sort only what beats the topn-th best of a thin sample: a few hundred scores, not all."""
    best: Ids
    if topn == 1:
        best = scores.argmax(axis=0, keepdims=True)
    else:
        sample = scores[:: 32 if len(scores) > 512 * topn else 1]
        floor = np.partition(sample, -topn)[-topn] if len(sample) > topn else -np.inf
        best = (scores >= floor).nonzero()[0]
        best = best[(-scores[best]).argsort(kind="stable")[:topn]]
    return best if scores[best[-1]] > -np.inf else best[scores[best] > -np.inf]
