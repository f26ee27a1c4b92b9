"""Hierarchical softmax (Morin and Bengio 2005): reach an id by about log V yes-or-no turns."""

import numpy as np

from nplayers.contract import Floats, Ids, collect
from nplayers.functions import sigmoid, softplus
from nplayers.layers import Scores
from nplayers.losses.huffman import HuffmanTree
from nplayers.losses.pairs import Pairs
from nplayers.losses.sampling import Candidates
from nplayers.speed.paths import merge_paths, worth_merging
from nplayers.tools.checks import checked_ids, floats_like


class HierarchicalSoftmaxWithLoss:
    """Each inner node has a row of W, and so a score s. It turns right with probability σ(s).

    A target's probability is the product along its path, so its loss is a sum over the path's
    nodes: -log σ(s) = softplus(s) - s for a right turn, and softplus(s) for a left one.
    If a row's targets visit a node with a total weight of `visits`, and `rights` of that turns
    right, the node adds

        L = visits · softplus(s) - rights · s      ds = visits · σ(s) - rights

    W: (V - 1, H)
    """

    def __init__(self, W: Floats, tree: HuffmanTree) -> None:
        self.W = W
        self.tree = tree
        self.scores = Scores(W)
        self.params, self.grads = collect(self.scores)

    def forward(
        self,
        h: Floats,
        targets: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        pairs = Pairs(h, targets, weights, self.W)
        nodes, self.visits, self.rights = self._paths(pairs)
        self.total = pairs.total
        self.s = self.scores.forward(h, nodes)
        loss = float(np.vdot(self.visits, softplus(self.s))) - float(np.vdot(self.rights, self.s))
        return loss / self.total

    def backward(self, dout: float = 1) -> Floats:
        ds = self.visits * sigmoid(self.s) - self.rights
        return self.scores.backward(ds * float(dout / self.total))

    def _paths(self, pairs: Pairs) -> tuple[Ids, Floats, Floats]:
        """The nodes to score, and each row's `visits` and `rights` at them."""
        targets = checked_ids(pairs.targets, len(self.tree.nodes))
        nodes = self.tree.nodes[targets]
        turns = floats_like(self.tree.turns[targets], self.W)
        if pairs.tiled:
            nodes, turns = merge_paths(nodes, turns)
            return nodes, pairs.weights @ np.abs(turns), pairs.weights @ np.maximum(turns, 0)
        nodes = nodes[..., 0, :]
        turns = turns[..., 0, :]
        if worth_merging(nodes):  # CBOW's tiles, whose rows have one target each
            nodes, turns = merge_paths(nodes, turns)
        return nodes, pairs.weights * np.abs(turns), pairs.weights * np.maximum(turns, 0)

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)"""
        s = h @ self.W.T
        log_p = np.zeros((*h.shape[:-1], len(self.tree.nodes)), s.dtype)
        for nodes, turns in zip(self.tree.nodes.T, self.tree.turns.T, strict=True):
            log_p -= np.abs(turns) * softplus(-turns * s[..., nodes])
        return log_p

    def output_vectors(self) -> Floats:
        """(V, H): ½ Σ ±W along each id's path. Near h = 0, log P(id | h) rises along this."""
        vectors = np.zeros((len(self.tree.nodes), self.W.shape[1]), self.W.dtype)
        for nodes, turns in zip(self.tree.nodes.T, self.tree.turns.T, strict=True):
            rows = self.W[nodes]
            rows *= turns[:, None] / np.float32(2)
            vectors += rows
        return vectors
