"""The lengths of vectors, which every cosine divides by."""

import numpy as np

from nplayers.contract import Floats


def unit_length(x: Floats) -> Floats:
    """Each vector scaled to length 1. A zero vector stays zero, so its cosines are 0."""
    return x * inverse_length(x)[..., np.newaxis]


def inverse_length(x: Floats) -> Floats:
    """1 / length for each vector, or 0 where it is too short for float32 to hold that."""
    # Squares could overflow float32. einsum sums them in float64 without a float64 copy of x.
    lengths = np.sqrt(np.einsum("...i,...i->...", x, x, dtype=np.float64))
    inverse = np.zeros(lengths.shape, x.dtype)
    np.divide(1, lengths, out=inverse, where=lengths > 1e-30)
    return inverse
