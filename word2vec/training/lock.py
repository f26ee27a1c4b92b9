"""One run at a time in a folder. The system holds the lock, so a killed run leaves none."""

import errno
import os
import sys
import weakref
from contextlib import suppress
from pathlib import Path

from nplayers import InputError

LOCK_FILE = ".nplayers-lock"


class FolderLock:
    """Makes the folder if need be, and removes it again on release if it has stayed empty."""

    def __init__(self, folder: Path) -> None:
        absolute = folder.absolute()
        made = [path for path in (absolute, *absolute.parents) if not path.exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = _open_locked(absolute / LOCK_FILE)
        except BlockingIOError:
            raise InputError(f"another run is at work in {folder}: name another `out`") from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        self.release = weakref.finalize(self, _release, descriptor, absolute / LOCK_FILE, made)


if sys.platform == "win32":
    import msvcrt

    def _open_locked(path: Path) -> int:
        # Windows deletes a temporary file when its last user has closed it or died.
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_TEMPORARY)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            os.close(descriptor)
            raise BlockingIOError from None
        return descriptor

    def _close(descriptor: int, path: Path) -> None:
        os.close(descriptor)

else:
    import fcntl

    def _open_locked(path: Path) -> int:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP):
                return descriptor  # some network file systems have no locks
            os.close(descriptor)
            raise
        if not os.fstat(descriptor).st_nlink:  # its last holder deleted it just after we opened it
            os.close(descriptor)
            return _open_locked(path)
        return descriptor

    def _close(descriptor: int, path: Path) -> None:
        path.unlink(missing_ok=True)
        os.close(descriptor)


def _release(descriptor: int, path: Path, made: list[Path]) -> None:
    _close(descriptor, path)
    with suppress(OSError):  # a folder that holds something stays
        for folder in made:
            folder.rmdir()
