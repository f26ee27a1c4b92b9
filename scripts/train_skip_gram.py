"""The text8 experiment for skip-gram, with its published settings: sampled softmax and Adagrad."""

import sys
from functools import partial

import _text8
import numpy as np

from nplayers import Adagrad, InputError, Trainer
from nplayers.contract import Ids
from word2vec import SkipGram
from word2vec.cli.console import guarded
from word2vec.cli.options import open_folder


def examples(
    contexts: Ids, centres: Ids, rng: np.random.Generator, num_skips: int = 2
) -> tuple[Ids, Ids]:
    """Each centre predicts `num_skips` different words of its window, one an example."""
    chosen = rng.permuted(contexts, axis=1)[:, :num_skips]
    return chosen.reshape(-1, 1), centres.repeat(num_skips)


def main() -> None:
    parser = _text8.make_parser(__doc__)
    parser.add_argument("--num-skips", type=int, default=2, help="examples a window (default: 2)")
    args = parser.parse_args()
    if args.window_size > 2 and not 0 < args.num_skips < args.window_size:
        raise InputError(f"--num-skips must be from 1 to {args.window_size - 1}")
    folder = open_folder(args, "skip-gram")
    corpus = _text8.read_text(args)

    W_in, loss, sampler = _text8.make_layers(args, len(corpus.vocabulary))
    trainer = Trainer(SkipGram(W_in, loss), Adagrad(args.lr, initial=0.1))
    _text8.train(
        args, folder, corpus, trainer, partial(examples, num_skips=args.num_skips), sampler
    )


if __name__ == "__main__":
    sys.exit(guarded(main))
