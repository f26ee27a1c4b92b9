"""Compare a layer's `backward` with the slope measured by nudging each number."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from nplayers.contract import Floats, InputError, Layer
from nplayers.gradients import merge_shared
from nplayers.tools.tracing import parameter_name

NUDGE = 1e-6
PROBES = 100  # of a larger array, this many numbers with a gradient and this many of any kind


class GradientError(AssertionError):
    """`backward` does not agree with `forward`."""


def check_gradients(
    layer: Layer, *inputs: Any, tolerance: float = 1e-5, rng: np.random.Generator | None = None
) -> dict[str, float]:
    """Check `layer.backward` after `layer.forward(*inputs)`, on a float64 copy of the layer.

    Every parameter is checked, and the inputs whose gradients `backward` returns, with a
    random `dout`. Returns each one's relative error, or raises a GradientError that says
    which are wrong, where and by how much.
    """
    rng = np.random.default_rng(0 if rng is None else rng)
    arrays = [x for x in (*layer.params, *layer.grads) if isinstance(x, np.ndarray)]
    layer = deepcopy(layer, {id(x): x.astype(np.float64) for x in arrays})
    inputs = tuple(x.astype(np.float64) if _is_float(x) else x for x in inputs)
    grads = list(layer.grads)  # as a model would collect them, once

    y = np.array(layer.forward(*inputs))
    if not np.array_equal(y, layer.forward(*inputs), equal_nan=True):
        raise InputError("forward gave two results for one input: pass in what it draws at random")
    dout = rng.normal(size=y.shape) if y.ndim else 1.7
    layer.backward(deepcopy(dout))
    first = [np.array(grad) for grad in layer.grads]
    layer.forward(*inputs)
    returned = layer.backward(deepcopy(dout))
    if len(grads) != len(layer.params) or list(map(id, grads)) != list(map(id, layer.grads)):
        raise GradientError("keep one array in grads for each param, and fill it: grads[i][...] = ")
    for index, (before, after) in enumerate(zip(first, grads, strict=True)):
        if not np.allclose(before, after, equal_nan=True):
            raise GradientError(f"grads[{index}] grows from step to step: backward must reset it")

    claims = {}
    for param, grad in zip(*merge_shared(layer.params, grads), strict=True):
        index = [p is param for p in layer.params].index(True)
        claims[f"params[{index}] {parameter_name(layer, param)}".strip()] = param, np.array(grad)
    returned = returned if isinstance(returned, tuple) else (returned,)
    for index, (x, dx) in enumerate(zip(inputs, returned, strict=False)):
        if dx is not None and _is_float(x):
            claims[f"input {index}"] = x, np.array(dx)
    if not claims:
        raise GradientError("nothing to check: no params, and backward returned no gradient")

    errors, faults = {}, []
    for name, (x, claim) in claims.items():
        errors[name], worst = _compare(
            x, claim, lambda: float(np.sum(layer.forward(*inputs) * dout)), rng
        )
        if not errors[name] <= tolerance:
            faults.append(f"{name} is wrong: {worst}")
    if faults:
        raise GradientError("\n".join(faults))
    return errors


def _compare(
    x: Floats, claim: Floats, loss: Callable[[], float], rng: np.random.Generator
) -> tuple[float, str]:
    """The largest error relative to the largest slope, and a description of it."""
    if claim.shape != x.shape:
        return np.inf, f"its gradient has shape {claim.shape}, not {x.shape}"
    probes = np.union1d(
        rng.permutation(np.flatnonzero(claim))[:PROBES], rng.permutation(x.size)[:PROBES]
    )
    slopes = np.empty(len(probes))
    for n, i in enumerate(probes):
        kept = x.flat[i]
        x.flat[i] = kept + NUDGE
        above = loss()
        x.flat[i] = kept - NUDGE
        slopes[n] = (above - loss()) / (2 * NUDGE)
        x.flat[i] = kept
    claimed = claim.flat[probes]
    n = int(np.abs(claimed - slopes).argmax())
    # Rounding leaves slopes about 1e-9 of the loss off, so tiny ones cannot set the scale.
    scale = max(np.abs(slopes).max(), np.abs(claimed).max(), 1e-4 * (abs(loss()) + 1))
    error = float(abs(claimed[n] - slopes[n]) / scale)
    place = [int(i) for i in np.unravel_index(probes[n], x.shape)]
    return error, (
        f"at {place} backward gives {claimed[n]:.6g} but the slope is {slopes[n]:.6g} "
        f"(relative error {error:.2g})"
    )


def _is_float(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype.kind == "f"
