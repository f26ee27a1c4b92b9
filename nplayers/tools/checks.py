"""What layers do to their arguments first, so that a slip gives no silently wrong number."""

from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.speed.shortcuts import largest


def floats_like(x: Any, W: Floats) -> Floats:
    """x as floats of W's precision. Weights typed as whole numbers must not round x down."""
    return np.asarray(x, np.promote_types(W.dtype, np.float32))


def checked_ids(ids: Ids, size: int) -> Ids:
    """`ids` as an array. NumPy would read -1 as the last row, which is never what was meant."""
    ids = np.asarray(ids)
    if ids.dtype.kind not in "iu":
        raise InputError(f"ids must be integers, not {ids.dtype}")
    # As an unsigned number a negative id is huge, so one pass finds both faults.
    if ids.size and largest(ids.astype(np.uint64)) >= size:
        raise InputError(f"ids must be from 0 to {size - 1}, not {ids.min()} to {ids.max()}")
    return ids


def check_shapes(who: str, returned: Any, **shapes: tuple[int, ...]) -> None:
    """Name a wrong result of a user's function here, before it fails somewhere far away."""
    results = returned if isinstance(returned, tuple) else (returned,)
    found = [getattr(result, "shape", ()) for result in results]
    if found != list(shapes.values()):
        wanted = " and ".join(f"{name} of shape {shape}" for name, shape in shapes.items())
        raise InputError(f"{who} must return {wanted}, not {' and '.join(map(str, found))}")
