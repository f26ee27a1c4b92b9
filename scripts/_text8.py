"""What the two text8 scripts share: their options, the text, the weights and the report."""

from collections.abc import Callable, Iterator

import numpy as np

from nplayers import (
    Batch,
    Callback,
    InputError,
    LogUniformSampler,
    SampledSoftmaxWithLoss,
    Sampler,
    Trainer,
)
from nplayers.contract import Floats, Ids
from nplayers.team import one_blas_thread
from word2vec import Corpus, WordVectors, create_contexts_target, read_corpus
from word2vec.cli.console import Args, Parser, download_progress, note, show
from word2vec.cli.options import add_folder_options, positive, seed
from word2vec.cli.training import summary
from word2vec.text.datasets import locate
from word2vec.text.vocabulary import load_words
from word2vec.training.folder import RunFolder
from word2vec.vectors.word_vectors import unit_length

SETTINGS = {  # as published
    "vocab_size": (50_000, "words, UNK included"),
    "window_size": (3, "all the words of a window, its centre included"),
    "dim": (128, "numbers in a vector"),
    "candidates": (64, "drawn for each batch"),
    "batch": (128, "examples a step"),
    "lr": (1.0, "Adagrad's learning rate"),
    "epochs": (1, "passes over the text"),
    "seed": (1, "for all random draws"),
}
Examples = Callable[[Ids, Ids, np.random.Generator], tuple[Ids, Ids]]


def make_parser(description: str | None) -> Parser:
    parser = Parser(description=description)
    parser.add_argument("corpus", nargs="?", default="text8", help="default: download text8")
    parser.add_argument("--vocabulary", metavar="FILE", help="a saved vocabulary.txt to use")
    parser.add_argument("--encoding", default="utf-8")
    add_folder_options(parser)
    for name, (default, text) in SETTINGS.items():
        kind = seed if name == "seed" else positive(type(default))
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=kind,
            default=default,
            help=f"{text} (default: {default})",
        )
    return parser


def read_text(args: Args) -> Corpus:
    """Rare words become UNK, id 0, and windows run across line ends."""
    if args.window_size < 3 or args.window_size % 2 == 0:
        raise InputError(f"--window-size must be odd and at least 3, not {args.window_size}")
    corpus = read_corpus(
        locate(args.corpus, download_progress()),
        min_count=1,
        max_vocab=args.vocab_size,
        encoding=args.encoding,
        unknown="UNK",
        words=load_words(args.vocabulary) if args.vocabulary else None,
    )
    corpus.ids = corpus.ids[corpus.ids >= 0]
    create_contexts_target(corpus.ids[: args.window_size], args.window_size // 2)  # or refuse
    note(f"{summary(corpus)}; {corpus.vocabulary.counts[0]:,} words are UNK")
    return corpus


def make_layers(args: Args, V: int) -> tuple[Floats, SampledSoftmaxWithLoss, Sampler]:
    """Embeddings uniform in ±1; output weights truncated normal, with biases that are learned."""
    rng = np.random.default_rng(args.seed)
    W_in = rng.uniform(-1, 1, (V, args.dim)).astype(np.float32)
    W_out = rng.standard_normal((V, args.dim), np.float32)
    while (far := np.abs(W_out) > 2).any():  # drawn again, not clipped
        W_out[far] = rng.standard_normal(far.sum())
    sampler = LogUniformSampler(V, min(args.candidates, V))
    loss = SampledSoftmaxWithLoss(W_out / args.dim**0.5, sampler, np.zeros(V, np.float32))
    return W_in, loss, sampler


def batches(
    args: Args, ids: Ids, examples: Examples, sampler: Sampler, epoch: int
) -> Iterator[Batch]:
    """Slide the window over the text in order; `examples` turns windows into examples."""
    rng, w = np.random.default_rng([args.seed, epoch]), args.window_size // 2
    windows, block = len(ids) - 2 * w, 256 * args.batch
    for start in range(0, windows, block):
        contexts, target = examples(
            *create_contexts_target(ids[start : start + block + 2 * w], w), rng
        )
        for i in range(0, len(target), args.batch):
            inputs = contexts[i : i + args.batch], target[i : i + args.batch]
            done = start + min(block, windows - start) * i / len(target)
            yield Batch((*inputs, sampler.draw_distinct(rng)), progress=done / windows)


class Report(Callback):
    """The running loss every 10,000 steps, and after each epoch the neighbours of 8 words."""

    def __init__(self, words: list[str], W_in: Floats, seed: int) -> None:
        self.words, self.W_in = words, W_in
        ids = np.random.default_rng(seed).permutation(np.arange(1, min(1000, len(words))))
        self.watched = [words[i] for i in ids[:8]]

    def on_step(self, trainer: Trainer) -> None:
        at = trainer.position
        if at.batch % 10_000 == 0:
            show(f"step {at.batch:,}: running loss {at.since_epoch[0] / at.since_epoch[1]:.3f}")

    def on_epoch(self, trainer: Trainer) -> None:
        row = trainer.history[-1]
        show(
            f"epoch {row['epoch']}: running loss {row['running']:.3f} after {row['seconds']:.1f} s"
        )
        nearest = WordVectors(self.words, self.W_in).neighbours(self.watched, 4)
        for word, near in zip(self.watched, nearest, strict=True):
            show(f"  {word} -> " + ", ".join(f"{other} {cosine:.3f}" for other, cosine in near))


def train(
    args: Args,
    folder: RunFolder,
    corpus: Corpus,
    trainer: Trainer,
    examples: Examples,
    sampler: Sampler,
) -> None:
    """Train from the start or from the checkpoint, and write the results."""
    words, W_in = corpus.vocabulary.words, trainer.model.params[0]
    settings = {name: getattr(args, name, None) for name in (*SETTINGS, "num_skips")}
    settings |= {"model": type(trainer.model).__name__, "loss": "log-uniform sampled softmax"}

    def stream(epoch: int) -> Iterator[Batch]:
        return batches(args, corpus.ids, examples, sampler, epoch)

    trainer.callbacks.append(Report(words, W_in, args.seed))
    about = {"corpus": corpus.fingerprint(), "words": words, "settings": settings}
    folder.begin(trainer, about, next(stream(0)).inputs)
    with one_blas_thread():
        trainer.fit_stream(stream, args.epochs - trainer.position.epoch, eval_interval=100)

    folder.finish(trainer, WordVectors(words, W_in))
    unit = WordVectors(words, unit_length(W_in))
    folder.write("embeddings.txt", lambda path: unit.save(path, "matrix", decimals=5))
    show(f"results are in {folder.path}")
