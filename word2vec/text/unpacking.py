"""Paths to bytes: plain and compressed files, folders and archives."""

import bz2
import gzip
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.run_files import RUN_FILES

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")

# The unpackers raise these when a file is cut short or corrupt.
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)

NamedFiles = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if its name ends in .gz, .bz2 or .xz. `-` is standard input."""
    opener = OPENERS.get(Path(path).suffix.lower(), open)
    with nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb") as file:
        try:
            yield file
        except (*DAMAGE, OSError) as error:
            # gzip and bz2 report damage as an OSError too, but only the system's have a number.
            if isinstance(error, OSError) and error.errno:
                raise
            raise InputError(f"{path} cannot be unpacked: {error}") from error


def each_file(path: PathLike) -> NamedFiles:
    """The name and bytes of a file, or of each file in a folder or an archive.

    Folders and zip files are read in sorted order, tar files as stored. Hidden files are
    left out, and so are the files of training runs.
    """
    name = os.fspath(path)
    if os.path.isdir(path):
        yield from _files_in_folder(Path(path))
        return
    try:
        if name.lower().endswith(".zip"):
            yield from _files_in_zip(name)
        elif name.lower().endswith(TAR_SUFFIXES):
            yield from _files_in_tar(name)
        else:
            with open_bytes(path) as file:
                yield name, file
    except (*DAMAGE, RuntimeError) as error:
        # zipfile raises RuntimeError for a password, or for a rare method of compression.
        reason = str(error).splitlines()[0]
        raise InputError(f"{name} cannot be unpacked: {reason}") from error


def _files_in_folder(folder: Path) -> NamedFiles:
    is_run = (folder / "checkpoint.npz").exists()
    for name in sorted(os.listdir(folder)):
        if _is_hidden(name) or (is_run and name in RUN_FILES):
            continue
        yield from each_file(folder / name)


def _files_in_zip(path: str) -> NamedFiles:
    with zipfile.ZipFile(path) as archive:
        # Sorting by the parts of each name gives the order of the unpacked folder.
        for name in sorted(archive.namelist(), key=lambda name: name.split("/")):
            if _is_hidden(name) or name.endswith("/"):
                continue
            with archive.open(name) as file:
                yield f"{path}/{name}", file


def _files_in_tar(path: str) -> NamedFiles:
    with tarfile.open(path) as archive:
        for member in archive:
            if _is_hidden(member.name) or not member.isfile():
                continue
            file = archive.extractfile(member)
            if file is not None:
                yield f"{path}/{member.name}", file


def _is_hidden(name: str) -> bool:
    """Whether this is, or lies in, a dot file or the folder that macOS adds to an archive."""
    return any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(name).parts)
