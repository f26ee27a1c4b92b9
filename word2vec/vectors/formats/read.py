"""Reading vector files. Memory grows with what a file holds, never with what it promises."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.text.reading import checked_encoding
from word2vec.text.unpacking import open_bytes
from word2vec.text.vocabulary import load_words
from word2vec.text.warning import warn
from word2vec.vectors.formats.dialect import Dialect, is_decimal, is_number, sniff

CHUNK = 1 << 18
LONGEST_RECORD = 1 << 23  # bytes
Block = tuple[list[bytes], Floats]  # some words and their vectors


def read_vectors(
    path: PathLike, limit: int | None = None, encoding: str = "utf-8", errors: str = "strict"
) -> tuple[list[str], Floats]:
    """The words and float32 matrix of a file in any dialect, or of its first `limit` records."""
    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}")
    name, encoding = os.fspath(path), checked_encoding(encoding)
    words: list[str] = []
    numbers = bytearray()  # grows in place, where a list of blocks would need a second copy
    with open_bytes(path) as file:
        head = file.read(CHUNK)
        if len(head) == CHUNK and len(head.splitlines()) < 4:  # very long vectors
            head += file.read(LONGEST_RECORD)
        dialect = sniff(name, head, whole=len(head) not in (CHUNK, CHUNK + LONGEST_RECORD))
        chunks = chain([head[dialect.start :]], iter(lambda: file.read(CHUNK), b""))
        blocks = _binary_blocks if dialect.binary else _text_blocks
        for raw, vectors in blocks(name, chunks, dialect, limit):
            if not np.isfinite(vectors).all():
                record = len(words) + 1 + np.isfinite(vectors).all(axis=1).argmin()
                raise InputError(f"{name}, record {record}: a value is not a finite number")
            words += _decode(name, raw, len(words), encoding, errors)
            numbers += vectors.data
    matrix = np.frombuffer(numbers, np.float32).reshape(-1, dialect.dim)

    promised = dialect.promised
    if promised is not None and len(words) != min(promised, limit or promised):
        raise InputError(
            f"{name}: the header promises {promised:,} words, but it holds {len(words):,}"
        )
    if not words:
        raise InputError(f"{name} holds no vectors")
    if dialect.wordless:
        words = _words_beside(path, len(matrix), limit, encoding)
    return _without_repeats(name, words, matrix)


def _binary_blocks(
    name: str, chunks: Iterator[bytes], dialect: Dialect, limit: int | None
) -> Iterator[Block]:
    """A record is a word, a space and exactly 4·dim bytes, which may be any bytes."""
    record = re.compile(rb"\n*+([^ ]*+) (.{%d})|(.+)" % (4 * dialect.dim), re.DOTALL)
    rest, found = b"", 0
    for chunk in chunks:
        records = record.findall(rest + chunk)
        rest = records.pop()[2] if records and records[-1][2] else b""
        if records := records[: limit and limit - found]:
            words, vectors, _ = zip(*records, strict=True)
            if b"" in words or b"\n" in b"".join(words):
                raise InputError(f"{name} is damaged, or its header gives the wrong dimension")
            found += len(words)
            numbers = np.frombuffer(b"".join(vectors), "<f4").astype(np.float32, copy=False)
            yield list(words), numbers.reshape(-1, dialect.dim)
        if found == limit:
            return
        if len(rest) > LONGEST_RECORD:
            break
    if rest.strip():
        raise InputError(
            f"{name} is cut off or damaged: the header promises {dialect.promised:,} words, "
            f"and it holds {found:,} and a part of one"
        )


def _text_blocks(
    name: str, chunks: Iterator[bytes], dialect: Dialect, limit: int | None
) -> Iterator[Block]:
    """Lines are cut as bytes: str would also cut at the Unicode spaces that words may hold."""
    rest, found = b"", 0
    for chunk in chain(chunks, [b""]):
        if not chunk and _cut_short(rest.split()[-dialect.dim :]):
            raise InputError(f"{name} is cut off in its last number (if it is not, end that line)")
        chunk = chunk or b"\n"
        *lines, rest = (rest + chunk).replace(b"\r", b"\n").split(b"\n")
        if len(rest) > LONGEST_RECORD:
            raise InputError(f"{name} has a line of over {LONGEST_RECORD >> 20} MB")
        lines = [line for line in lines if line and not line.isspace()][: limit and limit - found]
        if lines:
            try:
                yield _parse(lines, dialect, found)
            except InputError as error:
                promise = f" of the {dialect.promised:,} promised" if dialect.promised else ""
                raise InputError(
                    f"{name}, record {error.args[0]:,}{promise}: {error.args[1]}"
                ) from None
            found += len(lines)
        if found == limit:
            return


def _cut_short(fields: list[bytes]) -> bool:
    """Whether a last line with no line end closes on a number shorter than its long fellows."""
    *others, last = [len(field.lstrip(b"-")) for field in fields] or [0]
    return min(others, default=0) > max(last, 6)


def _parse(lines: list[bytes], dialect: Dialect, before: int) -> Block:
    """All lines by one call if each is one word and its numbers; otherwise line by line."""
    with suppress(ValueError), np.errstate(over="ignore"):
        parts = [[b"", line] if dialect.wordless else line.split(None, 1) for line in lines]
        numbers = np.loadtxt([rest for _, rest in parts], np.float32, comments=None, ndmin=2)
        if numbers.shape == (len(lines), dialect.dim):
            return [word for word, _ in parts], numbers
    words, rows = [], []
    for record, line in enumerate(lines, before + 1):
        word, *fields = (b"- " * dialect.wordless + line).strip().rsplit(None, dialect.dim)
        if len(fields) != dialect.dim or not all(map(is_number, fields)):
            raise InputError(record, f"it does not end in {dialect.dim} numbers such as -0.25")
        if len(word.split()) > 1 and (dialect.wordless or is_decimal(word.split()[-1])):
            raise InputError(record, f"it has more than {dialect.dim} numbers")
        words.append(word)
        rows.append([float(field) for field in fields])
    with np.errstate(over="ignore"):
        return words, np.array(rows, np.float32)


def _decode(name: str, raw: list[bytes], before: int, encoding: str, errors: str) -> list[str]:
    try:
        return [word.decode(encoding, errors) for word in raw]
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name}, record {before + 1 + raw.index(error.object)}: the word {error.object!r:.50} "
            f"is not {encoding}. Add --errors replace to read it anyway, or name its --encoding"
        ) from None


def _words_beside(path: PathLike, rows: int, limit: int | None, encoding: str) -> list[str]:
    listing = Path(path).with_name("vocabulary.txt")
    if not listing.exists():
        raise InputError(f"{path} holds numbers but no words, and {listing} is missing")
    words = load_words(listing, encoding)[:limit]
    if len(words) != rows:
        raise InputError(f"{path} has {rows:,} rows, but {listing} lists {len(words):,} words")
    return words


def _without_repeats(name: str, words: list[str], matrix: Floats) -> tuple[list[str], Floats]:
    if len(set(words)) == len(words):
        return words, matrix
    first: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
    warn(f"{name} repeats {len(repeats)} word(s), such as {repeats[0]!r}: the first is kept")
    rows = np.array(list(first.values()))
    for start in range(0, len(rows), 4096):  # close the gaps in place
        matrix[: len(rows)][start : start + 4096] = matrix[rows[start : start + 4096]]
    return list(first), matrix[: len(rows)]
