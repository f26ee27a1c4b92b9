"""The paths of a tile's targets overlap near the tree's root, so each node is scored only once."""

import numpy as np

from nplayers.contract import Floats, Ids

MOST_PATHS = 64  # merging scores each row at all the tile's nodes, which is wasteful for more


def worth_merging(nodes: Ids) -> bool:
    """Whether paths of shape (..., T, L) come in tiles that are short enough."""
    return nodes.ndim > 2 and nodes.shape[-2] <= MOST_PATHS


def merge_paths(nodes: Ids, turns: Floats) -> tuple[Ids, Floats]:
    """List the U distinct nodes of each tile's M paths, and each path's turns at them.

    nodes, turns: (..., M, L)  ->  nodes: (..., U)   turns: (..., M, U), 0 off a target's path
    """
    tile_nodes = nodes.reshape(*nodes.shape[:-2], -1)
    order = tile_nodes.argsort()
    ordered = np.take_along_axis(tile_nodes, order, -1)
    is_new = np.diff(ordered, prepend=ordered[..., :1]) > 0
    ordered_columns = is_new.cumsum(axis=-1)
    U = ordered_columns.max() + 1

    distinct = np.zeros((*tile_nodes.shape[:-1], U), tile_nodes.dtype)
    np.put_along_axis(distinct, ordered_columns, ordered, -1)

    columns = np.empty_like(ordered_columns)
    np.put_along_axis(columns, order, ordered_columns, -1)
    # The padding after a path's end goes to a spare column, where it can overwrite no real turn.
    columns = np.where(turns != 0, columns.reshape(nodes.shape), U)
    spread = np.zeros((*nodes.shape[:-1], U + 1), turns.dtype)
    np.put_along_axis(spread, columns, turns, -1)
    return distinct, spread[..., :U]
