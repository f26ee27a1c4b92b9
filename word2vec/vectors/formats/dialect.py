"""Tell the four dialects of vector files apart by their first lines."""

import codecs
import re
from dataclasses import dataclass
from statistics import mode

from nplayers import InputError
from word2vec.vectors.formats.fields import Row, is_decimal, is_number
from word2vec.vectors.formats.refusals import check_columns, check_first_row, other_format

MOST_DIMENSIONS = 100_000
SAMPLE_ROWS = 10
_HEADER = re.compile(rb"\s*(?P<words>\d{1,30})[ \t]+(?P<dim>\d{1,30})[ \t]*(?:\r\n|\n|\r|\Z)")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_LIKE_A_NUMBER = re.compile(rb"[ \t,;]-?\d[-+\d.,:e]*\s")


@dataclass
class Dialect:
    dim: int
    start: int  # The first record begins at this byte.
    promised: int | None = None  # The header, if there is one, announces this many words.
    binary: bool = False
    wordless: bool = False


def sniff(name: str, head: bytes, is_whole_file: bool) -> Dialect:
    """The dialect of a file that begins with `head`."""
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    header = _HEADER.match(head, start)
    body = head[header.end() if header else start :]
    rows = _first_rows(body, is_whole_file)
    width = _usual_width(rows)

    # A matrix of two columns may begin with what looks like a header.
    if _has_no_words(rows) and (not header or width == 1):
        return Dialect(width + 1, start, wordless=True)

    if not header:
        # One number a line is more often a count or a rating than a vector.
        is_word_and_value = all(len(row) == 2 and is_decimal(row[1]) for row in rows)
        if width == 0 or (width == 1 and not is_word_and_value) or b"\0" in body[:100]:
            raise other_format(name, body)
        check_first_row(name, rows, width)
        check_columns(name, rows, width)
        return Dialect(width, start)

    dim = int(header["dim"])
    if not 0 < dim <= MOST_DIMENSIONS:
        raise InputError(f"{name}: a vector has 1 to {MOST_DIMENSIONS:,} numbers, not {dim:,}")
    # A text file with faulty lines must still be read as text, to name the fault.
    is_text = width >= dim or _looks_like_text(body)
    if is_text:
        if not any(map(_numbers_at_end, rows)):
            raise other_format(name, body)
        if width > dim and len(rows) > 2:
            raise InputError(f"{name}: the header says {dim} numbers a word, but it has {width}")
        check_columns(name, rows, dim)
    return Dialect(dim, header.end(), promised=int(header["words"]), binary=not is_text)


def _first_rows(body: bytes, is_whole_file: bool) -> list[Row]:
    if not is_whole_file:
        # The last line may be cut anywhere, so it says nothing of a row's width.
        last_line_end = max(body.rfind(b"\n"), body.rfind(b"\r"), 0)
        body = body[:last_line_end]
    lines = [line for line in body.splitlines()[:100] if line.strip()]
    return [line.split() for line in lines[:SAMPLE_ROWS]]


def _has_no_words(rows: list[Row]) -> bool:
    """Numbers in the first column are items' ids only if they are whole, distinct, and followed
    by numbers that are not all whole.
    """
    column = [row[0] for row in rows]
    if not column or not all(map(is_number, column)):
        return False
    if any(map(is_decimal, column)) or len(set(column)) < len(column):
        return True
    return all(is_number(field) and not is_decimal(field) for row in rows for field in row)


def _looks_like_text(body: bytes) -> bool:
    # The last three bytes may be the start of a character that was cut in two.
    is_utf8 = "\N{REPLACEMENT CHARACTER}" not in body[:-3].decode(errors="replace")
    return is_utf8 and not _CONTROL_BYTE.search(body) and bool(_LIKE_A_NUMBER.search(body))


def _usual_width(rows: list[Row]) -> int:
    """A word such as "route 66" makes its row look wider, so of two as usual the smaller counts."""
    return mode(sorted(map(_numbers_at_end, rows))) if rows else 0


def _numbers_at_end(row: Row) -> int:
    """How many fields at the end are numbers, the first field aside."""
    count = 0
    for field in reversed(row[1:]):
        if not is_number(field):
            break
        count += 1
    return count
