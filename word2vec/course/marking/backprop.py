"""Markers for forward and backward passes through single operations."""

import inspect
import math
from typing import Any

import numpy as np

from nplayers import Embedding, Scores
from nplayers.contract import Floats, Ids
from word2vec.course.marking.numbers import gradient_of, short_numbers, slopes
from word2vec.course.marking.trial import Answer, Trial

# N, M and H. Where they are equal, a mix-up of axes gives wrong numbers in place of an error.
DOT_SIZES = [(2, 3, 4), (3, 3, 3), (1, 2, 3), (3, 1, 2)]

SCALE_SHAPES = (
    "y and dx are (N, H), like x. g's gradient is (H,), like g: each of the N examples uses g, "
    "so sum over them, which is axis 0."
)
DOTS_SHAPES = (
    "h is (N, H) and u is (N, M, H). h[:, None, :] is (N, 1, H), which fits u. "
    "Summing their product over H, axis 2, leaves (N, M)."
)
DOTS_BACKWARD_SHAPES = (
    "To fit u's (N, M, H), ds needs a last axis, ds[:, :, None], and h a middle one, "
    "h[:, None, :]. dh is (N, H), so it sums over M, axis 1. du is (N, M, H), and has no sum."
)


def mark_graph_gradients(answer: Answer) -> str:
    points = [(2.0, 3.0, -1.0), (0.5, -4.0, 0.25), (3.0, 0.0, 1.5), (1.5, 2.0, -3.0)]
    for a, b, c in points:
        trial = Trial("graph_gradients", a=a, b=b, c=c)
        L, da, db, dc = trial.unpack(trial.call(answer), "L", "da", "db", "dc")
        point = np.array([a, b, c])
        in_base_ten = _square(point) + math.log10(a)
        trial.compare("L", L, _graph(point), {"log is the natural logarithm.": in_base_ten})

        slope_a, slope_b, slope_c = slopes(_graph, point)
        through_square = slopes(_square, point)[0]
        through_log = slope_a - through_square
        two_paths = "a reaches L by two paths, whose gradients add up."
        swapped = "A product hands each factor the gradient times the other factor."
        trial.compare("dc", dc, slope_c, {"Look again at the slope of a square.": slope_c / 2})
        trial.compare("db", db, slope_b, {swapped: slope_c * b})
        mistakes = {
            f"{two_paths} The one through the log is missing.": through_square,
            f"{two_paths} The one through the square is missing.": through_log,
            f"{two_paths} You have multiplied them.": through_square * through_log,
            swapped: slope_b + through_log,
        }
        trial.compare("da", da, slope_a, mistakes)
    return f"L and its three gradients match the measured slopes at {len(points)} points."


def _square(point: Floats) -> float:
    a, b, c = point
    return float((a * b + c) ** 2)


def _graph(point: Floats) -> float:
    return _square(point) + math.log(point[0])


def mark_scale(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    for N, H in [(2, 3), (3, 3), (1, 4)]:
        g = short_numbers(rng, H)
        _try_scale(answer, g, short_numbers(rng, N, H), short_numbers(rng, N, H))
    return (
        "Scale's y, dx and gradient of g match the measured slopes, for three shapes "
        "and for two steps in a row."
    )


def _try_scale(answer: Answer, g: Floats, x: Floats, dy: Floats) -> None:
    trial = Trial("Scale", g=g, x=x, dy=dy)
    with trial.running():
        layer = answer(trial.copies["g"])
        # A model collects these arrays once, before any step.
        collected = list(getattr(layer, "grads", []))
    _scale_step(trial, layer, collected, {})

    # An optimizer changes the weights in place between steps, and the layer must notice.
    first_dg = np.array(collected[0])
    weight = layer.params[0]
    weight += 0.5
    hint = "This is a second step, after an optimizer changed g in place. Keep nothing stale."
    second = Trial("Scale", hint, g=g + 0.5, x=x[::-1] * 2, dy=dy)
    second.copies["g"] = weight
    grows = "The gradient grows from step to step: backward must overwrite the last one."
    _scale_step(second, layer, collected, {grows: first_dg})


def _scale_step(
    trial: Trial, layer: Any, collected: list[Floats], leftovers: dict[str, Floats]
) -> None:
    """One forward and backward. `leftovers` are what a mistake would add to g's gradient."""
    g, x, dy = trial.inputs.values()
    trial.shape_hint = SCALE_SHAPES
    with trial.running():
        y = layer.forward(trial.copies["x"])
    trial.require_written("Scale.forward", y)
    trial.compare("y", y, x * g)
    with trial.running():
        dx = layer.backward(trial.copies["dy"])
    if dx is None:
        hint = "Either it is not written yet, or it only fills grads. The layer before needs dx."
        raise trial.fault("Scale.backward returned no dx.", hint)
    trial.require_unaltered()
    mistakes = {
        "dy has come back unchanged, though forward multiplied x by something.": dy,
        "A product hands each factor the gradient times the other factor.": dy * x,
    }
    trial.compare("dx", dx, slopes(lambda x: np.vdot(x * g, dy), x), mistakes)

    params = getattr(layer, "params", None)
    if not isinstance(params, list) or len(params) != 1 or params[0] is not trial.copies["g"]:
        raise trial.fault("params should be a list of one array: the very g given, not a copy.")
    if len(collected) != 1:
        raise trial.fault("grads should be a list of one array like g, made in __init__.")
    if list(map(id, layer.grads)) != list(map(id, collected)):
        hint = "A model still holds the old one. Write into it: `array[...] = `, not `array = `."
        raise trial.fault("backward put a new array in grads.", hint)

    dg = slopes(lambda g: np.vdot(x * g, dy), g)
    mistakes = {
        "It is still zero: backward must write into the very array that is in grads.": 0 * dg,
        "Every example uses g, so their gradients are summed, not averaged.": dg / len(x),
        "Sum over the examples alone, axis 0: each g[j] has its own gradient.": 0 * dg + dg.sum(),
        "That would be a bias's gradient. Here g is multiplied by something.": dy.sum(axis=0),
    }
    for hint, leftover in leftovers.items():
        mistakes[hint] = dg + leftover
    trial.compare("grads[0], the gradient of g,", collected[0], dg, mistakes)


def mark_dots(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    for N, M, H in DOT_SIZES:
        h = short_numbers(rng, N, H)
        u = short_numbers(rng, N, M, H)
        trial = Trial("dots", h=h, u=u)
        trial.shape_hint = DOTS_SHAPES
        s = _scores(h, u)
        mistakes = {
            "A dot product is a sum, not a mean.": s / H,
            "These are the products. A dot product also sums them, over H.": h[:, None] * u,
            "The sum went over M. It should go over H.": (h[:, None] * u).sum(axis=1),
            "Each h[n] should meet only its own u[n], not every example's.": u @ h.T,
        }
        trial.compare("s", trial.call(answer), s, mistakes)
    return f"dots agrees with the library's Scores layer for {len(DOT_SIZES)} sets of sizes."


def mark_dots_backward(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    for N, M, H in DOT_SIZES:
        h = short_numbers(rng, N, H)
        u = short_numbers(rng, N, M, H)
        _try_dots_backward(answer, h, u, short_numbers(rng, N, M))
    return f"dh and du match the measured slopes for {len(DOT_SIZES)} sets of sizes."


def _try_dots_backward(answer: Answer, h: Floats, u: Floats, ds: Floats) -> None:
    trial = Trial("dots_backward", h=h, u=u, ds=ds)
    trial.shape_hint = DOTS_BACKWARD_SHAPES
    dh, du = trial.unpack(trial.call(answer), "dh", "du")
    slope_h = slopes(lambda h: np.vdot(_scores(h, u), ds), h)
    slope_u = slopes(lambda u: np.vdot(_scores(h, u), ds), u)
    no_ds = "ds is missing: the chain rule multiplies by the gradient that comes in."
    mistakes = {
        "That is du. The order is (dh, du).": slope_u,
        "h[n] is used M times, so its M gradients are summed, not averaged.": slope_h / u.shape[1],
        "h[n] is used M times, so its M gradients must be summed.": ds[..., None] * u,
        no_ds: u.sum(axis=1),
    }
    trial.compare("dh", dh, slope_h, mistakes)
    mistakes = {
        no_ds: np.broadcast_to(h[:, None], u.shape),
        "A product hands each factor the gradient times the other factor.": ds[..., None] * u,
    }
    trial.compare("du", du, slope_u, mistakes)


def _scores(h: Floats, u: Floats) -> Floats:
    """The library's scores, from a table that has a row for each vector of u."""
    N, M, H = u.shape
    return Scores(u.reshape(-1, H)).forward(h, np.arange(N * M).reshape(N, M))


def mark_table_gradient(answer: Answer) -> str:
    any_shape = "ids may have any number of axes, and an id may come twice along any of them."
    cases: list[tuple[Any, str]] = [
        ([3, 0], ""),
        ([1, 3, 1, 1], "An id that comes more than once gets the sum of its gradients."),
        ([[0, 2, 2], [3, 0, 1]], any_shape),
        ([[1, 2], [2, 0]], any_shape),
        ([[[2], [0], [2]]], any_shape),
    ]
    rng = np.random.default_rng(0)
    for listed, hint in cases:
        ids = np.array(listed)
        W = short_numbers(rng, 5, 2)
        _try_table_gradient(answer, W, ids, short_numbers(rng, *ids.shape, 2), hint)
    return "table_gradient agrees with Embedding, for repeated ids and ids of one to three axes."


def _try_table_gradient(answer: Answer, W: Floats, ids: Ids, dy: Floats, hint: str) -> None:
    trial = Trial("table_gradient", hint, W=W, ids=ids, dy=dy)
    layer = Embedding(W)
    layer.forward(ids)
    layer.backward(dy)
    dW = gradient_of(W, layer)
    last_only = np.zeros_like(W)
    last_only[ids] = dy
    repeats = (
        "A repeated id kept only its last gradient. With an array of ids, even += writes "
        "each row just once."
    )
    mistakes = {"The gradient starts from zeros, not from W.": W + dW, repeats: last_only}
    none_hint = ""
    if inspect.isfunction(answer) and "at" in answer.__code__.co_names:
        none_hint = (
            "np.add.at changes its first argument in place, and returns None. "
            "Call it on a line of its own, with no `dW =` before it, and then return dW."
        )
    trial.compare("dW", trial.call(answer, none_hint), dW, mistakes)
