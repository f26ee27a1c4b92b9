"""Rerun the experiments of Mikolov, Chen, Corrado and Dean (2013) on a corpus of your own.

Each prints a Markdown table. docs/paper.md sets the results beside the published ones.
"""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any

import numpy as np
from benchmarks._steps import seconds_a_word, zipf_corpus
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import Adagrad, Batch, LinearFall, Trainer
from word2vec import (
    HiddenLayerCBOW,
    Run,
    Settings,
    UnknownWordError,
    WordVectors,
    evaluate,
    read_corpus,
    train,
)
from word2vec.cli.console import Args, Parser, guarded
from word2vec.evaluation import SentenceCompletion, load_test
from word2vec.training.settings import LOSSES

RELATIONS = [  # Table 8: an example pair, and three words to ask about
    "france paris italy japan florida",
    "big bigger small cold quick",
    "miami florida baltimore dallas kona",
    "einstein scientist messi mozart picasso",
    "sarkozy france berlusconi merkel koizumi",
    "copper cu zinc gold uranium",
    "berlusconi silvio sarkozy putin obama",
    "microsoft windows google ibm apple",
    "microsoft ballmer google ibm apple",
    "japan sushi germany france usa",
]


def row(*cells: Any, header: bool = False) -> None:
    print("\n" * header + "| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|---" * len(cells) + "|")


def percent(result: dict[str, Any]) -> str:
    return "none" if result["score"] is None else f"{100 * result['score']:.1f}"


def dimensions(args: Args) -> None:
    """Table 2: CBOW's accuracy against dimension and amount of text, in the top 30,000 words."""
    corpus = read_corpus(args.corpus, max_vocab=30_000, encoding=args.encoding)
    words = np.array(corpus.vocabulary.words, object)
    sizes = [len(corpus.ids) // share for share in (8, 4, 2, 1)]
    row("dimensions", *(f"{size / 1e6:.1f}M words" for size in sizes), header=True)
    for dim in (50, 100, 300):
        cells = []
        for size in sizes:
            lines = np.split(corpus.ids[:size], np.flatnonzero(corpus.ids[:size] < 0))
            text = (words[line[line >= 0]] for line in lines)
            run = train(text, model="cbow", dim=dim, window=4, epochs=3, min_count=1)
            cells.append(percent(evaluate(run, args.test)))
        row(dim, *cells)


def hidden_layer_vectors(args: Args, window: int = 4, epochs: int = 3) -> WordVectors:
    """The hidden-layer model: 100 dimensions, 100 hidden units and sampled softmax."""
    corpus = read_corpus(args.corpus, encoding=args.encoding)
    run = Run(Settings(model="cbow").fitted_to(corpus.vocabulary), corpus.vocabulary)
    rng, ids = np.random.default_rng(1), corpus.ids[corpus.ids >= 0]
    W = rng.normal(0, (window * 100) ** -0.5, (2 * window * 100, 100)).astype(np.float32)
    run.W_in *= 10
    model = HiddenLayerCBOW(run.W_in, W, np.zeros(100, np.float32), run.model.loss)

    def batches(epoch: int) -> Iterator[Batch]:
        windows = sliding_window_view(ids[rng.random(len(ids)) < run.keep[ids]], 2 * window + 1)
        order = rng.permutation(len(windows))
        steps = order[: len(order) // 1024 * 1024].reshape(-1, 16, 64)  # 64 share candidates
        for i, chosen in enumerate(windows[step] for step in steps):
            inputs = (
                np.delete(chosen, window, -1),
                chosen[..., window],
                run.sampler and run.sampler.draw(16, rng=rng),
            )
            yield Batch(inputs, np.full(16, 64.0), i / len(steps))

    optimizer = Adagrad(initial=1, per_row=True)
    optimizer.scale_rate(run.W_out, 0.5)
    optimizer.scale_rate(W, 0.002)  # every example moves it; at a larger rate the ReLUs die
    optimizer.scale_rate(model.hidden.b, 0)
    trainer = Trainer(
        model,
        optimizer,
        schedule=LinearFall(0.3, [epochs]),
        summed=True,
        workers=run.settings.workers,
    )
    trainer.fit_stream(batches, epochs)
    return WordVectors(corpus.vocabulary.words, run.W_in)


def architectures(args: Args) -> None:
    """Tables 3 and 8: the three models' input vectors, and the relations that skip-gram learns."""
    options = {"epochs": 3, "encoding": args.encoding}
    skip_gram = train(args.corpus, window=10, **options)
    row("model", "semantic", "syntactic", "total", "questions", header=True)
    for name, vectors in (
        ("hidden layer", hidden_layer_vectors(args)),
        ("CBOW", train(args.corpus, model="cbow", window=4, **options).table("input")),
        ("skip-gram", skip_gram.table("input")),
    ):
        result = evaluate(vectors, args.test)
        row(
            name,
            *map(percent, (result["semantic"], result["syntactic"], result)),
            result["answered"],
        )

    row("example", "answers", header=True)
    for a, b, *asked in map(str.split, RELATIONS):
        answers = []
        for c in asked:
            with suppress(UnknownWordError):
                answers.append(f"{c}: {skip_gram.vectors.analogy(a, b, c)[0][0]}")
        row(f"{a}: {b}", ", ".join(answers) or "(not in the vocabulary)")


def cost(args: Args) -> None:
    """Microseconds for each centre word on one worker, against the size of the vocabulary."""
    row("model", "V", "log₂ V", *LOSSES, header=True)
    for model in ("cbow", "skip-gram"):
        for V in (1_000, 10_000, 100_000):
            cells, corpus = [], zipf_corpus(V, 2_000_000)
            for loss in LOSSES:
                options = {"model": model, "loss": loss, "workers": 1, "sample": 0}
                cells.append(f"{1e6 * seconds_a_word(corpus, 0.6, **options):.1f}")
            row(model, f"{V:,}", f"{math.log2(V):.1f}", *cells)


def completion(args: Args) -> None:
    """Table 7: sentence completion. The first half of the questions is for choosing settings."""
    test = load_test(args.test)
    if not isinstance(test, SentenceCompletion):
        sys.exit(f"error: {args.test} holds no sentences with a gap")
    settings: dict[str, Any] = {"dim": 300, "window": 10, "epochs": 3, "sample": 1e-4}
    run = train(
        args.corpus,
        args.out,
        resume=bool(args.out),
        encoding=args.encoding,
        join_lines=True,
        **settings,
    )
    row("questions", "accuracy", "sampling error", header=True)
    middle = len(test.questions) // 2
    for name, questions in (
        ("first half", test.questions[:middle]),
        ("last half", test.questions[middle:]),
    ):
        half = copy(test)
        half.questions = questions
        share = half.score(run.vectors, run=run)["correct"] / len(questions)
        row(
            name,
            f"{100 * share:.1f}",
            f"{100 * math.sqrt(share * (1 - share) / len(questions)):.1f}",
        )


def main() -> None:
    parser = Parser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="EXPERIMENT")
    for experiment in (dimensions, architectures, cost, completion):
        command = commands.add_parser(experiment.__name__, help=experiment.__doc__)
        command.set_defaults(experiment=experiment)
        if experiment is not cost:
            command.add_argument("corpus")
            command.add_argument("test", help="the questions")
            command.add_argument("--encoding", default="utf-8")
        if experiment is completion:
            command.add_argument("--out", metavar="DIR", help="keep the run, or go on from it")
    args = parser.parse_args()
    args.experiment(args)


if __name__ == "__main__":
    sys.exit(guarded(main))
