"""Plain functions of arrays, written so that no score, however large, overflows."""

import numpy as np

from nplayers.contract import Floats


def log_softmax(x: Floats) -> Floats:
    """log(exp(x) / Σ exp(x)) along the last axis. Shifting x by its maximum changes nothing."""
    y: Floats = x - x.max(axis=-1, keepdims=True)
    y -= np.log(np.exp(y).sum(axis=-1, keepdims=True))
    return y


def softmax(x: Floats) -> Floats:
    """exp(x) / Σ exp(x) along the last axis."""
    return np.exp(log_softmax(x))


def sigmoid(x: Floats) -> Floats:
    """σ(x) = 1 / (1 + exp(-x)), which equals (1 + tanh(x / 2)) / 2."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def softplus(x: Floats) -> Floats:
    """log(1 + exp(x)), which is -log σ(-x). Its derivative is σ(x)."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def row_sums(x: Floats) -> Floats:
    """x.sum(axis=-1, keepdims=True), which is slow on short rows. (..., M) -> (..., 1)"""
    sums: Floats = np.einsum("...m->...", x)
    return sums[..., None]


def product(a: Floats, b: Floats) -> Floats:
    """a @ b. With an inner size of 1 that is an outer product, where `@` is slow."""
    if a.shape[-1] == 1:
        return np.asarray(np.einsum("...i,...j->...ij", a[..., 0], b[..., 0, :]))
    return np.asarray(a @ b)
