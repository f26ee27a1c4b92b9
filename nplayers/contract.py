"""What a layer is, and the names of the arrays that pass between layers.

Shapes use one alphabet: N examples, C context words, V vocabulary, H hidden size,
K candidates, and for a tile of running text T centres and the M words around them.
Leading axes, written `...`, are batch axes.
"""

from collections.abc import Callable
from typing import Any, Protocol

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


def collect(*layers: Layer) -> tuple[list[Floats], list[Any]]:
    """The `params` and `grads` of a layer that is made of these layers."""
    params = [param for layer in layers for param in layer.params]
    grads = [grad for layer in layers for grad in layer.grads]
    return params, grads


class InputError(ValueError):
    """Something given to the library cannot be used. The message is one line that says why."""
