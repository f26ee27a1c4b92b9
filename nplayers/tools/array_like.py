"""The plumbing that lets an object stand wherever its array could."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from nplayers.contract import Floats


class ArrayLike(NDArrayOperatorsMixin):
    """Hands operators, NumPy's functions, indexing, methods and printing on to `to_array()`."""

    shape: tuple[int, ...]

    def to_array(self) -> Floats:
        """The array that this object stands for. Changing it must change the object."""
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.to_array(), dtype, copy=copy)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Every operator comes here. One that works in place, such as +=, names an `out`."""
        outputs = options.get("out", ())
        if outputs:
            options["out"] = tuple(map(_plain, outputs))
        result = getattr(ufunc, method)(*map(_plain, inputs), **options)
        return outputs[0] if len(outputs) == 1 else result

    def __getitem__(self, index: Any) -> Any:
        return self.to_array()[index]

    def __setitem__(self, index: Any, values: Any) -> None:
        self.to_array()[index] = values

    def __getattr__(self, name: str) -> Any:
        # NumPy and `copy` probe for special names, which must not be answered for the array.
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(self.to_array(), name)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_array())

    def __str__(self) -> str:
        return str(self.to_array())

    def __repr__(self) -> str:
        return repr(self.to_array())


def _plain(x: Any) -> Any:
    return x.to_array() if isinstance(x, ArrayLike) else x
