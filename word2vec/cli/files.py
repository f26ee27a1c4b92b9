"""The commands that work on whole files: convert and download."""

import os

from nplayers import InputError
from word2vec import download
from word2vec.cli.console import Args, Commands, add_command, download_progress, note, show
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.text.datasets import DATASETS
from word2vec.vectors.formats import FORMATS, format_for


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "convert", convert)
    add_vectors(parser)
    parser.add_argument(
        "out", metavar="OUT", help="a name ending in .bin, .txt or .vec, and maybe .gz"
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="in place of the one that the name implies"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")

    parser = add_command(commands, "download", fetch)
    parser.add_argument("names", nargs="+", choices=DATASETS)


def convert(args: Args) -> None:
    """Write vectors in another format."""
    format_for(args.out, args.format)  # a wrong name is refused before the slow loading
    if os.path.isfile(args.out) and os.path.getsize(args.out) and not args.overwrite:
        raise InputError(f"{args.out} exists: name another file, or add --overwrite")
    vectors = load_vectors(args)
    vectors.save(args.out, args.format)
    note(f"wrote {len(vectors):,} words of {vectors.matrix.shape[1]} dimensions to {args.out}")


def fetch(args: Args) -> None:
    """Fetch data sets into the cache, and print their paths."""
    for name in args.names:
        show(download(name, download_progress()))
