"""What a layer is made of, as a value that tells whether two layers compute the same thing."""

import inspect
import zlib
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

import numpy as np

from nplayers.losses.sampling import Sampler


def structure(layer: Any, used: bool = False, without: Sequence[Any] = ()) -> Any:
    """Its class and attributes, and those of the layers in it, but for weights and gradients.

    A layer that has been `used` also holds what it remembers of its last batch. Then only the
    attributes that are named like its constructor's arguments count. `without` lists objects
    to leave out.
    """

    def describe(value: Any, left_out: list[Any]) -> Any:
        if _is_plain(value):
            return value
        if any(value is other for other in left_out):
            return None
        inside = [*left_out, value]  # a layer may refer back to the one that holds it
        if isinstance(value, np.ndarray):
            is_weight = any(np.may_share_memory(value, array) for array in weights)
            return None if is_weight else zlib.crc32(value.tobytes())
        if isinstance(value, Sampler):
            return type(value), describe(value.q, inside), None if used else value.size
        if isinstance(value, list | tuple):
            return [describe(item, inside) for item in value]
        if isinstance(value, dict):
            return {key: describe(item, inside) for key, item in value.items()}
        if hasattr(value, "forward"):
            return type(value), describe(_settings_of(value, used), inside)
        return None

    held = [*getattr(layer, "params", ()), *getattr(layer, "grads", ())]
    weights = [array for array in held if isinstance(array, np.ndarray)]
    return describe(layer, list(without))


def _settings_of(layer: Any, used: bool) -> dict[str, Any]:
    attributes = _attributes(layer)
    names = attributes.keys() - {"params", "grads"}
    if used:
        arguments = inspect.signature(type(layer)).parameters
        names = {
            name for name in names if name in arguments or hasattr(attributes[name], "forward")
        }
    return {name: attributes[name] for name in names}


def parts_of(layer: Any, outer: Sequence[Any] = ()) -> Iterator[tuple[str, Any]]:
    """Every layer and sampler inside this one, outer ones first, with its attribute's name."""
    outer = [*outer, layer]
    for name, value in _attributes(layer).items():
        for item in value if isinstance(value, list | tuple) else [value]:
            is_part = hasattr(item, "forward") or isinstance(item, Sampler)
            if is_part and not any(item is holder for holder in outer):
                yield name, item
                yield from parts_of(item, outer)


def _attributes(layer: Any) -> dict[str, Any]:
    return getattr(layer, "__dict__", {})


def _is_plain(value: Any) -> bool:
    """Whether == tells it from another. Functions, NumPy's too, equal only themselves."""
    is_function = callable(value) and not hasattr(value, "forward") and not inspect.ismethod(value)
    return isinstance(value, Number | str | type) or is_function
