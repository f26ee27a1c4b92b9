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


def read_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> Iterator[str]:
    """The text of all the files, in chunks that may end in the middle of a word."""
    for path in paths:
        skipped = []
        for name, file in each_file(path):
            try:
                is_xml = re.search(r"\.xml(\.\w{2,3})?$", name.lower())
                yield from ted_talks(name, file) if is_xml else read_chunks(name, file, encoding)
            except NotTextError:
                if name == os.fspath(path):
                    raise
                skipped.append(name)
            yield END_OF_FILE
        if skipped:
            some = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
            warn(f"left out {len(skipped)} file(s) that are not plain text: {some}")


def ted_talks(name: str, file: IO[bytes]) -> Iterator[str]:
    """The `content` elements of a file of TED transcripts; the rest repeats or describes them."""
    talks = 0
    try:
        for _, element in ElementTree.iterparse(file):
            if element.tag == "content":
                talks += 1
                yield "".join(element.itertext()) + END_OF_FILE
            if element.tag in ("content", "file", "page"):
                element.clear()
    except (ElementTree.ParseError, ValueError, LookupError, OSError, *DAMAGE) as error:
        raise InputError(f"{name} is not well-formed XML: {error}") from None
    if not talks:
        raise NotTextError(f"{name} is XML with no <content> elements: extract its text first")


_PROSE = re.compile(r'"""(.*?)"""|^[ \t]*#([^\n]*(?:\n[ \t]*#[^\n]*)*)', re.DOTALL | re.MULTILINE)
_NOT_PROSE = {"test", "tests", "idle_test", "site-packages", "dist-packages", "encodings"}


def builtin_text() -> Iterator[str]:
    """The docstrings and comments of Python's standard library, NumPy and matplotlib.

    The files are read as text, never imported. Each paragraph becomes one line.
    """
    roots = [sysconfig.get_path("stdlib")]
    for package in ("numpy", "matplotlib"):
        if spec := importlib.util.find_spec(package):
            roots += spec.submodule_search_locations or []
    for root in roots:
        for folder, inner, files in os.walk(root):
            inner[:] = sorted(set(inner) - _NOT_PROSE)
            for name in sorted(name for name in files if name.endswith(".py")):
                code = Path(folder, name).read_text("utf-8", "replace")
                prose = "\n\n".join(doc or comment for doc, comment in _PROSE.findall(code))
                paragraphs = [p for p in re.split(r"\n[ \t#]*\n", prose) if ">>>" not in p]
                yield "".join(" ".join(paragraph.split()) + "\n" for paragraph in paragraphs)
