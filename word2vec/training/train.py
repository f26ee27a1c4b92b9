"""Settings in, a trained run out: the function behind `word2vec train`."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from nplayers import Callback, InputError, Trainer
from nplayers.tools.files import PathLike
from word2vec.text import corpus_format_1
from word2vec.text.corpus import READING_FORMAT, Corpus, Source, Texts, read_corpus
from word2vec.training import holdout, limits, saving, starting, stored
from word2vec.training.assembly import example_inputs, make_batches, make_trainer
from word2vec.training.folder import RunFolder, optional_files
from word2vec.training.recipes import Recipe
from word2vec.training.run import Run
from word2vec.training.scoring import EpochCheck, TestFiles, find_tests, load_tests
from word2vec.training.settings import READING, Settings
from word2vec.vectors.formats import check_words
from word2vec.vectors.lexicon import Lexicon
from word2vec.vectors.word_vectors import WordVectors

ROWS_AN_EPOCH = 100  # of the loss history, roughly
Watch = Callback | Callable[[Run, Corpus], Callback]


def train(
    source: Source | Corpus = None,
    out: PathLike | None = None,
    *,
    texts: Texts = None,
    start: PathLike | Run | WordVectors | None = None,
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
    start:     a run or vectors to begin from; their words are kept, and the text's are added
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
    if start is not None:
        options["start"] = starting.name_of(start)
        starting.check_apart(start, out)
    if out is None and (resume or tensorboard):
        raise InputError("`resume` and `tensorboard` need the run's folder: add `out`")
    with ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(closing(RunFolder(out, resume, overwrite, tensorboard)))
        test_files = find_tests(evaluate, test_encoding)
        plan = _plan(folder, options, start, isinstance(source, Corpus), test_files)
        if folder:
            folder.claim(optional_files(_has_phrases(source, plan), plan.settings.subwords))
        run, trainer = _carry_out(plan, source, texts, folder, watch)
        if folder:
            folder.finish(trainer, run.vectors)
    return run


def _carry_out(
    plan: _Plan,
    source: Source | Corpus,
    texts: Texts,
    folder: RunFolder | None,
    watch: Watch | None,
) -> tuple[Run, Trainer]:
    tests = load_tests(plan.test_files)
    reading_format = folder.reading_format if folder else READING_FORMAT
    corpus = _read(source, texts, plan, reading_format)
    fingerprint = corpus.fingerprint()
    held_out = None
    if plan.settings.holdout:
        corpus, held_out = holdout.split(corpus, plan.settings.holdout)
    if plan.start:
        corpus = plan.start.widen(corpus)
        held_out = plan.start.widen(held_out) if held_out else None
    limits.check_work(plan.settings, corpus.vocabulary)
    lexicon = Lexicon(corpus.tokenizer, corpus.token_pattern, corpus.phrases, items=corpus.items)
    run = Run(plan.settings, corpus.vocabulary, plan.recipe, lexicon)
    run.corpus_fingerprint = fingerprint
    held_batches = holdout.fixed_batches(run, held_out) if held_out else None
    fall_ends = sorted({*plan.fall_ends, run.settings.epochs})
    trainer = make_trainer(run, fall_ends)
    if plan.start:
        plan.start.set_up(run, corpus, trainer.optimizer)

    run.is_training = True
    trainer.callbacks.append(EpochCheck(run, tests))
    if callable(watch):
        trainer.callbacks.append(watch(run, corpus))
    elif watch:
        trainer.callbacks.append(watch)
    about = stored.describe(run.settings, run.recipe, run.vocabulary, run.lexicon)
    about |= {"corpus": fingerprint, "reading": reading_format}
    about |= {"ends": fall_ends, "tests": plan.test_files}
    if plan.start:
        about["start"] = plan.start.describe()
    if folder:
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
    run.origin = saving.Trained(trainer, about)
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
    start: starting.Start | None


def _plan(
    folder: RunFolder | None,
    options: dict[str, Any],
    source_of_start: starting.Source | None,
    is_read: bool,
    test_files: TestFiles,
) -> _Plan:
    """A new run has only its options. One that is resumed takes the rest from its checkpoint."""
    if not (folder and folder.checkpoint):
        start = None
        if source_of_start is not None:
            start, options = starting.load(source_of_start, options, is_read)
            if folder:
                check_words(start.words)
        return _Plan(Settings(**options), None, [], test_files, start)
    checkpoint = folder.checkpoint
    checked = Settings(**options)
    given = {name: getattr(checked, name) for name in options if options[name] is not None}
    for name in stored.LATER_SETTINGS:
        checkpoint.about.get("settings", {}).setdefault(name, getattr(Settings, name))
    folder.check_settings(stored.as_stored(given))
    settings = stored.stored_settings(checkpoint, given)
    if settings.optimizer:
        folder.check_settings({"lr": settings.optimizer.lr})
    with checkpoint.reading():
        fall_ends = checkpoint.about["ends"]
        earlier_tests = [file for file in checkpoint.about["tests"] if os.path.exists(file[0])]
    test_files = test_files or earlier_tests
    recipe = stored.stored_recipe(checkpoint, settings)
    return _Plan(settings, recipe, fall_ends, test_files, starting.stored_start(checkpoint))


def _has_phrases(source: Source | Corpus, plan: _Plan) -> bool:
    if isinstance(source, Corpus):
        return source.phrases is not None
    return bool(plan.settings.phrases or (plan.start and plan.start.phrases))


def _read(source: Source | Corpus, texts: Texts, plan: _Plan, reading_format: int) -> Corpus:
    settings = plan.settings
    if isinstance(source, Corpus):
        if texts is not None:
            raise InputError("give either a Corpus or `texts`, not both")
        return source
    if reading_format == 1 and texts is None:
        options = settings.reading_options()
        return corpus_format_1.read_corpus(source, options, settings.min_count, settings.max_vocab)
    known = {}
    if plan.start:
        source = plan.start.checked(source, texts)
        known = plan.start.for_reading()
    return read_corpus(source, texts=texts, **settings.for_reading(), **known)


def _steps_a_row(run: Run) -> int:
    centres_an_epoch = float(run.vocabulary.counts @ run.keep)
    steps_an_epoch = centres_an_epoch / run.settings.batch
    return max(1, round(steps_an_epoch / ROWS_AN_EPOCH))
