"""The command that sets several runs side by side."""

import json
import shutil
import sys
from dataclasses import asdict

from nplayers import InputError
from nplayers.tools.status import StatusLine, inert
from word2vec.cli.console import Args, Commands, add_command, download_progress
from word2vec.cli.evaluation import add_test_options
from word2vec.comparison import compare
from word2vec.text.datasets import locate


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "compare", compare_runs)
    parser.add_argument(
        "runs", nargs="+", metavar="RUN", help="a run's folder, a vector file, or english"
    )
    parser.add_argument(
        "--test",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="tests' files or data sets' names",
    )
    add_test_options(parser)
    parser.add_argument("--encoding", default="utf-8", help="of vector files (default: utf-8)")
    parser.add_argument(
        "--errors", choices=("strict", "replace"), default="strict", help="for bad bytes in them"
    )


def compare_runs(args: Args) -> None:
    """Show how runs' settings differ, and their scores on the words that they all have."""
    downloading = download_progress()
    status = StatusLine()
    try:
        comparison = compare(
            args.runs,
            [locate(path, downloading) for path in args.test],
            args.restrict,
            columns=args.columns,
            test_encoding=args.test_encoding,
            encoding=args.encoding,
            errors=args.errors,
            report=lambda name: status.update(lambda: f"scoring {inert(name)}"),
        )
    finally:
        status.clear()

    if args.json:
        print(json.dumps(asdict(comparison)))
    else:
        # In a file or a pipe, a run stays on one line.
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        print(comparison.table(width))
    if args.test and all(run["mean"] is None for run in comparison.runs):
        raise InputError("too few questions were answered to score any test")
