"""What a layer is made of, as a value that tells whether two layers compute the same thing."""

import inspect
from collections.abc import Iterator, Sequence
from numbers import Number
from typing import Any

from nplayers.losses.sampling import Sampler

DEEPEST = 8  # layers may refer back to the one that holds them


def structure(part: Any, used: bool = False, without: Any = None, depth: int = 0) -> Any:
    """Its class, its plain attributes, and the same for the layers in it. Arrays are left out.

    A layer that has been `used` also holds what it remembers of its last batch. Then only
    the attributes that are named like its constructor's arguments count. `without` is an
    inner layer to leave out.
    """
    if _is_plain(part):
        return part
    if isinstance(part, Sampler):
        return type(part)
    if part is without or depth == DEEPEST:
        return None
    if isinstance(part, list | tuple):
        return [structure(item, used, without, depth + 1) for item in part]
    if not hasattr(part, "forward"):
        return None
    arguments = inspect.signature(type(part)).parameters
    inside = {}
    for name, value in _attributes(part).items():
        counts = not used or name in arguments or hasattr(value, "forward")
        if counts and name not in ("params", "grads"):
            inside[name] = structure(value, used, without, depth + 1)
    return type(part), inside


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
    return isinstance(value, Number | str) or is_function
