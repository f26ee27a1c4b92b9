"""The cost of a training step, measured without a whole run."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from nplayers import Batch
from word2vec import Corpus, Run, Settings, Vocabulary
from word2vec.training.assembly import make_batches, make_trainer


def zipf_corpus(vocab_size: int, length: int) -> Corpus:
    """Random text in which word i has a share in proportion to 1 / (i + 1)."""
    rng = np.random.default_rng(0)
    frequencies = 1 / np.arange(1, vocab_size + 1)
    ids = rng.choice(vocab_size, length, p=frequencies / frequencies.sum()).astype(np.int32)
    words = [str(i) for i in range(vocab_size)]
    counts = np.bincount(ids, minlength=vocab_size) + 1  # A word never drawn still needs a count.
    return Corpus(ids, Vocabulary(words, counts), words_read=length, distinct_read=vocab_size)


def seconds_a_word(corpus: Corpus, seconds: float = 2, **options: Any) -> float:
    """The time that `train` spends on each centre word, batches included, once it is warm."""
    run = Run(Settings(**options), corpus.vocabulary)
    trainer = make_trainer(run, [1])
    trainer.schedule = None  # Each call below counts as an epoch, and the rate would fall to 0.
    batches = make_batches(run, corpus)(0)

    def train_for(duration: float) -> int:
        """Returns the number of centre words that were trained on."""
        deadline = time.perf_counter() + duration
        centre_counts = []

        def batches_until_deadline() -> Iterator[Batch]:
            for batch in batches:
                _, target, *_ = batch.inputs
                centre_counts.append(target.size)
                yield batch
                if time.perf_counter() > deadline:
                    return

        trainer.fit_stream(batches_until_deadline())
        return sum(centre_counts)

    trainer.fit_stream(islice(batches, 1))  # The first batch waits for the text to be subsampled.
    train_for(seconds / 4)  # This warms the caches.
    start = time.perf_counter()
    words = train_for(seconds)
    return (time.perf_counter() - start) / words
