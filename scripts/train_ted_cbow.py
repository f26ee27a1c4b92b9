"""CBOW with a hidden layer on TED transcripts, with its published settings."""

import re
import sys
from itertools import islice

import numpy as np

from nplayers import SGD, Callback, FullSoftmaxWithLoss, Trainer
from nplayers.contract import Floats
from nplayers.team import one_blas_thread
from word2vec import (
    HiddenLayerCBOW,
    UnknownWordError,
    WordVectors,
    create_contexts_target,
    read_corpus,
)
from word2vec.cli.console import Args, Parser, download_progress, guarded, note, show
from word2vec.cli.options import add_folder_options, open_folder, positive, seed
from word2vec.text.datasets import locate
from word2vec.text.sources import read_sources

SETTINGS = {"words": 10_000, "window": 4, "dim": 300, "hidden": 512, "lr": 0.01, "epochs": 20}


def clean(text: str, limit: int) -> list[str]:
    """The first words, without cues in round brackets such as (Laughter)."""
    text = re.sub(r"\([^)]*(\))?", lambda found: "" if found[1] else found[0], text)
    return [word[0] for word in islice(re.finditer("[a-z0-9]+", text.lower()), limit)]


def make_model(V: int, C: int, H: int, D: int, rng: np.random.Generator) -> HiddenLayerCBOW:
    """Embeddings are standard normal; weights and biases are uniform in ±1 / √inputs."""

    def uniform(inputs: int, *shape: int) -> Floats:
        return np.asarray(rng.uniform(-1, 1, shape) / inputs**0.5, np.float32)

    loss = FullSoftmaxWithLoss(uniform(D, V, D), uniform(D, V))
    W_in = rng.standard_normal((V, H), np.float32)
    return HiddenLayerCBOW(W_in, uniform(C * H, C * H, D), uniform(C * H, D), loss)


class Report(Callback):
    def on_epoch(self, trainer: Trainer) -> None:
        row = trainer.history[-1]
        show(f"epoch {row['epoch']}: loss {row['running']:.4f} after {row['seconds']:.0f} s")


def parse() -> Args:
    parser = Parser(description=__doc__)
    parser.add_argument(
        "corpus", nargs="?", default="ted", help="TED's XML or plain text (default: download)"
    )
    parser.add_argument("--pair", nargs=2, default=["she", "he"], metavar="WORD", help="to compare")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--seed", type=seed, default=1)
    add_folder_options(parser)
    for name, default in SETTINGS.items():
        parser.add_argument(
            f"--{name}", type=positive(type(default)), default=default, help=f"default: {default}"
        )
    return parser.parse_args()


def main() -> None:
    args = parse()
    folder = open_folder(args, "ted")
    text = "".join(read_sources([locate(args.corpus, download_progress())], args.encoding))
    corpus = read_corpus([clean(text, args.words)], min_count=1)
    contexts, target = create_contexts_target(corpus.ids[corpus.ids >= 0], args.window)
    words = corpus.vocabulary.words
    note(f"{len(target):,} examples, {len(words):,} distinct words")

    rng = np.random.default_rng(args.seed)
    model = make_model(len(words), 2 * args.window, args.dim, args.hidden, rng)
    trainer = Trainer(model, SGD(args.lr), callbacks=[Report()], rng=rng)
    settings = {name: getattr(args, name) for name in (*SETTINGS, "seed")} | {
        "model": "hidden-layer"
    }
    about = {"corpus": corpus.fingerprint(), "words": words, "settings": settings}
    folder.begin(trainer, about, (contexts[:1], target[:1]))
    epochs = args.epochs - trainer.position.epoch
    with one_blas_thread():
        trainer.fit(contexts, target, epochs, batch_size=1, eval_interval=200, shuffle=False)

    vectors = WordVectors(words, model.word_vecs)
    folder.finish(trainer, vectors)
    a, b = args.pair
    try:
        show(f"vector of {a}:", *(f"{x:.3f}" for x in vectors[a][:6]), f"... ({args.dim} numbers)")
        show(f"nearest to {a}:", *(f"{w} {x:.3f}" for w, x in vectors.most_similar(a, topn=1)))
        show(f"similarity of {a} and {b}:", f"{vectors.similarity(a, b):.3f}")
    except UnknownWordError as error:
        show(error)
    show(f"results are in {folder.path}")


if __name__ == "__main__":
    sys.exit(guarded(main))
