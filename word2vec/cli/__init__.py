"""The `word2vec` command: parse, call the library, print."""

import atexit
import gc
from collections.abc import Sequence

from word2vec.cli import evaluation, files, pictures, queries, trace, training
from word2vec.cli.console import Parser, guarded


def make_parser() -> Parser:
    parser = Parser(prog="word2vec", description="Train, query, score and plot word vectors.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (training, queries, evaluation, files, pictures, trace):
        module.add_commands(commands)
    parser.set_defaults(action=lambda _: parser.print_help())
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Python's last search for garbage, among matplotlib's objects, would take a tenth of a second.
    atexit.register(gc.freeze)
    args = make_parser().parse_args(arguments)
    return guarded(lambda: args.action(args))
