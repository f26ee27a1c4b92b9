"""Tell the dialects of vector files apart by their first bytes."""

import codecs
import re
from dataclasses import dataclass
from statistics import mode

from nplayers import InputError
from word2vec.text.numbers import parse_number

MOST_DIMENSIONS = 100_000
SAMPLE_ROWS = 10
_HEADER = re.compile(rb"\s*(?P<words>\d{1,30})[ \t]+(?P<dim>\d{1,30})[ \t]*(?:\r\n|\n|\r|\Z)")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_POINT_OR_EXPONENT = re.compile(rb"\.|\d[eE][-+]")
Fields = list[bytes]  # One line, split at its spaces.


@dataclass
class Dialect:
    dim: int
    start: int  # The first record begins at this byte.
    promised: int | None = None  # The header, if there is one, announces this many words.
    binary: bool = False
    wordless: bool = False


def is_number(field: bytes) -> bool:
    """Whether this is a float as programs write them.

    Unlike a spreadsheet's number it has no decimal comma. nan and inf count, so that a file
    with them is recognised, and the faulty record can be named.
    """
    try:
        float(field)
    except ValueError:
        return False
    return True


def is_decimal(field: bytes) -> bool:
    """A number with a point or an exponent: likelier a vector's value than a word."""
    return is_number(field) and _POINT_OR_EXPONENT.search(field) is not None


def sniff(name: str, head: bytes, is_whole_file: bool) -> Dialect:
    """The dialect of a file that begins with `head`."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{name} is UTF-16 text: save it as UTF-8")
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    header = _HEADER.match(head, start)
    if header:
        start = header.end()
    body = head[start:]
    rows = _first_rows(body, is_whole_file)
    if not header:
        return _dialect_without_header(name, body, rows, start)

    dim = int(header["dim"])
    if not 0 < dim <= MOST_DIMENSIONS:
        raise InputError(f"{name}: a vector has 1 to {MOST_DIMENSIONS:,} numbers, not {dim:,}")
    binary = not _is_text(name, body, rows, dim)
    return Dialect(dim, start, promised=int(header["words"]), binary=binary)


def _first_rows(body: bytes, is_whole_file: bool) -> list[Fields]:
    if not is_whole_file:
        # The last line may be cut anywhere, so it says nothing of a row's width.
        last_line_end = max(body.rfind(b"\n"), body.rfind(b"\r"), 0)
        body = body[:last_line_end]
    lines = [line for line in body.splitlines()[:100] if line.strip()]
    return [line.split() for line in lines[:SAMPLE_ROWS]]


def _is_text(name: str, body: bytes, rows: list[Fields], dim: int) -> bool:
    """Whether text follows the header, which is the same in binary files."""
    widths = [_numbers_at_end(row) for row in rows]
    if len(rows) > 2 and min(widths) > dim:
        raise InputError(f"{name}: the header says {dim} numbers a word, but it has {widths[0]}")
    if rows and min(widths) >= dim:
        return True
    # A text file with a faulty line must still be read as text, to name the fault.
    return _is_legible(body) and any(_has_number(row) for row in rows)


def _dialect_without_header(name: str, body: bytes, rows: list[Fields], start: int) -> Dialect:
    """GloVe's text, or a matrix with no words."""
    if not body.strip():
        raise InputError(f"{name} is not a vector file: it is empty")
    if rows and all(len(row) == 1 and is_decimal(row[0]) for row in rows):
        return Dialect(1, start, wordless=True)

    # A word such as "route 66" makes its row look wider, so the usual width counts, and of
    # two that are as usual, the smaller.
    widths = sorted(_numbers_at_end(row) for row in rows)
    dim = mode(widths) if widths else 0
    is_list_of_counts = dim == 1 and not any(is_decimal(row[-1]) for row in rows)
    if dim == 0 or is_list_of_counts or b"\0" in body[:100]:
        raise InputError(
            f"{name} is not a vector file: its lines are not a word and then numbers, with spaces"
        )
    if _are_values([row[0] for row in rows]):
        return Dialect(len(rows[0]), start, wordless=True)
    return Dialect(dim, start)


def _are_values(column: list[bytes]) -> bool:
    """Whether a column holds no words. Distinct whole numbers are words, such as items' ids."""
    if not all(is_number(field) for field in column):
        return False
    has_repeats = len(set(column)) < len(column)
    return has_repeats or any(is_decimal(field) for field in column)


def _is_legible(body: bytes) -> bool:
    # The last three bytes may be the start of a character that was cut in two.
    text = body[:-3].decode(errors="replace")
    return "\N{REPLACEMENT CHARACTER}" not in text and not _CONTROL_BYTE.search(body)


def _has_number(row: Fields) -> bool:
    """Whether a number follows the word, even one with a decimal comma that will be refused."""
    return any(
        is_number(field) or parse_number(field.decode(errors="replace")) is not None
        for field in row[1:]
    )


def _numbers_at_end(row: Fields) -> int:
    """How many fields at the end are numbers, the first field aside."""
    count = 0
    for field in reversed(row[1:]):
        if not is_number(field):
            break
        count += 1
    return count
