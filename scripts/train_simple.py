"""Skip-gram or CBOW from one-hot vectors, with Adam, on a sentence or a small file."""

import os
import re
import sys
import zlib

import numpy as np
from _common import Setting, begin_or_resume, chosen, parser_for

from nplayers import Adam, InputError, Trainer
from word2vec import (
    SimpleCBOW,
    SimpleSkipGram,
    WordVectors,
    convert_one_hot,
    create_contexts_target,
    preprocess,
)
from word2vec.cli.console import Args, guarded, note, show
from word2vec.cli.options import open_folder
from word2vec.text.reading import read_text

SETTINGS = [
    Setting("window", 1, "context words on each side"),
    Setting("hidden", 5, "numbers in a vector"),
    Setting("batch", 3, "examples a step"),
    Setting("epochs", 1000, "passes over the text"),
]
MOST_ONE_HOT_NUMBERS = 100_000_000  # 400 MB


def parse_options() -> Args:
    parser = parser_for(SETTINGS, __doc__)
    parser.add_argument(
        "text", nargs="?", default="You say goodbye and I say hello.", help="a sentence or a file"
    )
    parser.add_argument("--model", choices=("skip-gram", "cbow"), default="skip-gram")
    return parser.parse_args()


def names_a_file(text: str) -> bool:
    """One word, or a name in .txt, counts even if it is missing: a mistyped path is no sentence."""
    return os.path.isfile(text) or re.fullmatch(r"\S+|.*\.txt", text) is not None


def main() -> None:
    args = parse_options()
    folder = open_folder(args, "simple")

    # Data
    text = read_text(args.text, args.encoding) if names_a_file(args.text) else args.text
    corpus, word_to_id, _ = preprocess(text)
    words = list(word_to_id)
    vocab_size = len(words)
    if len(corpus) * (2 * args.window + 1) * vocab_size > MOST_ONE_HOT_NUMBERS:
        raise InputError(
            f"{len(corpus):,} words are too many for one-hot vectors: use word2vec train"
        )
    contexts, target = create_contexts_target(corpus, args.window)
    contexts = convert_one_hot(contexts, vocab_size)
    target = convert_one_hot(target, vocab_size)

    # Model
    rng = np.random.default_rng(args.seed)
    model_class = SimpleCBOW if args.model == "cbow" else SimpleSkipGram
    model = model_class(vocab_size, args.hidden, rng)

    # Training
    trainer = Trainer(model, Adam(), rng=rng)
    epochs_left = begin_or_resume(
        folder,
        trainer,
        words=words,
        fingerprint=zlib.crc32(" ".join(words).encode() + corpus.tobytes()),
        settings=chosen(SETTINGS, args, model=args.model),
        example=(contexts[: args.batch], target[: args.batch]),
    )
    trainer.fit(contexts, target, epochs_left, args.batch)

    # Results: the vectors, and the plot of the loss
    folder.finish(trainer, WordVectors(words, model.word_vecs))
    for word, vector in zip(words, model.word_vecs, strict=True):
        numbers = [f"{number:.3f}" for number in vector]
        show(word, *numbers)
    first_loss = trainer.history[0]["loss"]
    last_loss = trainer.history[-1]["running"]
    note(f"the loss fell from {first_loss:.3f} to {last_loss:.3f}; results are in {folder.path}")


if __name__ == "__main__":
    sys.exit(guarded(main))
