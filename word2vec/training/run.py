"""A run: the model that some settings and a vocabulary make, and what it has learned."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
lazy from matplotlib.figure import Figure

from nplayers import InputError, UnigramSampler
from nplayers.checkpoint import Checkpoint
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from nplayers.tools.history import Row, as_columns
from nplayers.tools.structure import structure
from word2vec.models import CBOW, SkipGram
from word2vec.subwords.table import Subwords
from word2vec.text.vocabulary import Vocabulary
from word2vec.text.warning import warn
from word2vec.training import limits, saving, stored
from word2vec.training.export import combine
from word2vec.training.own_parts import make_part, takes_tiles
from word2vec.training.parts import loss_kind, model_maker
from word2vec.training.recipes import Recipe, fitted_recipe, fitted_settings, for_plain_batches
from word2vec.training.settings import Settings
from word2vec.vectors.gensim_names import no_attribute
from word2vec.vectors.lexicon import Lexicon
from word2vec.vectors.lookup import is_word
from word2vec.vectors.ranking import rank
from word2vec.vectors.word_vectors import Ranking, WordVectors
lazy from nplayers.tools.plotting import plot_loss  # matplotlib is slow to import

TABLES = ("input", "output", "sum")
ALMOST_NEVER = 1e-9  # the count of an old word that the new text lacks: 0 would have no logarithm


class Run:
    """What `train` returns, and `Run.load` reads back from a run's folder."""

    def __init__(
        self,
        settings: Settings,
        vocabulary: Vocabulary,
        recipe: Recipe | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        """An untrained model. Settings that are left out, and the recipe, are chosen here."""
        limits.check_vocabulary(settings, vocabulary)
        self.settings = fitted_settings(settings, vocabulary)
        limits.check_memory(self.settings, len(vocabulary))
        self.vocabulary = vocabulary
        self.lexicon = lexicon or Lexicon()
        self.keep = vocabulary.keep_chances(self.settings.sample)
        self._make_model()
        if not takes_tiles(self.model):
            self.settings = fitted_settings(for_plain_batches(settings, self.settings), vocabulary)
        self.recipe = recipe or fitted_recipe(self.settings, vocabulary, self.lexicon.items)
        self.history: list[Row] = []
        self.corpus_fingerprint: str | None = None
        self.own_structures = self._own_structures()
        self.is_training = False
        self.origin: saving.Trained | Checkpoint | None = None  # where `save` finds the rest
        self._vectors: WordVectors | None = None

    if not TYPE_CHECKING:  # mypy would then accept any name

        def __getattr__(self, name):
            # A property's own AttributeError also leads here, and must not be disguised.
            if hasattr(type(self), name):
                return object.__getattribute__(self, name)
            raise no_attribute(self, name)

    def _make_model(self) -> None:
        settings = self.settings
        kind = loss_kind(settings.loss)
        V = len(self.vocabulary)
        H = settings.dim

        # The input vectors start small and random, and the output vectors at zero.
        self.W_in = np.random.default_rng(settings.seed).random((V, H), np.float32)
        self.W_in -= 0.5
        self.W_in *= 2 / H
        self.W_out = np.zeros((V - 1 if kind.tree else V, H), np.float32)

        # Candidates and the tree follow the text as it is trained on, after subsampling.
        counts = self.vocabulary.counts * self.keep
        if settings.start:
            counts = np.maximum(counts, ALMOST_NEVER)
        self.sampler = UnigramSampler(counts, settings.candidates) if kind.sampled else None
        self.loss = make_part("loss", kind.make, self.W_out, self.sampler or counts)
        make_model = model_maker(settings.model)
        self.subwords = Subwords(self.vocabulary.words, self.W_in) if settings.subwords else None
        if self.subwords:
            make_model = partial(make_model, embedding=self.subwords.layer)
        self.model = make_part("model", make_model, self.W_in, self.loss)
        if takes_tiles(self.model) and not takes_tiles(self.loss):
            raise InputError(
                "this model needs a loss with forward(h, targets, candidates, weights)"
            )
        if not any(np.may_share_memory(param, self.W_out) for param in self.model.params):
            raise InputError("your model's params and grads must include those of its loss")

    def _own_structures(self) -> dict[str, Any]:
        """What the user's own parts are made of, by which a plot tells them from another run's."""
        structures = {}
        if not isinstance(self.settings.loss, str):
            structures["loss"] = structure(self.loss, without=[self.sampler])
        if not isinstance(self.settings.model, str):
            structures["model"] = structure(self.model, without=[self.loss])
        return structures

    @classmethod
    def load(cls, folder: PathLike, **own_parts: Any) -> Self:
        """A run with your own `model` or `loss` needs them again, as `train` was given them."""
        path = Path(folder, "checkpoint.npz")
        if not path.is_file():
            raise InputError(f"{folder} is not a run's folder: it holds no checkpoint.npz")
        checkpoint = Checkpoint(path)
        settings = stored.stored_settings(checkpoint, own_parts, needed=("model", "loss"))
        _check_finished(folder, checkpoint, settings.epochs)
        vocabulary = stored.stored_vocabulary(checkpoint)
        recipe = stored.stored_recipe(checkpoint, settings)
        run = cls(settings, vocabulary, recipe, stored.stored_lexicon(checkpoint))
        checkpoint.restore_weights(run.model)
        run.history = checkpoint.history
        run.corpus_fingerprint = checkpoint.about.get("corpus")
        checkpoint.path = path.absolute()
        run.origin = checkpoint
        return run

    def save(self, folder: PathLike, overwrite: bool = False) -> None:
        """Write the folder that `train` would have written, had it been given `out`."""
        if self.origin is None:
            raise InputError("this run is not trained yet: to save one as it goes, give `out`")
        saving.save(self.origin, self.vectors, folder, overwrite)

    def plot(self, x: str = "steps", smooth: float = 0.05) -> Figure:
        """The loss curve against "steps", "epochs" or "seconds". `.savefig` writes it."""
        return plot_loss({"loss": as_columns(self.history)}, x, smooth)

    @property
    def vectors(self) -> WordVectors:
        """The vectors as `vectors.bin` holds them; during training, as they stand now."""
        if self.is_training:
            return self.export()
        if self._vectors is None:
            self._vectors = self.export()
        return self._vectors

    def export(self) -> WordVectors:
        """The vectors as they stand now, made from both tables."""
        counts = self.vocabulary.counts * self.keep
        matrix = combine(self._input_vectors(), self._output_vectors(), counts, self.recipe)
        lexicon = self.lexicon
        if self.subwords:
            rows = self.subwords.ngram_vectors(self.recipe.centred) / self.recipe.start_scale
            lexicon = replace(lexicon, ngrams=WordVectors(self.subwords.ngrams, rows, copy=False))
        return WordVectors(self.vocabulary.words, matrix, copy=False, lexicon=lexicon)

    def table(self, name: str) -> WordVectors:
        """The model's own "input" vectors, its "output" vectors, or their "sum"."""
        if name == "input":
            matrix = self._input_vectors()
        elif name == "output":
            matrix = self._output_vectors()
        elif name == "sum":
            matrix = self._input_vectors() + self._output_vectors()
        else:
            raise InputError(f"a table is one of {', '.join(TABLES)}, not {name!r}")
        return WordVectors(self.vocabulary.words, matrix, lexicon=self.lexicon)

    def _input_vectors(self, word_ids: list[int] | None = None) -> Floats:
        """What the model looks up for these words, or for all."""
        if self.subwords:
            return self.subwords.word_vectors(word_ids)
        return self.W_in if word_ids is None else self.W_in[word_ids]

    def _output_vectors(self) -> Floats:
        """A row for each word. A tree's own rows belong to its nodes."""
        vectors: Floats = self.W_out
        if loss_kind(self.settings.loss).tree:
            vectors = self.loss.output_vectors()
        return vectors

    def log_probabilities(self, word_ids: list[int]) -> Floats:
        """For each of n given words, log P(word | it) of every word. (n, V)"""
        return self._log_probabilities(self._input_vectors(word_ids))

    def predict(self, words: Any, topn: int = 10) -> Ranking:
        """The likeliest words, with their probabilities in the subsampled text.

        CBOW predicts the centre of a context, and skip-gram the context of a centre. Given a
        basket of several, skip-gram predicts from their mean vector, and leaves them out.
        """
        words = [words] if is_word(words) else list(words)
        if not words or topn < 1:
            raise InputError("give at least one word, and ask for at least 1 answer")
        vectors = self.vectors
        given = [vectors.id_of(word) for word in words]
        is_basket = len(given) > 1 and isinstance(self.model, SkipGram)
        left_out = given if is_basket else []
        h = self._input_vectors(given).mean(axis=0, keepdims=True)
        chances = np.exp(self._log_probabilities(h))
        [(ids, values)] = rank(lambda _: chances, [left_out], len(self.vocabulary), topn)
        return [(self.vocabulary.words[i], float(p)) for i, p in zip(ids, values, strict=True)]

    def _log_probabilities(self, h: Floats) -> Floats:
        # Only in these two models is it known that h is a word's vector, or a mean of some.
        known_model = isinstance(self.model, SkipGram | CBOW)
        if not known_model or not hasattr(self.loss, "log_probabilities"):
            raise InputError(
                "predicting needs our SkipGram or CBOW, and a loss with log_probabilities"
            )
        log_p: Floats = self.loss.log_probabilities(h)
        return log_p


def _check_finished(folder: PathLike, checkpoint: Checkpoint, epochs: int) -> None:
    position = checkpoint.position
    advice = "train it on with `resume=True`"
    if not position.step:
        raise InputError(f"{folder} holds only untrained weights: {advice}")
    if position.epoch < epochs:
        warn(f"{folder} is unfinished, at {position.progress:.2f} of {epochs} epochs: {advice}")
