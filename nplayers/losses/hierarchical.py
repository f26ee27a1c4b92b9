"""Hierarchical softmax (Morin and Bengio 2005): reach an id by about log V yes-or-no turns."""

import numpy as np

from nplayers.contract import Floats, Ids, collect
from nplayers.functions import sigmoid, softplus
from nplayers.layers import Scores, checked_ids
from nplayers.losses.huffman import HuffmanTree
from nplayers.losses.pairs import Pairs, weighted_sum
from nplayers.losses.sampling import Candidates


class HierarchicalSoftmaxWithLoss:
    """Each inner node has a row of W, and so a score s. It turns right with probability σ(s).

    A target's probability is the product along its path. If a row's targets visit a node
    with a total weight of `visits`, and `rights` of that turns right, the node adds

        L = visits · softplus(s) - rights · s      ds = visits · σ(s) - rights

    W: (V - 1, H)
    """

    def __init__(self, W: Floats, tree: HuffmanTree) -> None:
        self.W, self.tree, self.scores = W, tree, Scores(W)
        self.params, self.grads = collect(self.scores)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        pairs = Pairs(h, targets, weights, self.W)
        ids = checked_ids(pairs.targets, len(self.tree.nodes))
        nodes, turns = self.tree.nodes[ids], self.tree.turns[ids].astype(self.W.dtype)
        if pairs.tiled:
            nodes, turns = _merge_paths(nodes, turns)
            self.visits, self.rights = pairs.weights @ np.abs(turns), pairs.weights @ turns.clip(0)
        else:
            nodes, turns = nodes[..., 0, :], turns[..., 0, :]
            self.visits, self.rights = pairs.weights * np.abs(turns), pairs.weights * turns.clip(0)
        self.s, self.total = self.scores.forward(h, nodes), pairs.total
        loss = weighted_sum(self.visits, softplus(self.s)) - weighted_sum(self.rights, self.s)
        return loss / self.total

    def backward(self, dout: float = 1) -> Floats:
        ds = (self.visits * sigmoid(self.s) - self.rights) * float(dout / self.total)
        return self.scores.backward(ds)

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)"""
        s = h @ self.W.T
        steps = zip(self.tree.nodes.T, self.tree.turns.T, strict=True)
        return -np.asarray(sum(np.abs(d) * softplus(-d * s[..., n]) for n, d in steps))

    def output_vectors(self) -> Floats:
        """(V, H): ½ Σ ±W along each id's path. Near h = 0, log P(id | h) rises along this."""
        vectors = np.zeros((len(self.tree.nodes), self.W.shape[1]), self.W.dtype)
        for nodes, turns in zip(self.tree.nodes.T, self.tree.turns.T, strict=True):
            rows = self.W[nodes]
            rows *= turns[:, None] / np.float32(2)
            vectors += rows
        return vectors


def _merge_paths(nodes: Ids, turns: Floats) -> tuple[Ids, Floats]:
    """A tile's paths overlap near the root, so list each of its U nodes once.

    nodes, turns: (..., M, L)  ->  nodes: (..., U)   turns: (..., M, U), 0 off a target's path
    """
    flat = nodes.reshape(*nodes.shape[:-2], -1)
    order = flat.argsort()
    ordered = np.take_along_axis(flat, order, -1)
    rank = (np.diff(ordered, prepend=ordered[..., :1]) > 0).cumsum(axis=-1)
    column, U = np.empty_like(rank), rank.max() + 1
    np.put_along_axis(column, order, rank, -1)
    distinct = np.zeros((*flat.shape[:-1], U), flat.dtype)
    spread = np.zeros((*nodes.shape[:-1], U + 1), turns.dtype)
    np.put_along_axis(distinct, rank, ordered, -1)
    np.put_along_axis(spread, np.where(turns, column.reshape(nodes.shape), U), turns, -1)
    return distinct, spread[..., :U]  # column U caught the padding after each path's end
