"""A Trainer's history as columns."""

from collections.abc import Sequence

import numpy as np

from nplayers.contract import Floats
from nplayers.tools.position import Row

__all__ = ["HOLDOUT", "STANDARD", "Columns", "Row", "as_columns", "column_names"]

Columns = dict[str, Floats]
IN_EVERY_ROW = ("step", "epoch", "loss", "running", "progress", "seconds")
HOLDOUT = "holdout"  # the loss on held-out examples, in some rows
STANDARD = (*IN_EVERY_ROW, HOLDOUT)  # any other column is a test's score


def column_names(history: Sequence[Row]) -> list[str]:
    names = dict.fromkeys(IN_EVERY_ROW)
    for row in history:
        names |= dict.fromkeys(row)
    return list(names)


def as_columns(history: Sequence[Row]) -> Columns:
    """An array for each column, with NaN where a row has no value."""
    names = column_names(history)
    return {name: np.array([row.get(name, np.nan) for row in history]) for name in names}
