"""Results go to standard output; progress, warnings and errors to standard error, a line each."""

import argparse
import io
import os
import re
import shutil
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from nplayers import InputError

Commands = Any  # what `add_subparsers` returns
Args = argparse.Namespace

# `name` or `name=value`, at the start or after a space: a user's word is inside quotes instead.
ARGUMENT = re.compile(r"(?<![^ ])`(?P<name>[a-z][a-z_]*)(?:=(?P<value>[^`]+))?`")
RENAMED_ARGUMENTS = {"topn": "top"}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        note(f"error: {message} (see {self.prog} --help)")
        sys.exit(2)


def add_command(commands: Commands, name: str, action: Callable[[Args], None]) -> Parser:
    """A subcommand that the action's docstring describes."""
    parser: Parser = commands.add_parser(name, help=action.__doc__, description=action.__doc__)
    parser.set_defaults(action=action)
    return parser


def guarded(action: Callable[[], object]) -> int:
    """Run a command or a script, and return its exit status. Faults of input take one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = _show_warning
            action()
            sys.stdout.flush()
        return 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        note("stopped")
        return 130
    except InputError as error:
        note(f"error: {as_flags(str(error))}")
    except OSError as error:
        note(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
    except MemoryError:
        note("error: out of memory: use fewer words (--limit, --max-vocab) or a smaller --dim")
    return 1


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    note(f"warning: {as_flags(str(message))}")


def as_flags(message: str) -> str:
    """Respell the library's arguments as the command's flags: `min_count` as --min-count."""

    def respell(argument: re.Match[str]) -> str:
        name = RENAMED_ARGUMENTS.get(argument["name"], argument["name"])
        flag = "--" + name.replace("_", "-")
        if argument["value"] in (None, "True"):
            return flag
        value = argument["value"].strip("'\"")
        return f"{flag} {value}"

    return ARGUMENT.sub(respell, message)


def show(*cells: object) -> None:
    """A line of results, with tabs between the cells."""
    print("\t".join(_inert(str(cell)) for cell in cells))


def note(text: str) -> None:
    print("\r\x1b[K" * sys.stderr.isatty() + _inert(text), file=sys.stderr)


def _inert(text: str) -> str:
    """Spell out control characters, which in a word from a file could steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


class StatusLine:
    """One line rewritten in place on a terminal; elsewhere a plain line every five seconds."""

    def __init__(self) -> None:
        self.live, self.shown = sys.stderr.isatty(), time.monotonic()

    def update(self, text: Callable[[], str]) -> None:
        if time.monotonic() - self.shown < (0.2 if self.live else 5):
            return
        self.shown = time.monotonic()
        if self.live:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{text()[:width]}", end="", file=sys.stderr, flush=True)
        else:
            note(text())


def download_progress() -> Callable[[str, int, int], None]:
    line = StatusLine()

    def report(name: str, done: int, size: int) -> None:
        line.update(lambda: f"downloading {name}: {done / 1e6:.1f} of {size / 1e6:.1f} MB")
        if done == size and line.live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    return report
