"""Record what a student's loop hands to their own `gradients` and `adagrad_step`."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple

from word2vec.course.marking.trial import Answer


class Call(NamedTuple):
    """One call. The arguments are in the function's own order, however they were passed."""

    arguments: list[Any]  # the very objects, which may have changed since
    before: list[Any]  # copies
    after: list[Any]
    result: Any


@contextmanager
def watching(answer: Answer, name: str, arguments: int) -> Iterator[list[Call]]:
    """The calls that `answer` makes of the function `name` in its own module or notebook.

    There are none if it has no such function, with that many arguments, or does not call it.
    """
    calls: list[Call] = []
    names = getattr(answer, "__globals__", {})
    function = names.get(name)
    if not inspect.isfunction(function) or len(inspect.signature(function).parameters) != arguments:
        yield calls
        return
    names[name] = _recording(function, calls)
    try:
        yield calls
    finally:
        names[name] = function


def _recording(function: Callable[..., Any], calls: list[Call]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    def recorded(*by_place: Any, **by_name: Any) -> Any:
        try:
            bound = signature.bind(*by_place, **by_name)
        except TypeError:
            return function(*by_place, **by_name)  # Python's own error names the function
        bound.apply_defaults()
        arguments = list(bound.arguments.values())
        before = deepcopy(arguments)
        result = function(*by_place, **by_name)
        calls.append(Call(arguments, before, deepcopy(arguments), deepcopy(result)))
        return result

    return recorded
