"""Tell the dialects of vector files apart by their first bytes."""

import codecs
import re
from dataclasses import dataclass
from statistics import mode

from nplayers import InputError

MOST_DIMENSIONS = 100_000
_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(?:\r\n|\n|\r|\Z)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


@dataclass
class Dialect:
    dim: int
    promised: int | None  # the rows that the header announces
    start: int  # where the first record begins
    binary: bool = False
    wordless: bool = False


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def is_decimal(field: bytes) -> bool:
    """A number with a point or an exponent: likelier a vector's value than a word."""
    return is_number(field) and re.search(rb"\.|\d[eE][-+]", field) is not None


def sniff(name: str, head: bytes, whole: bool) -> Dialect:
    """The dialect of a file that begins with `head`; `whole` if that is all of it."""
    if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise InputError(f"{name} is UTF-16 text: save it as UTF-8")
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    header = _HEADER.match(head, start)
    body = head[header.end() if header else start :]
    lines = body[: None if whole else max(body.rfind(b"\n"), body.rfind(b"\r"), 0)].splitlines()
    rows = [line.split() for line in [line for line in lines[:100] if line.strip()][:10]]
    widths = [_numbers_at_end(row) for row in rows]

    if header:
        promised, dim = int(header[1]), int(header[2])
        if not 0 < dim <= MOST_DIMENSIONS:
            raise InputError(f"{name}: a vector has 1 to {MOST_DIMENSIONS:,} numbers, not {dim:,}")
        # A text file with a faulty line must still be read as text, to name the fault.
        legible = not _CONTROL.search(body) and "\ufffd" not in body[:-3].decode(errors="replace")
        if not (rows and min(widths) >= dim or legible and any(map(_has_number, rows))):
            return Dialect(dim, promised, header.end(), binary=True)
        if len(rows) > 2 and min(widths) > dim:
            raise InputError(
                f"{name}: the header says {dim} numbers a word, but it has {widths[0]}"
            )
        return Dialect(dim, promised, header.end())

    if rows and all(len(row) == 1 and is_decimal(row[0]) for row in rows):
        return Dialect(1, None, start, wordless=True)
    dim = mode(sorted(widths or [0]))
    counts = dim == 1 and not any(is_decimal(row[-1]) for row in rows)  # a word list, say
    if not dim or counts or b"\0" in head[:100]:
        raise InputError(
            f"{name} is not a vector file: "
            + (
                "its lines are not a word and then numbers, with spaces"
                if body.strip()
                else "it is empty"
            )
        )
    firsts = [row[0] for row in rows]
    if all(map(is_number, firsts)) and (any(map(is_decimal, firsts)) or len({*firsts}) < len(rows)):
        return Dialect(len(rows[0]), None, start, wordless=True)
    return Dialect(dim, None, start)


def _has_number(row: list[bytes]) -> bool:
    return any(is_number(field.replace(b",", b".")) for field in row[1:])


def _numbers_at_end(row: list[bytes]) -> int:
    """How many fields at the end are numbers, the first field aside."""
    return next((n for n, field in enumerate(row[:0:-1]) if not is_number(field)), len(row) - 1)
