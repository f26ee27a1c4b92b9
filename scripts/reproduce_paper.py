"""Rerun the experiments of Mikolov, Chen, Corrado and Dean (2013) on a corpus of your own.

Each prints a Markdown table. docs/paper.md sets the results beside the published ones.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy

import numpy as np
from benchmarks._steps import seconds_a_word, zipf_corpus
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import Adagrad, Batch, InputError, LinearFall, Trainer
from word2vec import (
    Corpus,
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
from word2vec.text.corpus import BREAK
from word2vec.training.parts import LOSSES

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


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()  # Markdown needs a blank line before a table.
    print_row(*titles)
    print("|---" * len(titles) + "|")


def percent(fraction: float | None) -> str:
    """A score is None when no question could be answered."""
    return "none" if fraction is None else f"{100 * fraction:.1f}"


def first_lines(corpus: Corpus, length: int) -> Iterator[Iterable[str]]:
    """The text of the corpus's first `length` ids, as the words of each line."""
    words = np.array(corpus.vocabulary.words, object)
    ids = corpus.ids[:length]
    for line in np.split(ids, np.flatnonzero(ids == BREAK)):
        yield words[line[line != BREAK]]


def dimensions(args: Args) -> None:
    """Table 2: CBOW's accuracy against dimension and amount of text, in the top 30,000 words."""
    corpus = read_corpus(args.corpus, max_vocab=30_000, encoding=args.encoding, join_lines=False)
    lengths = [len(corpus.ids) // divisor for divisor in (8, 4, 2, 1)]
    print_header("dimensions", *(f"{length / 1e6:.1f}M words" for length in lengths))
    for dim in (50, 100, 300):
        accuracies = []
        for length in lengths:
            text = first_lines(corpus, length)
            run = train(text, model="cbow", dim=dim, window=4, epochs=3, min_count=1)
            accuracies.append(percent(evaluate(run, args.test)["score"]))
        print_row(dim, *accuracies)


def hidden_layer_vectors(args: Args, window: int = 4, epochs: int = 3) -> WordVectors:
    """The hidden-layer model: 100 dimensions, 100 hidden units and sampled softmax."""
    dim = 100  # of the hidden layer too, so that it can feed CBOW's loss
    groups = 16  # in a step
    group_size = 64  # examples that share their candidates

    corpus = read_corpus(args.corpus, encoding=args.encoding)
    ids = corpus.ids[corpus.ids != BREAK]
    rng = np.random.default_rng(1)

    # An untrained CBOW run lends its two tables, its loss and its sampler.
    run = Run(Settings(model="cbow", dim=dim), corpus.vocabulary)
    sampler = run.sampler
    assert sampler is not None
    run.W_in *= 10  # CBOW's start is too faint to pass through a hidden layer.
    context_size = 2 * window * dim
    deviation = (context_size / 2) ** -0.5  # He's rule for a layer before a ReLU
    W_hidden = rng.normal(0, deviation, (context_size, dim)).astype(np.float32)
    b_hidden = np.zeros(dim, np.float32)
    model = HiddenLayerCBOW(run.W_in, W_hidden, b_hidden, run.model.loss)

    def batches(epoch: int) -> Iterator[Batch]:
        subsampled = ids[rng.random(len(ids)) < run.keep[ids]]
        windows = sliding_window_view(subsampled, 2 * window + 1)
        steps = len(windows) // (groups * group_size)  # The windows left over are dropped.
        order = rng.permutation(len(windows))[: steps * groups * group_size]
        group_weights = np.full(groups, float(group_size))
        for step, chosen in enumerate(order.reshape(steps, groups, group_size)):
            chosen_windows = windows[chosen]
            contexts = np.delete(chosen_windows, window, axis=-1)
            target = chosen_windows[..., window]
            candidates = sampler.draw(groups, rng=rng)
            yield Batch((contexts, target, candidates), group_weights, progress=step / steps)

    optimizer = Adagrad(initial=1, per_row=True)
    optimizer.scale_rate(run.W_out, 0.5)
    # Every example moves the hidden layer, and at a larger rate its ReLUs die.
    optimizer.scale_rate(W_hidden, 0.002)
    optimizer.scale_rate(b_hidden, 0)
    trainer = Trainer(
        model,
        optimizer,
        schedule=LinearFall(0.3, [epochs]),
        summed=True,
        workers=run.settings.workers,
    )
    trainer.fit_stream(batches, epochs)
    return WordVectors(corpus.vocabulary.words, run.W_in)


def print_relations(vectors: WordVectors) -> None:
    print_header("example", "answers")
    for relation in RELATIONS:
        example, its_answer, *asked_words = relation.split()
        answers = []
        for asked in asked_words:
            with suppress(UnknownWordError):  # A small corpus lacks some of the paper's words.
                best_word, _ = vectors.analogy(example, its_answer, asked)[0]
                answers.append(f"{asked}: {best_word}")
        print_row(f"{example}: {its_answer}", ", ".join(answers) or "(not in the vocabulary)")


def architectures(args: Args) -> None:
    """Tables 3 and 8: the three models' input vectors, and the relations that skip-gram learns."""
    skip_gram = train(args.corpus, window=10, epochs=3, encoding=args.encoding)
    cbow = train(args.corpus, model="cbow", window=4, epochs=3, encoding=args.encoding)
    input_vectors = {
        "hidden layer": hidden_layer_vectors(args),
        "CBOW": cbow.table("input"),
        "skip-gram": skip_gram.table("input"),
    }
    print_header("model", "semantic", "syntactic", "total", "questions")
    for name, vectors in input_vectors.items():
        result = evaluate(vectors, args.test)
        # A test whose sections do not tell the two kinds apart has only a total.
        semantic = percent(result["semantic"]["score"]) if "semantic" in result else "-"
        syntactic = percent(result["syntactic"]["score"]) if "syntactic" in result else "-"
        print_row(name, semantic, syntactic, percent(result["score"]), result["answered"])
    print_relations(skip_gram.vectors)


def cost(args: Args) -> None:
    """Microseconds for each centre word on one worker, against the size of the vocabulary."""
    print_header("model", "V", "log₂ V", *LOSSES)
    for model in ("cbow", "skip-gram"):
        for vocab_size in (1_000, 10_000, 100_000):
            corpus = zipf_corpus(vocab_size, length=2_000_000)
            microseconds = []
            for loss in LOSSES:
                seconds = seconds_a_word(corpus, 0.6, model=model, loss=loss, workers=1, sample=0)
                microseconds.append(f"{1e6 * seconds:.1f}")
            print_row(model, f"{vocab_size:,}", f"{math.log2(vocab_size):.1f}", *microseconds)


def completion(args: Args) -> None:
    """Table 7: sentence completion. The first half of the questions is for choosing settings."""
    test = load_test(args.test)
    if not isinstance(test, SentenceCompletion):
        raise InputError(f"{args.test} holds no sentences with a gap")
    run = train(
        args.corpus,
        args.out,
        resume=bool(args.out),
        encoding=args.encoding,
        join_lines=True,
        dim=300,
        window=10,
        epochs=3,
        sample=1e-4,
    )
    middle = len(test.questions) // 2
    halves = {"first half": test.questions[:middle], "last half": test.questions[middle:]}
    print_header("questions", "accuracy", "sampling error")
    for name, questions in halves.items():
        half_test = copy(test)
        half_test.questions = questions
        accuracy = half_test.score(run.vectors, run=run)["correct"] / len(questions)
        standard_error = math.sqrt(accuracy * (1 - accuracy) / len(questions))
        print_row(name, percent(accuracy), percent(standard_error))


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
