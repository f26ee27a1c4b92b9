"""The text of a corpus: files, folders and TED transcripts."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree import ElementTree

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.corpus_files import Identity, corpus_files
from word2vec.text.reading import NotTextError, read_chunks
from word2vec.text.unpacking import DAMAGE
from word2vec.text.warning import warn

END_OF_FILE = "\n\n"  # no window runs from one file into the next

_XML_NAME = re.compile(r"\.xml(\.\w{2,3})?$", re.IGNORECASE)  # also packed, as in talks.xml.gz


def read_sources(paths: Iterable[PathLike], encoding: str = "utf-8") -> Iterator[str]:
    """The text of all the files, in chunks that may end in the middle of a word."""
    seen: set[Identity] = set()
    for path in paths:
        skipped = []
        for name, file in corpus_files(path, seen):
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
