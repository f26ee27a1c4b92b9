"""The course's Markdown pages, and the notebooks and scripts that are made from them."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COURSE = ROOT / "docs" / "lessons"
IMAGES = ROOT / "docs" / "images"
SOLUTIONS = COURSE / "solutions.md"
LESSONS = sorted(set(COURSE.glob("*.md")) - {COURSE / "README.md", SOLUTIONS})

PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?P<target>[^:)#]+)(?P<anchor>#[^)]*)?\)")
SHOWN_PICTURE = re.compile(r"!\[(?P<caption>[^\]]*)\]\(\.\./images/(?P<name>[^)]+)\)\n*")
SAVED_PICTURE = re.compile(
    r'^(?P<indent> *)(?P<figure>\S.*)\.savefig\("(?P<name>[^"]+)"\)(?P<comment> +#.*)?$',
    re.MULTILINE,
)
CHECK = re.compile(r"^check\((\w+)\)", re.MULTILINE)

SCRIPT_START = """\
import os

# Pictures and other files are saved beside this script, wherever it is run from.
os.chdir(os.path.dirname(os.path.abspath(__file__)))"""


class Part(NamedTuple):
    """A Python block, or the prose between two of them."""

    text: str
    is_code: bool


def parts_of(page: Path) -> list[Part]:
    parts = []
    for number, text in enumerate(PYTHON_BLOCK.split(page.read_text("utf-8"))):
        is_code = number % 2 == 1  # Splitting gives prose and code in turn.
        if text.strip():
            parts.append(Part(text.strip("\n"), is_code))
    return parts


def blocks_of(page: Path) -> list[str]:
    return [part.text for part in parts_of(page) if part.is_code]


def code_of(page: Path) -> str:
    return "\n\n".join(blocks_of(page))


def pictures_of(page: Path) -> list[str]:
    """The names of the files in docs/images that a lesson shows."""
    return [picture["name"] for picture in SHOWN_PICTURE.finditer(page.read_text("utf-8"))]


def relink(prose: str, folder: Path, suffix: str) -> str:
    """Prose for a file in `folder`, where the other lessons lie too and end in `suffix`."""

    def moved(link: re.Match[str]) -> str:
        target = (COURSE / link["target"]).resolve()
        if not target.exists():
            return link[0]  # A formula such as layers[0](x) only looks like a link.
        if target in LESSONS:
            path = target.with_suffix(suffix).name
        else:
            path = Path(os.path.relpath(target, folder.resolve())).as_posix()
        path = path.replace(" ", "%20")  # A space would end the link.
        return f"]({path}{link['anchor'] or ''})"

    return LINK.sub(moved, prose)


def notebook_of(lesson: Path, folder: Path = COURSE) -> str:
    """The text of a lesson's .ipynb file. It shows only the pictures that its cells draw."""
    cells = []
    for number, part in enumerate(parts_of(lesson)):
        cell: dict[str, Any] = {"id": f"cell-{number}", "metadata": {}}
        if part.is_code:
            cell.update(cell_type="code", execution_count=None, outputs=[])
            source = SAVED_PICTURE.sub(r"\g<indent>display(\g<figure>)\g<comment>", part.text)
        else:
            cell.update(cell_type="markdown")
            source = relink(SHOWN_PICTURE.sub("", part.text), folder, ".ipynb")
        cell["source"] = source.strip("\n").splitlines(keepends=True)
        if cell["source"]:
            cells.append(cell)

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def script_of(lesson: Path, folder: Path) -> str:
    """The text of a lesson's .py file: the prose as comments, and each picture as a file."""
    save_and_say = r'\g<0>\n\g<indent>print("Saved the picture \g<name>")'
    pieces = [SCRIPT_START]
    for part in parts_of(lesson):
        if part.is_code:
            pieces.append(SAVED_PICTURE.sub(save_and_say, part.text))
        else:
            prose = SHOWN_PICTURE.sub(r"Open \g<name>: \g<caption>\n\n", part.text)
            lines = relink(prose, folder, ".py").rstrip().splitlines()
            pieces.append("\n".join(f"# {line}".rstrip() for line in lines))
    return "\n\n".join(pieces) + "\n"
