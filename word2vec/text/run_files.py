"""The files that runs and exports write, which are never read as part of a corpus."""

import re
from pathlib import Path, PurePosixPath

from nplayers import InputError
from nplayers.checkpoint import Checkpoint

# Every finished run has these.
RESULTS = ("vectors.bin", "vocabulary.txt", "checkpoint.npz", "loss.csv", "loss.png")

PHRASES = "phrases.tsv"
SUBWORDS = "subwords.bin"

# These are all that a run may write. Format 1 knew neither phrases nor subwords.
_FILES_OF_FORMAT_1 = (*RESULTS, "embeddings.txt", "tensorboard")
RUN_FILES = (*_FILES_OF_FORMAT_1, PHRASES, SUBWORDS)

HEAD = 512  # bytes that are enough to know a vector file by

_COUNTS = re.compile(rb"\d+ \d+\r?\n")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NUMBER = rb"-?\d+(\.\d+)?(e[-+]\d+)?"
_NUMBERS = re.compile(rb"%b( %b)* ?" % (_NUMBER, _NUMBER))
# The projector's numbers have tabs between them. So have a table's, but it begins with an id.
_PROJECTOR_ROW = re.compile(rb"-?\d+\.\d+(e[-+]\d+)?\t")
# Item ids may be numbers too, such as 401.9, but not negative fractions or ones with an exponent.
_SURELY_NO_ID = re.compile(rb"(^|\s)(-\d+\.\d|\d\.\d+e[-+]\d)")


def names_of_run(folder: Path) -> set[str]:
    """The names in a folder that belong to a run. The same name with no run is the user's."""
    try:
        about = Checkpoint(folder / "checkpoint.npz").about
    except FileNotFoundError:
        about = {}
    except InputError:  # A damaged checkpoint, or a later release's, cannot say what it wrote.
        return {"new-run", *RUN_FILES}
    if "words" in about:
        files = about.get("files", _FILES_OF_FORMAT_1)  # Format 1 kept no list.
        return {"new-run"} | {PurePosixPath(file).parts[0] for file in files}
    if (folder / ".nplayers-lock").exists():
        return {"new-run"}
    return set()


def holds_vectors(head: bytes) -> bool:
    """Whether a file that begins with these bytes is in one of the formats that we export."""
    counts = _COUNTS.match(head)
    if counts and _CONTROL_BYTE.search(head):
        return True  # This is the binary format.
    if holds_matrix(head):
        return True
    records = head[counts.end() :] if counts else head
    return _are_vectors([line.partition(b" ")[2] for line in _lines(records)])


def holds_matrix(head: bytes) -> bool:
    """Whether a file that begins with these bytes holds vectors without their words."""
    if _PROJECTOR_ROW.match(head):
        head = head.replace(b"\t", b" ")
    return head.startswith(b"\x93NUMPY") or _are_vectors(_lines(head))


def _lines(head: bytes) -> list[bytes]:
    """The whole lines, or else the whole fields of the only line."""
    separator = b"\n" if b"\n" in head else b" "
    return head.rpartition(separator)[0].splitlines()


def _are_vectors(rows: list[bytes]) -> bool:
    all_numbers = all(_NUMBERS.fullmatch(row) for row in rows)
    return all_numbers and any(_SURELY_NO_ID.search(row) for row in rows)
