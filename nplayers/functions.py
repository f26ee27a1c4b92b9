"""Plain functions of arrays, written so that no score, however large, overflows."""

import numpy as np

from nplayers.contract import Floats


def log_softmax(x: Floats) -> Floats:
    """log(exp(x) / Σ exp(x)) along the last axis. Shifting x by its maximum changes nothing."""
    shifted = x - x.max(axis=-1, keepdims=True)
    y: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return y


def softmax(x: Floats) -> Floats:
    """exp(x) / Σ exp(x) along the last axis."""
    return np.exp(log_softmax(x))


def sigmoid(x: Floats) -> Floats:
    """σ(x) = 1 / (1 + exp(-x)), which equals (1 + tanh(x / 2)) / 2."""
    y: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)
    return y


def softplus(x: Floats) -> Floats:
    """log(1 + exp(x)), which is -log σ(-x). Its derivative is σ(x)."""
    y: Floats = np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))
    return y
