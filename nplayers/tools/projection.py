"""Two ways to lay vectors out on a page: PCA and t-SNE."""

import numpy as np

from nplayers.contract import Floats
from nplayers.functions import softmax
from nplayers.optimizers import Adam


def pca(x: Floats) -> Floats:
    """Coordinates along the two directions in which x varies most. (N, H) -> (N, 2)"""
    u, s, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    points = (u * s)[:, :2]
    # The SVD may give a direction either sign. Choosing one keeps a map from flipping.
    for coordinates in points.T:
        farthest = np.abs(coordinates).argmax()
        if coordinates[farthest] < 0:
            coordinates *= -1
    missing_columns = 2 - points.shape[1]  # vectors of one dimension give only one
    return np.pad(points, ((0, 0), (0, missing_columns)))


class MapLoss:
    """t-SNE's loss (van der Maaten and Hinton 2008), as a layer whose weights are the points.

        k = 1 / (1 + |yᵢ - yⱼ|²)      L = -Σ P log k + log Σ k
        dyᵢ = 4 Σⱼ (P - k / Σ k) k (yᵢ - yⱼ)

    With P summing to 1, L is KL(P, k / Σ k) plus a constant. Y: (N, 2)   P: (N, N), symmetric
    """

    def __init__(self, Y: Floats) -> None:
        self.Y = Y
        self.params = [Y]
        self.grads = [np.zeros_like(Y)]

    def forward(self, P: Floats) -> float:
        squared_distances = sum(np.subtract.outer(y, y) ** 2 for y in self.Y.T)
        spread = 1 + np.asarray(squared_distances)
        self.P = P
        self.k = 1 / spread
        np.fill_diagonal(self.k, 0)  # a point is not its own neighbour
        return float((P * np.log(spread)).sum() + np.log(self.k.sum()))

    def backward(self, dout: float = 1) -> None:
        pull = (self.P - self.k / self.k.sum()) * self.k
        self.grads[0][...] = 4 * dout * (pull.sum(axis=1)[:, None] * self.Y - pull @ self.Y)


def tsne(x: Floats, perplexity: float = 30, steps: int = 700) -> Floats:
    """Exact t-SNE from a PCA start, so it repeats. Time and memory grow with N²."""
    Y = pca(x).astype(np.float32)
    if len(x) < 4 or not Y.any():
        return Y  # so few points, or identical ones, have no neighbourhoods to keep
    perplexity = min(perplexity, (len(x) - 1) / 3)  # it counts neighbours, so it must be below N
    P = _affinities(x.astype(np.float64), perplexity).astype(np.float32)
    Y *= 0.1 / Y.std()  # points that start close together can still pass each other
    layer = MapLoss(Y)
    optimizer = Adam(beta2=0.99)
    for step in range(steps):
        optimizer.lr = 0.6 * (1 - step / steps)
        exaggeration = 4 if step < steps // 7 else 1  # a stronger pull first forms clusters
        layer.forward(exaggeration * P)
        layer.backward()
        optimizer.update(layer.params, layer.grads)
    return Y


def _affinities(x: Floats, perplexity: float) -> Floats:
    """Gaussian neighbour probabilities, each row as wide as gives it that perplexity."""
    squares = np.vecdot(x, x)
    distance = squares[:, None] + squares - 2 * x @ x.T
    distance /= distance.mean()
    np.fill_diagonal(distance, 1e30)  # a point is not its own neighbour
    log_sharpness = np.zeros((len(x), 1))
    stride = 8.0
    for _ in range(20):  # a binary search, for all rows at once
        P = softmax(-distance * np.exp(log_sharpness))
        entropy = -(P * np.log(P + 1e-300)).sum(axis=1, keepdims=True)
        log_sharpness += np.where(entropy > np.log(perplexity), stride, -stride)
        stride /= 2
    P[P < 1e-20] = 0  # denormal numbers are slow
    return np.asarray((P + P.T) / (2 * len(x)))
