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
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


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
