"""A picture of a model's layers, taken from one real forward and backward pass."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nplayers.contract import Layer
from nplayers.tools.dataflow import Node, consumers, dataflow
from nplayers.tools.figures import Picture
from nplayers.tools.tracing import Call, shape_of, trace

FORWARD = "#1f5fa8"  # blue
BACKWARD = "#c0392b"  # red
INPUT = "#f2f2f2"  # grey
WITH_WEIGHTS = "#fdf0d5"  # yellow
WITHOUT_WEIGHTS = "#e3eefa"  # pale blue
HALF_BOX = 0.21  # from a box's centre to its top or bottom, where rows are 1 apart
LONGEST_TITLE = 33  # characters that fit in a box


class Point(NamedTuple):
    x: float
    y: float


def plot_model(model: Layer, *inputs: Any) -> Figure:
    """The layers that `model.forward(*inputs)` calls, with the shapes that go down and come up."""
    model.forward(*inputs)  # a model may make layers to suit its inputs, as SimpleSkipGram does
    step = trace(model, *inputs)
    nodes = dataflow(step)
    places = _lay_out(nodes)

    columns = max(place.x for place in places.values()) + 1
    depth = max(-place.y for place in places.values())
    figure = Picture(figsize=(2.9 * columns + 0.6, 1.25 * (depth + 1.7)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.6, columns - 0.4), ylim=(-depth - 1.05, 0.75))
    axes.set_axis_off()
    axes.text(-0.5, 0.5, step.kind, weight="bold", size=12)
    axes.text(columns - 0.5, 0.56, "↓ forward", color=FORWARD, ha="right", size=9)
    axes.text(columns - 0.5, 0.42, "↑ backward", color=BACKWARD, ha="right", size=9)

    for node, place in places.items():
        _draw_box(axes, place, node)
    for node, place in places.items():
        for source in node.sources:
            _connect(axes, places[source], place, source.call)
        if not consumers(node, nodes):  # what feeds no other layer is the model's result
            _connect(axes, place, Point(place.x, place.y - 0.95), node.call)
            axes.text(
                place.x, place.y - 0.8, "loss", ha="center", va="center", size=9, weight="bold"
            )
    return figure


def _lay_out(nodes: list[Node]) -> dict[Node, Point]:
    """A layer stands one row below the lowest that feeds it; an input, just above its first use."""
    layers = [node for node in nodes if node.call]
    rows: dict[Node, int] = {}
    for layer in layers:
        rows[layer] = 1 + max((rows[source] for source in layer.sources if source.call), default=0)
    used_inputs = [source for layer in layers for source in layer.sources if not source.call]
    for node in used_inputs:
        rows[node] = min(rows[layer] for layer in consumers(node, nodes)) - 1

    places = {}
    for row in sorted(set(rows.values())):
        side_by_side = [node for node in rows if rows[node] == row]
        for column, node in enumerate(side_by_side):
            places[node] = Point(column, -row)
    return places


def _draw_box(axes: Axes, place: Point, node: Node) -> None:
    if node.call is None:
        text = f"{node.name}\n{shape_of(node.value)}"
        colour = INPUT
    else:
        text = _label(node.call)
        colour = WITH_WEIGHTS if node.call.layer.params else WITHOUT_WEIGHTS
    box = {"boxstyle": "round,pad=0.4", "facecolor": colour, "edgecolor": "grey"}
    axes.text(*place, text, ha="center", va="center", size=9, bbox=box, parse_math=False)


def _label(call: Call) -> str:
    label = f"{call.name}: {call.kind}"
    if len(call.name + call.kind) > LONGEST_TITLE:
        label = call.kind
    shapes = {id(param): shape_of(param) for param in call.layer.params}  # a shared one counts once
    if shapes:
        label += "\nweights " + " and ".join(shapes.values())
    return label


def _connect(axes: Axes, upper: Point, lower: Point, source: Call | None) -> None:
    """An arrow down and, from a layer, the arrow on which its gradient comes back."""
    top = upper.y - HALF_BOX
    bottom = lower.y + HALF_BOX
    if source and upper.x == lower.x:
        # Only two upright arrows leave room for the shapes beside them.
        x = upper.x
        _arrow(axes, Point(x - 0.05, top), Point(x - 0.05, bottom), FORWARD)
        _arrow(axes, Point(x + 0.05, bottom), Point(x + 0.05, top), BACKWARD)
        middle = (top + bottom) / 2
        axes.text(x - 0.08, middle, shape_of(source.output), color=FORWARD, ha="right", size=8)
        axes.text(x + 0.08, middle, shape_of(source.dout), color=BACKWARD, size=8)
        return

    # A slanting arrow leaves and meets its boxes on the sides that face each other.
    side = np.sign(lower.x - upper.x)
    _arrow(axes, Point(upper.x + 0.2 * side, top), Point(lower.x - 0.2 * side, bottom), FORWARD)
    if source:
        tail = Point(lower.x - 0.1 * side, bottom)
        head = Point(upper.x + 0.3 * side, top)
        _arrow(axes, tail, head, BACKWARD)


def _arrow(axes: Axes, tail: Point, head: Point, colour: str) -> None:
    axes.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": colour})
