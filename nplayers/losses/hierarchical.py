"""Hierarchical softmax (Morin and Bengio 2005): reach an id by about log V yes-or-no turns."""

from typing import Any, Self

import numpy as np

from nplayers.contract import Floats, Ids, InputError, collect
from nplayers.functions import sigmoid, softplus
from nplayers.layers import Scores, checked_ids
from nplayers.losses.pairs import Pairs, weighted_sum
from nplayers.sampling import Candidates


class HuffmanTree:
    """A binary tree with the V ids as leaves, in which frequent ids have short paths.

    nodes: (V, L), the inner nodes (0 to V - 2) from each leaf up to the root
    turns: (V, L), +1 or -1 for the branch taken at each, and 0 where the path has ended
    """

    def __init__(self, counts: Ids) -> None:
        V = len(counts)
        if V < 2:
            raise InputError("hierarchical softmax needs at least two ids")
        parent, turn = _join_lightest(counts)
        nodes, turns, below = [], [], np.arange(V)
        while turn[below].any():
            turns.append(turn[below])
            below = parent[below]
            nodes.append((below - V).astype(np.int32))
        self.nodes, self.turns = np.stack(nodes, axis=1), np.stack(turns, axis=1)

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # never changed, so replicas can share it


def _join_lightest(counts: Ids) -> tuple[Ids, Ids]:
    """Join the two lightest nodes V - 1 times; return each node's parent and side.

    Joined nodes are made in order of weight, so two queues do the work of a heap.
    """
    V = len(counts)
    leaves = np.argsort(counts, kind="stable")[::-1].tolist()
    weight = np.asarray(counts).tolist() + [np.inf] * (V - 1)
    parent, turn, inner = [2 * V - 2] * (2 * V - 1), [0] * (2 * V - 1), V
    for node in range(V, 2 * V - 1):
        total = 0
        for side in (1, -1):
            if leaves and weight[leaves[-1]] < weight[inner]:
                child = leaves.pop()
            else:
                child, inner = inner, inner + 1
            parent[child], turn[child] = node, side
            total += weight[child]
        weight[node] = total
    return np.array(parent), np.array(turn, np.int8)


class HierarchicalSoftmaxWithLoss:
    """Each inner node has a row of W, and so a score s. It turns to d = ±1 with σ(d s).

        L = -Σ log σ(d s) along the target's path      ds = -d σ(-d s)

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
        # The paths of a row's M targets, end to end: (..., M·L)
        nodes = self.tree.nodes[ids].reshape(*ids.shape[:-1], -1)
        turns = self.tree.turns[ids].reshape(nodes.shape).astype(self.W.dtype)
        self.away = -(turns[..., None, :] if pairs.tiled else turns)
        self.weights = pairs.weights.repeat(self.tree.nodes.shape[1], axis=-1) * np.abs(self.away)
        self.wrong, self.total = self.away * self.scores.forward(h, nodes), pairs.total
        return weighted_sum(self.weights, softplus(self.wrong)) / self.total

    def backward(self, dout: float = 1) -> Floats:
        ds = sigmoid(self.wrong) * self.weights * (self.away * float(dout / self.total))
        return self.scores.backward(ds)

    def log_probabilities(self, h: Floats) -> Floats:
        """log P(id | h) for every id. h: (..., H) -> (..., V)"""
        s = h @ self.W.T
        steps = zip(self.tree.nodes.T, self.tree.turns.T, strict=True)
        return -np.asarray(sum(np.abs(d) * softplus(-d * s[..., n]) for n, d in steps))
