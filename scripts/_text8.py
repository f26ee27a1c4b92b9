"""The chores of the two text8 scripts: options, checks, and what they print and write."""

import numpy as np
from _common import Setting, parser_for

from nplayers import Callback, InputError, Trainer
from nplayers.contract import Floats
from word2vec import Corpus, WordVectors
from word2vec.cli.console import Parser, note, show
from word2vec.cli.training import summary
from word2vec.text import spelling_format_1, tokenizers
from word2vec.text.tokenizers import Tokenizer
from word2vec.training.folder import RunFolder
from word2vec.vectors.word_vectors import unit_length

LOSS_NAME = "log-uniform sampled softmax"  # as a checkpoint records it


def text8_parser(settings: list[Setting], description: str | None) -> Parser:
    parser = parser_for(settings, description)
    parser.add_argument("corpus", nargs="?", default="text8", help="default: download text8")
    parser.add_argument("--vocabulary", metavar="FILE", help="a saved vocabulary.txt to use")
    return parser


def check_window(window_size: int) -> None:
    if window_size < 3 or window_size % 2 == 0:
        raise InputError(f"--window-size must be odd and at least 3, not {window_size}")


def describe(corpus: Corpus, window_size: int) -> None:
    """Say what was read, or refuse a text that does not fill one window."""
    if len(corpus.ids) < window_size:
        raise InputError(
            f"a window of {window_size // 2} needs {window_size} words, not {len(corpus.ids)}"
        )
    note(f"{summary(corpus)}; {corpus.vocabulary.counts[0]:,} words are UNK")


def truncated_normal(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    """Standard normal numbers within ±2. As in TensorFlow, the others are drawn again."""
    numbers = rng.standard_normal(shape, np.float32)
    too_far = np.abs(numbers) > 2
    while too_far.any():
        numbers[too_far] = rng.standard_normal(too_far.sum())
        too_far = np.abs(numbers) > 2
    return numbers


class Report(Callback):
    """The running loss every 10,000 steps, and after each epoch the neighbours of 8 words."""

    def __init__(self, words: list[str], word_vecs: Floats, seed: int) -> None:
        self.words = words
        self.word_vecs = word_vecs
        frequent_ids = np.arange(1, min(1000, len(words)))  # id 0 is UNK
        watched_ids = np.random.default_rng(seed).permutation(frequent_ids)[:8]
        self.watched = [words[i] for i in watched_ids]

    def on_step(self, trainer: Trainer) -> None:
        position = trainer.position
        if position.batch % 10_000 == 0:
            total_loss, total_weight = position.since_epoch
            show(f"step {position.batch:,}: running loss {total_loss / total_weight:.3f}")

    def on_epoch(self, trainer: Trainer) -> None:
        row = trainer.history[-1]
        show(
            f"epoch {row['epoch']}: running loss {row['running']:.3f} after {row['seconds']:.1f} s"
        )
        rankings = WordVectors(self.words, self.word_vecs).neighbours(self.watched, 4)
        for word, ranking in zip(self.watched, rankings, strict=True):
            neighbours = ", ".join(f"{other} {cosine:.3f}" for other, cosine in ranking)
            show(f"  {word} -> {neighbours}")


def write_embeddings(folder: RunFolder, vectors: WordVectors) -> None:
    """embeddings.txt, as the published run wrote it: unit-length rows without their words."""
    unit_vectors = WordVectors(vectors.words, unit_length(vectors.matrix))
    folder.write("embeddings.txt", lambda path: unit_vectors.save(path, "matrix", decimals=5))


def tokenizer_for(folder: RunFolder) -> Tokenizer:
    """A run of format 1 must spell its text as it did then, or it could not resume."""
    return spelling_format_1.words if folder.reading_format == 1 else tokenizers.words
