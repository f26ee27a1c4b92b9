"""A Trainer's history as columns."""

from collections.abc import Sequence

import numpy as np

from nplayers.contract import Floats
from nplayers.tools.position import Row

__all__ = ["STANDARD", "Columns", "Row", "as_columns", "column_names"]

Columns = dict[str, Floats]
STANDARD = ("step", "epoch", "loss", "running", "progress", "seconds")  # the rest are scores


def column_names(history: Sequence[Row]) -> list[str]:
    names = dict.fromkeys(STANDARD)
    for row in history:
        names |= dict.fromkeys(row)
    return list(names)


def as_columns(history: Sequence[Row]) -> Columns:
    """An array for each column, with NaN where a row has no value."""
    names = column_names(history)
    return {name: np.array([row.get(name, np.nan) for row in history]) for name in names}
