"""A run: the model that some settings and a vocabulary make, and what it has learned."""

from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from nplayers import (
    FullSoftmaxWithLoss,
    HierarchicalSoftmaxWithLoss,
    HuffmanTree,
    InputError,
    NegativeSamplingLoss,
    SampledSoftmaxWithLoss,
    UnigramSampler,
)
from nplayers.checkpoint import Checkpoint
from nplayers.contract import Floats
from nplayers.losses import Loss
from nplayers.tools.files import PathLike
from nplayers.tools.history import Row
from word2vec.models import CBOW, SkipGram
from word2vec.text.vocabulary import Vocabulary
from word2vec.training.settings import Settings
from word2vec.vectors.ranking import rank
from word2vec.vectors.word_vectors import Ranking, WordVectors

TABLES = ("input", "output", "sum")


class Run:
    """What `train` returns, and `Run.load` reads back from a run's folder."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        """An untrained model. `settings` must have every automatic value filled in."""
        self.settings, self.vocabulary = settings, vocabulary
        self.history: list[Row] = []
        self.keep = vocabulary.keep_chances(settings.sample)
        # Candidates and the tree follow the text as it is trained on, after subsampling.
        counts = vocabulary.counts * self.keep
        V, H = len(vocabulary), settings.dim

        self.W_in = np.random.default_rng(settings.seed).random((V, H), np.float32)
        self.W_in -= 0.5
        self.W_in *= 2 / H
        self.W_out = np.zeros((V - (settings.loss == "hierarchical"), H), np.float32)

        loss: Loss
        self.sampler = None
        if settings.loss == "softmax":
            loss = FullSoftmaxWithLoss(self.W_out)
        elif settings.loss == "hierarchical":
            loss = HierarchicalSoftmaxWithLoss(self.W_out, HuffmanTree(counts))
        else:
            self.sampler = UnigramSampler(counts, settings.candidates)
            kind = NegativeSamplingLoss if settings.loss == "negative" else SampledSoftmaxWithLoss
            loss = kind(self.W_out, self.sampler)
        self.model = (CBOW if settings.model == "cbow" else SkipGram)(self.W_in, loss)

    def describe(self) -> dict[str, Any]:
        """What a checkpoint must hold for `load` to make this model again."""
        words, counts = self.vocabulary.words, self.vocabulary.counts.tolist()
        return {"settings": asdict(self.settings), "words": words, "counts": counts}

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        path = Path(folder, "checkpoint.npz")
        if not path.is_file():
            raise InputError(f"{folder} is not a run's folder: it holds no checkpoint.npz")
        checkpoint = Checkpoint(path)
        about = checkpoint.about
        if "counts" not in about:
            raise InputError(f"{folder} was not written by `word2vec train`: only its vectors open")
        with checkpoint.reading():
            vocabulary = Vocabulary(about["words"], np.array(about["counts"]))
            run = cls(Settings(**about["settings"]), vocabulary)
            run.W_in[...] = checkpoint.array("param_0").reshape(run.W_in.shape)
            run.W_out[...] = checkpoint.array("param_1").reshape(run.W_out.shape)
        run.history = checkpoint.history
        return run

    @cached_property
    def vectors(self) -> WordVectors:
        """The finished vectors, as `vectors.bin` holds them."""
        return self.export()

    def export(self) -> WordVectors:
        """The vectors as they stand now: the sum of both tables, less its mean.

        Both tables learn something of each word, and what all words share says nothing of any.
        """
        matrix = self.W_in + (self._output_vectors() if self.settings.tuning.both_tables else 0)
        shares = self.vocabulary.counts * self.keep  # of the text as it is trained on
        matrix -= np.einsum("v,vh->h", (shares / shares.sum()).astype(np.float32), matrix)
        return WordVectors(self.vocabulary.words, matrix, copy=False)

    def table(self, name: str) -> WordVectors:
        """The model's own "input" vectors, its "output" vectors, or their "sum"."""
        if name not in TABLES:
            raise InputError(f"a table is one of {', '.join(TABLES)}, not {name!r}")
        matrix = (self._output_vectors() if name == "output" else self.W_in).copy()
        if name == "sum":
            matrix += self._output_vectors()
        return WordVectors(self.vocabulary.words, matrix, copy=False)

    def _output_vectors(self) -> Floats:
        """A row for each word. A tree's own rows belong to its nodes."""
        loss = self.model.loss
        return loss.output_vectors() if isinstance(loss, HierarchicalSoftmaxWithLoss) else loss.W

    def predict(self, words: str | list[str], topn: int = 10) -> Ranking:
        """The likeliest words, with their probabilities in the subsampled text.

        Skip-gram predicts the context of one centre word; CBOW the centre of a context.
        """
        words = [words] if isinstance(words, str) else words
        if not words or topn < 1 or (len(words) > 1 and self.settings.model != "cbow"):
            raise InputError("give CBOW some words or skip-gram one, and ask for at least 1 answer")
        h = self.W_in[[self.vectors.id_of(word) for word in words]].mean(axis=0, keepdims=True)
        chances = np.exp(self.model.loss.log_probabilities(h))
        [(ids, values)] = rank(lambda _: chances, [[]], len(self.vocabulary), topn)
        return [(self.vocabulary.words[i], float(p)) for i, p in zip(ids, values, strict=True)]
