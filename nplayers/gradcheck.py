"""Compare a layer's `backward` with the slope measured by nudging each number."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from nplayers.contract import Floats, InputError, Layer
from nplayers.tools.copies import generators_in, in_float64, owner_of, same_view
from nplayers.tools.tracing import parameter_name

NUDGE = 1e-6
PROBES = 100  # of a larger array, this many numbers with a gradient and this many of any kind


class GradientError(AssertionError):
    """`backward` does not agree with `forward`."""


class Claim(NamedTuple):
    """What `backward` says that the gradient of an array is."""

    name: str
    array: Floats
    gradient: Floats


def check_gradients(
    layer: Layer, *inputs: Any, tolerance: float = 1e-5, rng: np.random.Generator | None = None
) -> dict[str, float]:
    """Check `layer.backward` after `layer.forward(*inputs)`, on a float64 copy of the layer.

    Every parameter is checked, and the inputs whose gradients `backward` returns, with a
    random `dout`. Returns each one's relative error, or raises a GradientError that says
    which are wrong, where and by how much.
    """
    rng = np.random.default_rng(0 if rng is None else rng)
    layer = in_float64(layer)
    inputs = tuple(x.astype(np.float64) if _is_float(x) else x for x in inputs)
    forward = _repeatable_forward(layer, inputs)

    y = np.array(forward())
    if not np.array_equal(y, forward(), equal_nan=True):
        raise InputError("forward gave two results for one input: pass in what it draws at random")
    dout = rng.normal(size=y.shape) if y.ndim else 1.7

    def loss() -> float:
        """A loss whose gradient with respect to the layer's output is `dout`."""
        return float(np.sum(forward() * dout))

    returned = _backward_twice(layer, forward, dout)
    # Only a model, which ends in a loss, has no earlier layer waiting for its dx.
    if returned is None and y.ndim and inputs and _is_float(inputs[0]):
        raise GradientError("backward returned nothing: it must return dx, the input's gradient")
    claims = _parameter_claims(layer) + _input_claims(inputs, returned)
    if not claims:
        raise GradientError("nothing to check: no params, and backward returned no gradient")

    errors = {}
    faults = []
    for claim in claims:
        error, description = _compare(claim, loss, rng)
        errors[claim.name] = error
        if not error <= tolerance:  # true for NaN as well
            faults.append(f"{claim.name} is wrong: {description}")
    if faults:
        raise GradientError("\n".join(faults))
    return errors


def _repeatable_forward(layer: Layer, inputs: tuple[Any, ...]) -> Callable[[], Any]:
    """A forward pass in which the layer's own generators, such as a sampler's, draw alike."""
    bit_generators = [rng.bit_generator for rng in generators_in(layer)]
    states = [each.state for each in bit_generators]

    def forward() -> Any:
        for each, state in zip(bit_generators, states, strict=True):
            each.state = state
        return layer.forward(*inputs)

    return forward


def _backward_twice(layer: Layer, forward: Callable[[], Any], dout: Any) -> Any:
    """Two steps must leave the same gradients in the same arrays. Returns backward's result."""
    collected = list(layer.grads)  # a model collects them once, before any step
    layer.backward(deepcopy(dout))
    first = [np.array(grad) for grad in layer.grads]
    forward()
    returned = layer.backward(deepcopy(dout))

    same_arrays = list(map(id, collected)) == list(map(id, layer.grads))
    if not same_arrays or len(collected) != len(layer.params):
        raise GradientError("keep one array in grads for each param, and fill it: grads[i][...] = ")
    for index, (before, after) in enumerate(zip(first, collected, strict=True)):
        if not np.allclose(before, after, equal_nan=True):
            raise GradientError(f"grads[{index}] grows from step to step: backward must reset it")
    return returned


def _parameter_claims(layer: Layer) -> list[Claim]:
    """Nudging a weight nudges all its uses, as W or as W.T, so their gradients are added up."""
    totals = {id(owner_of(param)): np.zeros_like(owner_of(param)) for param in layer.params}
    claims: dict[int, Claim] = {}
    for index, (param, grad) in enumerate(zip(layer.params, layer.grads, strict=True)):
        name = f"params[{index}] {parameter_name(layer, param)}".strip()
        _check_shape(name, param, grad)
        total = same_view(param, totals[id(owner_of(param))])
        total += grad
        claims.setdefault(id(param), Claim(name, param, total))
    return list(claims.values())


def _input_claims(inputs: tuple[Any, ...], returned: Any) -> list[Claim]:
    gradients = returned if isinstance(returned, tuple) else (returned,)
    claims = []
    for index, (x, dx) in enumerate(zip(inputs, gradients, strict=False)):
        if dx is not None and _is_float(x):
            _check_shape(f"input {index}", x, dx)
            claims.append(Claim(f"input {index}", x, np.array(dx)))
    return claims


def _check_shape(name: str, x: Floats, gradient: Any) -> None:
    shape = np.shape(gradient)
    if shape != x.shape:
        raise GradientError(f"{name} is wrong: its gradient has shape {shape}, not {x.shape}")


def _compare(
    claim: Claim, loss: Callable[[], float], rng: np.random.Generator
) -> tuple[float, str]:
    """The largest error relative to the largest slope, and a description of it."""
    with_gradient = rng.permutation(np.flatnonzero(claim.gradient))[:PROBES]
    of_any_kind = rng.permutation(claim.array.size)[:PROBES]
    probes = np.union1d(with_gradient, of_any_kind)
    slopes = np.array([_slope(claim.array, int(probe), loss) for probe in probes])
    claimed = claim.gradient.flat[probes]

    worst = int(np.abs(claimed - slopes).argmax())
    # Rounding leaves slopes about 1e-9 of the loss off, so tiny ones cannot set the scale.
    scale = max(np.abs(slopes).max(), np.abs(claimed).max(), 1e-4 * (abs(loss()) + 1))
    error = float(abs(claimed[worst] - slopes[worst]) / scale)
    place = [int(i) for i in np.unravel_index(probes[worst], claim.array.shape)]
    description = (
        f"at {place} backward gives {claimed[worst]:.6g} but the slope is {slopes[worst]:.6g} "
        f"(relative error {error:.2g})"
    )
    return error, description


def _slope(x: Floats, index: int, loss: Callable[[], float]) -> float:
    original = x.flat[index]
    x.flat[index] = original + NUDGE
    above = loss()
    x.flat[index] = original - NUDGE
    below = loss()
    x.flat[index] = original
    return (above - below) / (2 * NUDGE)


def _is_float(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype.kind == "f"
