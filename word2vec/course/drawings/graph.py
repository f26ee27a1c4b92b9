"""A graph of scalars: values flow to the right, and gradients flow back."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

from nplayers.contract import InputError
from nplayers.tools.figures import Picture
from word2vec.course.drawings.sheet import Point, Sheet
from word2vec.course.drawings.style import BLUE, GREY, ORANGE, RED, Colour, number

Steps = Mapping[str, tuple[str, Sequence[str]]]

BOX_HEIGHT = 1.8
ROW_HEIGHT = 3.4
GAP = 1.9  # between columns


class Slot(NamedTuple):
    """A place in a column: a value's box, or a lane in which it passes on to a later column."""

    name: str
    column: int


def draw_graph(
    steps: Steps,
    values: Mapping[str, float],
    gradients: Mapping[str, float] | None = None,
    handed_back: Mapping[tuple[str, str], float] | None = None,
) -> Picture:
    """`steps` gives each result's formula and inputs, in order: {"u": ("w * x", ["w", "x"])}.

    `values` and `gradients` go by name, the leaves' too. A gradient that is left out is not drawn.
    `handed_back` labels edges: {("u", "w"): 3} says that u hands 3 back to its input w.
    """
    gradients = gradients or {}
    handed_back = handed_back or {}
    for result, name in handed_back:
        if result not in steps or name not in steps[result][1]:
            raise InputError(
                f"`handed_back` has {(result, name)}, which is no result and its input"
            )
    columns = _columns(steps)
    for name in columns:
        if name not in values:
            raise InputError(f"`values` has no {name!r}")
    edges = _edges(steps, columns)
    heights = _heights(edges)

    formulas = {name: f"{name} = {formula}" for name, (formula, _) in steps.items()}
    titles = {name: formulas.get(name, name) for name in columns}
    numbers = {name: number(values[name]) for name in columns}
    slopes = {name: f"d{name} = {number(gradient)}" for name, gradient in gradients.items()}
    sheet = Sheet(titles.values())
    width = sheet.width_of([*titles.values(), *numbers.values(), *slopes.values()]) + 0.6

    edge_labels = {edge: number(gradient) for edge, gradient in handed_back.items()}
    gap = GAP + 2 * sheet.width_of(edge_labels.values())

    def middle(slot: Slot) -> Point:
        return Point(slot.column * (width + gap), heights[slot])

    for name, column in columns.items():
        x, y = middle(Slot(name, column))
        sheet.box(x, y, width, BOX_HEIGHT, ORANGE if name in steps else BLUE)
        sheet.text(x, y - 0.4, titles[name])
        sheet.text(x, y + 0.4, numbers[name], bold=True)
        if name in slopes:
            sheet.text(x, y + BOX_HEIGHT / 2 + 0.5, slopes[name], RED)

    def is_box(slot: Slot) -> bool:
        return columns[slot.name] == slot.column

    def port(slot: Slot, other: Slot) -> Point:
        """Where the edge to `other` meets a slot. Edges fan out, so that they do not merge."""
        x, y = middle(slot)
        if is_box(slot):
            slope = (heights[other] - y) / ROW_HEIGHT
            y += max(-0.55, min(0.55, slope))
        if other.column > slot.column:
            return Point(x + width / 2, y)
        return Point(x - width / 2, y)

    for source, target in edges:
        route = [port(source, target), port(target, source)]
        if not is_box(target):
            route.append(Point(route[-1].x + width, route[-1].y))
        _draw_route(sheet, route, GREY, head=is_box(target))
        if source.name in gradients:
            way_back = [Point(x, y + 0.3) for x, y in reversed(route)]
            _draw_route(sheet, way_back, RED, head=is_box(source))
        if is_box(target) and (target.name, source.name) in edge_labels:
            _label_edge(sheet, route[0], route[1], edge_labels[target.name, source.name])
    return sheet.finish()


def _label_edge(sheet: Sheet, start: Point, end: Point, label: str) -> None:
    """Under the middle of the edge's way back, on the side that the edge slopes away from."""
    x = (start.x + end.x) / 2
    y = (start.y + end.y) / 2 + 0.8
    sheet.text(x, y, label, RED, "right" if end.y > start.y else "left", bold=True)


def _draw_route(sheet: Sheet, route: list[Point], colour: Colour, head: bool) -> None:
    for start, end in pairwise(route):
        sheet.arrow(start, end, colour, head=head and end == route[-1])


def _columns(steps: Steps) -> dict[str, int]:
    """A result stands right of all its inputs, and a leaf just left of its first use."""
    if not steps:
        raise InputError("`steps` is empty")
    columns: dict[str, int] = {}
    for name, (_, inputs) in steps.items():
        if not inputs:
            raise InputError(f"`steps` gives {name!r} no inputs: a leaf belongs in `values` alone")
        for source in inputs:
            if source in steps and source not in columns:
                raise InputError(f"`steps` uses {source!r} before it is computed")
        columns[name] = 1 + max(columns.get(source, 0) for source in inputs)
    for name in sorted(steps, key=columns.__getitem__):
        _, inputs = steps[name]
        for source in inputs:
            columns.setdefault(source, columns[name] - 1)
    return columns


def _edges(steps: Steps, columns: Mapping[str, int]) -> list[tuple[Slot, Slot]]:
    """Edges between neighbouring columns. A longer one goes by lanes, so it crosses no box."""
    edges: list[tuple[Slot, Slot]] = []
    for name, (_, inputs) in steps.items():
        for source in inputs:
            slots = [Slot(source, column) for column in range(columns[source], columns[name])]
            slots.append(Slot(name, columns[name]))
            edges.extend(pairwise(slots))
    return list(dict.fromkeys(edges))


def _heights(edges: list[tuple[Slot, Slot]]) -> dict[Slot, float]:
    """Each slot is level with the middle of its inputs, or lower if that place is taken."""
    targets = [target for _, target in edges]
    leaves = [source for source, _ in edges if source not in targets]
    heights: dict[Slot, float] = {}
    for column in range(max(slot.column for slot in targets) + 1):
        wanted = {}
        for slot in targets:
            if slot.column == column:
                wanted[slot] = mean(heights[source] for source, target in edges if target == slot)
        order = sorted(wanted, key=wanted.__getitem__)
        order += _ordered_leaves([slot for slot in leaves if slot.column == column])
        free = min(wanted.values(), default=0.0)
        for slot in order:
            heights[slot] = max(free, wanted.get(slot, free))
            free = heights[slot] + ROW_HEIGHT
    return heights


def _ordered_leaves(uses: list[Slot]) -> list[Slot]:
    """Leaves in the order of their last use, so that one used twice lies between its partners."""
    last_use = {slot: place for place, slot in enumerate(uses)}
    return sorted(last_use, key=last_use.__getitem__)
