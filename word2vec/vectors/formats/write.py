"""Writing vector files."""

import gzip
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike, replacing
from word2vec.text.vocabulary import load_words, save_words

FORMATS = ("binary", "text", "glove", "matrix")
_BY_NAME = {".bin": "binary", ".txt": "text", ".vec": "text"}
_SEPARATOR = re.compile("[ \t\n\r\v\f\0\ud800-\udfff]")


def check_words(words: Sequence[str]) -> None:
    """Refuse what no file with words in it can hold."""
    if "" in words or _SEPARATOR.search("".join(words)):
        word = next(word for word in words if not word or _SEPARATOR.search(word))
        raise InputError(f"a vector file cannot hold the word {word!r}: use _ in place of a space")


def format_for(path: PathLike, format: str | None = None) -> str:
    """The format that is asked for, or else the one that the name implies."""
    name = Path(path).name.lower()
    format = format or _BY_NAME.get(Path(name.removesuffix(".gz")).suffix, "")
    if format not in FORMATS:
        raise InputError(
            f"{path}: end the name in .bin, .txt or .vec (and .gz to compress), "
            f"or give a --format: {', '.join(FORMATS)}"
        )
    if name.endswith((".bz2", ".xz", ".zip")):
        raise InputError(f"{path}: vector files are compressed with .gz only")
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
    if format == "matrix":
        listing = Path(path).with_name("vocabulary.txt")
        if listing == Path(path) or (listing.exists() and load_words(listing) != list(words)):
            raise InputError(f"{listing} is needed for the matrix's words: use another folder")
        save_words(listing, words)
    else:
        check_words(words)
    with replacing(path) as raw:
        packed = Path(path).suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 1, raw, mtime=0) if packed else nullcontext(raw) as file:
            if format in ("binary", "text"):
                file.write(b"%d %d\n" % matrix.shape)
            for block in _blocks(words, matrix, format, decimals):
                file.write(block)


def _blocks(
    words: Sequence[str], matrix: Floats, format: str, decimals: int | None
) -> Iterator[bytes]:
    size = max(1, (1 << 15) // matrix.shape[1])
    for start in range(0, len(words), size):
        block = np.ascontiguousarray(matrix[start : start + size], "<f4")
        if format == "binary":
            rows = block.view(f"V{4 * block.shape[1]}").ravel().tolist()
        elif decimals is None:
            rows = _nine_digits(block)
        else:
            rows = [b" ".join(b"%.*f" % (decimals, x) for x in row) for row in block.tolist()]
        if format != "matrix":
            rows = [
                b"%b %b" % (w.encode(), row)
                for w, row in zip(words[start : start + size], rows, strict=True)
            ]
        yield b"\n".join(rows) + b"\n"


_TRIPLES = np.array([b"%03d" % i for i in range(1000)])
_LEADS = np.array([b"%d.%02d" % divmod(i, 100) for i in range(1000)])
_EXPONENTS = np.array([b"e%+03d" % i for i in range(-50, 50)])
_SCALES = 10.0 ** (8 - np.arange(-50, 50))


def _nine_digits(block: Floats) -> list[bytes]:
    """Each row as `%.8e` numbers, built from tables: Python's formatting is four times slower."""
    size = np.abs(block).astype(np.float64)
    power = np.floor(np.log10(np.where(size > 0, size, 1) * (1 + 1e-9))).astype(np.intp) + 50
    digits = np.rint(size * _SCALES[power]).astype(np.int32)
    cells = np.empty(block.shape, "S1, S4, S3, S3, S4, S1")
    cells["f0"] = (np.signbit(block) * np.uint8(ord("-"))).view("S1")  # else a NUL, cut below
    cells["f1"] = _LEADS.take(digits // 1_000_000)
    cells["f2"] = _TRIPLES.take(digits // 1000 % 1000)
    cells["f3"] = _TRIPLES.take(digits % 1000)
    cells["f4"] = _EXPONENTS.take(power)
    cells["f5"] = b" "
    cells["f5"][:, -1] = b"\n"
    return cells.tobytes().translate(None, b"\0").split(b"\n")[:-1]
