"""Results go to standard output; progress, warnings and errors to standard error, a line each."""

import argparse
import errno
import io
import os
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from nplayers import InputError
from nplayers.tools.status import StatusLine, inert, write_line

Commands = Any  # what `add_subparsers` returns
Args = argparse.Namespace

# `name` or `name=value`, at the start or after a space: a user's word is inside quotes instead.
ARGUMENT = re.compile(r"(?<![^ ])`(?P<name>[a-z][a-z_]*)(?:=(?P<value>[^`]+))?`")
RENAMED_ARGUMENTS = {"topn": "top"}


class Parser(argparse.ArgumentParser):
    """Reports a wrong option in one line, like every other fault of input."""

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
    _set_up_streams()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            # Libraries' notes to each other's developers are nothing that a user can act on.
            warnings.simplefilter("ignore", DeprecationWarning)
            warnings.showwarning = _show_warning
            action()
            sys.stdout.flush()
        return 0
    except KeyboardInterrupt:
        note("stopped")
        return 130  # what a shell reports for Ctrl-C
    except InputError as error:
        note(f"error: {as_flags(str(error))}")
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader, such as `head`, has seen enough. Python flushes once more as it exits,
            # and would complain unless that output has somewhere to go.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141  # what a shell reports for SIGPIPE
        where = f"{error.filename}: " if error.filename else ""
        note(f"error: {where}{error.strerror or error}")
    except MemoryError:
        note("error: out of memory: use fewer words (--limit, --max-vocab) or a smaller --dim")
    return 1


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What goes to a file must be UTF-8, as we read it. Windows would choose its code page.
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # A word that a terminal's encoding lacks is spelt out, and ends no command.
            stream.reconfigure(
                encoding=None if keeps_encoding else "utf-8", errors="backslashreplace"
            )


def _is_closed_pipe(error: OSError) -> bool:
    as_windows_says = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or as_windows_says


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    note(f"warning: {as_flags(str(message))}")


def as_flags(message: str) -> str:
    """Respell the library's arguments as the command's flags: `min_count` as --min-count."""

    def respell(argument: re.Match[str]) -> str:
        name = RENAMED_ARGUMENTS.get(argument["name"], argument["name"])
        flag = "--" + name.replace("_", "-")
        if argument["value"] in (None, "True"):
            return flag
        if argument["value"] == "False":
            return "--no-" + flag.removeprefix("--")
        value = argument["value"].strip("'\"")
        return f"{flag} {value}"

    return ARGUMENT.sub(respell, message)


def show(*cells: object) -> None:
    """A line of results, with tabs between the cells."""
    print("\t".join(inert(str(cell)) for cell in cells))


def note(text: str) -> None:
    """A line for the person who is watching, kept apart from the results."""
    write_line(text)


def download_progress() -> Callable[[str, int, int], None]:
    """A function for `download` to report to, which shows a status line."""
    line = StatusLine()

    def report(name: str, done: int, size: int) -> None:
        line.update(lambda: f"downloading {name}: {done / 1e6:.1f} of {size / 1e6:.1f} MB")
        if done == size:
            line.clear()

    return report
