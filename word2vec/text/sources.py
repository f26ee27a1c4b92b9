"""The text of a corpus: files, folders, TED transcripts, or what every installation has."""

import importlib.util
import os
import re
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.reading import NotTextError, read_chunks
from word2vec.text.unpacking import DAMAGE, each_file
from word2vec.text.warning import warn

END_OF_FILE = "\n\n"  # no window runs from one file into the next

_XML_NAME = re.compile(r"\.xml(\.\w{2,3})?$", re.IGNORECASE)  # also packed, as in talks.xml.gz


def read_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> Iterator[str]:
    """The text of all the files, in chunks that may end in the middle of a word."""
    for path in paths:
        skipped = []
        for name, file in each_file(path):
            try:
                if _XML_NAME.search(name):
                    yield from ted_talks(name, file)
                else:
                    yield from read_chunks(name, file, encoding)
            except NotTextError:
                # A folder may hold a stray picture, but a file given by name must be text.
                if name == os.fspath(path):
                    raise
                skipped.append(name)
            yield END_OF_FILE
        if skipped:
            examples = ", ".join(skipped[:3])
            if len(skipped) > 3:
                examples += ", ..."
            warn(f"left out {len(skipped)} file(s) that are not plain text: {examples}")


def ted_talks(name: str, file: IO[bytes]) -> Iterator[str]:
    """The `content` elements of a file of TED transcripts; the rest repeats or describes them."""
    talks = 0
    try:
        for _, element in ElementTree.iterparse(file):
            if element.tag == "content":
                talks += 1
                yield "".join(element.itertext()) + END_OF_FILE
            # Emptying each talk or wiki page once it is read keeps a large file out of memory.
            if element.tag in ("content", "file", "page"):
                element.clear()
    except (ElementTree.ParseError, ValueError, LookupError, OSError, *DAMAGE) as error:
        raise InputError(f"{name} is not well-formed XML: {error}") from None
    if not talks:
        raise NotTextError(f"{name} is XML with no <content> elements: extract its text first")


_DOCSTRING = r'"""(.*?)"""'
_COMMENT_LINES = r"^[ \t]*#([^\n]*(?:\n[ \t]*#[^\n]*)*)"
_PROSE = re.compile(f"{_DOCSTRING}|{_COMMENT_LINES}", re.DOTALL | re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t#]*\n")
_SKIPPED_FOLDERS = {"test", "tests", "idle_test", "site-packages", "dist-packages", "encodings"}


def builtin_text() -> Iterator[str]:
    """The docstrings and comments of Python's standard library, NumPy and matplotlib.

    The files are read as text, never imported. Each paragraph becomes one line.
    """
    for path in _installed_python_files():
        code = path.read_text("utf-8", errors="replace")
        prose = "\n\n".join(docstring or comment for docstring, comment in _PROSE.findall(code))
        lines = []
        for paragraph in _BLANK_LINE.split(prose):
            is_code_example = ">>>" in paragraph
            if not is_code_example:
                lines.append(" ".join(paragraph.split()) + "\n")
        yield "".join(lines)


def _installed_python_files() -> Iterator[Path]:
    """The files of the built-in text, in an order that does not depend on the file system."""
    roots = [sysconfig.get_path("stdlib")]
    for package in ("numpy", "matplotlib"):
        spec = importlib.util.find_spec(package)
        if spec and spec.submodule_search_locations:
            roots.extend(spec.submodule_search_locations)
    for root in roots:
        for folder, subfolders, names in os.walk(root):
            # `os.walk` enters only the subfolders that stay in this list, in its order.
            subfolders[:] = sorted(set(subfolders) - _SKIPPED_FOLDERS)
            for name in sorted(names):
                if name.endswith(".py"):
                    yield Path(folder, name)
