"""The tree of hierarchical softmax."""

from typing import Any, Self

import numpy as np

from nplayers.contract import Ids, InputError


class HuffmanTree:
    """A binary tree with the V ids as leaves, in which frequent ids have short paths.

    nodes: (V, L), the inner nodes (0 to V - 2) from each leaf up to the root
    turns: (V, L), +1 (right) or -1 for the branch taken at each, and 0 where the path has ended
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
