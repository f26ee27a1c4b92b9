"""Settings in, a trained run out: the function behind `word2vec train`."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from nplayers import Callback, InputError, Trainer
from nplayers.tools.files import PathLike
from word2vec.text import corpus_format_1
from word2vec.text.corpus import READING_FORMAT, Corpus, Source, Texts, read_corpus
from word2vec.training import holdout, limits, stored
from word2vec.training.assembly import example_inputs, make_batches, make_trainer
from word2vec.training.folder import RunFolder
from word2vec.training.recipes import Recipe
from word2vec.training.run import Run
from word2vec.training.scoring import EpochCheck, TestFiles, find_tests, load_tests
from word2vec.training.settings import READING, Settings

ROWS_AN_EPOCH = 100  # of the loss history, roughly
Watch = Callback | Callable[[Run, Corpus], Callback]


def train(
    source: Source | Corpus = None,
    out: PathLike | None = None,
    *,
    texts: Texts = None,
    resume: bool = False,
    overwrite: bool = False,
    evaluate: PathLike | Sequence[PathLike] = (),
    test_encoding: str = "utf-8",
    tensorboard: bool = False,
    watch: Watch | None = None,
    **options: Any,
) -> Run:
    """Train word vectors on paths, token lists or a Corpus, or with none on the built-in text.

    out:       a folder for the vectors, the checkpoint and the loss; without it nothing is written
    texts:     strings in place of `source`, such as a pandas column; each is one sequence
    evaluate:  tests to score after each epoch
    watch:     a Callback, such as Progress(), or a function that makes one from (run, corpus)
    options:   the fields of `Settings`, such as model="cbow", dim=50, or parts of your own:

        train(loss=lambda W, sampler: SampledLoss(W, sampler, MyRule()))
        train(model=MyCBOW)           # made as MyCBOW(W_in, loss)
        train(optimizer=Adam(0.02))

    A model with `forward(contexts, target)` gets plain batches, (N, 2·window) and (N,). One that
    also takes `candidates` and `weights` gets tiles. Own parts train at skip-gram's rate unless
    they extend CBOW, or `lr` says otherwise.
    """
    # Whatever can be refused is refused before the corpus is read, which may take long.
    _check_options(source, options)
    if out is None and (resume or tensorboard):
        raise InputError("`resume` and `tensorboard` need the run's folder: add `out`")
    with ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(closing(RunFolder(out, resume, overwrite, tensorboard)))
        plan = _plan(folder, options, find_tests(evaluate, test_encoding))
        run, trainer = _carry_out(plan, source, texts, folder, watch)
        if folder:
            folder.finish(trainer, run.vectors)
    return run


def _carry_out(
    plan: "_Plan",
    source: Source | Corpus,
    texts: Texts,
    folder: RunFolder | None,
    watch: Watch | None,
) -> tuple[Run, Trainer]:
    tests = load_tests(plan.test_files)
    reading_format = folder.reading_format if folder else READING_FORMAT
    corpus = _read(source, texts, plan.settings, reading_format)
    fingerprint = corpus.fingerprint()
    held_out = None
    if plan.settings.holdout:
        corpus, held_out = holdout.split(corpus, plan.settings.holdout)
    limits.check_work(plan.settings, corpus.vocabulary)
    run = Run(plan.settings, corpus.vocabulary, plan.recipe, corpus.items)
    run.corpus_fingerprint = fingerprint
    held_batches = holdout.fixed_batches(run, held_out) if held_out else None
    fall_ends = sorted({*plan.fall_ends, run.settings.epochs})
    trainer = make_trainer(run, fall_ends)

    run.is_training = True
    trainer.callbacks.append(EpochCheck(run, tests))
    if callable(watch):
        trainer.callbacks.append(watch(run, corpus))
    elif watch:
        trainer.callbacks.append(watch)
    if folder:
        about = stored.describe(run.settings, run.recipe, run.vocabulary)
        about |= {"corpus": fingerprint, "ends": fall_ends, "tests": plan.test_files}
        folder.begin(trainer, about, example_inputs(run, corpus))
    run.history = trainer.history

    epochs_left = run.settings.epochs - trainer.position.epoch
    trainer.fit_stream(
        make_batches(run, corpus),
        epochs_left,
        eval_interval=_steps_a_row(run),
        holdout=held_batches,
    )
    run.is_training = False
    trainer.callbacks.clear()  # they may hold the corpus, whose memory the results can now use
    return run, trainer


def _check_options(source: Source | Corpus, options: dict[str, Any]) -> None:
    settings = Settings(**options)
    if settings.optimizer and settings.lr not in (None, settings.optimizer.lr):
        raise InputError("an `optimizer` brings its own learning rate: leave `lr` out")
    for name in READING:
        if name in options and isinstance(source, Corpus):
            raise InputError(f"a Corpus is read already: give `{name}` to read_corpus")


class _Plan(NamedTuple):
    """What is known of a run before its corpus is read."""

    settings: Settings
    recipe: Recipe | None
    fall_ends: list[int]  # the epochs at which the learning rate reaches 0
    test_files: TestFiles


def _plan(folder: RunFolder | None, options: dict[str, Any], test_files: TestFiles) -> _Plan:
    """A new run has only its options. One that is resumed takes the rest from its checkpoint."""
    if not (folder and folder.checkpoint):
        return _Plan(Settings(**options), None, [], test_files)
    checkpoint = folder.checkpoint
    checked = Settings(**options)
    given = {name: getattr(checked, name) for name in options if options[name] is not None}
    checkpoint.about.get("settings", {}).setdefault("optimizer", None)  # format 1 had only ours
    checkpoint.about.get("settings", {}).setdefault("holdout", None)  # it cannot begin midway
    folder.check_settings(stored.as_stored(given))
    settings = stored.stored_settings(checkpoint, given)
    if settings.optimizer:
        folder.check_settings({"lr": settings.optimizer.lr})
    with checkpoint.reading():
        fall_ends = checkpoint.about["ends"]
        earlier_tests = [file for file in checkpoint.about["tests"] if os.path.exists(file[0])]
    test_files = test_files or earlier_tests
    return _Plan(settings, stored.stored_recipe(checkpoint, settings), fall_ends, test_files)


def _read(source: Source | Corpus, texts: Texts, settings: Settings, reading_format: int) -> Corpus:
    if isinstance(source, Corpus):
        if texts is not None:
            raise InputError("give either a Corpus or `texts`, not both")
        return source
    if reading_format == 1 and texts is None:
        options = settings.reading_options()
        return corpus_format_1.read_corpus(source, options, settings.min_count, settings.max_vocab)
    return read_corpus(source, texts=texts, **settings.for_reading())


def _steps_a_row(run: Run) -> int:
    centres_an_epoch = float(run.vocabulary.counts @ run.keep)
    steps_an_epoch = centres_an_epoch / run.settings.batch
    return max(1, round(steps_an_epoch / ROWS_AN_EPOCH))
