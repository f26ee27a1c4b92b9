"""From a traced step to a graph: which input or layer feeds which layer."""

import inspect
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nplayers.contract import Floats
from nplayers.tools.tracing import Call


@dataclass(eq=False)
class Node:
    """One of a model's inputs, or one call of a layer inside it."""

    name: str
    value: Any  # the input itself, or the layer's output
    call: Call | None = None  # an input has none
    sources: list[Node] = field(default_factory=list)


def dataflow(model: Call) -> list[Node]:
    """The model's inputs, then its layers in the order of their calls, each with what feeds it.

    An array is followed through views. If the model computed a layer's first argument (as a
    sum, say), it is put down to the outputs, or else the first input, that nothing else uses.
    """
    nodes = _input_nodes(model)
    unexplained = []
    for call in model.inner:
        node = Node(call.name, call.output, call)
        origins = [_origin(array, nodes) for array in call.inputs]
        node.sources = [origin for origin in origins if origin is not None]
        if origins and origins[0] is None:
            unexplained.append(node)
        nodes.append(node)

    for node in unexplained:
        earlier = _with_arrays(nodes[: nodes.index(node)])
        unused = [each for each in earlier if not consumers(each, nodes)]
        unused_outputs = [each for each in unused if each.call]
        node.sources = (unused_outputs or unused[:1]) + node.sources
    return nodes


def consumers(source: Node, nodes: list[Node]) -> list[Node]:
    """The nodes that `source` feeds."""
    return [node for node in nodes if source in node.sources]


def _input_nodes(model: Call) -> list[Node]:
    """A node for each array that the model was given, named as its `forward` names it."""
    names = list(inspect.signature(model.layer.forward).parameters)
    nodes = []
    for position, argument in enumerate(model.arguments):
        name = names[position] if position < len(names) else f"input {position}"
        nodes.append(Node(name, argument))
    return _with_arrays(nodes)


def _origin(array: Floats, earlier: list[Node]) -> Node | None:
    """The latest node that gave this very array, or else one that it is a view of."""
    latest_first = _with_arrays(earlier)[::-1]
    for node in latest_first:
        if node.value is array:
            return node
    for node in latest_first:
        if np.may_share_memory(node.value, array):
            return node
    return None


def _with_arrays(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if isinstance(node.value, np.ndarray)]
