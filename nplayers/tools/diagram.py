"""A picture of a model's layers, taken from one real forward and backward pass."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nplayers.contract import Layer
from nplayers.tools.figures import Picture
from nplayers.tools.tracing import Call, input_names, shape_of, sources, trace

FORWARD, BACKWARD = "#1f5fa8", "#c0392b"
Point = tuple[float, float]


def plot_model(model: Layer, *inputs: Any) -> Figure:
    """The layers that `model.forward(*inputs)` calls, with the shapes that go down and come up."""
    model.forward(*inputs)  # a model may make layers to suit its inputs, as SimpleSkipGram does
    top = trace(model, *inputs)
    calls, feeds = top.inner, sources(top)

    # A layer stands one level below the lowest that feeds it; an input, just above its first use.
    level: dict[int, int] = {}
    for i, fed_by in enumerate(feeds):
        level[i] = 1 + max((level[j] for j in fed_by if j >= 0), default=0)
    for j in dict.fromkeys(j for fed_by in feeds for j in fed_by if j < 0):
        level[j] = min(level[i] for i, fed_by in enumerate(feeds) if j in fed_by) - 1
    place: dict[int, Point] = {}
    for depth in set(level.values()):
        row = [node for node in level if level[node] == depth]
        place |= {node: (column, -depth) for column, node in enumerate(row)}

    columns, depth = max(x for x, _ in place.values()) + 1, max(level.values())
    figure = Picture(figsize=(2.9 * columns + 0.6, 1.25 * (depth + 1.7)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.6, columns - 0.4), ylim=(-depth - 1.05, 0.75))
    axes.set_axis_off()
    axes.text(-0.5, 0.5, top.kind, weight="bold", size=12)
    axes.text(columns - 0.5, 0.56, "↓ forward", color=FORWARD, ha="right", size=9)
    axes.text(columns - 0.5, 0.42, "↑ backward", color=BACKWARD, ha="right", size=9)

    names = input_names(top)
    for node, point in place.items():
        text = _label(calls[node]) if node >= 0 else names[-1 - node]
        shade = "#f2f2f2" if node < 0 else "#fdf0d5" if calls[node].layer.params else "#e3eefa"
        text += f"\n{shape_of(top.inputs[-1 - node])}" if node < 0 else ""
        box = {"boxstyle": "round,pad=0.4", "facecolor": shade, "edgecolor": "grey"}
        axes.text(*point, text, ha="center", va="center", size=9, bbox=box, parse_math=False)
    for i, call in enumerate(calls):
        for j in feeds[i]:
            _connect(axes, place[j], place[i], calls[j] if j >= 0 else None)
        if not any(i in fed_by for fed_by in feeds):
            x, y = place[i]
            _connect(axes, (x, y), (x, y - 0.95), call)
            axes.text(x, y - 0.8, "loss", ha="center", va="center", size=9, weight="bold")
    return figure


def _label(call: Call) -> str:
    weights = {id(param): shape_of(param) for param in call.layer.params}
    label = f"{call.name}: {call.kind}" if len(call.name + call.kind) < 34 else call.kind
    return label + (f"\nweights {' and '.join(weights.values())}" if weights else "")


def _connect(axes: Axes, start: Point, end: Point, source: Call | None) -> None:
    """An arrow down and, from a layer, the arrow on which its gradient comes back."""
    (x0, y0), (x1, y1) = start, end
    y0, y1 = y0 - 0.21, y1 + 0.21
    aside = 0.05 if x0 == x1 and source else 0.0

    def arrow(tail: Point, head: Point, colour: str) -> None:
        axes.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": colour})

    towards = max(-1, min(1, x1 - x0))
    arrow((x0 - aside + 0.2 * towards, y0), (x1 - aside - 0.2 * towards, y1), FORWARD)
    if source and x0 == x1:
        arrow((x1 + aside, y1), (x0 + aside, y0), BACKWARD)
        middle = (y0 + y1) / 2
        axes.text(x0 - 0.08, middle, shape_of(source.output), color=FORWARD, ha="right", size=8)
        axes.text(x0 + 0.08, middle, shape_of(source.dout), color=BACKWARD, size=8)
    elif source:
        arrow((x1 - 0.1 * towards, y1), (x0 + 0.3 * towards, y0), BACKWARD)
