"""Paths to bytes: plain and compressed files, and archives."""

import bz2
import gzip
import lzma
import os
import stat
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nplayers import InputError
from nplayers.tools.files import PathLike

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": zstd.open}
TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")

# The unpackers raise these when a file is cut short or corrupt.
DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
)

# macOS and Windows add these to folders and archives, and do not show them.
_SYSTEM_NAMES = {"__macosx", "desktop.ini", "thumbs.db", "ehthumbs.db", "$recycle.bin"}
_ZIP_ENTRY = b"PK\x01\x02"  # Each entry in a zip file's list of members begins so.
_BLOCK = 1 << 16  # bytes read at a time

NamedFiles = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def reporting_damage(name: PathLike) -> Iterator[None]:
    """Turn whatever an unpacker raises for a damaged file into one line that names the file."""
    try:
        yield
    except (*DAMAGE, OSError) as error:
        # gzip and bz2 report damage as an OSError too, but only the system's have a number.
        if isinstance(error, OSError) and error.errno:
            raise
        raise _cannot_unpack(name, error) from error


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if its name's ending is in OPENERS. `-` is standard input."""
    opener = OPENERS.get(Path(path).suffix.lower(), open)
    opened = nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb")
    with opened as file, reporting_damage(path):
        yield file


def each_file(path: PathLike) -> NamedFiles:
    """The name and unpacked bytes of a file, or of each file in an archive.

    Zip files are read in sorted order, tar files as stored. Hidden files and links are left out.
    Some damage shows only at the end, so nothing is sure until the last file has been passed.
    """
    name = os.fspath(path)
    try:
        with reporting_damage(name):
            if name.lower().endswith(".zip"):
                yield from _files_in_zip(name)
            elif name.lower().endswith(TAR_SUFFIXES):
                yield from _files_in_tar(name)
            elif name == "-":
                yield name, sys.stdin.buffer
            else:
                with open(path, "rb") as file:
                    yield from _unpacked(name, file)
    except (RuntimeError, UnicodeDecodeError) as error:
        # zipfile raises these for a password, a rare method of compression or a damaged name.
        raise _cannot_unpack(name, error) from error


def is_hidden(name: str) -> bool:
    """Whether this is, or lies in, a dot file or one that the operating system keeps."""
    parts = PurePosixPath(name).parts
    return any(part.startswith(".") or part.lower() in _SYSTEM_NAMES for part in parts)


def _unpacked(name: str, file: IO[bytes]) -> NamedFiles:
    """This one file, unpacked if its name's ending is in OPENERS."""
    opener = OPENERS.get(Path(name).suffix.lower())
    if opener is None:
        yield name, file
        return
    with reporting_damage(name), opener(file, "rb") as unpacked:
        yield name, unpacked
        _reach_checksum(unpacked)


def _files_in_zip(path: str) -> NamedFiles:
    with zipfile.ZipFile(path) as archive:
        _check_list_of_zip(archive)
        # Sorting by the parts of each name gives the order of the unpacked folder.
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            is_link = stat.S_ISLNK(member.external_attr >> 16)  # The upper bits are Unix's mode.
            if is_hidden(member.filename) or member.filename.endswith("/") or is_link:
                continue
            with archive.open(member) as file:
                yield from _unpacked(f"{path}/{member.filename}", file)
                _reach_checksum(file)


def _check_list_of_zip(archive: zipfile.ZipFile) -> None:
    """The list of members has no checksum, and a wrong length makes an entry swallow the next."""
    for member in archive.infolist():
        if _ZIP_ENTRY in member.extra + member.comment or member.header_offset < 0:
            raise zipfile.BadZipFile("its list of files is damaged")


def _files_in_tar(path: str) -> NamedFiles:
    with tarfile.open(path) as archive:
        for member in archive:
            if is_hidden(member.name) or not member.isfile():
                continue
            file = archive.extractfile(member)
            if file is not None:
                yield from _unpacked(f"{path}/{member.name}", file)
        _check_end_of_tar(archive.fileobj)


def _check_end_of_tar(stream: Any) -> None:
    """tarfile stops without a word at a damaged or missing header, and before gzip's checksum.

    A whole archive ends in at least two blocks of zeros, of which tarfile reads only the first.
    """
    rest = stream.read(_BLOCK)
    if not rest:
        raise tarfile.ReadError("it is cut short")
    while rest:
        if rest.strip(b"\0"):
            raise tarfile.ReadError("a header in it is damaged")
        rest = stream.read(_BLOCK)


def _reach_checksum(file: IO[bytes]) -> None:
    """Read what the caller left, or else damaged text could pass for a picture and be left out."""
    while file.read(_BLOCK):
        pass


def _cannot_unpack(name: PathLike, error: Exception) -> InputError:
    reason = str(error).partition("\n")[0].rstrip(":") or "it is cut short"
    return InputError(f"{name} cannot be unpacked: {reason}")
