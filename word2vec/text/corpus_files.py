"""Which files make up a corpus: each one once, and none that a run or an export left there."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.run_files import HEAD, holds_matrix, holds_vectors, names_of_run
from word2vec.text.unpacking import NamedFiles, each_file, is_hidden, open_bytes, reporting_damage
from word2vec.text.warning import warn

# A disk's number, and a file's number on it or else its real path.
Identity = tuple[int, int | str]


def corpus_files(path: PathLike, seen: set[Identity]) -> NamedFiles:
    """The name and bytes of a file, or of each file in a folder or an archive.

    `seen` collects what has been read. Give the same set for all the paths of one corpus.
    """
    if path == "-":
        yield from each_file(path)
        return
    for found in _walk(path, seen):
        for name, file in each_file(found):
            if not holds_vectors(_head(name, file)):
                yield name, file
            elif name == os.fspath(path):
                raise InputError(f"{name} is not a text file, but holds vectors")
            else:
                warn(f"left out {name}, which holds vectors")


def _walk(path: PathLike, seen: set[Identity]) -> Iterator[PathLike]:
    """The file itself, or all that lie in the folder, in sorted order."""
    status = os.stat(path)
    # Some network drives give every file the number 0.
    identity = (status.st_dev, status.st_ino or os.path.realpath(path))
    if identity in seen:
        return
    seen.add(identity)
    if not os.path.isdir(path):
        yield path
        return

    folder = Path(path)
    ours = names_of_run(folder)
    names = [name for name in os.listdir(folder) if name not in ours and not is_hidden(name)]
    for name in sorted(names):
        if any(_is_matrix(folder / other) for other in _may_list(name, names)):
            warn(f"left out {folder / name}, which lists the words of a matrix beside it")
        else:
            yield from _walk(folder / name, seen)


def _may_list(name: str, names: list[str]) -> list[str]:
    """The files whose words a file of this name would list, if they are exported matrices."""
    if name == "vocabulary.txt":
        return names
    if name.endswith(".labels.tsv"):
        return [name.removesuffix(".labels.tsv") + ".tsv"]
    return []


def _is_matrix(path: Path) -> bool:
    if not path.is_file():
        return False
    with open_bytes(path) as file:
        return holds_matrix(_head(str(path), file))


def _head(name: str, file: Any) -> bytes:
    """The first bytes of a file, which stay there to be read."""
    with reporting_damage(name):
        return bytes(file.peek(HEAD)[:HEAD])
