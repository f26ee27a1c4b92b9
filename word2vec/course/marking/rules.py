"""The marker for a loss of the student's own. Any rule passes that `SampledLoss` can train with."""

from typing import Any, NamedTuple

import numpy as np

from nplayers import GradientError, NegativeSampling, SampledSoftmax, check_gradients
from nplayers.contract import Floats, Layer
from word2vec.course.marking.numbers import close, common_factor, slopes
from word2vec.course.marking.trial import Answer, NotYet, Trial

ANY_AXES = "There may be any number of leading axes, so count axes from the end."


class Passes(NamedTuple):
    """What a rule's forward and backward gave."""

    L: Floats
    ds: Floats
    dc: Floats


def mark_rule(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    shapes = [
        ((2, 3), (2, 4), ""),
        ((3, 1), (3, 5), "In a plain batch M is 1, and that axis must stay."),
        ((3, 3), (3, 3), ""),
        ((2, 3, 4, 5), (2, 3, 4, 6), ANY_AXES),
        ((2, 2, 2, 2), (2, 2, 2, 2), ANY_AXES),
    ]
    for s_shape, c_shape, hint in shapes:
        _try_gradients(answer, rng.normal(size=s_shape), rng.normal(size=c_shape), hint)
    _try_start(answer)
    _try_large_scores(answer)
    _try_direction(answer, rng)
    _try_novelty(answer, rng)
    return (
        "MyRule's ds and dc match the measured slopes for five shapes. It keeps float32, is "
        "finite up to scores of ±100, pulls true pairs up and pushes candidates down from the "
        "start, and is not one of the library's rules."
    )


def _uneven_dL(s: Floats) -> Floats:
    return np.linspace(0.5, 1.5, s.size, dtype=s.dtype).reshape(s.shape)


def _run(answer: Answer, s: Floats, c: Floats, hint: str = "") -> Passes:
    """Both passes of a new rule, whose results must be finite arrays of the scores' kind."""
    dL = _uneven_dL(s)
    trial = Trial("MyRule", hint, s=s, c=c, dL=dL)
    with trial.running():
        rule = answer()
        L = rule.forward(trial.copies["s"], trial.copies["c"])
    trial.require_written("MyRule.forward", L)
    trial.numbers("L", L, s.shape, hint or "Each true score has a loss of its own: take no mean.")
    L = L.copy() if isinstance(L, np.ndarray) else L  # backward may reuse the array
    with trial.running():
        gradients = rule.backward(trial.copies["dL"])
    trial.require_written("MyRule.backward", gradients)
    trial.require_unaltered()

    ds, dc = trial.unpack(gradients, "ds", "dc")
    trial.numbers("ds", ds, s.shape)
    trial.numbers("dc", dc, c.shape, hint or "Each candidate's gradient is a sum over the M pairs.")
    if not hasattr(rule, "params") or not hasattr(rule, "grads"):
        raise NotYet("MyRule has no params and grads. The base class nl.Weightless gives both.")
    passes = Passes(L, ds, dc)
    for name, array in passes._asdict().items():
        kind = getattr(array, "dtype", type(array).__name__)
        if kind != s.dtype:
            hint = (
                "Training runs in float32. np.ones, np.zeros, np.sqrt(3), np.where(x, 1, 0) and "
                "other arrays of integers bring in float64. Python's own numbers, np.ones_like "
                "and masks such as dL * (s < 1) do not."
            )
            raise trial.fault(f"{name} should be {s.dtype}, as the scores are, not {kind}.", hint)
    return passes


def _try_gradients(answer: Answer, s: Floats, c: Floats, hint: str) -> None:
    passes = _run(answer, s, c, hint)
    trial = Trial("MyRule", hint, s=s, c=c)
    with trial.running():
        try:
            check_gradients(_WithTuple(answer()), s, c)
        except GradientError as error:
            what = str(error).replace("input 0", "ds").replace("input 1", "dc")
            usual = (
                "Multiply each pair's gradient by its own dL, which is uneven here. "
                "A candidate is in all M losses of its row, so dc sums over them. "
                "Where a loss is flat, as np.maximum(0, x) is below 0, its slope is 0."
            )
            hint = _factor_hint(answer, s, c, passes) or hint or usual
            raise trial.fault(what.replace("\n", "; ") + ".", hint) from None


def _factor_hint(answer: Answer, s: Floats, c: Floats, passes: Passes) -> str:
    """Words for gradients that are right but for a constant factor, if there are such."""
    dL = _uneven_dL(s)

    def loss(s: Floats, c: Floats) -> float:
        return float(np.vdot(answer().forward(s.copy(), c.copy()), dL))

    factors = {
        "ds": common_factor(passes.ds, slopes(lambda s: loss(s, c), s)),
        "dc": common_factor(passes.dc, slopes(lambda c: loss(s, c), c)),
    }
    found = [
        f"Every number of {name} is {factor:.4g} times what it should be."
        for name, factor in factors.items()
        if factor and not close(factor, 1)
    ]
    if not found:
        return ""
    advice = (
        "Look for a constant that one pass has and the other lacks: a sign, a weight, the 2 of "
        f"a square, or the divisor of a mean (here M = {s.shape[-1]} and K = {c.shape[-1]})."
    )
    return " ".join([*found, advice])


class _WithTuple:
    """A rule whose gradients come as the tuple that `check_gradients` wants, even from a list."""

    def __init__(self, rule: Layer) -> None:
        self.rule = rule
        self.params = rule.params
        self.grads = rule.grads

    def forward(self, s: Floats, c: Floats) -> Any:
        return self.rule.forward(s, c)

    def backward(self, dL: Floats) -> tuple[Floats, ...]:
        return tuple(self.rule.backward(dL))


def _try_start(answer: Answer) -> None:
    zeros = "Training starts with every score at 0."
    start = _run(answer, np.zeros((2, 3), np.float32), np.zeros((2, 4), np.float32), zeros)
    if not start.ds.any() and not start.dc.any():
        raise NotYet(
            "ds and dc are both zero when every score is 0. Training starts there, "
            "so it would never move. A margin, or a target other than 0, gives it a slope."
        )


def _try_large_scores(answer: Answer) -> None:
    s = np.array([[30, -30], [30, -30], [-30, 5]], np.float32)
    c = np.array([[30, 30, 30], [-30, -30, -30], [30, -30, 0]], np.float32)
    hint = "In float32, exp overflows above 88 and a sigmoid is exactly 1 above 17. Try logaddexp."
    _run(answer, s, c, hint)
    _run(answer, np.clip(4 * s, -100, 100), np.clip(4 * c, -100, 100), hint)


def _try_direction(answer: Answer, rng: np.random.Generator) -> None:
    """Judged near the start, as a sensible rule may well turn round at larger scores."""
    s = rng.normal(0, 0.05, (40, 2))
    c = rng.normal(0, 0.05, (40, 5))
    rise = 0.3
    before = _run(answer, s, c).L.mean()
    after = _run(answer, s + rise, c).L.mean()
    if after >= before:
        raise NotYet(
            f"raising the true scores from about 0 to {rise} takes the mean loss from "
            f"{before:.4g} to {after:.4g}. It should fall, so that real pairs are pulled together."
        )
    after = _run(answer, s, c + rise).L.mean()
    if after <= before:
        raise NotYet(
            f"raising the candidates' scores from about 0 to {rise} takes the mean loss from "
            f"{before:.4g} to {after:.4g}. It should rise, or nothing keeps the vectors apart."
        )


def _try_novelty(answer: Answer, rng: np.random.Generator) -> None:
    """A library rule times a constant, or with another number of negatives, is still that rule."""
    s = rng.normal(0, 2, (4, 3))
    c = rng.normal(0, 2, (4, 5))
    own = _run(answer, s, c)
    for rule in (SampledSoftmax, NegativeSampling):
        known = _run(rule, s, c)
        if common_factor(own.ds, known.ds) and common_factor(own.dc, known.dc):
            raise NotYet(
                f"MyRule works, but it is the library's {rule.__name__}, give or take a "
                "constant. Invent a loss of your own."
            )
