"""Settings in, a trained run out: the function behind `word2vec train`."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nplayers import Adagrad, Callback, DivergedError, InputError, LinearFall, Trainer
from nplayers.contract import Ids
from nplayers.tools.files import PathLike
from word2vec.batches import Tiles
from word2vec.evaluation import Test, load_test
from word2vec.text.corpus import Corpus, Source, read_corpus
from word2vec.text.datasets import locate
from word2vec.training.folder import RunFolder
from word2vec.training.run import Run
from word2vec.training.settings import Settings

ROWS_AN_EPOCH = 100  # of the loss history, roughly


def train(
    source: Source = None,
    out: PathLike | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    evaluate: PathLike | Sequence[PathLike] = (),
    test_encoding: str = "utf-8",
    tensorboard: bool = False,
    watch: Callable[[Run, Corpus], Callback] | None = None,
    **options: Any,
) -> Run:
    """Train word vectors on paths or token lists, or with neither on the built-in text.

    out:       a folder for the vectors, the checkpoint and the loss; without it nothing is written
    evaluate:  tests to score after each epoch
    watch:     makes a Callback for the Trainer, once the corpus is read
    options:   the fields of `Settings`, such as model="cbow" or dim=50
    """
    settings = Settings(**options)
    if out is None and (resume or tensorboard):
        raise InputError("--resume and --tensorboard need the run's folder: add --out")
    folder = None if out is None else RunFolder(out, resume, overwrite, tensorboard)
    ends: list[int] = []  # the epochs at which the learning rate reaches 0
    files: list[tuple[str, str]] = []  # the tests, and their encodings
    if folder and folder.checkpoint:
        with folder.checkpoint.reading():
            folder.check_settings(options)
            settings = Settings(**folder.checkpoint.about["settings"] | options)
            ends = folder.checkpoint.about["ends"]
            files = [file for file in folder.checkpoint.about["tests"] if os.path.exists(file[0])]
    paths = [evaluate] if isinstance(evaluate, str | os.PathLike) else evaluate
    files = [(os.path.abspath(locate(path)), test_encoding) for path in paths] or files
    tests = [load_test(*file) for file in files]
    if len({test.column for test in tests}) < len(tests):
        raise InputError(
            "two tests have the same file name, and loss.csv could not tell them apart"
        )

    corpus = read_corpus(source, **settings.for_reading())
    settings = settings.fitted_to(corpus.vocabulary)
    settings.check_size(corpus.vocabulary)
    ends = sorted({*ends, settings.epochs})
    run = Run(settings, corpus.vocabulary)
    tiles = make_tiles(run, corpus.ids)

    trainer = make_trainer(run, ends)
    trainer.callbacks += [_EpochCheck(run, tests), *([watch(run, corpus)] if watch else [])]
    if folder:
        about = run.describe() | {"corpus": corpus.fingerprint(), "ends": ends, "tests": files}
        folder.begin(trainer, about, tiles.example())

    steps = float(run.vocabulary.counts @ run.keep) / settings.batch
    interval = max(1, round(steps / ROWS_AN_EPOCH))
    trainer.fit_stream(tiles, settings.epochs - trainer.position.epoch, eval_interval=interval)
    run.history = trainer.history
    if folder:
        folder.finish(trainer, run.vectors)
    return run


def make_trainer(run: Run, ends: Sequence[int]) -> Trainer:
    settings = run.settings
    optimizer = Adagrad(settings.lr, settings.tuning.accumulator, per_row=True)
    optimizer.scale_rate(run.W_out, settings.tuning.output_rate)
    return Trainer(
        run.model,
        optimizer,
        schedule=LinearFall(settings.lr, ends, hold=0.5),
        summed=True,
        workers=settings.workers,
        rng=np.random.default_rng(settings.seed),
    )


def make_tiles(run: Run, ids: Ids, subsample: bool = True) -> Tiles:
    settings, tuning = run.settings, run.settings.tuning
    centres = min(tuning.centres, settings.batch)
    group = min(tuning.group, settings.batch // centres)
    return Tiles(
        ids,
        run.keep if subsample else np.ones_like(run.keep),
        settings.window,
        run.sampler,
        per_centre=settings.model == "cbow",
        centres=centres,
        group=group,
        groups=settings.batch // (centres * group),
        seed=settings.seed,
    )


class _EpochCheck(Callback):
    """After each epoch, stop a run that is worse than no training, and score the tests."""

    def __init__(self, run: Run, tests: list[Test]) -> None:
        self.run, self.tests = run, tests

    def on_epoch(self, trainer: Trainer) -> None:
        first, last = trainer.history[0], trainer.history[-1]
        if last["running"] > 1.5 * first["loss"] + 1:
            sign = f"the loss has grown from {first['loss']:.3g} to {last['running']:.3g}"
            raise DivergedError(trainer.position.step, self.run.settings.lr, sign)
        for test in self.tests:
            score = test.score(self.run.export(), run=self.run)["score"]
            if score is not None:
                last[test.column] = score
