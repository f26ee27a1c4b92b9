"""The commands that read a corpus: train and vocab."""

from dataclasses import asdict, fields
from functools import partial
from pathlib import Path

from nplayers import Callback, Trainer
from nplayers.tools.history import STANDARD
from word2vec import Corpus, Run, Settings, read_corpus, train
from word2vec.cli.console import (
    Args,
    Commands,
    StatusLine,
    add_command,
    download_progress,
    note,
    show,
)
from word2vec.cli.options import add_folder_options, add_settings, choose_folder, given_settings
from word2vec.text.datasets import locate
from word2vec.text.run_files import RESULTS
from word2vec.training.settings import READING

CORPUS_HELP = "files, folders, - for standard input, or a data set's name (text8, ted)"
FAMILIAR = ("red", "row", "width", "three", "king", "france", "water", "monday", "small", "error")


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
    name = Path(args.corpus[0]).name.partition(".")[0].strip("-") if args.corpus else "builtin"
    Settings(**(options := given_settings(args)))  # refuse bad ones before any download
    out = choose_folder(args, name or "run")
    report = download_progress()
    run = train(
        [locate(path, report) for path in args.corpus] or None,
        out,
        resume=args.resume,
        overwrite=args.overwrite,
        evaluate=[locate(path, report) for path in args.evaluate],
        tensorboard=args.tensorboard,
        test_encoding=args.test_encoding,
        watch=partial(Progress, out),
        **options,
    )
    words = run.vocabulary.words
    examples = [word for word in FAMILIAR if word in run.vocabulary.ids]
    examples += [words[len(words) * i // 100] for i in (2, 4, 6, 8, 10)]
    examples = list(dict.fromkeys(examples))[:5]
    for word, near in zip(examples, run.vectors.neighbours(examples, 5), strict=True):
        show(f"{word} -> {', '.join(each for each, _ in near)}")
    for file in (*RESULTS, *["tensorboard"] * args.tensorboard):
        show(out / file)


def list_vocabulary(args: Args) -> None:
    """List a corpus's words with their counts, most frequent first."""
    reading, report = Settings(**given_settings(args)).for_reading(), download_progress()
    corpus = read_corpus([locate(path, report) for path in args.corpus] or None, **reading)
    note(summary(corpus))
    for word, count in zip(corpus.vocabulary.words, corpus.vocabulary.counts.tolist(), strict=True):
        show(word, count)


def summary(corpus: Corpus) -> str:
    vocabulary = corpus.vocabulary
    return (
        f"corpus: {corpus.words_read:,} words, {corpus.distinct_read:,} distinct; the vocabulary "
        f"keeps {len(vocabulary):,} ({vocabulary.counts.sum() / corpus.words_read:.0%} of the text)"
    )


class Progress(Callback):
    """Tells what is being trained, and how far it has come."""

    def __init__(self, out: Path, run: Run, corpus: Corpus) -> None:
        self.out = out
        self.settings, self.corpus, self.line = run.settings, corpus, StatusLine()

    def on_start(self, trainer: Trainer) -> None:
        note(summary(self.corpus))
        shown = {name: value for name, value in asdict(self.settings).items() if value is not None}
        for name in (*READING, *["candidates"] * (not self.settings.tuning.candidates)):
            shown.pop(name, None)
        note(
            "settings: "
            + ", ".join(f"{name} {value}".replace("_", "-") for name, value in shown.items())
        )
        if trainer.position.epoch >= self.settings.epochs:
            note("this run is finished; a larger --epochs would train it further")
        elif trainer.position.step:
            note(f"resuming from step {trainer.position.step:,}")

    def on_step(self, trainer: Trainer) -> None:
        if trainer.history:
            self.line.update(lambda: self._status(trainer, trainer.position.epoch + 1))

    def on_epoch(self, trainer: Trainer) -> None:
        epoch, epochs, row = trainer.position.epoch, self.settings.epochs, trainer.history[-1]
        scores = "".join(f"  {name} {row[name]:.3f}" for name in row if name not in STANDARD)
        if scores or (epochs - epoch) % -(-epochs // 10) == 0:  # ten lines at most
            note(self._status(trainer, epoch) + scores)

    def on_interrupt(self, trainer: Trainer) -> None:
        note(f"the checkpoint is saved: to go on, run this again with --out {self.out} --resume")

    def _status(self, trainer: Trainer, epoch: int) -> str:
        at, epochs = trainer.position, self.settings.epochs
        rate = max(at.progress, 1e-9) / at.seconds  # epochs a second
        left = round((epochs - at.progress) / rate)
        time = (
            f"{left // 60}:{left % 60:02} left" if at.progress < epochs else f"{at.seconds:.1f} s"
        )
        loss, words = trainer.history[-1]["running"], rate * self.corpus.words_read
        done = f"epoch {epoch}/{epochs}  {at.progress / epochs:4.0%}"
        return f"{done}  loss {loss:.3f}  {words:,.0f} words/s  {time}"
