"""A corpus as release 0.1.0 read it, since a run that it began needs the very same ids to resume.

Every file but XML was plain text then, tables and markup too, and lines were joined only on
request. Nothing else uses these rules.
"""

import os
import re
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text import spelling_format_1
from word2vec.text.corpus import Corpus, Source, corpus_from, feed
from word2vec.text.markup import MarkupError
from word2vec.text.options import ReadingOptions
from word2vec.text.reader import Reader
from word2vec.text.reading import NotTextError, read_chunks
from word2vec.text.sources import END_OF_FILE, ted_talks
from word2vec.text.tokenizers import Tokenizer
from word2vec.text.unpacking import DAMAGE, NamedFiles, open_bytes

_TOKENIZERS: dict[str, Tokenizer] = {"words": spelling_format_1.words, "whitespace": str.split}
_XML_NAME = re.compile(r"\.xml(\.\w{2,3})?$", re.IGNORECASE)
_RUN_FILES = (
    "vectors.bin",
    "vocabulary.txt",
    "checkpoint.npz",
    "loss.csv",
    "loss.png",
    "embeddings.txt",
    "tensorboard",
)


def read_corpus(
    source: Source, options: ReadingOptions, min_count: int, max_vocab: int | None
) -> Corpus:
    known = ReadingOptions(options.tokenizer, encoding=options.encoding)
    if replace(options, join_lines=None) != known or options.tokenizer not in _TOKENIZERS:
        raise InputError(
            "this run is from release 0.1.0, and reads its corpus as it did then: leave out "
            "`column`, `group_by`, `order_by`, `token_pattern` and `errors`"
        )
    reader = _PlainReader(replace(options, tokenizer=_TOKENIZERS[str(options.tokenizer)]))
    feed(reader, source)
    return corpus_from(reader, min_count, max_vocab)


class _PlainReader(Reader):
    def add_files(self, paths: list[PathLike]) -> None:
        for path in paths:
            try:
                self._add_path(path)
            except (*DAMAGE, RuntimeError) as error:
                raise InputError(f"{path} cannot be unpacked") from error
        self.encoder.end_lines(1)

    def _add_path(self, path: PathLike) -> None:
        for name, file in _each_file(path):
            if _XML_NAME.search(name):
                chunks = ted_talks(name, file)
            else:
                chunks = read_chunks(name, file, self.options.encoding)
            try:
                self.encoder.add_text(chain(chunks, [END_OF_FILE]))
            except NotTextError, MarkupError:
                # A file that was left out still ended two lines.
                self.encoder.add_text([END_OF_FILE])


def _each_file(path: PathLike) -> NamedFiles:
    """Links were read again, and what lay inside an archive was not unpacked further."""
    name = os.fspath(path)
    if os.path.isdir(path):
        for child in _children(Path(path)):
            yield from _each_file(child)
    elif name.lower().endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            for member in sorted(archive.namelist(), key=lambda member: member.split("/")):
                if not _is_hidden(member) and not member.endswith("/"):
                    with archive.open(member) as file:
                        yield member, file
    elif name.lower().endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")):
        with tarfile.open(path) as tar:
            for entry in tar:
                part = tar.extractfile(entry) if entry.isfile() else None
                if part and not _is_hidden(entry.name):
                    yield entry.name, part
    elif name.lower().endswith(".zst"):  # It was not unpacked, and so was left out as no text.
        with open(path, "rb") as file:
            yield name, file
    else:
        with open_bytes(path) as file:
            yield name, file


def _children(folder: Path) -> Iterator[Path]:
    is_run = (folder / "checkpoint.npz").exists()
    for name in sorted(os.listdir(folder)):
        if not _is_hidden(name) and not (is_run and name in _RUN_FILES):
            yield folder / name


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(name).parts)
