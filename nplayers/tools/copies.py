"""Copies of a layer that keep its weights tied: `deepcopy` alone would part W from W.T."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from nplayers.contract import Floats, Layer


def sharing_weights(layer: Layer) -> Layer:
    """A deep copy of everything but the weights and views of them."""
    kept = {id(array): array for array in _views_of(layer.params, layer)}
    return deepcopy(layer, kept)


def in_float64(layer: Layer) -> Layer:
    """A deep copy whose weights and gradients are float64, with their views laid out as before."""
    arrays = [x for x in (*layer.params, *layer.grads) if isinstance(x, np.ndarray)]
    owners = {id(owner_of(x)): owner_of(x) for x in arrays}
    widened = {key: owner.astype(np.float64) for key, owner in owners.items()}
    replacements = {}
    for view in _views_of(arrays, layer):
        key = id(owner_of(view))
        if key in widened:
            replacements[id(view)] = same_view(view, widened[key])
    return deepcopy(layer, replacements)


def owner_of(array: Floats) -> Floats:
    """The array that this one is a view of, or else itself."""
    base = array.base
    if isinstance(base, np.ndarray) and base.dtype == array.dtype:
        return base
    return array


def same_view(view: Floats, other: Floats) -> Floats:
    """The view of `other` that picks the cells that `view` picks of its owner."""
    owner = owner_of(view)
    if view is owner:
        return other
    offset = (view.ctypes.data - owner.ctypes.data) // view.itemsize * other.itemsize
    strides = [stride // view.itemsize * other.itemsize for stride in view.strides]
    return np.ndarray(view.shape, other.dtype, other, offset, strides)


def generators_in(layer: Layer) -> list[np.random.Generator]:
    held = _held_by(layer, layer.params)
    return [item for item in held if isinstance(item, np.random.Generator)]


def _views_of(arrays: Sequence[Floats], layer: Layer) -> list[Floats]:
    """These arrays, and all that the layer holds of their memory under another name."""
    held = [item for item in _held_by(layer, arrays) if isinstance(item, np.ndarray)]
    views = [item for item in held if any(np.may_share_memory(item, x) for x in arrays)]
    return [*arrays, *views]


def _held_by(layer: Layer, known: Sequence[Floats]) -> list[Any]:
    """Every object that the layer holds, however deep, but for the `known` arrays."""
    memo: dict[int, Any] = {id(array): array for array in known}
    deepcopy(layer, memo)
    return list(memo[id(memo)])  # deepcopy lists here every object that it has copied
