"""Ids to batches: running text cut into tiles.

A tile is T consecutive centres and the M = T + 2·window words that their windows span.
Each word's vector is then fetched once a tile and not once a pair, and a band of weights
says which of the T × M cells are pairs. Here T = 3 and the window is 2:

                 the  cat  sat  on   a   mat  today
        sat       ½    1    0   1    ½    0    0
        on        0    ½    1   0    1    ½    0
        a         0    0    ½   1    0    1    ½
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import Batch, InputError, Sampler
from nplayers.contract import Floats, Ids
from nplayers.functions import row_sums
from word2vec.text.corpus import BREAK

STRETCH = 1 << 16  # words subsampled at a time
POOL = 1 << 25  # words shuffled together; a longer corpus is dealt into several pools


def band(centres: int, window: int) -> Floats:
    """(T, M) weights: 1 / distance within the window, and 0 outside it and at the centre."""
    distance = np.abs(np.arange(centres + 2 * window) - window - np.arange(centres)[:, None])
    inside = (distance > 0) & (distance <= window)
    return np.asarray(inside / np.maximum(distance, 1), np.float32)


@dataclass
class Tiles:
    """`tiles(epoch)` yields that epoch's batches, which depend on the seed and epoch alone.

    A batch is `(contexts, target, candidates, weights)` with two batch axes: `groups` groups
    of `group` tiles each. The tiles of a group share their candidates.
    """

    ids: Ids
    keep: Floats  # each word's chance of surviving subsampling
    window: int
    sampler: Sampler | None = None
    per_centre: bool = False  # CBOW: each centre is one example, so its weights sum to 1
    centres: int = 32
    group: int = 2
    groups: int = 64
    seed: int = 0

    def __call__(self, epoch: int) -> Iterator[Batch]:
        rng = np.random.default_rng([self.seed, epoch])
        pools, T, M = -(-len(self.ids) // POOL), self.centres, self.centres + 2 * self.window
        size, weights, empty = self.groups * self.group, band(T, self.window), True
        for done, pool in enumerate(rng.permutation(pools)):
            words, lines = self._lay_out(self._subsample(pool, pools, rng))
            if len(words) < M:
                continue
            words, lines = sliding_window_view(words, M)[::T], sliding_window_view(lines, M)[::T]
            order, empty = rng.permutation(len(words)), False
            for start in range(0, len(order), size):
                chosen = order[start : start + size].reshape(-1, self.group)
                inputs, totals = self._batch(words[chosen], lines[chosen], weights, rng)
                yield Batch(inputs, totals, (done + start / len(order)) / pools)
            del words, lines  # before the next pool is made
        if empty:
            raise InputError(
                "subsampling left no two words on one line: raise --sample, or set it to 0"
                if self.keep.min() < 1 and len(self._lay_out(self.ids)[0]) >= M
                else "no line has two words of the vocabulary: lower --min-count, or for "
                "a text with one word a line add --join-lines"
            )

    def example(self) -> tuple[Any, ...]:
        """One batch's inputs, found cheaply. It fails as training would if there are no pairs."""
        with suppress(InputError):
            return next(replace(self, ids=self.ids[:STRETCH])(0)).inputs
        return next(self(0)).inputs

    def _subsample(self, pool: int, pools: int, rng: np.random.Generator) -> Ids:
        """Every `pools`-th stretch of the text, with frequent words thinned out."""
        keep = np.append(self.keep, 1).astype(np.float32)  # keep[BREAK] is 1
        gap = np.full(1, BREAK, self.ids.dtype)
        kept = [gap]
        for start in range(pool * STRETCH, len(self.ids), pools * STRETCH):
            ids = self.ids[start : start + STRETCH]
            kept.append(ids.compress(rng.random(len(ids), np.float32) < keep.take(ids)))
            if pools > 1:
                kept.append(gap)
        return np.concatenate([*kept, gap])

    def _lay_out(self, ids: Ids) -> tuple[Ids, Ids]:
        """The words that have a neighbour, padded to whole groups, and each one's line number.

        Line numbers wrap at 256, which is further than a window reaches.
        """
        is_word = np.pad(ids != BREAK, 1)
        usable = is_word[1:-1] & (is_word[:-2] | is_word[2:])
        words, starts_line = ids[usable], ~is_word[:-2][usable]
        del ids, is_word, usable  # a pool is large, and the padding copies it once more
        # Each word of the padding stands on a line of its own, and so is in no pair.
        padding = self.window, -len(words) % (self.centres * self.group) + self.window
        starts_line = np.pad(starts_line, padding, constant_values=True)
        return np.pad(words, padding), starts_line.cumsum(dtype=np.uint8)

    def _batch(
        self, words: Ids, lines: Ids, band: Floats, rng: np.random.Generator
    ) -> tuple[tuple[Ids, Ids, Ids | None, Floats], Floats]:
        centres = slice(self.window, -self.window)
        weights = band  # without line ends, one band serves all tiles
        if (lines != lines[..., :1]).any():  # pairs across a line end weigh 0
            weights = band * (lines[..., centres, None] == lines[..., None, :])
        if self.per_centre:
            weights = weights / np.maximum(row_sums(weights), 1e-9)
        tiles = words.shape[:-1]
        totals = np.broadcast_to(np.einsum("...ij->...", weights), tiles).sum(axis=1)
        weights = np.broadcast_to(weights, (*tiles, *band.shape))
        candidates = self.sampler.draw(len(words), rng=rng) if self.sampler else None
        return (words, words[..., centres], candidates, weights), totals
