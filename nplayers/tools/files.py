"""Writing a file so that a crash or a full disk never costs the one that was there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write beside `path`, and move the file into place only when it is whole on disk."""
    target = Path(os.path.realpath(path))
    if Path(path).is_char_device() or Path(path).is_fifo():  # such as /dev/stdout
        with open(path, "wb") as file:
            yield file
        return
    partial = target.with_name(f".{target.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, f"cannot be written ({error.strerror})", str(path)) from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()
