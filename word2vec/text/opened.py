"""A text file whose opening can be looked at, to see what it is, before all of it is read."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import IO

from word2vec.text.reading import read_chunks
from word2vec.text.tokenizers import BYTE_ORDER_MARK
from word2vec.text.unpacking import OPENERS

OPENING = 1 << 17  # characters, at least
LONGEST_OPENING = 1 << 24


class OpenedText:
    """`opening` can be read at will. `chunks` and `lines` give all the text, but only once."""

    def __init__(self, name: str, file: IO[bytes], encoding: str, errors: str | None) -> None:
        self.name = name
        self.suffix = suffix_of(name)
        # Files that were joined into one leave their byte-order marks all through it.
        chunks = read_chunks(name, file, encoding, errors)
        self._rest = (chunk.replace(BYTE_ORDER_MARK, "") for chunk in chunks)
        self._ahead: list[str] = []
        self.opening = ""
        self.is_short = False  # whether the opening is the whole text
        self.look_further()

    def look_further(self) -> None:
        """Make the opening at least twice as long, if the text is."""
        missing = max(OPENING, len(self.opening))
        for chunk in self._rest:
            self._ahead.append(chunk)
            missing -= len(chunk)
            if missing <= 0:
                break
        else:
            self.is_short = True
        self.opening = "".join(self._ahead)

    def first_lines(self, count: int) -> list[str]:
        """Up to `count` whole lines of the opening, each with its line end."""
        lines = self.opening.split("\n", count)
        last = lines.pop()
        if last and self.is_short and len(lines) < count:
            lines.append(last)
        return [line + "\n" for line in lines]

    def chunks(self) -> Iterator[str]:
        return chain(self._ahead, self._rest)

    def lines(self) -> Iterator[str]:
        return lines_in(self.chunks())


def suffix_of(name: str) -> str:
    """A name's ending in lower case, less that of its packing: ".csv" for "Reviews.CSV.gz"."""
    path = PurePath(name.lower())
    if path.suffix in OPENERS:
        return PurePath(path.stem).suffix
    return path.suffix


def whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    """The same text, in blocks that end where a line ends."""
    unfinished: list[str] = []
    for chunk in chunks:
        end = chunk.rfind("\n") + 1
        if end:
            yield "".join([*unfinished, chunk[:end]])
            unfinished = []
        unfinished.append(chunk[end:])
    if any(unfinished):
        yield "".join([*unfinished, "\n"])


def lines_in(chunks: Iterable[str]) -> Iterator[str]:
    """Each line of a text, with its line end."""
    return chain.from_iterable(io.StringIO(block) for block in whole_lines(chunks))
