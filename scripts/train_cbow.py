"""The text8 experiment for CBOW, with its published settings: sampled softmax and Adagrad."""

import sys

import _text8
import numpy as np

from nplayers import Adagrad, Trainer
from nplayers.contract import Ids
from word2vec import CBOW
from word2vec.cli.console import guarded
from word2vec.cli.options import open_folder


def examples(contexts: Ids, centres: Ids, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """Each window is one example: (anarchism, as) -> originated."""
    return contexts, centres


def main() -> None:
    args = _text8.make_parser(__doc__).parse_args()
    folder = open_folder(args, "cbow")
    corpus = _text8.read_text(args)

    W_in, loss, sampler = _text8.make_layers(args, len(corpus.vocabulary))
    trainer = Trainer(CBOW(W_in, loss), Adagrad(args.lr, initial=0.1))
    _text8.train(args, folder, corpus, trainer, examples, sampler)


if __name__ == "__main__":
    sys.exit(guarded(main))
