"""Writing a file so that a crash, a full disk or another writer never costs a whole one."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]

# Windows cannot replace a file that another program has open. Most readers soon let go.
PATIENCE = 2.0 if os.name == "nt" else 0.0  # seconds


@contextmanager
def replacing(path: PathLike, patience: float = PATIENCE) -> Iterator[BinaryIO]:
    """Write beside `path`, and move the file into place only when it is whole on disk."""
    if Path(path).is_char_device() or Path(path).is_fifo():  # such as /dev/stdout
        with open(path, "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    # Each writer has a file of its own, so two at once cannot mix their bytes.
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move_into_place(partial, target, patience)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, f"cannot be written ({error.strerror})", str(path)) from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def move_into_place(source: Path, target: Path, patience: float = PATIENCE) -> None:
    deadline = time.monotonic() + patience
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.05)


def remove_partials(path: Path) -> None:
    """Delete what killed writers of `path` have left. No writer may be at work."""
    for partial in path.parent.glob(f".{path.name}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink()
