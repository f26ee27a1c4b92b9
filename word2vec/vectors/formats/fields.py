"""The fields of a line in a text file of vectors."""

import re

Row = list[bytes]  # One line, split at its spaces.
_POINT_OR_EXPONENT = re.compile(rb"\.|\d[eE][-+]")


def is_number(field: bytes) -> bool:
    """Whether this is a float as programs write them.

    Unlike a spreadsheet's number it has no decimal comma. nan and inf count, so that a file
    with them is recognised, and the faulty record can be named.
    """
    try:
        float(field)
    except ValueError:
        return False
    return b"_" not in field  # Python would read the id 12_34 as 1234.


def is_decimal(field: bytes) -> bool:
    """A number with a point or an exponent: likelier a vector's value than a word."""
    return is_number(field) and _POINT_OR_EXPONENT.search(field) is not None
