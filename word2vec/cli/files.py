"""The commands that work on whole files: convert, embed and download."""

import os

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec import download
from word2vec.cli.console import Args, Commands, add_command, download_progress, note, show
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.text.datasets import DATASETS
from word2vec.text.tokenizers import TOKENIZERS
from word2vec.vectors.formats import FORMATS, format_for
from word2vec.vectors.formats.arrays import is_named_npy, write_array
from word2vec.vectors.formats.words import labels_beside, listing_beside
from word2vec.vectors.text_file import texts_in


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "convert", convert)
    add_vectors(parser)
    parser.add_argument(
        "out",
        metavar="OUT",
        help="a name ending in .bin, .txt or .vec (and maybe .gz), .npy or .tsv",
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="in place of the one that the name implies"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")

    parser = add_command(commands, "embed", embed)
    add_vectors(parser, encoded="TEXTFILE")
    parser.add_argument("text", metavar="TEXTFILE", help="a text a line, or a table; - for stdin")
    parser.add_argument("--out", required=True, metavar="FILE", help="a name ending in .npy")
    parser.add_argument("--column", metavar="NAME", help="of a CSV, TSV or JSON table")
    parser.add_argument("--tokenizer", choices=TOKENIZERS, help="in place of the run's")
    parser.add_argument(
        "--no-pre-normalize",
        dest="pre_normalize",
        action="store_false",
        help="average the words' vectors as they are, not scaled to length 1",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    parser = add_command(commands, "download", fetch)
    parser.add_argument("names", nargs="+", choices=DATASETS)


def convert(args: Args) -> None:
    """Write vectors in another format."""
    format = format_for(args.out, args.format)  # a wrong name is refused before the slow loading
    _check_free(args.out, args.overwrite)
    if format == "projector":
        _check_free(labels_beside(args.out), args.overwrite)
    vectors = load_vectors(args)
    vectors.save(args.out, args.format)
    note(f"wrote {len(vectors):,} words of {vectors.matrix.shape[1]} dimensions to {args.out}")
    if format == "projector":
        note(f"the words are in {labels_beside(args.out)}")
    elif format in ("matrix", "npy"):
        note(f"the words are in {listing_beside(args.out)}")


def embed(args: Args) -> None:
    """Write a vector for each line of a text, or each row of a table: the mean of its words'."""
    if not is_named_npy(args.out):
        raise InputError(f"{args.out}: end the name in .npy, as the rows are a NumPy array")
    _check_free(args.out, args.overwrite)
    vectors = load_vectors(args, "utf-8")  # Here --encoding is the text's.
    baskets = (args.tokenizer or vectors.lexicon.tokenizer) == "commas"
    texts = texts_in(args.text, args.column, baskets, args.encoding, args.errors)
    rows = vectors.embed(texts, tokenizer=args.tokenizer, pre_normalize=args.pre_normalize)
    if not len(rows):
        raise InputError(f"{args.text} holds no text")
    write_array(args.out, rows)
    note(f"wrote {len(rows):,} rows of {rows.shape[1]} dimensions to {args.out}")


def _check_free(path: PathLike, overwrite: bool) -> None:
    if os.path.isfile(path) and os.path.getsize(path) and not overwrite:
        raise InputError(f"{path} exists: name another file, or add --overwrite")


def fetch(args: Args) -> None:
    """Fetch data sets into the cache, and print their paths."""
    for name in args.names:
        show(download(name, download_progress()))
