"""CBOW with a hidden layer on TED transcripts, with its published settings."""

import re
import sys
from itertools import islice

import numpy as np
from _common import Setting, begin_or_resume, chosen, parser_for

from nplayers import SGD, Callback, FullSoftmaxWithLoss, Trainer
from nplayers.contract import Floats, Ids
from word2vec import (
    Corpus,
    HiddenLayerCBOW,
    UnknownWordError,
    WordVectors,
    create_contexts_target,
    read_corpus,
)
from word2vec.cli.console import Args, download_progress, guarded, note, show
from word2vec.cli.options import open_folder
from word2vec.cli.queries import respelled
from word2vec.text.corpus import BREAK
from word2vec.text.datasets import locate
from word2vec.text.sources import read_sources

SETTINGS = [
    Setting("words", 10_000, "taken from the start of the text"),
    Setting("window", 4, "context words on each side"),
    Setting("dim", 300, "numbers in a vector"),
    Setting("hidden", 512, "units of the hidden layer"),
    Setting("lr", 0.01, "SGD's learning rate"),
    Setting("epochs", 20, "passes over the text"),
]


def parse_options(arguments: list[str] | None = None) -> Args:
    parser = parser_for(SETTINGS, __doc__)
    parser.add_argument(
        "corpus", nargs="?", default="ted", help="TED's XML or plain text (default: download)"
    )
    parser.add_argument("--pair", nargs=2, default=["she", "he"], metavar="WORD", help="to compare")
    return parser.parse_args(arguments)


def first_words(text: str, count: int) -> list[str]:
    """The first words, without cues in round brackets such as (Laughter)."""
    # No cue lies past the last ")", and searching there from each "(" would take quadratic time.
    end_of_cues = text.rfind(")") + 1
    spoken = re.sub(r"\([^)]*\)", "", text[:end_of_cues]) + text[end_of_cues:]
    matches = re.finditer("[a-z0-9]+", spoken.lower())
    return [match.group() for match in islice(matches, count)]


def read_data(args: Args) -> tuple[Corpus, Ids, Ids]:
    """The text as ids, and its examples. contexts: (N, 2·window)   target: (N,)"""
    path = locate(args.corpus, download_progress())
    text = "".join(read_sources([path], args.encoding))
    corpus = read_corpus([first_words(text, args.words)], min_count=1)
    ids = corpus.ids[corpus.ids != BREAK]
    contexts, target = create_contexts_target(ids, args.window)
    note(f"{len(target):,} examples, {len(corpus.vocabulary):,} distinct words")
    return corpus, contexts, target


def make_model(args: Args, vocab_size: int, rng: np.random.Generator) -> HiddenLayerCBOW:
    """As in PyTorch, embeddings are standard normal and the rest is uniform in ±1 / √inputs."""

    def uniform(shape: tuple[int, ...], inputs: int) -> Floats:
        return np.asarray(rng.uniform(-1, 1, shape) / inputs**0.5, np.float32)

    context_size = 2 * args.window * args.dim  # the context's vectors, end to end
    W_out = uniform((vocab_size, args.hidden), inputs=args.hidden)
    b_out = uniform((vocab_size,), inputs=args.hidden)
    W_in = rng.standard_normal((vocab_size, args.dim), np.float32)
    W_hidden = uniform((context_size, args.hidden), inputs=context_size)
    b_hidden = uniform((args.hidden,), inputs=context_size)
    return HiddenLayerCBOW(W_in, W_hidden, b_hidden, FullSoftmaxWithLoss(W_out, b_out))


def make_trainer(args: Args, model: HiddenLayerCBOW, rng: np.random.Generator) -> Trainer:
    return Trainer(model, SGD(args.lr), rng=rng)


class Report(Callback):
    """Prints each epoch's mean loss."""

    def on_epoch(self, trainer: Trainer) -> None:
        row = trainer.history[-1]
        show(f"epoch {row['epoch']}: loss {row['running']:.4f} after {row['seconds']:.0f} s")


def show_pair(vectors: WordVectors, word: str, other: str) -> None:
    """The start of a word's vector, its nearest word, and its similarity to the other."""
    vector = vectors[word]
    first_numbers = [f"{number:.3f}" for number in vector[:6]]
    show(f"vector of {word}:", *first_numbers, f"... ({len(vector)} numbers)")
    nearest = [f"{near} {cosine:.3f}" for near, cosine in vectors.most_similar(word, topn=1)]
    show(f"nearest to {word}:", *nearest)
    show(f"similarity of {word} and {other}:", f"{vectors.similarity(word, other):.3f}")


def main() -> None:
    args = parse_options()
    folder = open_folder(args, "ted")

    # Data
    corpus, contexts, target = read_data(args)
    words = corpus.vocabulary.words

    # Model
    rng = np.random.default_rng(args.seed)
    model = make_model(args, len(words), rng)

    # Training: one example a step, in the order of the text
    trainer = make_trainer(args, model, rng)
    trainer.callbacks.append(Report())
    epochs_left = begin_or_resume(
        folder,
        trainer,
        words=words,
        fingerprint=corpus.fingerprint(),
        settings=chosen(SETTINGS, args, model="hidden-layer"),
        example=(contexts[:1], target[:1]),
    )
    trainer.fit(contexts, target, epochs_left, batch_size=1, eval_interval=200, shuffle=False)

    # Results: the vectors, and the plot of the loss
    vectors = WordVectors(words, model.word_vecs)
    folder.finish(trainer, vectors)
    try:
        show_pair(vectors, *respelled(vectors, args.pair))
    except UnknownWordError as error:
        show(error)  # The run itself went well, so this is no failure.
    show(f"results are in {folder.path}")


if __name__ == "__main__":
    sys.exit(guarded(main))
