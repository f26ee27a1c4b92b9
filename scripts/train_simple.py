"""Skip-gram or CBOW from one-hot vectors, with Adam, on a sentence or a small file."""

import os
import re
import sys
import zlib

import numpy as np

from nplayers import Adam, InputError, Trainer
from word2vec import (
    SimpleCBOW,
    SimpleSkipGram,
    WordVectors,
    convert_one_hot,
    create_contexts_target,
    preprocess,
)
from word2vec.cli.console import Args, Parser, guarded, note, show
from word2vec.cli.options import add_folder_options, open_folder, positive, seed
from word2vec.text.reading import read_text

SETTINGS = {"window": 1, "hidden": 5, "batch": 3, "epochs": 1000}
MOST_NUMBERS = 100_000_000  # in the one-hot arrays


def parse() -> Args:
    parser = Parser(description=__doc__)
    parser.add_argument(
        "text", nargs="?", default="You say goodbye and I say hello.", help="a sentence or a file"
    )
    parser.add_argument("--model", choices=("skip-gram", "cbow"), default="skip-gram")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--seed", type=seed, default=1)
    add_folder_options(parser)
    for name, default in SETTINGS.items():
        parser.add_argument(
            f"--{name}", type=positive(int), default=default, help=f"default: {default}"
        )
    return parser.parse_args()


def main() -> None:
    args = parse()
    folder = open_folder(args, "simple")
    is_file = os.path.isfile(args.text) or re.fullmatch(r"\S+|.*\.txt", args.text)
    corpus, word_to_id, id_to_word = preprocess(
        read_text(args.text, args.encoding) if is_file else args.text
    )
    V = len(word_to_id)
    if len(corpus) * (2 * args.window + 1) * V > MOST_NUMBERS:
        raise InputError(
            f"{len(corpus):,} words are too many for one-hot vectors: use word2vec train"
        )
    contexts, target = create_contexts_target(corpus, args.window)
    contexts, target = convert_one_hot(contexts, V), convert_one_hot(target, V)

    rng = np.random.default_rng(args.seed)
    model = (SimpleCBOW if args.model == "cbow" else SimpleSkipGram)(V, args.hidden, rng)
    trainer = Trainer(model, Adam(), rng=rng)
    settings = {name: getattr(args, name) for name in (*SETTINGS, "model", "seed")}
    words = list(id_to_word.values())
    about = {
        "corpus": zlib.crc32(" ".join(words).encode() + corpus.tobytes()),
        "words": words,
        "settings": settings,
    }
    folder.begin(trainer, about, (contexts[: args.batch], target[: args.batch]))
    trainer.fit(contexts, target, args.epochs - trainer.position.epoch, args.batch)

    folder.finish(trainer, WordVectors(words, model.word_vecs))
    for word_id, word in id_to_word.items():
        show(word, *(f"{x:.3f}" for x in model.word_vecs[word_id]))
    first, last = trainer.history[0]["loss"], trainer.history[-1]["running"]
    note(f"the loss fell from {first:.3f} to {last:.3f}; results are in {folder.path}")


if __name__ == "__main__":
    sys.exit(guarded(main))
