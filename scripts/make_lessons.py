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


def code_of(page: str) -> str:
    """All the Python of a Markdown page, solutions included."""
    return "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))


def notebook_of(page: str) -> str:
    """Python blocks become code cells. A solution stays folded up in the text."""
    page = re.sub(r"\]\(([\w-]+)\.md\)", r"](\1.ipynb)", page)
    page = re.sub(r"!\[.*\.png\)\n", "", page)  # the cell above draws it
    page = re.sub(r"(?m)^(plot_.*)\.savefig\(.*\)$", r"display(\1)", page)
    cells: list[dict[str, Any]] = []
    for i, part in enumerate(re.split(r"(?s)(?<!</summary>\n\n)```python\n(.*?)```", page)):
        if part.strip():
            cell = {"cell_type": "markdown", "id": f"cell-{i}", "metadata": {}}
            code: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
            cells.append(cell | (code if i % 2 else {}) | {"source": part.strip().splitlines(True)})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", action="store_true")
    pictures = parser.parse_args().pictures
    for lesson in LESSONS:
        page = lesson.read_text("utf-8")
        lesson.with_suffix(".ipynb").write_text(notebook_of(page), "utf-8")
        if pictures and (names := re.findall(r"\.\./images/([\w.]+)", page)):
            with tempfile.TemporaryDirectory() as scratch:
                subprocess.run([sys.executable, "-c", code_of(page)], cwd=scratch, check=True)
                for name in names:
                    shutil.copy(Path(scratch, name), DOCS / "images")


if __name__ == "__main__":
    main()
