"""A corpus to batches: the book's plain ones, or tiles, which train several times as fast.

A tile is T consecutive centres and a margin of words on each side: M = T + 2·margin words.
Each word's vector is then fetched once a tile and not once a pair, and a band of weights
says which of the T × M cells are pairs. Here T = 3, and the window and the margin are 2:

                 the  cat  sat  on   a   mat  today
        sat       ½    1    0   1    ½    0    0
        on        0    ½    1   0    1    ½    0
        a         0    0    ½   1    0    1    ½

The outer columns cost a vector each and hold few pairs. So a long text, which can spare a few
pairs, is trained with a margin that is narrower than the window.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from nplayers import Batch, InputError, Sampler
from nplayers.contract import Floats, Ids
from nplayers.speed.shortcuts import row_sums
from word2vec.text.corpus import Corpus
from word2vec.text.spans import POOL, Spans, shuffled_spans

Epochs = Callable[[int], Iterator[Batch]]  # from an epoch's number to its batches


def plain_batches(
    corpus: Corpus,
    window: int = 5,
    batch_size: int = 256,
    sample: float | None = None,
    seed: int = 1,
) -> Epochs:
    """`(contexts, target)` batches for `Trainer.fit_stream`. contexts: (N, 2·window)  target: (N,)

    Each epoch subsamples the text anew, by default as `train` would, and shuffles it. A window
    never leaves its line: near a line's end, the empty places repeat words that it does hold.
    """
    if not 1 <= window <= 100 or batch_size < 1:
        raise InputError("`window` must be from 1 to 100, and `batch_size` at least 1")
    if sample is None:
        sample = corpus.vocabulary.usual_sample()
    keep = corpus.vocabulary.keep_chances(sample)

    def batches(epoch: int) -> Iterator[Batch]:
        rng = np.random.default_rng([seed, epoch])
        shape = {"margin": window, "centres": 1, "count": batch_size}
        for spans in shuffled_spans(corpus.ids, keep, rng, **shape):
            target = spans.words[:, window]
            contexts = np.delete(spans.words, window, axis=1)
            in_line = np.delete(spans.lines == spans.lines[:, [window]], window, axis=1)
            yield Batch((_fill_gaps(contexts, in_line, rng), target), progress=spans.progress)

    return batches


def _fill_gaps(contexts: Ids, in_line: Ids, rng: np.random.Generator) -> Ids:
    """Put a word from the window's own line, drawn at random, wherever one is from another."""
    first = in_line.argmax(axis=1, keepdims=True)
    count = in_line.sum(axis=1, keepdims=True)
    drawn = first + (count * rng.random(contexts.shape)).astype(int)
    return np.where(in_line, contexts, np.take_along_axis(contexts, drawn, axis=1))


def band(centres: int, window: int, margin: int | None = None) -> Floats:
    """(T, M) weights: 1 / distance within the window, and 0 outside it and at the centre.

    Without a `margin`, the tile holds every centre's whole window.
    """
    if margin is None:
        margin = window
    places = np.arange(centres + 2 * margin)
    centre_places = np.arange(centres) + margin
    distance = np.abs(places - centre_places[:, None])
    inside = (distance > 0) & (distance <= window)
    return np.where(inside, 1 / np.maximum(distance, 1), 0).astype(np.float32)


@dataclass
class Tiles:
    """`tiles(epoch)` yields that epoch's batches, which depend on the seed and epoch alone.

    A batch is `(contexts, target, candidates, weights)` with two batch axes. The first counts
    groups, and the second a group's tiles, which share their candidates.
    """

    ids: Ids
    keep: Floats  # each word's chance of surviving subsampling
    window: int
    sampler: Sampler | None = None
    one_example_a_centre: bool = False  # as in CBOW; otherwise each pair is an example
    centres: int = 32
    margin: int | None = None  # words on each side of the centres; by default a whole window
    tiles_a_group: int = 2
    groups_a_step: int = 64
    pool: int = POOL  # words that are shuffled together
    seed: int = 0

    def __call__(self, epoch: int) -> Iterator[Batch]:
        rng = np.random.default_rng([self.seed, epoch])
        margin = self.margin or self.window
        weights = band(self.centres, self.window, margin)
        for spans in shuffled_spans(
            self.ids,
            self.keep,
            rng,
            margin=margin,
            centres=self.centres,
            count=self.groups_a_step * self.tiles_a_group,
            multiple=self.tiles_a_group,
            pool_size=self.pool,
        ):
            yield self._batch(spans, weights, rng)

    def _batch(self, spans: Spans, band: Floats, rng: np.random.Generator) -> Batch:
        T, M = band.shape
        words = spans.words.reshape(-1, self.tiles_a_group, M)
        lines = spans.lines.reshape(words.shape)
        margin = (M - T) // 2
        centres = slice(margin, margin + T)

        weights = band  # without line ends, one band serves all tiles
        if (lines != lines[..., :1]).any():
            same_line = lines[..., centres, None] == lines[..., None, :]
            weights = band * same_line

        # The Trainer needs to know how many examples each group holds.
        examples = row_sums(weights)[..., 0]
        if self.one_example_a_centre:
            examples = examples > 0
        examples = np.broadcast_to(examples.sum(axis=-1), words.shape[:-1]).sum(axis=-1)

        weights = np.broadcast_to(weights, (*words.shape[:-1], T, M))
        candidates = self.sampler.draw(len(words), rng=rng) if self.sampler else None
        return Batch((words, words[..., centres], candidates, weights), examples, spans.progress)
