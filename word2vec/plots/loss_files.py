"""Reading `loss.csv`: ours, one that is still growing, or one that a spreadsheet saved again."""

import csv
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from nplayers.tools.files import PathLike
from nplayers.tools.history import STANDARD, Columns
from word2vec.text.reading import read_text
from word2vec.text.warning import warn
from word2vec.vectors.formats.dialect import is_number

# Settings that change what the loss measures, and not only how low it gets.
_LOSS_DEPENDS_ON = ("model", "loss", "candidates", "window", "sample")


def read_loss(path: PathLike, encoding: str = "utf-8") -> Columns:
    """The columns of a run's folder or of a CSV file, with NaN for empty cells."""
    path = Path(path, "loss.csv") if os.path.isdir(path) else path
    text = read_text(path, encoding)
    header = re.search(r"(?im)^(?=.*\bloss\b)(?=.*\bstep\b).*$", text)
    while header and not {"step", "loss"} <= {*(names := _names(header[0]))}:  # a title
        header = header.re.search(text, header.end())
    if not header:
        raise InputError(f"{path} has no header row with the columns step and loss")
    lines = _plain_lines(text[header.end() :], _mark(header[0]), len(names))
    rows = [line for line in lines if line]

    # A column of remarks is no score.
    top = rows[0].split(",") if rows else []
    remarks = {i for i, cell in enumerate(top) if not is_number(cell.encode())}
    used = [i for i, name in enumerate(names) if name in STANDARD or (name and i not in remarks)]
    try:
        table = (
            np.loadtxt(rows, delimiter=",", usecols=used, comments=None, ndmin=2) if rows else None
        )
    except ValueError:
        table = None
    if rows and (table is None or any(row.count(",") >= len(names) for row in rows)):
        for line, row in enumerate(lines, text.count("\n", 0, header.end()) + 1):
            cells = row.encode().split(b",")
            if row and (len(cells) != len(names) or not all(is_number(cells[i]) for i in used)):
                raise InputError(f"{path}, line {line}: expected {len(names)} numbers")
    if table is None:
        raise InputError(f"{path} holds no loss yet")

    table = table[~np.isnan(table).all(axis=1)]
    columns = {names[i]: values for i, values in zip(used, table.T, strict=True)}
    step, loss = columns["step"], columns["loss"]
    if not (np.isfinite(step + loss).all() and (step % 1 == 0).all() and (np.diff(step) > 0).all()):
        raise InputError(
            f"{path}: each row needs a loss, and a step above the last with no thousands marks"
        )
    return columns


def _mark(header: str) -> str:
    return max(",;\t", key=header.count)


def _names(header: str) -> list[str]:
    names = [name.strip() for name in next(csv.reader([header[:10_000]], delimiter=_mark(header)))]
    return [name.lower() if name.lower() in STANDARD else name for name in names]


def _plain_lines(body: str, mark: str, width: int) -> list[str]:
    """Lines with commas between cells, decimal points, no quotes and "nan" in empty cells.

    These are operations on the whole text: a million rows are too many for a loop.
    """
    if mark != ",":
        body = body.replace(",", ".").replace(mark, ",")
    body = re.sub('"([^"\n]*)"', lambda cell: cell[1].replace(",", "."), body).replace(" ", "")
    done, _, last = body.rpartition("\n")
    if last.count(",") + 1 < width:
        body = done  # that row is still being written
    body = f"{body}\n".replace(",,", ",nan,").replace(",,", ",nan,").replace(",\n", ",nan\n")
    return body.replace("\n,", "\nnan,").split("\n")


def warn_if_incomparable(paths: Sequence[PathLike]) -> None:
    """One warning if the checkpoints beside these losses show that they measure other things."""
    seen = []
    for path in map(Path, paths):
        with suppress(OSError, InputError):
            about = Checkpoint((path if path.is_dir() else path.parent) / "checkpoint.npz").about
            settings = about.get("settings", {})
            seen.append({key: settings.get(key) for key in _LOSS_DEPENDS_ON})
            seen[-1]["corpus"] = about.get("corpus")
    if differing := [
        key for key in ("corpus", *_LOSS_DEPENDS_ON) if len({s[key] for s in seen}) > 1
    ]:
        warn(f"these losses are not comparable: the runs differ in {', '.join(differing)}")
