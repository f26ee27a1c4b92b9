"""Finding the phrases of a text, by the score of word2phrase (Mikolov et al. 2013b).

    score(a, b) = (count(a b) - min_count) · N / (count(a) · count(b))

N is the number of words. The score says how many times as often as by chance b follows a,
and taking `min_count` off keeps a few meetings of rare words from scoring high.
"""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from word2vec.text.numbered import NumberedText
from word2vec.text.phrase_joining import join_round, pair_keys
from word2vec.text.phrases import Phrases, Round, phrase_of

_PASSES = 8  # Each counts a part of the pairs, so only that part is in memory at once.
_NO_PASS = -1
_EXAMPLES = 3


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


def join_phrases(text: NumberedText, options: PhraseOptions, min_count: int) -> Joined:
    """Join the known phrases, then learn and join more. This takes over the memory of `text`."""
    known_rounds = options.known_phrases.rounds if options.known_phrases else []
    for pairs in known_rounds:
        text = join_round(text, pairs)
    if not options.phrases:
        return Joined(text, options.known_phrases, [])

    threshold = options.phrase_threshold or usual_threshold(int(text.count_words().sum()))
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
    """A threshold that suits a text of this many words."""
    return float(f"{min(100, math.sqrt(total) / 10):.2g}")


def find_pairs(text: NumberedText, min_count: int, threshold: float) -> Round:
    """The pairs that score above the threshold, the most frequent first."""
    counts = text.count_words()
    total = float(counts.sum())
    # A pair is no more frequent than either of its words, so its score is at most N / count
    # for both. That rules out the commonest words as well as the rare ones and the line end.
    may_pair = (counts > min_count) & (counts * float(threshold) <= total) & (counts > 0)
    pass_of = np.where(may_pair, np.arange(len(counts)) % _PASSES, _NO_PASS).astype(np.int8)

    found: list[tuple[int, int, int, float]] = []
    for this_pass in range(_PASSES):
        keys, together = _count_pairs(text, pass_of == this_pass, may_pair)
        firsts, seconds = np.divmod(keys, len(counts))
        scores = (together - min_count) * total / (counts[firsts] * counts[seconds].astype(float))
        is_phrase = scores > threshold
        found += zip(
            together[is_phrase].tolist(),
            firsts[is_phrase].tolist(),
            seconds[is_phrase].tolist(),
            scores[is_phrase].tolist(),
            strict=True,
        )
    found.sort(key=lambda row: (-row[0], row[1], row[2]))
    return {(text.words[a], text.words[b]): float(f"{s:.5g}") for _, a, b, s in found}


def _count_pairs(text: NumberedText, may_begin: Ids, may_end: Ids) -> tuple[Ids, Ids]:
    """The keys of the pairs of such words that stand side by side, and how often each does."""
    keys = []
    start = 0
    for block in text.blocks():
        places = start + np.flatnonzero(may_begin.take(block))
        places = places[places < len(text.numbers) - 1]
        places = places.compress(may_end.take(text.numbers.take(places + 1)))
        keys.append(
            pair_keys(text.numbers.take(places), text.numbers.take(places + 1), len(text.words))
        )
        start += len(block)
    return np.unique(np.concatenate(keys), return_counts=True)


def _describe(rounds: list[Round], threshold: float) -> str:
    if not rounds:
        return f"no pair of words scores above {threshold:g}; a lower `phrase_threshold` finds some"
    count = sum(len(pairs) for pairs in rounds)
    examples = [phrase_of(*pair) for pair in list(rounds[0])[:_EXAMPLES]]
    return f"{count:,} phrases score above {threshold:g}, such as {', '.join(examples)}"


def _check_positive(name: str, value: object, kind: type, noun: str) -> None:
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 < value < math.inf):  # type: ignore[operator]
        raise InputError(f"`{name}` must be a {noun} above 0, not {value!r:.40}")
