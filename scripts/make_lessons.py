"""Write each lesson in docs/lessons as a notebook and, with --pictures, redraw its pictures."""

import argparse
import ast
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from _lessons import (
    CHECK,
    COURSE,
    IMAGES,
    LESSONS,
    SOLUTIONS,
    code_of,
    notebook_of,
    pictures_of,
)


def write_notebooks() -> None:
    """A notebook for each lesson, and no other."""
    notebooks = {lesson.with_suffix(".ipynb"): lesson for lesson in LESSONS}
    for notebook, lesson in notebooks.items():
        notebook.write_text(notebook_of(lesson), "utf-8")
    for notebook in sorted(COURSE.glob("*.ipynb")):
        if notebook not in notebooks:
            notebook.unlink()
            print(f"Removed {notebook.name}, which has no lesson")


def answers() -> str:
    """The definitions in solutions.md, without the lines that mark them or train with them."""
    definitions = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    statements = ast.parse(code_of(SOLUTIONS)).body
    return "\n".join(ast.unparse(node) for node in statements if isinstance(node, definitions))


def needs_answers(lesson: Path) -> bool:
    """Whether part of a lesson runs only once `mark` finds the student's answer right."""
    return "mark(" in code_of(lesson)


def solved_code(lesson: Path) -> str:
    """A lesson's code, in which the module `answers` replaces each stub before it is checked."""
    return CHECK.sub(r"from answers import \1\n\g<0>", code_of(lesson))


def draw_pictures(lesson: Path, folder: Path) -> None:
    """Run a lesson in `folder`, where it saves its pictures."""
    code = code_of(lesson)
    if needs_answers(lesson):
        (folder / "answers.py").write_text(answers(), "utf-8")
        code = solved_code(lesson)
    program = folder / lesson.with_suffix(".py").name
    program.write_text(code, "utf-8")
    subprocess.run([sys.executable, program], cwd=folder, check=True)


def redraw_pictures(lesson: Path) -> None:
    """Replace the files in docs/images that a lesson shows."""
    names = pictures_of(lesson)
    if not names:
        return
    with tempfile.TemporaryDirectory() as scratch:
        try:
            draw_pictures(lesson, Path(scratch))
        except subprocess.CalledProcessError:
            sys.exit(f"error: the code of {lesson.name} failed")
        for name in names:
            if not Path(scratch, name).exists():
                sys.exit(f"error: {lesson.name} shows {name}, but its code does not save it")
            shutil.copy(Path(scratch, name), IMAGES)
    print(f"Redrew {', '.join(names)} from {lesson.name}", flush=True)


def lesson_numbered(number: str) -> Path:
    for lesson in LESSONS:
        if lesson.name.startswith(number.zfill(2) + "-"):
            return lesson
    raise argparse.ArgumentTypeError(f"there is no lesson {number}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pictures",
        nargs="*",
        type=lesson_numbered,
        metavar="NUMBER",
        help="also redraw those of these lessons in docs/images (with no number, of all)",
    )
    args = parser.parse_args()
    write_notebooks()
    if args.pictures is not None:
        for lesson in args.pictures or LESSONS:
            redraw_pictures(lesson)


if __name__ == "__main__":
    main()
