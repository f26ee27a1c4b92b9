"""The command that scores vectors on tests."""

import json
from pathlib import Path
from typing import Any

from nplayers import InputError
from word2vec import Run
from word2vec.cli.console import Args, Commands, Parser, add_command, download_progress, note, show
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.evaluation import Analogies, SentenceCompletion, load_test
from word2vec.evaluation.common import RESTRICT
from word2vec.text.datasets import locate

POOR_COVERAGE = 0.75  # Below this share of a test's questions, we say what is missing.


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", evaluate)
    add_vectors(parser)
    parser.add_argument("tests", nargs="+", metavar="FILE", help="a test's file or data set's name")
    add_test_options(parser)
    parser.add_argument(
        "--unseen",
        action="store_true",
        help="for a run with subwords: compose vectors for the words that it never saw",
    )


def add_test_options(parser: Parser) -> None:
    """The options that `evaluate` and `compare` share."""
    parser.add_argument(
        "--restrict",
        type=int,
        default=RESTRICT,
        metavar="N",
        help=f"the first N words count (default: {RESTRICT})",
    )
    parser.add_argument(
        "--columns",
        metavar="A,B,C",
        help="names or numbers of two words and a score, or of an analogy's four words",
    )
    parser.add_argument("--test-encoding", default="utf-8", help="of the tests (default: utf-8)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def evaluate(args: Args) -> None:
    """Score vectors on analogies, word pairs or sentence completion."""
    report = download_progress()
    tests = [
        load_test(locate(path, report), args.test_encoding, args.columns) for path in args.tests
    ]
    vectors = load_vectors(args)

    # A whole model completes sentences by prediction; vectors alone can only use cosines.
    wants_model = any(isinstance(test, SentenceCompletion) for test in tests)
    run = None
    can_use_model = not (args.table or args.unseen)
    if wants_model and can_use_model and Path(args.vectors, "checkpoint.npz").exists():
        run = Run.load(args.vectors)

    results = [test.score(vectors, args.restrict, run, args.unseen) for test in tests]
    if args.json:
        print(json.dumps(results))
    else:
        for result in results:
            _show_result(result)

    for result in results:
        if result["answered"] < POOR_COVERAGE * result["total"]:
            note(f"{result['file']}: {_why_unanswered(result, args.restrict)}")
    unscored = [result["file"] for result in results if result["score"] is None]
    if unscored:
        raise InputError(f"too few questions were answered to score {', '.join(unscored)}")


def _why_unanswered(result: dict[str, Any], restrict: int) -> str:
    causes = []
    if result["missing"]:
        causes.append(f"the vectors lack words such as {', '.join(map(repr, result['missing']))}")
    if result["past_restrict"]:
        causes.append(
            f"only the first {restrict:,} vectors count, which leaves out "
            f"{result['past_restrict']:,} of its words: raise --restrict"
        )
    return "; ".join(causes) or "its questions hold no words"


def _show_result(result: dict[str, Any]) -> None:
    """A title, a line for each part of the test, and one for the whole."""
    title = f"{result['file']}: {result['kind']}"
    if "rule" in result:
        title += f" by {result['rule']}"
    show(f"{title} (columns {', '.join(map(str, result['columns']))})")

    parts = dict(result.get("sections", {}))
    for name in ("semantic", "syntactic"):
        if name in result:
            parts[name] = result[name]
    for name, part in parts.items():
        _show_score(name, part)
    _show_score("total" if "correct" in result else "Spearman", result)
    if "unseen" in result:
        show(f"  {_how_unseen_words_count(result)}")


def _how_unseen_words_count(result: dict[str, Any]) -> str:
    text = f"{result['unseen']:,} unseen words are covered by their n-grams"
    if result["kind"] == Analogies.kind:
        text += "; an answer must be in the vocabulary"
    return text


def _show_score(name: str, result: dict[str, Any]) -> None:
    if result["score"] is None:
        score = "none"
    elif "correct" in result:
        score = f"{result['score']:.1%}"
    else:
        score = f"{result['score']:.3f}"
    answered = result["answered"]
    total = result["total"]
    show(f"  {name:<30}{score:>7}   on {answered:,} of {total:,} ({answered / total:.0%} covered)")
