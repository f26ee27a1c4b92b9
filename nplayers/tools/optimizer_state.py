"""An optimizer's attributes as JSON and arrays, so that a checkpoint holds anyone's optimizer."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nplayers.contract import Floats, InputError
from nplayers.optimizers import Optimizer


def rule_arrays(optimizer: Any, param: Floats) -> list[Floats]:
    """The arrays that an `Optimizer`'s `start` made for this parameter."""
    if isinstance(optimizer, Optimizer) and hasattr(optimizer, "memories"):
        return optimizer.memory_of(param).state
    return []


def pack(optimizer: Any, params: Sequence[Floats]) -> tuple[dict[str, Any], dict[str, Floats]]:
    """The attributes as JSON, in which each array is a name, and the arrays by name."""
    arrays: dict[str, Floats] = {}
    addresses = {id(param) for param in params}

    def packed(value: Any) -> Any:
        # A weight or its `id` would be another one in the process that resumes.
        if id(value) in addresses or (isinstance(value, int) and value in addresses):
            raise TypeError
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
            name = f"optimizer_{len(arrays)}"
            arrays[name] = np.asarray(value)
            return {"array": name}
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, list):
            return [packed(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": packed(list(value))}
        if type(value) is dict:
            return {"dict": packed(list(value.items()))}
        raise TypeError

    attributes = {}
    for name, value in vars(optimizer).items():
        if callable(value) or (isinstance(optimizer, Optimizer) and name == "memories"):
            continue
        try:
            attributes[name] = packed(value)
        except TypeError:
            # A rule that only gives `change` has all that it learns in its `state`.
            if type(optimizer).update is not Optimizer.update:
                raise InputError(
                    f"a checkpoint cannot hold {type(optimizer).__name__}.{name}: keep numbers, "
                    "arrays, and lists or dicts of them, by position and not by id()"
                ) from None
    return attributes, arrays


def unpack(optimizer: Any, attributes: dict[str, Any], read: Callable[[str], Floats]) -> None:
    """Give an optimizer the attributes that `pack` took from another."""

    def unpacked(value: Any) -> Any:
        match value:
            case {"array": name}:
                return read(name)
            case {"tuple": items}:
                return tuple(unpacked(items))
            case {"dict": items}:
                return dict(unpacked(items))
            case list():
                return [unpacked(item) for item in value]
        return value

    for name, value in attributes.items():
        setattr(optimizer, name, unpacked(value))
