"""The files of a corpus, and the text of those that are plain text or TED transcripts."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import IO
from xml.etree import ElementTree

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.corpus_files import Identity, corpus_files
from word2vec.text.markup import refuse_markup
from word2vec.text.opened import OpenedText, suffix_of
from word2vec.text.reading import NotTextError
from word2vec.text.unpacking import DAMAGE
from word2vec.text.warning import warn

END_OF_FILE = "\n\n"  # no window runs from one file into the next

_BINARY_TABLES = (".xlsx", ".xls", ".ods", ".parquet", ".feather", ".arrow")


def visit_files(paths: Iterable[PathLike], read: Callable[[str, IO[bytes]], None]) -> None:
    """Call `read(name, file)` for each file. It raises NotTextError for one that holds no text."""
    seen: set[Identity] = set()
    for path in paths:
        found_text = False
        refusals: dict[str, NotTextError] = {}
        for name, file in corpus_files(path, seen):
            try:
                read(name, file)
                found_text = True
            except NotTextError as refusal:
                # A folder may hold a stray picture, but a file given by name must be text.
                if name == os.fspath(path):
                    raise
                refusals[name] = refusal.with_traceback(None)
        if refusals and not found_text:
            raise next(iter(refusals.values()))
        if refusals:
            warn(f"left out {len(refusals)} file(s) that hold no text: {some_of(list(refusals))}")


def some_of(names: list[str], count: int = 3) -> str:
    """The first few names, for a message."""
    if len(names) > count:
        names = [*names[:count], "..."]
    return ", ".join(names)


def open_text(name: str, file: IO[bytes], encoding: str, errors: str | None = None) -> OpenedText:
    """Open a file, unless it is in a format whose text we cannot tell from the rest."""
    if suffix_of(name) in _BINARY_TABLES:
        raise NotTextError(f"{name} is a table in a binary format: save it as CSV or JSON lines")
    # The name comes first, so that a file in another encoding is not refused twice over.
    refuse_markup(name, suffix_of(name), "")
    text = OpenedText(name, file, encoding, errors)
    refuse_markup(name, text.suffix, text.opening)
    return text


def read_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> list[str]:
    """All the text of plain files and TED transcripts, in chunks that may end inside a word."""
    chunks: list[str] = []

    def read(name: str, file: IO[bytes]) -> None:
        if suffix_of(name) == ".xml":
            chunks.extend(ted_talks(name, file))
        else:
            chunks.extend(open_text(name, file, encoding).chunks())
        chunks.append(END_OF_FILE)

    visit_files(paths, read)
    return chunks


def ted_talks(name: str, file: IO[bytes]) -> Iterator[str]:
    """The `content` elements of a file of TED transcripts; the rest repeats or describes them."""
    talks = 0
    try:
        events = ElementTree.iterparse(file, ("start", "end"))
        _, root = next(events)
        root_name = root.tag.rpartition("}")[2]  # A namespace stands before it, in braces.
        refuse_markup(name, "", f"<{root_name}>")
        for event, element in events:
            if event == "start":
                continue
            if element.tag == "content":
                talks += 1
                yield "".join(element.itertext()) + END_OF_FILE
            # Emptying each talk once it is read keeps a large file out of memory.
            if element.tag in ("content", "file", "page"):
                element.clear()
    except InputError:
        raise  # It is a ValueError too, but already says what is wrong.
    except (ElementTree.ParseError, ValueError, LookupError, OSError, *DAMAGE) as error:
        raise InputError(f"{name} is not well-formed XML: {error}") from None
    if not talks:
        raise NotTextError(f"{name} is XML with no <content> elements: extract its text first")
