"""Where a new word starts among earlier vectors: towards the old words that stand around it.

Training alone finds only what sets a word apart within its text. If that text is a few lines on
one subject, it would never find the subject.
"""

from collections.abc import Iterator

import numpy as np

from nplayers.contract import Floats, Ids
from nplayers.speed.repeats import sum_repeats
from word2vec.text.corpus import BREAK
from word2vec.vectors.word_vectors import unit_length

MOST_PLACES = 500_000  # More would only refine the guesses for words that training learns well.
PLACES_AT_A_TIME = 20_000
COMMON = 300  # Words of about this rank, and more frequent ones, say little of their neighbours.


def context_directions(
    ids: Ids, old_vectors: Floats, centre: Floats, V: int, window: int
) -> Floats:
    """For each new word, the unit vector from `centre` towards its old neighbours in the text.

    The new words' ids come after all the old ones.
    """
    old_count, H = old_vectors.shape
    common = min(COMMON, old_count / 100)
    all_places = np.flatnonzero(ids >= old_count)
    all_places = all_places[:: 1 + len(all_places) // MOST_PLACES]

    sums = np.zeros((V - old_count, H), np.float32)
    for start in range(0, len(all_places), PLACES_AT_A_TIME):
        places = all_places[start : start + PLACES_AT_A_TIME]
        around = np.zeros((len(places), H), np.float32)
        for neighbours in _neighbours(ids, places, window):
            [usable] = np.nonzero((neighbours != BREAK) & (neighbours < old_count))
            old_ids = neighbours[usable]
            weights = (old_ids + 1) / (old_ids + 1 + common)
            around[usable] += (old_vectors[old_ids] - centre) * weights[:, None]
        words, word_sums = sum_repeats([ids[places] - old_count], [around])
        sums[words] += word_sums
    return unit_length(sums)


def _neighbours(ids: Ids, places: Ids, window: int) -> Iterator[Ids]:
    """The ids at each distance from these places, with BREAK for all that is past a line's end."""
    for direction in (-1, 1):
        in_line = np.ones(len(places), bool)
        for distance in range(1, window + 1):
            others = places + direction * distance
            neighbours = ids.take(others, mode="clip")
            in_line &= (others >= 0) & (others < len(ids)) & (neighbours != BREAK)
            yield np.where(in_line, neighbours, BREAK)
