"""An epoch's text: subsampled, cut into overlapping spans, and shuffled."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import InputError
from nplayers.contract import Floats, Ids
from word2vec.text.corpus import BREAK

STRETCH = 1 << 16  # words subsampled at a time
# Words shuffled together. A longer corpus is dealt into several pools, which bounds the memory
# but makes the loss jump where a pool, with articles not yet seen, begins.
POOL = 1 << 27


class Spans(NamedTuple):
    """One step's spans. Each is some consecutive centres, with a margin on both sides."""

    words: Ids  # (spans, M)
    lines: Ids  # (spans, M), equal for words of one line
    progress: float  # the share of the epoch that comes before them


def shuffled_spans(
    ids: Ids,
    keep: Floats,
    rng: np.random.Generator,
    *,
    margin: int,
    centres: int,
    count: int,
    multiple: int = 1,
    pool_size: int = POOL,
) -> Iterator[Spans]:
    """`count` spans at a time, in which each word that is kept and has a neighbour is a centre.

    The last step of a pool may have fewer spans, but always a whole `multiple`.
    """
    pools = math.ceil(len(ids) / pool_size)
    M = centres + 2 * margin
    found_any = False
    for pools_done, pool in enumerate(rng.permutation(pools).tolist()):
        stretches = _subsample(ids, keep, pool, pools, rng)
        most_words = len(ids) // pools + STRETCH
        words, lines = _lay_out(stretches, most_words, margin, centres * multiple)
        if len(words) < M:
            continue
        found_any = True
        words = sliding_window_view(words, M)[::centres]
        lines = sliding_window_view(lines, M)[::centres]
        order = rng.permutation(len(words))
        for start in range(0, len(order), count):
            chosen = order[start : start + count]
            yield Spans(words[chosen], lines[chosen], (pools_done + start / len(order)) / pools)
        del words, lines  # so that two pools are never held at once
    if not found_any:
        raise InputError(_why_no_pairs(ids))


def _subsample(
    ids: Ids, keep: Floats, pool: int, pools: int, rng: np.random.Generator
) -> Iterator[Ids]:
    """Every `pools`-th stretch of the text, with frequent words thinned out."""
    keep = np.concatenate([keep, [1]], dtype=np.float32)  # BREAK is -1, and so is always kept
    gap = np.full(1, BREAK, ids.dtype)
    for start in range(pool * STRETCH, len(ids), pools * STRETCH):
        stretch = ids[start : start + STRETCH]
        survives = rng.random(len(stretch), np.float32) < keep.take(stretch)
        yield stretch.compress(survives)
        if pools > 1:  # the next stretch is from elsewhere in the text
            yield gap
    yield gap


def _lay_out(
    stretches: Iterable[Ids], most_words: int, margin: int, multiple: int
) -> tuple[Ids, Ids]:
    """The words that have a neighbour, padded to whole spans, and each one's line number.

    Line numbers wrap at 256, which is further than a window reaches.
    """
    room = most_words + multiple + 2 * margin  # what is never written to takes no memory
    words = np.zeros(room, np.int32)
    starts_line = np.zeros(room, np.uint8)
    end = margin
    last_two = np.full(2, BREAK, np.int32)
    for stretch in stretches:
        # A word is placed only when the next is known, so a stretch's last waits for a turn.
        ids = np.concatenate([last_two, stretch])
        last_two = ids[-2:]
        is_word = ids != BREAK
        follows_word = is_word[:-2]
        precedes_word = is_word[2:]
        usable = is_word[1:-1] & (follows_word | precedes_word)
        places = slice(end, end + int(np.count_nonzero(usable)))
        words[places] = ids[1:-1][usable]
        starts_line[places] = ~follows_word[usable]
        end = places.stop

    # Each word of the padding stands on a line of its own, and so is in no pair.
    to_fill = -(end - margin) % multiple
    length = end + to_fill + margin
    starts_line[:margin] = True
    starts_line[end:length] = True
    starts_line = starts_line[:length]
    return words[:length], starts_line.cumsum(dtype=np.uint8, out=starts_line)


def _why_no_pairs(ids: Ids) -> str:
    is_word = ids != BREAK
    if (is_word[1:] & is_word[:-1]).any():
        return "subsampling left no two words on one line: raise `sample`, or set it to 0"
    return (
        "no line has two words of the vocabulary: lower `min_count`, or for "
        "a text with one word a line add `join_lines=True`"
    )
