"""Watch a real model run: which layer is called with what, forward and backward."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nplayers.contract import Floats, Layer


def named_layers(layer: Any, name: str = "", seen: set[int] | None = None) -> Iterator[Any]:
    """(name, layer) for a layer and all that it holds, such as `loss.scores` or `layers[2]`."""
    seen = set() if seen is None else seen
    seen.add(id(layer))
    yield name, layer
    members = {}
    for key, value in getattr(layer, "__dict__", {}).items():
        members[key] = value
        if isinstance(value, list | tuple):
            members |= {f"{key}[{i}]": item for i, item in enumerate(value)}
    # A layer that has a name of its own and also stands in a list goes by the name.
    for key, value in sorted(members.items(), key=lambda member: "[" in member[0]):
        if hasattr(value, "forward") and hasattr(value, "backward") and id(value) not in seen:
            yield from named_layers(value, f"{name}.{key}".lstrip("."), seen)


def parameter_name(model: Layer, param: Floats) -> str:
    """The attribute under which a model keeps one of its params, such as `embedding.W`."""
    for name, layer in named_layers(model):
        for key, value in getattr(layer, "__dict__", {}).items():
            if value is param:
                return f"{name}.{key}".lstrip(".")
    return ""


@dataclass
class Call:
    """One layer's part in a step."""

    name: str
    layer: Any
    arguments: tuple[Any, ...]  # what forward was given
    output: Any = None
    dout: Any = None  # what backward was given
    dinput: Any = None  # what backward returned
    inner: list["Call"] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return type(self.layer).__name__

    @property
    def inputs(self) -> list[Floats]:
        return [x for x in self.arguments if isinstance(x, np.ndarray)]


def trace(model: Layer, *inputs: Any) -> Call:
    """Run both passes of `model` once. Returns its Call, with those of its layers inside."""
    top = Call("", None, ())
    running = [top]

    def watch(name: str, layer: Any) -> tuple[Callable[..., Any], Callable[..., Any]]:
        forward, backward, waiting = layer.forward, layer.backward, []

        def watched_forward(*args: Any, **options: Any) -> Any:
            call = Call(name, layer, args)
            running[-1].inner.append(call)
            running.append(call)
            waiting.append(call)
            call.output = forward(*args, **options)
            return running.pop().output

        def watched_backward(*args: Any, **options: Any) -> Any:
            call = waiting.pop() if len(waiting) > 1 else waiting[0]
            given = (*args, *options.values()) or (1,)
            call.dout = given if len(given) > 1 else given[0]
            result = backward(*args, **options)
            call.dinput = result.copy() if isinstance(result, np.ndarray) else result
            return result

        return watched_forward, watched_backward

    layers = list(named_layers(model))
    for name, layer in layers:
        layer.forward, layer.backward = watch(name, layer)
    try:
        model.forward(*inputs)
        model.backward()
    finally:
        for _, layer in layers:
            del layer.forward, layer.backward
    return top.inner[0]


def sources(model: Call) -> list[list[int]]:
    """For each layer of a model, what feeds it: earlier layers, or -1 - i for input i.

    An array is followed through views. If the model computed a layer's first argument (as a
    sum, say), it is put down to the outputs, or else the inputs, that nothing else uses.
    """
    known = {-1 - i: x for i, x in enumerate(model.inputs)}
    known |= {i: c.output for i, c in enumerate(model.inner) if isinstance(c.output, np.ndarray)}

    def origin(x: Floats, before: int) -> list[int]:
        views = [i for i, y in known.items() if i < before and np.may_share_memory(x, y)]
        return ([i for i in views if known[i] is x] or views)[-1:]

    found = [[j for x in call.inputs for j in origin(x, i)] for i, call in enumerate(model.inner)]
    for i, call in enumerate(model.inner):
        if call.inputs and not origin(call.inputs[0], i):
            unused = [j for j in known if j < i and not any(j in feeds for feeds in found)]
            found[i] = ([j for j in unused if j >= 0] or unused[:1]) + found[i]
    return found


def shape_of(value: Any) -> str:
    """An array's shape as text, such as `3 × 100`."""
    if isinstance(value, tuple):
        return ", ".join(map(shape_of, value))
    return " × ".join(map(str, np.shape(value))) or "a number"


def input_names(call: Call) -> list[str]:
    """What the layer's `forward` calls each array that it was given."""
    names = list(inspect.signature(call.layer.forward).parameters)
    names += [f"input {i}" for i in range(len(names), len(call.arguments))]
    return [
        name for name, x in zip(names, call.arguments, strict=False) if isinstance(x, np.ndarray)
    ]
