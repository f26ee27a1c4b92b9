"""Options that several commands and the scripts share."""

import atexit
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from nplayers import InputError
from word2vec import Settings
from word2vec.cli.console import Args, Parser
from word2vec.training.folder import RunFolder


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


def open_folder(args: Args, name: str) -> RunFolder:
    """The run's folder, for a script that drives a Trainer itself."""
    return RunFolder(choose_folder(args, name), args.resume, args.overwrite, args.tensorboard)


def _claim_folder(name: str) -> Path:
    """The first free one of runs/NAME-1, runs/NAME-2, ... It is removed again if it stays empty."""
    number = 1
    try:
        Path("runs").mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder runs ({error.strerror}): name an --out") from None
    while True:
        try:
            (path := Path("runs", f"{name}-{number}")).mkdir()
            break
        except FileExistsError:
            number += 1

    def release(folder: Path) -> None:
        with suppress(OSError):
            folder.rmdir()

    atexit.register(release, path.absolute())
    return path


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """An option's type that takes only numbers above 0."""

    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise ValueError
        return value

    return positive_number


def seed(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def add_settings(parser: Parser, names: Collection[str]) -> None:
    """An option for each of these fields of Settings. One that is not given stays None."""
    for field in (field for field in fields(Settings) if field.name in names):
        flag, about = "--" + field.name.replace("_", "-"), field.metadata
        if about["type"] is bool:
            parser.add_argument(flag, action="store_true", default=None, help=about["help"])
        else:
            default = parser.get_default(field.name) or field.default
            parser.add_argument(
                flag,
                type=about["type"],
                choices=about["choices"],
                metavar={int: "N", float: "X"}.get(about["type"]),
                help=about["help"]
                + (f" (default: {default})" if default != "auto" and default else ""),
            )


def given_settings(args: Args) -> dict[str, Any]:
    values = {field.name: getattr(args, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}
