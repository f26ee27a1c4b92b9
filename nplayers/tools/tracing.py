"""Watch a real model run: which layer is called with what, forward and backward."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nplayers.contract import Floats, Layer


@dataclass
class Call:
    """One layer's part in a step."""

    name: str
    layer: Any
    arguments: tuple[Any, ...]  # what forward was given
    output: Any = None
    dout: Any = None  # what backward was given
    dinput: Any = None  # what backward returned
    inner: list[Call] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return type(self.layer).__name__

    @property
    def inputs(self) -> list[Floats]:
        return [x for x in self.arguments if isinstance(x, np.ndarray)]


def trace(model: Layer, *inputs: Any, dout: float | None = None) -> Call:
    """Run both passes of `model` once. Returns its Call, with those of its layers inside.

    `dout`, if given, goes to the model's `backward`.
    """
    outside = Call("", None, ())  # the model's own call is recorded inside this one
    call_stack = [outside]
    layers = list(named_layers(model))
    for name, layer in layers:
        # An object's own attributes hide its class's methods, until they are deleted.
        watcher = _Watcher(name, layer, call_stack)
        layer.forward = watcher.forward
        layer.backward = watcher.backward
    try:
        model.forward(*inputs)
        if dout is None:
            model.backward()
        else:
            model.backward(dout)
    finally:
        for _, layer in layers:
            del layer.forward
            del layer.backward
    return outside.inner[0]


class _Watcher:
    """Stands in for one layer's two methods, and records what passes through them."""

    def __init__(self, name: str, layer: Any, call_stack: list[Call]) -> None:
        self.name = name
        self.layer = layer
        self.real_forward = layer.forward
        self.real_backward = layer.backward
        self.call_stack = call_stack  # the forward calls that have not returned yet
        self.calls: list[Call] = []

    def forward(self, *args: Any, **options: Any) -> Any:
        call = Call(self.name, self.layer, args)
        self.calls.append(call)
        caller = self.call_stack[-1]
        caller.inner.append(call)
        self.call_stack.append(call)
        call.output = self.real_forward(*args, **options)
        self.call_stack.pop()
        return call.output

    def backward(self, *args: Any, **options: Any) -> Any:
        # A layer that was used several times gets its gradients in the reverse order.
        call = self.calls[-1]
        if len(self.calls) > 1:
            self.calls.pop()

        given = (*args, *options.values())
        if not given:
            call.dout = 1  # a loss's default
        elif len(given) == 1:
            call.dout = given[0]
        else:
            call.dout = given

        dinput = self.real_backward(*args, **options)
        # The next layer may change this array in place.
        call.dinput = dinput.copy() if isinstance(dinput, np.ndarray) else dinput
        return dinput


def named_layers(
    layer: Any, name: str = "", seen: set[int] | None = None
) -> Iterator[tuple[str, Any]]:
    """(name, layer) for a layer and all that it holds, such as `loss.scores` or `layers[2]`."""
    if seen is None:
        seen = set()
    seen.add(id(layer))
    yield name, layer
    for key, member in _members(layer).items():
        is_layer = hasattr(member, "forward") and hasattr(member, "backward")
        if is_layer and id(member) not in seen:
            yield from named_layers(member, _dotted(name, key), seen)


def parameter_name(model: Layer, param: Floats) -> str:
    """The attribute under which a model keeps one of its params, such as `embedding.W`."""
    for name, layer in named_layers(model):
        for key, value in _attributes(layer).items():
            if value is param:
                return _dotted(name, key)
    return ""


def _members(layer: Any) -> dict[str, Any]:
    """A layer's attributes, then the items of its lists: what is in both goes by its own name."""
    members = _attributes(layer)
    for key, value in _attributes(layer).items():
        if isinstance(value, list | tuple):
            for index, item in enumerate(value):
                members[f"{key}[{index}]"] = item
    return members


def _attributes(layer: Any) -> dict[str, Any]:
    return dict(getattr(layer, "__dict__", {}))


def _dotted(owner: str, attribute: str) -> str:
    return f"{owner}.{attribute}" if owner else attribute


def shape_of(value: Any) -> str:
    """An array's shape as text, such as `3 × 100`."""
    if isinstance(value, tuple):
        return ", ".join(shape_of(each) for each in value)
    return " × ".join(str(size) for size in np.shape(value)) or "a number"
