"""From a model's two tables to the one set of vectors that a run hands out."""

import numpy as np

from nplayers.contract import Floats
from nplayers.team import one_blas_thread
from word2vec.training.recipes import Recipe


def combine(inputs: Floats, outputs: Floats, counts: Floats, recipe: Recipe) -> Floats:
    """The input vectors plus a linear function of the output vectors, less their mean.

    Both tables learn something of each word, and what all words share says nothing of any.
    `counts` are those of the text as it is trained on. inputs, outputs: (V, H)
    """
    shares = (counts / counts.sum()).astype(np.float32)
    with one_blas_thread():  # so that the rounding does not depend on the number of cores
        if recipe.fitted_weight or recipe.rotated_weight:
            fitted, rotation = _maps_to_inputs(inputs, outputs, shares)
            mixing = recipe.output_weight * np.eye(inputs.shape[1])
            mixing += recipe.fitted_weight * fitted + recipe.rotated_weight * rotation
            matrix: Floats = outputs @ mixing.astype(np.float32)
        else:
            matrix = outputs * np.float32(recipe.output_weight)
        matrix += inputs
        if not recipe.centred:
            return matrix / np.float32(recipe.start_scale)
        if recipe.mean_by_counts:
            matrix -= shares @ matrix
        else:
            matrix -= matrix.mean(axis=0, dtype=np.float64).astype(np.float32)
    return matrix


def _maps_to_inputs(inputs: Floats, outputs: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The linear map, and the rotation, that bring the output vectors nearest to the input ones.

    As they are, a word's output vector lies near the input vectors of the words beside it, which
    blurs grammar. Mapped, it is a second estimate of the word's own, with other noise.
    """
    weighted = outputs - shares @ outputs
    weighted *= shares[:, None]
    output_covariance = (weighted.T @ outputs).astype(np.float64)
    cross_covariance = (weighted.T @ inputs).astype(np.float64)
    # Directions in which the outputs hardly vary hold only rounding errors, and are left out.
    fitted = np.linalg.pinv(output_covariance, rtol=1e-5) @ cross_covariance
    left, _, right = np.linalg.svd(cross_covariance)  # the orthogonal Procrustes problem
    return fitted, left @ right
