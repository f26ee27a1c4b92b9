"""Numbers as people and spreadsheets write them."""

import math


def parse_number(cell: str) -> float | None:
    """A cell's value, or None if it is not a finite number.

    The decimal mark may be a point or a comma, and the sign may be Unicode's minus.
    """
    plain = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        value = float(plain)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
