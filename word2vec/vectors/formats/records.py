"""Cut a vector file's bytes into records, each a word and its numbers, a block at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.vectors.formats.dialect import Dialect
from word2vec.vectors.formats.fields import is_decimal, is_number

LONGEST_RECORD = 1 << 23  # In bytes. Without a bound, a damaged file would fill the memory.
_FIELD = re.compile(rb"[^ \t]+")


class Block(NamedTuple):
    words: list[bytes]
    vectors: Floats


def binary_blocks(
    name: str, chunks: Iterator[bytes], dialect: Dialect, limit: int | None
) -> Iterator[Block]:
    """A record is a word, a space and exactly 4·dim bytes, which may be any bytes."""
    # Some writers end a record with a line feed. The last group takes an unfinished record.
    pattern = re.compile(rb"\n*+([^ ]*+) (.{%d})|(.+)" % (4 * dialect.dim), re.DOTALL)
    unfinished = b""
    records_read = 0
    for chunk in chunks:
        records = pattern.findall(unfinished + chunk)
        _, _, unfinished = records[-1] if records else (b"", b"", b"")
        if unfinished:
            records.pop()
        if limit is not None:
            records = records[: limit - records_read]
        if records:
            words, vector_bytes, _ = zip(*records, strict=True)
            if words.count(b"") > 1 or b"\n" in b"".join(words):
                raise InputError(f"{name} is damaged, or its header gives the wrong dimension")
            numbers = np.frombuffer(b"".join(vector_bytes), "<f4").astype(np.float32, copy=False)
            yield Block(list(words), numbers.reshape(-1, dialect.dim))
            records_read += len(records)
        if records_read == limit:
            return
        if len(unfinished) > LONGEST_RECORD:
            break
    if unfinished.strip():
        raise InputError(
            f"{name} is cut off or damaged: the header promises {dialect.promised:,} words, "
            f"and it holds {records_read:,} and a part of one"
        )


def text_blocks(
    name: str, chunks: Iterator[bytes], dialect: Dialect, limit: int | None
) -> Iterator[Block]:
    """A record is a line that is not blank."""
    records_read = 0
    for lines in _whole_lines(name, chunks, dialect.dim):
        records = [line for line in lines if line and not line.isspace()]
        if limit is not None:
            records = records[: limit - records_read]
        if records:
            block = _parse_at_once(records, dialect)
            if block is None:
                block = _parse_line_by_line(name, records, dialect, records_read + 1)
            yield block
            records_read += len(records)
        if records_read == limit:
            return


def _whole_lines(name: str, chunks: Iterator[bytes], dim: int) -> Iterator[list[bytes]]:
    """Lines are cut as bytes: str would also cut at the Unicode spaces that words may hold."""
    unfinished = b""
    for chunk in chunks:
        lines = (unfinished + chunk).replace(b"\r", b"\n").split(b"\n")
        unfinished = lines.pop()
        if len(unfinished) > LONGEST_RECORD:
            raise InputError(f"{name} has a line of over {LONGEST_RECORD >> 20} MB")
        yield lines
    if _is_cut_short(unfinished.split()[-dim:]):
        raise InputError(f"{name} is cut off in its last number (if it is not, end that line)")
    yield [unfinished]


def _is_cut_short(numbers: list[bytes]) -> bool:
    """Whether the last number is shorter than the one length that its writer gives to all."""
    if len(numbers) < 2:
        return False
    *others, last = [number.lstrip(b"-") for number in numbers]
    length = len(others[0])
    # A few numbers may be equally long by chance, unless they are padded up to an exponent.
    is_no_chance = len(others) >= 15 or b"e" in others[0]
    all_alike = all(len(number) == length for number in others)
    return all_alike and is_no_chance and length > 5 and len(last) < length


def _parse_at_once(lines: list[bytes], dialect: Dialect) -> Block | None:
    """The fast way, or None unless each line is one word and its numbers."""
    try:
        if dialect.wordless:
            words = [b""] * len(lines)
            rows = lines
        else:
            # A plain split() would also cut at a form feed, which a word may hold.
            halves = [line.replace(b"\t", b" ").strip(b" ").split(b" ", 1) for line in lines]
            words = [word for word, _ in halves]
            rows = [numbers for _, numbers in halves]
        with np.errstate(over="ignore"):  # The reader refuses inf, and names its record.
            vectors = np.loadtxt(rows, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    if vectors.shape != (len(lines), dialect.dim):
        return None
    return Block(words, vectors)


def _parse_line_by_line(
    name: str, lines: list[bytes], dialect: Dialect, first_record: int
) -> Block:
    """The slow way, which allows a space inside a word, and names a faulty record."""
    dim = dialect.dim
    of_promised = f" of the {dialect.promised:,} promised" if dialect.promised else ""
    words = []
    rows = []
    for record, line in enumerate(lines, first_record):
        place = f"{name}, record {record:,}{of_promised}"
        fields = list(_FIELD.finditer(line))
        numbers = [field[0] for field in fields[-dim:]]
        if len(numbers) != dim or not all(map(is_number, numbers)):
            raise InputError(f"{place}: it does not end in {dim} numbers such as -0.25")
        before_numbers = line[: fields[-dim].start()]
        word = before_numbers.strip(b" \t")
        # Even the empty word, which gensim may write, is followed by its space.
        if not before_numbers and not dialect.wordless:
            raise InputError(f"{place}: it is not a word and then {dim} numbers")
        ends_in_value = b" " in word and is_decimal(word.rpartition(b" ")[2])
        if ends_in_value or b"\t" in word or (dialect.wordless and word):
            expected = f"{dim} numbers" if dialect.wordless else f"one word and {dim} numbers"
            raise InputError(f"{place}: it has more than {expected}")
        words.append(word)
        rows.append([float(number) for number in numbers])
    with np.errstate(over="ignore"):
        return Block(words, np.array(rows, np.float32))
