"""Finding the phrases of a text, by the score of word2phrase (Mikolov et al. 2013b).

    score(a, b) = (count(a b) - min_count) · N / (count(a) · count(b))

N is the number of words. The score says how many times as often as by chance b follows a,
and taking `min_count` off keeps a few meetings of rare words from scoring high.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from word2vec.text.encoder import LINE_END
from word2vec.text.numbered import NumberedText
from word2vec.text.phrase_joining import join_round, pair_keys
from word2vec.text.phrases import Pair, Phrases, Round, phrase_of

_PARTS = 8  # The pairs are counted a part at a time, which keeps the memory small.
_NO_PART = -1
_SCORE_DIGITS = 5  # People read the scores that are kept.


@dataclass(frozen=True)
class PhraseOptions:
    """Each is an argument of `read_corpus`, and is explained there."""

    phrases: bool = False
    phrase_rounds: int | None = None
    phrase_threshold: float | None = None
    known_phrases: Phrases | None = None

    def __post_init__(self) -> None:
        if self.phrases not in (True, False, None):
            raise InputError(f"`phrases` is True or False, not {self.phrases!r:.40}")
        _check_positive("phrase_rounds", self.phrase_rounds, Integral, "whole number")
        _check_positive("phrase_threshold", self.phrase_threshold, Real, "number")
        for name in ("phrase_rounds", "phrase_threshold"):
            if getattr(self, name) is not None and not self.phrases:
                raise InputError(f"`{name}` is for finding phrases: add `phrases=True`")
        if not isinstance(self.known_phrases, Phrases | None):
            raise InputError(
                "`known_phrases` is a Phrases, such as Phrases.load('run/phrases.tsv'), "
                f"not {self.known_phrases!r:.40}"
            )


class Joined(NamedTuple):
    text: NumberedText
    phrases: Phrases | None
    notes: list[str]


class _ScoredPair(NamedTuple):
    pair: Pair
    together: int  # how often it occurs
    score: float


def join_phrases(text: NumberedText, options: PhraseOptions, min_count: int) -> Joined:
    """Join the known phrases, then learn and join more. This takes over the memory of `text`."""
    known_rounds = options.known_phrases.rounds if options.known_phrases else []
    for pairs in known_rounds:
        text = join_round(text, pairs)
    if not options.phrases:
        return Joined(text, options.known_phrases, [])

    total = int(np.count_nonzero(text.numbers != LINE_END))
    threshold = float(options.phrase_threshold or usual_threshold(total))
    new_rounds = []
    for _ in range(options.phrase_rounds or 1):
        pairs = find_pairs(text, min_count, threshold)
        if not pairs:
            break
        text = join_round(text, pairs)
        new_rounds.append(pairs)
    note = _describe(new_rounds, threshold)
    return Joined(text, Phrases(known_rounds + new_rounds), [note])


def usual_threshold(total: int) -> float:
    """A threshold that suits a text of this many words.

    In a large text a pair's score hardly depends on the size: "of the" has about 4, "it is" 20
    and "new york" 700. word2phrase's 100 tells them apart. But no pair can score above
    N / (4 · min_count), so a small text needs less.
    """
    threshold = min(100, math.sqrt(total) / 5)
    return float(f"{threshold:.2g}")


def find_pairs(text: NumberedText, min_count: int, threshold: float) -> Round:
    """The pairs that score above the threshold, the most frequent first."""
    counts = text.count_words().astype(float)
    total = counts.sum()
    # A pair is no more frequent than either of its words, so it scores at most N / count for
    # each. That rules out the commonest words. The line end, whose count is 0, goes with the rare.
    may_pair = (counts > max(min_count, 0)) & (counts * threshold <= total)

    found: list[_ScoredPair] = []
    for firsts, seconds, together in _count_pairs(text, may_pair):
        scores = (together - min_count) * total / (counts[firsts] * counts[seconds])
        for row in np.flatnonzero(scores > threshold).tolist():
            pair = (text.words[firsts[row]], text.words[seconds[row]])
            found.append(_ScoredPair(pair, int(together[row]), float(scores[row])))
    found.sort(key=lambda each: (-each.together, each.pair))
    return {each.pair: float(f"{each.score:.{_SCORE_DIGITS}g}") for each in found}


def _count_pairs(text: NumberedText, may_pair: Ids) -> Iterator[tuple[Ids, Ids, Ids]]:
    """The distinct pairs of such words, a part at a time: first words, second words, counts.

    All the pairs that begin with one word are in the same part, so each count is complete.
    """
    distinct = len(text.words)
    part_of_word = np.where(may_pair, np.arange(distinct) % _PARTS, _NO_PART).astype(np.int8)
    part_at = np.concatenate([part_of_word.take(block) for block in text.blocks()])
    # A word begins no pair if the next one may not be in any.
    part_at = np.where(part_at[1:] == _NO_PART, _NO_PART, part_at[:-1])
    for part in range(_PARTS):
        places = np.flatnonzero(part_at == part)
        keys = pair_keys(text.numbers.take(places), text.numbers.take(places + 1), distinct)
        keys, together = np.unique(keys, return_counts=True)
        firsts, seconds = np.divmod(keys, distinct)
        yield firsts, seconds, together


def _describe(rounds: list[Round], threshold: float) -> str:
    if not rounds:
        return (
            f"found no phrases with a score above {threshold:g}; "
            "a lower `phrase_threshold` lets more pairs pass"
        )
    count = sum(len(pairs) for pairs in rounds)
    examples = [example for pairs in rounds[:2] for example in _examples(pairs)]
    return (
        f"found {count:,} phrase(s) with a score above {threshold:g}, such as "
        f"{', '.join(examples)}; a higher `phrase_threshold` finds fewer"
    )


def _examples(pairs: Round) -> list[str]:
    """The best three of the twenty most frequent. The best of all are names that few know."""
    most_frequent = list(pairs)[:20]
    best_first = sorted(most_frequent, key=lambda pair: -pairs[pair])
    return [phrase_of(*pair) for pair in best_first[:3]]


def _check_positive(name: str, value: Any, kind: type, noun: str) -> None:
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 < value < math.inf):
        raise InputError(f"`{name}` must be a {noun} above 0, not {value!r:.40}")
