"""Options that several commands and the scripts share."""

import atexit
import math
from argparse import BooleanOptionalAction
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from nplayers import InputError
from word2vec import Settings
from word2vec.cli.console import Args, Parser
from word2vec.training.folder import RunFolder

METAVARS = {"holdout": "SHARE", "start": "VECTORS"}


def add_folder_options(parser: Parser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", help="the run's folder (default: a new one in runs/)"
    )
    parser.add_argument("--resume", action="store_true", help="go on from DIR's checkpoint")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier run in DIR")
    parser.add_argument("--tensorboard", action="store_true", help="also log for TensorBoard")


def choose_folder(args: Args, name: str) -> Path:
    """The path of the run's folder: --out, or else a new one in runs/."""
    if args.out:
        return Path(args.out)
    if args.resume:
        raise InputError("--resume needs the run's folder: add --out")
    return _claim_folder(name)


def open_folder(args: Args, name: str, extra_files: Sequence[str] = ()) -> RunFolder:
    """The run's folder, for a script that drives a Trainer itself."""
    path = choose_folder(args, name)
    return RunFolder(path, args.resume, args.overwrite, args.tensorboard, extra_files)


def _claim_folder(name: str) -> Path:
    """The first free one of runs/NAME-1, runs/NAME-2, ... It is removed again if it stays empty."""
    try:
        Path("runs").mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder runs ({error.strerror}): name an --out") from None
    number = 1
    while True:
        path = Path("runs", f"{name}-{number}")
        try:
            path.mkdir()  # making it at once keeps two commands from choosing the same one
        except FileExistsError:
            number += 1
        else:
            atexit.register(_remove_if_empty, path.absolute())
            return path


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """An option's type that takes only numbers above 0."""

    def positive_number(text: str) -> float:
        value = kind(text)
        if not 0 < value < math.inf:
            raise ValueError  # argparse words the message, from this function's name
        return value

    return positive_number


def seed(text: str) -> int:
    """An option's type that takes what NumPy takes as a seed: a whole number from 0."""
    value = int(text)
    if value < 0:
        raise ValueError
    return value


def add_settings(parser: Parser, names: Collection[str]) -> None:
    """An option for each of these fields of Settings. One that is not given stays None."""
    for field in fields(Settings):
        if field.name in names and field.metadata["type"]:
            _add_setting(parser, field)


def _add_setting(parser: Parser, field: Field[Any]) -> None:
    flag = "--" + field.name.replace("_", "-")
    kind = field.metadata["type"]
    description = field.metadata["help"]
    if kind is bool:
        parser.add_argument(flag, action=BooleanOptionalAction, default=None, help=description)
        return
    default = parser.get_default(field.name) or field.default
    if default:
        description += f" (default: {default})"
    metavar = METAVARS.get(field.name) or {int: "N", float: "X"}.get(kind)
    choices = field.metadata["choices"]
    parser.add_argument(flag, type=kind, choices=choices, metavar=metavar, help=description)


def given_settings(args: Args) -> dict[str, Any]:
    """The settings that the user named, so that the library chooses the rest."""
    values = {field.name: getattr(args, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}
