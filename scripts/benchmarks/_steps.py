"""The cost of a training step, measured without a whole run."""

import time
from itertools import islice
from typing import Any

import numpy as np

from word2vec import Corpus, Run, Settings, Vocabulary
from word2vec.training.train import make_tiles, make_trainer


def zipf_corpus(V: int, size: int) -> Corpus:
    """Random text in which word i has a share in proportion to 1 / (i + 1)."""
    shares = 1 / np.arange(1, V + 1)
    ids = np.random.default_rng(0).choice(V, size, p=shares / shares.sum()).astype(np.int32)
    return Corpus(
        ids, Vocabulary(list(map(str, range(V))), np.bincount(ids, minlength=V) + 1), size, V
    )


def seconds_a_word(corpus: Corpus, seconds: float = 2, **options: Any) -> float:
    """The time that `train` spends on each centre word, batches included, once it is warm."""
    run = Run(Settings(**options).fitted_to(corpus.vocabulary), corpus.vocabulary)
    trainer, batches = make_trainer(run, [1]), make_tiles(run, corpus.ids)(0)
    words = 0

    def until(end: float) -> Any:
        nonlocal words
        for batch in batches:
            words += batch.inputs[1].size
            yield batch
            if time.perf_counter() > end:
                return

    trainer.schedule = None
    trainer.fit_stream(islice(batches, 1))
    trainer.fit_stream(until(time.perf_counter() + seconds / 4))
    words, start = 0, time.perf_counter()
    trainer.fit_stream(until(start + seconds))
    return (time.perf_counter() - start) / words
