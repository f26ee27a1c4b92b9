"""The commands that work on whole files: evaluate, convert and download."""

import json
import os
from pathlib import Path
from typing import Any

from nplayers import InputError
from word2vec import Run, download
from word2vec.cli.console import Args, Commands, add_command, download_progress, note, show
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.evaluation import SentenceCompletion, load_test
from word2vec.evaluation.common import RESTRICT
from word2vec.text.datasets import DATASETS, locate
from word2vec.vectors.formats import FORMATS, format_for


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", evaluate)
    add_vectors(parser)
    parser.add_argument("tests", nargs="+", metavar="FILE", help="a test's file or data set's name")
    parser.add_argument(
        "--restrict",
        type=int,
        default=RESTRICT,
        metavar="N",
        help=f"the first N words count (default: {RESTRICT})",
    )
    parser.add_argument("--test-encoding", default="utf-8", help="of the tests (default: utf-8)")
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = add_command(commands, "convert", convert)
    add_vectors(parser)
    parser.add_argument(
        "out", metavar="OUT", help="a name ending in .bin, .txt or .vec, and maybe .gz"
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="in place of the one that the name implies"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")

    add_command(commands, "download", fetch).add_argument("names", nargs="+", choices=DATASETS)


def evaluate(args: Args) -> None:
    """Score vectors on analogies, word pairs or sentence completion."""
    tests = [
        load_test(locate(path, download_progress()), args.test_encoding) for path in args.tests
    ]
    vectors, run = load_vectors(args), None
    needs_model = any(isinstance(test, SentenceCompletion) for test in tests) and not args.table
    if needs_model and Path(args.vectors, "checkpoint.npz").exists():
        run = Run.load(args.vectors)
    results = [test.score(vectors, args.restrict, run) for test in tests]
    if args.json:
        print(json.dumps(results))
        return
    for result in results:
        show(
            f"{result['file']}: {result['kind']}"
            + (f" by {result['rule']}" if "rule" in result else "")
        )
        parts = result.get("sections", {}) | {
            k: result[k] for k in ("semantic", "syntactic") if k in result
        }
        for name, part in parts.items():
            if part["total"]:
                show(_line(name, part))
        show(_line("total" if "correct" in result else "Spearman", result))


def _line(name: str, result: dict[str, Any]) -> str:
    score, answered, total = result["score"], result["answered"], result["total"]
    value = "none" if score is None else f"{score:.1%}" if "correct" in result else f"{score:.3f}"
    return f"  {name:<30}{value:>7}   on {answered:,} of {total:,} ({answered / total:.0%} covered)"


def convert(args: Args) -> None:
    """Write vectors in another format."""
    format_for(args.out, args.format)
    if os.path.isfile(args.out) and os.path.getsize(args.out) and not args.overwrite:
        raise InputError(f"{args.out} exists: name another file, or add --overwrite")
    vectors = load_vectors(args)
    vectors.save(args.out, args.format)
    note(f"wrote {len(vectors):,} words of {vectors.matrix.shape[1]} dimensions to {args.out}")


def fetch(args: Args) -> None:
    """Fetch data sets into the cache, and print their paths."""
    for name in args.names:
        show(download(name, download_progress()))
