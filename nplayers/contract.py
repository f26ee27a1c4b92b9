"""What a layer is, and the names of the arrays that pass between layers.

Shapes use one alphabet: N examples, C context words, V vocabulary, H hidden size,
K candidates, and for a tile of running text T centres and the M words around them
(word2vec/batches.py has a picture). Leading axes, written `...`, are batch axes, and
`x.mT` transposes the last two.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

Floats = NDArray[Any]  # float32 to train, float64 to check
Ids = NDArray[Any]  # integers that pick rows of a table


class Layer(Protocol):
    """Any object with these four members is a layer; no base class is needed.

    - The constructor keeps the very arrays that it is given. One array used twice is shared.
    - `grads[i]` belongs to `params[i]` and stays the same object for life.
    - Neither pass alters its arguments or the weights.
    - A loss returns the mean over its examples as a float, and takes `backward(dout=1)`.
    - A model is a layer whose forward ends in a loss.
    """

    params: list[Floats]
    grads: list[Any]

    @property
    def forward(self) -> Callable[..., Any]: ...

    @property
    def backward(self) -> Callable[..., Any]: ...


class Weightless:
    """A base class that gives a layer without weights its two empty lists."""

    params: list[Floats] = []
    grads: list[Any] = []


def collect(*layers: Layer) -> tuple[list[Floats], list[Any]]:
    """The `params` and `grads` of a layer that is made of these layers."""
    params: list[Floats] = []
    grads: list[Any] = []
    for layer in layers:
        params += layer.params
        grads += layer.grads
    return params, grads


class Batch(NamedTuple):
    """One step's arguments for `model.forward`, with what the Trainer needs to know of them."""

    inputs: tuple[Any, ...]
    weights: Floats | None = None  # how many examples each item on the first axis holds; 1 if None
    progress: float = 0.0  # the share of the epoch that comes before this batch

    @property
    def total_weight(self) -> float:
        if self.weights is None:
            return float(len(self.inputs[0]))
        return float(self.weights.sum())


class InputError(ValueError):
    """Something given to the library cannot be used. The message is one line that says why."""
