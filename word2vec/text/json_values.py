"""The values of a JSON or JSON-lines file, one after another, without holding them all."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from nplayers import InputError
from word2vec.text.opened import OpenedText, whole_lines

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_LONGEST_VALUE = 1 << 28  # characters
_LOOK_AHEAD = 16  # characters; a number or an escape nearer to a chunk's end may be cut off

_DECODER = json.JSONDecoder(strict=False)  # It lets a tab or a line break stand in a string.


def json_values(text: OpenedText) -> Iterator[Any]:
    if _has_a_value_a_line(text):
        return chain.from_iterable(_values_by_line(text))
    return chain.from_iterable(_Stream(text).blocks())


def _has_a_value_a_line(text: OpenedText) -> bool:
    lines = [line for line in text.first_lines(100) if line.strip()]
    try:
        return len([_DECODER.decode(line) for line in lines[:2]]) == 2
    except ValueError, RecursionError:
        return False


def _values_by_line(text: OpenedText) -> Iterator[list[Any]]:
    """The values of JSON lines, a block at a time."""
    lines_before = 0
    for block in whole_lines(text.chunks()):
        line_count = block.count("\n")
        try:
            # One call for the whole block is several times as fast as one for each line.
            values = _DECODER.decode("[" + block[:-1].replace("\n", ",") + "]")
        except ValueError, RecursionError:
            values = []
        if len(values) != line_count:
            numbered = enumerate(block.split("\n"), lines_before + 1)
            values = [_value(text.name, number, line) for number, line in numbered if line.strip()]
        yield values
        lines_before += line_count


def _value(name: str, number: int, line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise _not_json(name, number, error) from None


def _not_json(name: str, line: int, error: Exception | str) -> InputError:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else error
    return InputError(f"{name}, line {line}: not valid JSON ({reason})")


class _Stream:
    """The elements of one long array, or else values that follow one another, in any layout."""

    def __init__(self, text: OpenedText) -> None:
        self.name = text.name
        self.chunks = text.chunks()
        self.text = ""  # the part of the file that is at hand
        self.position = 0
        self.lines_before = 0
        self.is_last_part = False
        self.is_new_part = True

    def blocks(self) -> Iterator[list[Any]]:
        in_array = False
        while character := self._next_character():
            if character == "[" and not in_array:
                in_array = True
                self.position += 1
            elif character == "]" and in_array:
                in_array = False
                self.position += 1
            else:
                yield self._whole_objects() or [self._next_value()]
        if in_array:
            raise _not_json(self.name, self._line_at(self.position), "the file is cut short")

    def _next_character(self) -> str:
        """Move on to where a value or a bracket begins. At the file's end, this is empty."""
        while True:
            gap = _BETWEEN_VALUES.match(self.text, self.position)
            self.position = gap.end() if gap else self.position
            if self.position < len(self.text) or self.is_last_part:
                return self.text[self.position : self.position + 1]
            self._read_more()

    def _whole_objects(self) -> list[Any]:
        """A shortcut, tried once for each part: one call parses all up to its last "},"."""
        if not self.is_new_part:
            return []
        self.is_new_part = False
        end = self.text.rfind("},", self.position) + 1
        if not end:
            return []
        try:
            objects: list[Any] = _DECODER.decode(f"[{self.text[self.position : end]}]")
        except ValueError, RecursionError:
            return []  # That brace was inside a string or another object.
        self.position = end
        return objects

    def _next_value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                is_cut_off = self._is_near_the_end(error.pos) or "Unterminated" in error.msg
                if self.is_last_part or not is_cut_off:
                    raise _not_json(self.name, self._line_at(error.pos), error) from None
            except (ValueError, RecursionError) as error:
                raise _not_json(self.name, self._line_at(self.position), error) from None
            else:
                if self.is_last_part or not self._is_near_the_end(end):
                    self.position = end
                    return value
            self._read_more()

    def _is_near_the_end(self, position: int) -> bool:
        return position > len(self.text) - _LOOK_AHEAD

    def _read_more(self) -> None:
        """At least double what is at hand, so that a long value is not parsed too often."""
        self.lines_before += self.text.count("\n", 0, self.position)
        parts = [self.text[self.position :]]
        if len(parts[0]) > _LONGEST_VALUE:
            raise InputError(f"{self.name} holds too large a JSON value: save it as JSON lines")
        missing = len(parts[0])
        for chunk in self.chunks:
            parts.append(chunk)
            missing -= len(chunk)
            if missing < 0:
                break
        else:
            self.is_last_part = True
        self.text = "".join(parts)
        self.position = 0
        self.is_new_part = True

    def _line_at(self, position: int) -> int:
        return self.lines_before + self.text.count("\n", 0, position) + 1
