"""Writing vector files."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike, replacing
from word2vec.text.vocabulary import load_words, save_words
from word2vec.vectors.formats.arrays import is_named_npy, write_array
from word2vec.vectors.formats.words import (
    as_label,
    check_storable,
    labels_beside,
    listing_beside,
    to_stored,
)

FORMATS = ("binary", "text", "glove", "matrix", "npy", "projector")
NUMBERS_AT_ONCE = 1 << 15
_FORMAT_BY_SUFFIX = {
    ".bin": "binary",
    ".txt": "text",
    ".vec": "text",
    ".npy": "npy",
    ".tsv": "projector",
}


def format_for(path: PathLike, format: str | None = None) -> str:
    """The format that is asked for, or else the one that the name implies."""
    name = Path(path).name.lower()
    if not format:
        suffix = Path(name.removesuffix(".gz")).suffix
        format = _FORMAT_BY_SUFFIX.get(suffix, "")
    if format not in FORMATS:
        raise InputError(
            f"{path}: end the name in .bin, .txt or .vec (and .gz to compress), .npy or .tsv, "
            f"or give a `format`: {', '.join(FORMATS)}"
        )
    if name.endswith((".bz2", ".xz", ".zst", ".zip")):
        raise InputError(f"{path}: vector files are compressed with .gz only")
    if format == "projector" and not name.endswith(".tsv"):
        raise InputError(f"{path}: end the name in .tsv for the projector")
    if (format == "npy") != is_named_npy(path):
        raise InputError(f"{path}: the format npy, and no other, has a name that ends in .npy")
    return format


def write_vectors(
    path: PathLike,
    words: Sequence[str],
    matrix: Floats,
    format: str | None = None,
    decimals: int | None = None,
) -> None:
    """Write atomically. Without a `format` the name decides; a last .gz compresses.

    Text has the nine digits that give every float32 back exactly, or else `decimals`.
    """
    format = format_for(path, format)
    if format in ("matrix", "npy"):
        _save_words_beside(path, words)
    else:
        check_storable(words)
    if format == "npy":
        write_array(path, matrix)
        return
    chunks = _chunks(words, matrix, format, decimals)
    with replacing(path) as file:
        if Path(path).suffix.lower() == ".gz":
            # With no name and no time in the header, the same vectors give the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                packed.writelines(chunks)
        else:
            file.writelines(chunks)
        if format == "projector":  # If this fails, the old vectors stay with their old labels.
            _save_labels_beside(path, words)


def _save_words_beside(path: PathLike, words: Sequence[str]) -> None:
    """A matrix holds no words, so they go into vocabulary.txt, unless that has another use."""
    listing = listing_beside(path)
    holds_other_words = listing.exists() and load_words(listing) != list(words)
    if listing == Path(path) or holds_other_words:
        raise InputError(f"{listing} is needed for the matrix's words: use another folder")
    if not listing.exists():  # One that lists these words stays as it is: it may have counts too.
        save_words(listing, words)


def _save_labels_beside(path: PathLike, words: Sequence[str]) -> None:
    """The projector wants no header over a single column."""
    with replacing(labels_beside(path)) as file:
        file.writelines(f"{as_label(word)}\n".encode() for word in words)


def _chunks(
    words: Sequence[str], matrix: Floats, format: str, decimals: int | None
) -> Iterator[bytes]:
    """The file's bytes, some records at a time, so that they are never all in memory."""
    word_count, dim = matrix.shape
    if format in ("binary", "text"):
        yield b"%d %d\n" % (word_count, dim)
    rows_at_once = max(1, NUMBERS_AT_ONCE // dim)
    for start in range(0, word_count, rows_at_once):
        rows = slice(start, start + rows_at_once)
        vectors = np.asarray(matrix[rows], "<f4")
        if format == "binary":
            records = [vector.tobytes() for vector in vectors]
        else:
            records = _as_text(vectors, decimals, "\t" if format == "projector" else " ")
        if format not in ("matrix", "projector"):
            records = [
                to_stored(word).encode() + b" " + numbers
                for word, numbers in zip(words[rows], records, strict=True)
            ]
        yield b"\n".join(records) + b"\n"


def _as_text(vectors: Floats, decimals: int | None, separator: str) -> list[bytes]:
    number_format = "%.8e" if decimals is None else f"%.{decimals}f"
    row_format = separator.join([number_format] * vectors.shape[1]).encode()
    return [row_format % tuple(vector) for vector in vectors.tolist()]
