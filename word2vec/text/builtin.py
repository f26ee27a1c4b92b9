"""The text that every installation has, for a first run with no download."""

import importlib.util
import os
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

_DOCSTRING = r'"""(.*?)"""'
_COMMENT_LINES = r"^[ \t]*#([^\n]*(?:\n[ \t]*#[^\n]*)*)"
_PROSE = re.compile(f"{_DOCSTRING}|{_COMMENT_LINES}", re.DOTALL | re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t#]*\n")
_SKIPPED_FOLDERS = {"test", "tests", "idle_test", "site-packages", "dist-packages", "encodings"}


def builtin_text() -> Iterator[str]:
    """The docstrings and comments of Python's standard library, NumPy and matplotlib.

    The files are read as text, never imported. Each paragraph becomes one line.
    """
    for path in _installed_python_files():
        code = path.read_text("utf-8", errors="replace")
        prose = "\n\n".join(docstring or comment for docstring, comment in _PROSE.findall(code))
        lines = []
        for paragraph in _BLANK_LINE.split(prose):
            is_code_example = ">>>" in paragraph
            if not is_code_example:
                lines.append(" ".join(paragraph.split()) + "\n")
        yield "".join(lines)


def _installed_python_files() -> Iterator[Path]:
    """The files of the built-in text, in an order that does not depend on the file system."""
    roots = [sysconfig.get_path("stdlib")]
    for package in ("numpy", "matplotlib"):
        spec = importlib.util.find_spec(package)
        if spec and spec.submodule_search_locations:
            roots.extend(spec.submodule_search_locations)
    for root in roots:
        for folder, subfolders, names in os.walk(root):
            # `os.walk` enters only the subfolders that stay in this list, in its order.
            subfolders[:] = sorted(set(subfolders) - _SKIPPED_FOLDERS)
            for name in sorted(names):
                if name.endswith(".py"):
                    yield Path(folder, name)
