"""Write each lesson in docs/lessons as a notebook and, with --pictures, redraw its pictures."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
LESSONS = sorted(path for path in (DOCS / "lessons").glob("*.md") if path.stem != "README")

PYTHON_BLOCK = r"```python\n(.*?)```"
NOT_A_SOLUTION = r"(?<!</summary>\n\n)"  # A solution's block comes straight after a summary.


def code_of(page: str) -> str:
    """All the Python of a Markdown page, solutions included."""
    return "\n".join(re.findall(PYTHON_BLOCK, page, re.DOTALL))


def cells_of(page: str) -> list[dict[str, Any]]:
    """Python blocks become code cells. A solution stays folded up in the text."""
    parts = re.split(NOT_A_SOLUTION + PYTHON_BLOCK, page, flags=re.DOTALL)
    cells = []
    for number, part in enumerate(parts):
        if not part.strip():
            continue
        is_code = number % 2 == 1  # Splitting gives text and code in turn.
        cell: dict[str, Any] = {
            "cell_type": "code" if is_code else "markdown",
            "id": f"cell-{number}",
            "metadata": {},
        }
        if is_code:
            cell["execution_count"] = None
            cell["outputs"] = []
        cell["source"] = part.strip().splitlines(keepends=True)
        cells.append(cell)
    return cells


def notebook_of(page: str) -> str:
    """The text of a lesson's .ipynb file."""
    # A notebook's links lead to the other notebooks.
    page = re.sub(r"\]\(([\w-]+)\.md\)", r"](\1.ipynb)", page)
    # A notebook shows a plot under its cell, so it neither saves the picture nor includes it.
    page = re.sub(r"(?m)^(plot_.*)\.savefig\(.*\)$", r"display(\1)", page)
    page = re.sub(r"!\[.*\.png\)\n", "", page)

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells_of(page),
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def redraw_pictures(page: str) -> None:
    """Run the lesson in an empty folder, and keep the pictures that its page shows."""
    names = re.findall(r"\.\./images/([\w.]+)", page)
    if not names:
        return
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-c", code_of(page)], cwd=scratch, check=True)
        for name in names:
            shutil.copy(Path(scratch, name), DOCS / "images")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", action="store_true", help="also redraw them in docs/images")
    args = parser.parse_args()
    for lesson in LESSONS:
        page = lesson.read_text("utf-8")
        lesson.with_suffix(".ipynb").write_text(notebook_of(page), "utf-8")
        if args.pictures:
            redraw_pictures(page)


if __name__ == "__main__":
    main()
