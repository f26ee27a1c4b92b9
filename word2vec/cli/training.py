"""The commands that read a corpus: train and vocab."""

from dataclasses import asdict, fields
from functools import partial
from pathlib import Path

import numpy as np

from nplayers import Progress, Trainer
from word2vec import Corpus, Run, Settings, read_corpus, train
from word2vec.cli.console import (
    Args,
    Commands,
    add_command,
    as_flags,
    download_progress,
    note,
    show,
)
from word2vec.cli.first_look import show_neighbours, suggest_english
from word2vec.cli.options import add_folder_options, add_settings, choose_folder, given_settings
from word2vec.text.datasets import locate
from word2vec.text.run_files import RESULTS
from word2vec.training.folder import optional_files
from word2vec.training.settings import READING

CORPUS_HELP = "files, folders, - for standard input, or a data set's name (text8, ted)"


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "train", train_vectors)
    parser.add_argument("corpus", nargs="*", help=f"{CORPUS_HELP}; none for the built-in text")
    add_folder_options(parser)
    parser.add_argument(
        "--evaluate",
        action="append",
        default=[],
        metavar="FILE",
        help="score this test after each epoch",
    )
    parser.add_argument("--test-encoding", default="utf-8", help="of those tests (default: utf-8)")
    add_settings(parser, [field.name for field in fields(Settings)])

    parser = add_command(commands, "vocab", list_vocabulary)
    parser.add_argument("corpus", nargs="*", help=f"{CORPUS_HELP}; none for the built-in text")
    add_settings(parser, set(READING) - {"join_lines"})


def train_vectors(args: Args) -> None:
    """Train word vectors, and write them with a checkpoint and a loss curve."""
    options = given_settings(args)
    Settings(**options)  # a bad setting is refused before any download
    out = choose_folder(args, _run_name(args.corpus))
    report = download_progress()
    # A generator downloads nothing until `train` has checked the folder and begins to read.
    paths = (locate(path, report) for path in args.corpus)
    run = train(
        paths if args.corpus else None,
        out,
        resume=args.resume,
        overwrite=args.overwrite,
        evaluate=[locate(path, report) for path in args.evaluate],
        tensorboard=args.tensorboard,
        test_encoding=args.test_encoding,
        watch=partial(CommandProgress, out, args.overwrite),
        **options,
    )
    show_neighbours(run)
    has_phrases = run.lexicon.phrases is not None
    for file in (*RESULTS, *optional_files(has_phrases, run.settings.subwords)):
        show(out / file)
    if args.tensorboard:
        show(out / "tensorboard")
    if not args.corpus:
        suggest_english()


def _run_name(paths: list[str]) -> str:
    """A name for the run's folder: the first file's, without its endings."""
    if not paths:
        return "builtin"
    stem = Path(paths[0]).name.split(".")[0]
    return stem.strip("-") or "run"  # standard input and the current folder have no name


def list_vocabulary(args: Args) -> None:
    """List a corpus's words with their counts, most frequent first."""
    reading = Settings(**given_settings(args), join_lines=False).for_reading()
    report = download_progress()
    corpus = read_corpus([locate(path, report) for path in args.corpus] or None, **reading)
    describe_corpus(corpus)
    for word, count in zip(corpus.vocabulary.words, corpus.vocabulary.counts.tolist(), strict=True):
        show(word, count)


def describe_corpus(corpus: Corpus) -> None:
    """Tell how much was read, and what was decided for the user on the way."""
    note(summary(corpus))
    for text in corpus.notes:
        note(f"note: {as_flags(text)}")


def summary(corpus: Corpus) -> str:
    """A line on how much text was read, and how much of it the vocabulary covers."""
    vocabulary = corpus.vocabulary
    covered = vocabulary.counts.sum() / corpus.words_read
    return (
        f"corpus: {corpus.words_read:,} words, {corpus.distinct_read:,} distinct; "
        f"the vocabulary keeps {np.count_nonzero(vocabulary.counts):,} ({covered:.0%} of the text)"
    )


class CommandProgress(Progress):
    """Also tells what is being trained, how fast, and how to go on after Ctrl-C."""

    def __init__(self, out: Path, overwrite: bool, run: Run, corpus: Corpus) -> None:
        self.to_go_on = f"--out {out} --resume" + (" --overwrite" if overwrite else "")
        self.settings = run.settings
        self.sampled = run.sampler is not None
        self.corpus = corpus

    def on_start(self, trainer: Trainer) -> None:
        super().on_start(trainer)
        describe_corpus(self.corpus)
        note(f"settings: {self._settings_in_use()}")
        if trainer.position.epoch >= self.settings.epochs:
            note("this run is finished; a larger --epochs would train it further")
        elif trainer.position.step:
            note(f"resuming from step {trainer.position.step:,}")

    def on_interrupt(self, trainer: Trainer) -> None:
        note(f"the checkpoint is saved: to go on, run this again with {self.to_go_on}")

    def _settings_in_use(self) -> str:
        left_out = set(READING)  # the corpus's summary has shown their effect
        if not self.sampled:
            left_out.add("candidates")
        shown = [
            f"{name} {value}".replace("_", "-")
            for name, value in asdict(self.settings).items()
            if value is not None and value is not False and name not in left_out
        ]
        return ", ".join(shown)

    def timing(self, trainer: Trainer) -> list[str]:
        words_an_epoch = self.corpus.words_read * (1 - (self.settings.holdout or 0))
        words_a_second = words_an_epoch * trainer.position.progress / trainer.position.seconds
        return [f"{words_a_second:,.0f} words/s", *super().timing(trainer)]
