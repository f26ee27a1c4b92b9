"""One run of a student's answer on one input, and the words for what went wrong in it."""

import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np

from nplayers.contract import Floats
from word2vec.course.marking.numbers import close, common_factor

Answer = Callable[..., Any]  # a student's function or class
Mistakes = Mapping[str, Any]  # a hint for each typical mistake, and the result that it gives

MOST_SHOWN = 30  # a larger array is described by its shape
LIBRARIES = {"numpy", "nplayers", "word2vec", *sys.stdlib_module_names}
# NumPy has no one class of error for arrays that do not fit, so they are known by its words.
SHAPE_ERROR = re.compile("broadcast|dimension|not aligned")
NONE_HINT = (
    "Something is None. A function without a `return` gives that, and so do those that work in "
    "place, such as rng.shuffle and list.sort: call them without `x =` in front."
)


class NotYet(Exception):
    """The answer is wrong, and the message says how."""


class Trial:
    """The answer called `name`, tried on `inputs`.

    `hint` says what is new in this input, for an answer that passed the easier ones before it.
    `shape_hint`, if a marker sets it, is for arrays that do not fit and results of a wrong shape.
    """

    def __init__(self, name: str, hint: str = "", **inputs: Any) -> None:
        self.name = name
        self.hint = hint
        self.shape_hint = ""
        self.inputs = inputs
        self.copies = deepcopy(inputs)  # the answer gets these, so the originals stay as they were

    def fault(self, what: str, hint: str = "", **details: Any) -> NotYet:
        lines = [what]
        label = "given"
        for name, value in self.inputs.items():
            lines.append(_labelled(label, f"{name} = {show(value)}"))
            label = ""
        for label, value in details.items():
            lines.append(_labelled(label, show(value)))
        if hint or self.hint:
            lines.append(_labelled("hint", hint or self.hint))
        return NotYet("\n".join(lines))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Turn whatever the student's code raises into a verdict that quotes their line."""
        try:
            yield
        except NotYet:
            raise
        except Exception as error:
            lines = [f"{self.name} raised {type(error).__name__}: {str(error).strip()}"]
            own_line = _students_line(error)
            if own_line:
                lines.append(_labelled("at", own_line))
            sizes = [_outline(name, value) for name, value in self.inputs.items()]
            lines.append(_labelled("given", ", ".join(sizes)))
            hint = self.hint
            if self.shape_hint and SHAPE_ERROR.search(str(error)):
                hint = self.shape_hint
            if "NoneType" in str(error):
                hint = NONE_HINT
            if hint:
                lines.append(_labelled("hint", hint))
            raise NotYet("\n".join(lines)) from error

    def call(self, answer: Answer, none_hint: str = "") -> Any:
        """What a function returns for the inputs, which it must leave as they were.

        `none_hint` is for an answer that is known to be written, and yet gives None.
        """
        with self.running():
            result = answer(*self.copies.values())
            if isinstance(result, Iterator):
                result = list(result)
        if result is None and none_hint:
            raise self.fault(f"{self.name} gave None.", none_hint)
        self.require_written(self.name, result)
        self.require_unaltered()
        return result

    def require_written(self, name: str, result: Any) -> None:
        if result is None or result is ...:
            raise NotYet(f"{name} is not written yet, or lacks a `return`: it gave {result}.")

    def require_unaltered(self, *names: str) -> None:
        """The named inputs, or all of them, must be as they were."""
        for name in names or self.inputs:
            before = self.inputs[name]
            after = self.copies[name]
            if isinstance(before, np.ndarray):
                same = np.array_equal(before, after)
            else:
                same = before == after
            if not same:
                hint = "The caller still needs it. Change a copy, or make a new one."
                raise self.fault(f"{self.name} altered its input {name}.", hint, now=after)

    def unpack(self, result: Any, *names: str) -> list[Any]:
        """The parts of a result that should be several things."""
        if isinstance(result, np.ndarray) and result.ndim:
            has_parts = result.ndim == 1
        else:
            has_parts = isinstance(result, tuple | list)
        if not has_parts or len(result) != len(names):
            wanted = f"{len(names)} things, ({', '.join(names)})"
            raise self.fault(f"{self.name} should return {wanted}.", got=result)
        return list(result)

    def numbers(self, name: str, result: Any, shape: tuple[int, ...], hint: str = "") -> Floats:
        """A result as an array, which must have this very shape and be finite."""
        try:
            array = np.asarray(result, np.float64)
        except TypeError, ValueError:
            array = None
        if array is None or result is None:
            raise self.fault(f"{name} should be {_shape_words(shape)}.", got=result)
        if array.shape != shape:
            what = f"{name} should be {_shape_words(shape)}, not {_shape_words(array.shape)}."
            raise self.fault(what, hint or self.shape_hint, got=result)
        if not np.isfinite(array).all():
            raise self.fault(f"{name} is not finite: it holds nan or inf.", got=array)
        return array

    def compare(
        self, name: str, result: Any, expected: Any, mistakes: Mistakes | None = None
    ) -> float:
        """The largest difference from what was expected, if rounding can explain it."""
        expected = np.asarray(expected, np.float64)
        mistakes = mistakes or {}
        got = self.numbers(name, result, expected.shape, _recognise(result, mistakes))
        differences = np.abs(got - expected)
        if close(got, expected):
            return float(differences.max(initial=0))

        hint = _recognise(got, mistakes) or self.hint or _likeness(got, expected)
        if expected.size > MOST_SHOWN:
            worst = np.unravel_index(differences.argmax(), differences.shape)
            name = f"{name}, at {[int(index) for index in worst]},"
            got = got[worst]
            expected = expected[worst]
        raise self.fault(f"{name} is wrong.", hint, got=got, expected=expected)


def show(value: Any) -> str:
    """A value on one line, with few digits."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > MOST_SHOWN:
            return _shape_words(value.shape)
        return show(value.tolist())
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple):
        if len(value) > MOST_SHOWN:
            return f"a list of {len(value)} items"
        items = ", ".join(show(item) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value)


def _recognise(result: Any, mistakes: Mistakes) -> str:
    for hint, mistaken in mistakes.items():
        if close(result, mistaken):
            return hint
    return ""


def _likeness(got: Floats, expected: Floats) -> str:
    """The slips that can be seen in any exercise."""
    if close(got, -expected):
        return "The sign is the wrong way round."
    if close(got, expected.T):
        return "It is transposed: rows and columns have changed places."
    factor = common_factor(got, expected)
    if factor and expected.size > 1:
        return f"Every number is {factor:.4g} times what it should be."
    return ""


def _students_line(error: Exception) -> str:
    """The innermost line of the traceback that belongs to no library."""
    found = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in LIBRARIES:
            found = f"line {number}, in {frame.f_code.co_name}"
            source = linecache.getline(frame.f_code.co_filename, number).strip()
            if source:  # Python keeps no source of what was typed at its prompt
                found += f": {source}"
    return found


def _labelled(label: str, text: str) -> str:
    return f"  {label:<9}{text}"


def _outline(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{name} of shape {value.shape}"
    return f"{name} = {show(value)}"


def _shape_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"
