"""A run's batches and its Trainer, as its settings and its recipe describe them."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from nplayers import Adagrad, InputError, LinearFall, Trainer
from word2vec.batches import Epochs, Tiles, plain_batches
from word2vec.models import CBOW
from word2vec.text.corpus import Corpus
from word2vec.text.spans import STRETCH
from word2vec.training.own_parts import SeededDraws, takes_tiles, with_seeds
from word2vec.training.run import Run


def make_trainer(run: Run, fall_ends: Sequence[int]) -> Trainer:
    """`fall_ends` lists the epochs at which the learning rate reaches 0."""
    settings = run.settings
    if settings.optimizer:
        # The schedule ends at a rate of 0, which would spoil the user's object for another run.
        optimizer = deepcopy(settings.optimizer)
    else:
        optimizer = Adagrad(settings.lr, run.recipe.accumulator, per_row=True)
        optimizer.scale_rate(run.W_in, run.recipe.input_rate)
        optimizer.scale_rate(run.W_out, run.recipe.output_rate)
    model = run.model
    if run.sampler and not takes_tiles(model):
        model = SeededDraws(model, run.sampler)
    return Trainer(
        model,
        optimizer,
        schedule=LinearFall(settings.lr, fall_ends, run.recipe.hold),
        summed=True,
        workers=settings.workers,
        rng=np.random.default_rng(settings.seed),
    )


def make_batches(run: Run, corpus: Corpus, seed: int | None = None) -> Epochs:
    """Each epoch's batches, drawn by the run's own seed unless another is given."""
    settings = run.settings if seed is None else replace(run.settings, seed=seed)
    if takes_tiles(run.model):
        return Tiles(
            corpus.ids,
            run.keep,
            settings.window,
            run.sampler,
            one_example_a_centre=isinstance(run.model, CBOW),
            centres=run.recipe.centres,
            margin=run.recipe.margin,
            tiles_a_group=run.recipe.tiles_a_group,
            groups_a_step=run.recipe.groups_a_step,
            pool=run.recipe.pool,
            seed=settings.seed,
        )
    batches = plain_batches(corpus, settings.window, settings.batch, settings.sample, settings.seed)
    return with_seeds(batches, settings.seed) if run.sampler else batches


def example_inputs(run: Run, corpus: Corpus) -> tuple[Any, ...]:
    """One batch's inputs, found cheaply. It fails as training would if there are no pairs."""
    with suppress(InputError):  # the text's opening may have none, though the rest has
        opening = replace(corpus, ids=corpus.ids[:STRETCH])
        return next(make_batches(run, opening)(0)).inputs
    return next(make_batches(run, corpus)(0)).inputs
