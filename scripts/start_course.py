"""Make a folder of your own for the course, with each lesson as a notebook and as a script."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from _lessons import LESSONS, ROOT, notebook_of, script_of


def files_for(folder: Path) -> dict[Path, str]:
    """Each file that a student starts with, and its text."""
    files = {folder / "mine.py": "import numpy as np\n"}
    for lesson in LESSONS:
        files[folder / f"{lesson.stem}.ipynb"] = notebook_of(lesson, folder)
        files[folder / f"{lesson.stem}.py"] = script_of(lesson, folder)
    return files


def write_missing_files(folder: Path) -> None:
    """A file that is there already may hold the student's work, so it is never replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    written = 0
    kept = 0
    for path, text in files_for(folder).items():
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
            written += 1
        except FileExistsError:
            kept += 1
    print(f"Wrote {written} file(s) in {folder}.")
    if kept:
        print(f"Kept {kept} that were there already. For a fresh copy of one, move it away first.")


def print_next_steps(folder: Path) -> None:
    python = Path(sys.executable)
    if python.is_relative_to(Path.cwd()):
        python = python.relative_to(Path.cwd())
    first = folder / LESSONS[0].stem
    # Jupyter follows links only within the folder that it serves, and lessons link to the source.
    served = os.path.relpath(os.path.commonpath([ROOT, folder.resolve()]))

    def show(*arguments: str) -> None:
        print("   ", shlex.join([str(python), *arguments]))

    print("\nRead the first lesson in an editor, write your answer in it, and run it:")
    show(f"{first}.py")
    print("\nOr open it as a notebook:")
    show("-m", "pip", "install", "jupyterlab")
    show("-m", "jupyterlab", "--notebook-dir", served, f"{first}.ipynb")
    print(f"\nKeep the answers that later lessons need in {folder / 'mine.py'}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default="my-course", help="(default: %(default)s)"
    )
    folder = parser.parse_args().folder
    try:
        write_missing_files(folder)
    except OSError as error:
        sys.exit(f"error: cannot write the course in {folder}: {error.strerror}")
    print_next_steps(folder)


if __name__ == "__main__":
    main()
