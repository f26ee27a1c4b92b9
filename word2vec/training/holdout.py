"""Setting a share of the text aside, to measure the loss on words that are never trained on."""

import math
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nplayers import Batch, InputError
from nplayers.contract import Ids
from word2vec.text.corpus import BREAK, Corpus
from word2vec.text.vocabulary import Vocabulary
from word2vec.training.assembly import make_batches
from word2vec.training.run import Run

Mask = NDArray[np.bool_]

# A line is held out whole unless it is longer than a block. A short text gets short blocks,
# so that what is held out still comes from many places.
SHORTEST_BLOCK = 30
LONGEST_BLOCK = 300
FEWEST_PLACES = 20

# Its multiples fall evenly between whole numbers, and in step with no pattern that a text has.
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2

# One measurement takes this share of an epoch's centres, within these bounds.
MEASURED_SHARE = 0.01
FEWEST_MEASURED = 4_000
MOST_MEASURED = 100_000

TOO_LITTLE = "the held-out text has no two words on one line: raise `holdout`, or add text"


class Split(NamedTuple):
    """Two texts with one vocabulary."""

    training: Corpus
    held_out: Corpus


def split(corpus: Corpus, share: float) -> Split:
    """The same text and share always give the same split, so that runs can be compared."""
    is_held = _choose(corpus.ids, share)
    training_ids = _only(corpus.ids, ~is_held)
    held_ids = _only(corpus.ids, is_held)
    if not _has_a_pair(training_ids):
        raise InputError(
            "the text left to train on has no two words on one line: lower `holdout`, or add text"
        )

    # A word that occurs only in the held-out text would keep its random vector, so it is dropped.
    V = len(corpus.vocabulary)
    is_dropped = _occurs(held_ids, V) & ~_occurs(training_ids, V)
    note = f"{np.count_nonzero(held_ids != BREAK):,} words are held out"
    if is_dropped.any():
        note += f"; words that occur only there get no vector ({is_dropped.sum():,})"
    corpus = replace(corpus, notes=[*corpus.notes, note])
    training = _without_words(replace(corpus, ids=training_ids), is_dropped)
    held_out = _without_words(replace(corpus, ids=held_ids), is_dropped)
    if not _has_a_pair(held_out.ids):
        raise InputError(TOO_LITTLE)
    return Split(training, held_out)


def fixed_batches(run: Run, held_out: Corpus) -> list[Batch]:
    """Batches made as the training ones are, from all over the held-out text, whatever the seed."""
    centres_an_epoch = float(run.vocabulary.counts @ run.keep)
    centres = np.clip(MEASURED_SHARE * centres_an_epoch, FEWEST_MEASURED, MOST_MEASURED)
    count = math.ceil(centres / run.settings.batch)
    try:
        return list(islice(make_batches(run, held_out, seed=0)(0), count))
    except InputError:
        raise InputError(
            "subsampling left the held-out text no two words on one line: "
            "raise `holdout` or `sample`"
        ) from None


def _choose(ids: Ids, share: float) -> Mask:
    """Whether each place in the text is held out."""
    block = int(np.clip(len(ids) * share / FEWEST_PLACES, SHORTEST_BLOCK, LONGEST_BLOCK))
    line_ends = np.union1d(np.flatnonzero(ids == BREAK) + 1, [len(ids)])
    line_lengths = np.diff(line_ends, prepend=0)

    # A line of n blocks is cut into n equal pieces, of which the last takes the remainder.
    pieces = np.ceil(line_lengths / block).astype(int).clip(min=1)
    lengths = np.repeat(line_lengths // pieces, pieces)
    lengths[np.cumsum(pieces) - 1] += line_lengths % pieces

    numbers = np.arange(1, len(lengths) + 1)
    return np.repeat(numbers * GOLDEN_RATIO % 1 < share, lengths)


def _only(ids: Ids, wanted: Mask) -> Ids:
    """The wanted ids, with a BREAK after each stretch of them, so that no window spans a gap."""
    with_next = wanted.copy()
    with_next[1:] |= wanted[:-1]
    chosen = ids[with_next]
    chosen[~wanted[with_next]] = BREAK
    return chosen


def _occurs(ids: Ids, V: int) -> Mask:
    occurs = np.zeros(V + 1, bool)  # BREAK is -1, and so marks the spare place at the end
    occurs[ids] = True
    return occurs[:V]


def _has_a_pair(ids: Ids) -> bool:
    is_word = ids != BREAK
    return bool((is_word[1:] & is_word[:-1]).any())


def _without_words(corpus: Corpus, is_dropped: Mask) -> Corpus:
    """The other words keep their order, and the counts that they have in the whole text."""
    kept = np.flatnonzero(~is_dropped)
    words = [corpus.vocabulary.words[word_id] for word_id in kept]
    vocabulary = Vocabulary(words, corpus.vocabulary.counts[kept])
    # Both tables have one more place at the end, for BREAK.
    stays = np.append(~is_dropped, True)
    new_ids = np.append(np.cumsum(~is_dropped) - 1, BREAK).astype(corpus.ids.dtype)
    return replace(corpus, ids=new_ids[corpus.ids[stays[corpus.ids]]], vocabulary=vocabulary)
