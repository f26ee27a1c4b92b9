"""Files to text. Every reader of text goes through here, so all accept and refuse alike."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nplayers import InputError
from nplayers.tools.files import PathLike

CHUNK = 1 << 17  # bytes read at a time
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
RESULTS = ("vectors.bin", "vocabulary.txt", "checkpoint.npz", "loss.csv", "loss.png")
RUN_FILES = (*RESULTS, "embeddings.txt", "tensorboard")  # all that a run may write
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_COMMENT = re.compile(r'[" ]*#(?!\w+[\s;,"]+#\w)')  # but not a row of hashtags


class NotTextError(InputError):
    """A file holds something else than text."""


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if its name ends in .gz, .bz2 or .xz. `-` is standard input."""
    opener = OPENERS.get(Path(path).suffix.lower(), open)
    with nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb") as file:
        try:
            yield file
        except (*DAMAGE, OSError) as error:
            if getattr(error, "errno", None):  # the system's complaint, not an unpacker's
                raise
            raise InputError(f"{path} cannot be unpacked: {error}") from error


def each_file(path: PathLike) -> Iterator[tuple[str, IO[bytes]]]:
    """The name and bytes of a file, or of each file in a folder or an archive.

    Folders and zip files are read in sorted order, tar files as stored. Hidden files are
    left out, and so are the files of training runs.
    """
    name = os.fspath(path)
    if os.path.isdir(path):
        ours = RUN_FILES if Path(path, "checkpoint.npz").exists() else ()
        for child in sorted(Path(path).iterdir(), key=lambda child: child.name):
            if not _hidden(child.name) and child.name not in ours:
                yield from each_file(child)
        return
    try:
        if name.lower().endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                for member in sorted(archive.namelist(), key=lambda member: member.split("/")):
                    if not _hidden(member) and not member.endswith("/"):
                        with archive.open(member) as file:
                            yield f"{name}/{member}", file
        elif name.lower().endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")):
            with tarfile.open(path) as tar:
                for info in tar:
                    if info.isfile() and not _hidden(info.name) and (part := tar.extractfile(info)):
                        yield f"{name}/{info.name}", part
        else:
            with open_bytes(path) as file:
                yield name, file
    except (*DAMAGE, RuntimeError) as error:  # zipfile's word for a password or a rare method
        raise InputError(f"{name} cannot be unpacked: {str(error).splitlines()[0]}") from error


def _hidden(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(name).parts)


def checked_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not an encoding that Python knows") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def read_chunks(name: str, file: IO[bytes], encoding: str = "utf-8") -> Iterator[str]:
    """A file's text a chunk at a time, with no byte-order mark and every line end as \\n."""
    codec = "utf-8-sig" if checked_encoding(encoding) == "utf-8" else encoding
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(), translate=True)
    line, data, first = 1, b"?", True
    while data:
        try:
            data = file.read(CHUNK)
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if first and b"\0" in data and data[:2] not in (b"\xff\xfe", b"\xfe\xff"):
                raise NotTextError(f"{name} is not a text file") from None
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            line += len((before + b".").splitlines()) - 1
            raise InputError(
                f"{name}, line {line}: not {encoding} text. Save it as UTF-8, or name its "
                "encoding with --encoding (such as cp1252, latin-1 or utf-16)"
            ) from None
        except (*DAMAGE, OSError) as error:
            raise InputError(f"{name} cannot be read: {error}") from error
        if "\0" in text:
            kind = NotTextError if first else InputError
            raise kind(f"{name} is not a text file (if it is UTF-16, add --encoding utf-16-le)")
        line, first = line + text.count("\n"), False
        yield text


def read_text(path: PathLike, encoding: str = "utf-8", limit: int = 1 << 28) -> str:
    """All the text of a file that is small enough to hold at once, such as a test set."""
    chunks: list[str] = []
    with open_bytes(path) as file:
        for chunk in read_chunks(os.fspath(path), file, encoding):
            chunks.append(chunk)
            if len(chunks) * CHUNK > limit:
                raise InputError(f"{path} is past the limit of {limit >> 20} MB for such a file")
    return "".join(chunks)


def read_table(path: PathLike, encoding: str = "utf-8") -> list[tuple[int, list[str]]]:
    """The line number and cells of each row that holds something. `#` starts a comment line.

    Cells are parted by tabs, semicolons, commas or spaces: the first that most lines have.
    """
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    kept = [(n, line) for n, line in lines if "#" not in line or not _COMMENT.match(line)]
    data = [line for _, line in kept[:500] if line.strip() and not line.startswith(":")]
    mark = next((m for m in "\t;," if 2 * sum(m in line for line in data) > len(data)), None)
    try:
        return [
            (n, row) for n, line in kept if (row := _cells(line, mark) if mark else line.split())
        ]
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}") from None


def _cells(line: str, mark: str) -> list[str]:
    cells = [c.strip() for c in next(csv.reader([line], delimiter=mark, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
