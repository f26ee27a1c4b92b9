"""Reading vector files. Memory grows with what a file holds, never with what it promises."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.text.reading import checked_encoding
from word2vec.text.vocabulary import load_words
from word2vec.text.warning import warn
from word2vec.vectors.formats.archives import open_vectors
from word2vec.vectors.formats.arrays import is_named_npy, read_array
from word2vec.vectors.formats.dialect import Dialect, sniff
from word2vec.vectors.formats.records import LONGEST_RECORD, binary_blocks, text_blocks
from word2vec.vectors.formats.words import OPEN_BOX, from_stored, labels_beside, listing_beside

CHUNK = 1 << 18  # This many bytes are read at a time.


def read_vectors(
    path: PathLike, limit: int | None = None, encoding: str = "utf-8", errors: str = "strict"
) -> tuple[list[str], Floats]:
    """The words and float32 matrix of a file in any dialect, or of its first `limit` records."""
    if limit is not None and limit < 1:
        raise InputError(f"`limit` must be at least 1, not {limit}")
    encoding = checked_encoding(encoding)
    if is_named_npy(path) and os.path.isfile(path):
        return _read_npy(os.fspath(path), limit, encoding)
    words: list[str] = []
    numbers = bytearray()  # It grows in place, where a list of blocks would need a second copy.
    with open_vectors(path) as (name, file):
        dialect, chunks = _dialect_and_chunks(name, file)
        read_blocks = binary_blocks if dialect.binary else text_blocks
        for block in read_blocks(name, chunks, dialect, limit):
            first_record = len(words) + 1
            _check_finite(name, block.vectors, first_record)
            words += _decode(name, block.words, first_record, encoding, errors)
            numbers += block.vectors.data
    matrix = np.frombuffer(numbers, np.float32).reshape(-1, dialect.dim)

    _check_count(name, words, dialect.promised, limit)
    if dialect.wordless:
        words = _words_beside(name, len(matrix), limit, encoding)
    elif dialect.promised is None and all(word.isdigit() for word in words):
        _check_not_row_numbers(name, words, limit, encoding)
    return _without_repeats(name, words, matrix)


def _read_npy(name: str, limit: int | None, encoding: str) -> tuple[list[str], Floats]:
    matrix = read_array(name, limit)
    _check_finite(name, matrix, first_record=1)
    return _without_repeats(name, _words_beside(name, len(matrix), limit, encoding), matrix)


def _dialect_and_chunks(name: str, file: IO[bytes]) -> tuple[Dialect, Iterator[bytes]]:
    """The file's dialect, and its bytes from the first record on."""
    head = file.read(CHUNK)
    is_whole_file = len(head) < CHUNK
    if not is_whole_file and len(head.splitlines()) < 4:
        # The vectors are very long, and it takes a few of them to tell the dialect.
        more = file.read(LONGEST_RECORD)
        is_whole_file = len(more) < LONGEST_RECORD
        head += more
    dialect = sniff(name, head, is_whole_file)
    later_chunks = iter(lambda: file.read(CHUNK), b"")
    return dialect, chain([head[dialect.start :]], later_chunks)


def _check_finite(name: str, vectors: Floats, first_record: int) -> None:
    finite = np.isfinite(vectors)
    if not finite.all():
        faulty_rows, _ = np.nonzero(~finite)
        record = first_record + faulty_rows[0]
        raise InputError(f"{name}, record {record}: a value is not a finite number")


def _decode(
    name: str, words: list[bytes], first_record: int, encoding: str, errors: str
) -> list[str]:
    try:
        decoded = [word.decode(encoding, errors) for word in words]
    except UnicodeDecodeError as error:
        record = first_record + words.index(error.object)
        raise InputError(
            f"{name}, record {record}: the word {error.object!r:.50} is not {encoding}. "
            "Add `errors='replace'` to read it anyway, or name its `encoding`"
        ) from None
    if OPEN_BOX not in "".join(decoded):  # One search is faster than one for each word.
        return decoded
    return [from_stored(word) for word in decoded]


def _check_count(name: str, words: list[str], promised: int | None, limit: int | None) -> None:
    count = len(words)
    if promised is not None:
        expected = promised if limit is None else min(promised, limit)
        # GloVe adds a last row for unknown words, and leaves it out of its header.
        if count != expected and words[expected:] != ["<unk>"]:
            raise InputError(
                f"{name}: the header promises {promised:,} words, but it holds {count:,}"
            )
    if count == 0:
        raise InputError(f"{name} holds no vectors")


def _words_beside(name: str, rows: int, limit: int | None, encoding: str) -> list[str]:
    is_for_projector = name.lower().endswith(".tsv") and labels_beside(name).exists()
    listing = labels_beside(name) if is_for_projector else listing_beside(name)
    if listing == Path(name):
        raise InputError(f"{name} is a list of words, not a vector file")
    if not listing.exists():
        raise InputError(f"{name} holds numbers but no words, and {listing} is missing")
    words = load_words(listing, encoding)[:limit]
    if len(words) != rows:
        raise InputError(f"{name} has {rows:,} rows, but {listing} lists {len(words):,} words")
    return words


def _check_not_row_numbers(name: str, ids: list[str], limit: int | None, encoding: str) -> None:
    """Whole numbers are items' ids, unless a vocabulary.txt has other words for these rows."""
    listing = listing_beside(name)
    listed = load_words(listing, encoding) if listing.exists() else []
    if len(listed[:limit]) == len(ids) and not set(ids) <= set(listed):
        raise InputError(
            f"{name} starts each row with a whole number, and {listing} has other words for "
            "them: delete that column if it numbers the rows, or else move the file"
        )


def _without_repeats(name: str, words: list[str], matrix: Floats) -> tuple[list[str], Floats]:
    """Keep each word's first vector. Rows move up in place, so that no second matrix is made."""
    if len(set(words)) == len(words):
        return words, matrix
    first_rows: dict[str, int] = {}
    repeats = []
    for row, word in enumerate(words):
        if word in first_rows:
            repeats.append(word)
        else:
            first_rows[word] = row
    warn(f"{name} repeats {len(repeats)} word(s), such as {repeats[0]!r}: the first is kept")
    for new_row, old_row in enumerate(first_rows.values()):
        matrix[new_row] = matrix[old_row]
    return list(first_rows), matrix[: len(first_rows)]
