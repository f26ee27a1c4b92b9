"""Open a vector file that may lie in a zip archive, as published vectors often do."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.unpacking import DAMAGE, is_hidden, open_bytes

# Notes and metadata come with the vectors.
_NOTES = re.compile(r"readme|licen[cs]e|.*\.(json|md|pdf|html)$", re.IGNORECASE)


@contextmanager
def open_vectors(path: PathLike) -> Iterator[tuple[str, IO[bytes]]]:
    """A file's name and bytes. `a.zip/b.txt` is a file in an archive, and `a.zip` its only one."""
    archive_path = _archive_in(Path(path))
    if archive_path is None:
        with open_bytes(path) as file:
            yield os.fspath(path), file
        return
    try:
        with zipfile.ZipFile(archive_path) as archive:
            member = _choose_member(archive, archive_path, Path(path))
            with archive.open(member) as file:
                yield f"{archive_path}/{member}", file
    except (*DAMAGE, RuntimeError, OSError, UnicodeDecodeError) as error:
        # zipfile raises RuntimeError for a password or a rare method of compression, and the
        # last two for a damaged list of members.
        raise InputError(f"{archive_path} cannot be unpacked: {error}") from error


def _archive_in(path: Path) -> Path | None:
    for candidate in (path, *path.parents):
        if candidate.suffix.lower() == ".zip" and candidate.is_file():
            return candidate
    return None


def _choose_member(archive: zipfile.ZipFile, archive_path: Path, asked: Path) -> str:
    files = [name for name in archive.namelist() if not name.endswith("/")]
    named = asked.relative_to(archive_path).as_posix()
    if named in files:
        return named
    visible = [name for name in files if not is_hidden(name)]
    choices = [name for name in visible if not _NOTES.match(PurePosixPath(name).name)]
    if not choices:
        raise InputError(f"{archive_path} holds no vector file")
    if len(choices) > 1 or asked != archive_path:
        raise InputError(
            f"{archive_path} holds {', '.join(choices):.300}: "
            f"name one, as in {archive_path}/{choices[0]}"
        )
    return choices[0]
