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
from nplayers.files import PathLike
from nplayers.history import STANDARD, Columns
from word2vec.reading import read_text, warn

# Settings that change what the loss measures, and not only how low it gets.
_LOSS_DEPENDS_ON = ("model", "loss", "candidates", "window", "sample")


def read_loss(path: PathLike, encoding: str = "utf-8") -> Columns:
    """The columns of a run's folder or of a CSV file, with NaN for empty cells."""
    path = Path(path, "loss.csv") if os.path.isdir(path) else path
    text = read_text(path, encoding)
    header = re.search(r'(?im)^(?=.*\bloss\b)(?:.*[\t;,])?[" ]*step[" ]*([\t;,]).*$', text)
    if not header:
        raise InputError(f"{path} has no header row with the columns step and loss")
    mark, body = header[1], text[header.end() :]
    names = [name.strip() for name in next(csv.reader([header[0]], delimiter=mark))]
    names = [name.lower() if name.lower() in STANDARD else name for name in names]

    body = (
        body.replace('"', "").replace(" ", "")
        if mark != "," or '"' not in body
        else _unquoted(body)
    )
    if mark != ",":
        body = body.replace(",", ".").replace(mark, ",")
    done, _, last = body.rpartition("\n")
    if last.count(",") + 1 < len(names):
        body = done  # the row that is being written
    body = f"{body}\n".replace(",,", ",nan,").replace(",,", ",nan,").replace(",\n", ",nan\n")
    rows = body.replace("\n,", "\nnan,").split()
    try:
        table = np.loadtxt(rows, delimiter=",", ndmin=2) if rows else np.empty((0, len(names)))
        columns = dict(zip(names, table[~np.isnan(table).all(axis=1)].T, strict=True))
        step, loss = columns["step"], columns["loss"]
    except (ValueError, KeyError) as error:
        reason = str(error).partition(";")[0]
        raise InputError(f"{path}: each row must be {len(names)} numbers ({reason})") from None
    if not (np.isfinite(step + loss).all() and (step % 1 == 0).all() and (np.diff(step) > 0).all()):
        raise InputError(
            f"{path}: each row needs a loss, and a step above the last with no thousands marks"
        )
    return {name: values for name, values in columns.items() if name}


def _unquoted(body: str) -> str:
    """In a comma-separated file, a comma within quotes can only be a decimal one."""
    return re.sub('"([^"]*)"', lambda cell: cell[1].replace(",", "."), body).replace(" ", "")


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
