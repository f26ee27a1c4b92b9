"""The `word2vec` command: parse, call the library, print."""

import atexit
import gc
import sys
from collections.abc import Sequence

from nplayers import InputError
from word2vec.cli import compare, evaluation, files, pictures, queries, trace, training
from word2vec.cli.console import Args, Parser, as_flags, guarded, note
from word2vec.vectors.gensim_names import check_arguments


def make_parser() -> Parser:
    parser = Parser(prog="word2vec", description="Train, query, score and plot word vectors.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (training, queries, evaluation, compare, files, pictures, trace):
        module.add_commands(commands)
    parser.set_defaults(action=lambda _: parser.print_help())
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Python's last search for garbage, among matplotlib's objects, would take a tenth of a second.
    atexit.register(gc.freeze)
    args = _parse(arguments)
    return guarded(lambda: args.action(args))


def _parse(arguments: Sequence[str] | None) -> Args:
    """As `parse_args`, but an option of gensim's is answered with ours."""
    parser = make_parser()
    args, unknown = parser.parse_known_args(arguments)
    if args.action in (training.train_vectors, training.list_vocabulary):
        flags = [each.partition("=")[0] for each in unknown if each.startswith("-")]
        try:
            check_arguments(flag.lstrip("-").replace("-", "_") for flag in flags)
        except InputError as error:
            note(f"error: {as_flags(str(error))}")
            sys.exit(2)
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return args
