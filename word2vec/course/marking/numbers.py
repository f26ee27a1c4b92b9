"""Small inputs for the markers, and ways to tell what the results should be."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nplayers.contract import Floats, Layer

NUDGE = 1e-6


def short_numbers(rng: np.random.Generator, *shape: int) -> Floats:
    """Numbers of one decimal, to follow by hand. None is 0 or ±1, which would hide a factor."""
    tenths = rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15], shape)
    signs = rng.choice([-1, 1], shape)
    return np.asarray(signs * tenths / 10)


def close(got: Any, expected: Any) -> bool:
    """Of one shape, and equal but for the rounding of float32."""
    try:
        array = np.asarray(got, np.float64)
    except TypeError, ValueError:
        return False
    return array.shape == np.shape(expected) and np.allclose(array, expected, 1e-4, 1e-5)


def common_factor(got: Floats, expected: Floats) -> float | None:
    """The number that turns all of `expected` into `got`, if there is one."""
    factor = float(np.vdot(got, expected) / np.vdot(expected, expected))
    return factor if close(got / factor, expected) else None


def slopes(loss: Callable[[Floats], Any], x: Floats) -> Floats:
    """The gradient of `loss` at x, measured by nudging each number in turn."""
    gradient = np.zeros(x.shape)
    for place in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[place] = NUDGE
        gradient[place] = (loss(x + nudge) - loss(x - nudge)) / (2 * NUDGE)
    return gradient


def gradient_of(table: Floats, model: Layer) -> Floats:
    """The gradients of all of a model's uses of a table, added up."""
    total = np.zeros(table.shape)
    for param, grad in zip(model.params, model.grads, strict=True):
        if param is table:
            total += np.asarray(grad)
    return total
