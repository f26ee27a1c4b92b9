"""The tree of hierarchical softmax."""

from typing import Any, Self

import numpy as np

from nplayers.contract import Ids, InputError

RIGHT = 1
LEFT = -1


class HuffmanTree:
    """A binary tree with the V ids as leaves, in which frequent ids have short paths.

    nodes: (V, L), the inner nodes (0 to V - 2) from each leaf up to the root
    turns: (V, L), RIGHT or LEFT for the branch taken at each, and 0 where the path has ended
    """

    def __init__(self, counts: Ids) -> None:
        V = len(counts)
        if V < 2:
            raise InputError("hierarchical softmax needs at least two ids")
        parent, side = _join_lightest(counts)
        nodes = []
        turns = []
        # All V paths climb together. One that has reached the root stays there, with side 0.
        reached = np.arange(V)
        while side[reached].any():
            turns.append(side[reached])
            reached = parent[reached]
            nodes.append((reached - V).astype(np.int32))
        self.nodes = np.stack(nodes, axis=1)
        self.turns = np.stack(turns, axis=1)

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # it never changes, so copies of a model can share it


def _join_lightest(counts: Ids) -> tuple[Ids, Ids]:
    """Join the two lightest nodes V - 1 times; return each node's parent and side.

    Leaves are numbered from 0 and joined nodes from V. Those are made in order of weight, so the
    lightest node is always the next leaf or the next joined node, and no heap is needed.
    """
    V = len(counts)
    root = 2 * V - 2
    weight = np.asarray(counts).tolist() + [np.inf] * (V - 1)
    parent = [root] * (root + 1)
    side = [0] * (root + 1)
    leaves = np.argsort(counts, kind="stable")[::-1].tolist()  # the lightest is last
    next_joined = V
    for node in range(V, root + 1):
        total = 0
        for branch in (RIGHT, LEFT):
            if leaves and weight[leaves[-1]] < weight[next_joined]:
                child = leaves.pop()
            else:
                child = next_joined
                next_joined += 1
            parent[child] = node
            side[child] = branch
            total += weight[child]
        weight[node] = total
    return np.array(parent), np.array(side, np.int8)
