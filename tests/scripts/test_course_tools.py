"""make_lessons.py and start_course.py, in a copy of the project that has two tiny lessons."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FIRST = """\
# 1. First

Call `layers[0](x)`, and read [the source](../../scripts/_lessons.py).

```python
class Note:
    def __init__(self, text):
        self.text = text

    def savefig(self, name):
        with open(name, "w") as file:
            file.write(self.text)


for text in ["one"]:
    Note(text).savefig("one.png")  # a comment
```

![The number one](../images/one.png)

[Answers](solutions.md#2-second), [contents](README.md), [next](02-second.md#exercise)
"""
SECOND = """\
# 2. Second

```python
check = mark = callable


def double(x): ...


check(double)
if mark(double):
    with open("two.png", "w") as file:
        file.write(str(double(21)))
```

![Twice 21](../images/two.png)
"""
SOLUTIONS = """\
## 2. Second

```python
def double(x):
    return 2 * x


check(double)
```
"""


@pytest.fixture(autouse=True)
def project(root, scratch):
    for folder in ("scripts", "docs/lessons", "docs/images"):
        Path(folder).mkdir(parents=True)
    for name in ("_lessons.py", "make_lessons.py", "start_course.py"):
        shutil.copy(root / "scripts" / name, "scripts")
    pages = {"01-first": FIRST, "02-second": SECOND, "solutions": SOLUTIONS, "README": "# Course"}
    for name, text in pages.items():
        Path(f"docs/lessons/{name}.md").write_text(text)


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def cells_of(notebook):
    return ["".join(cell["source"]) for cell in json.loads(Path(notebook).read_text())["cells"]]


def files_in(folder, pattern="*"):
    return {path.name: path.read_text() for path in Path(folder).glob(pattern)}


def test_a_notebook_draws_its_own_pictures_and_links_to_notebooks():
    run("scripts/make_lessons.py")
    start, code, end = cells_of("docs/lessons/01-first.ipynb")
    assert start == FIRST.partition("\n\n```")[0]
    assert code.splitlines()[-1] == "    display(Note(text))  # a comment"
    assert end == (
        "[Answers](solutions.md#2-second), [contents](README.md), [next](02-second.ipynb#exercise)"
    )
    assert files_in("docs/images") == {}


def test_only_lessons_have_notebooks():
    Path("docs/lessons/renamed.ipynb").write_text("{}")
    assert run("scripts/make_lessons.py").stdout == "Removed renamed.ipynb, which has no lesson\n"
    assert set(files_in("docs/lessons", "*.ipynb")) == {"01-first.ipynb", "02-second.ipynb"}


@pytest.mark.parametrize(
    ("numbers", "pictures"),
    [
        ([], {"one.png": "one", "two.png": "42"}),
        (["1"], {"one.png": "one"}),
        (["02"], {"two.png": "42"}),
    ],
)
def test_the_chosen_pictures_are_redrawn_with_the_answers_that_they_need(numbers, pictures):
    assert run("scripts/make_lessons.py", "--pictures", *numbers).returncode == 0
    assert files_in("docs/images") == pictures


def test_an_unknown_lesson_and_an_unsaved_picture_are_named():
    assert run("scripts/make_lessons.py", "--pictures", "3").stderr.endswith("no lesson 3\n")
    Path("docs/lessons/01-first.md").write_text(FIRST.replace('"one.png"', '"other.png"'))
    error = run("scripts/make_lessons.py", "--pictures", "1").stderr
    assert error == "error: 01-first.md shows one.png, but its code does not save it\n"


def test_a_students_links_lead_back_to_the_project():
    run("scripts/start_course.py", "work/my course")
    start, _, end = cells_of("work/my course/01-first.ipynb")
    assert start.endswith("`layers[0](x)`, and read [the source](../../scripts/_lessons.py).")
    assert end == (
        "[Answers](../../docs/lessons/solutions.md#2-second), "
        "[contents](../../docs/lessons/README.md), [next](02-second.ipynb#exercise)"
    )


def test_the_suggested_script_saves_its_picture_beside_itself():
    assert " my-course/01-first.py\n" in run("scripts/start_course.py").stdout
    assert run("my-course/01-first.py").stdout == "Saved the picture one.png\n"
    assert files_in("my-course", "*.png") == {"one.png": "one"}


def test_starting_again_keeps_the_students_work():
    run("scripts/start_course.py")
    fresh = files_in("my-course")
    assert fresh["mine.py"] == "import numpy as np\n"
    Path("my-course/mine.py").write_text("my work")
    Path("my-course/01-first.py").unlink()
    said = run("scripts/start_course.py").stdout
    assert said.startswith("Wrote 1 file(s) in my-course.\nKept 4 that were there already.")
    assert files_in("my-course") == {**fresh, "mine.py": "my work"}


def test_a_file_in_the_folders_place_is_refused():
    Path("notes").write_text("my notes")
    error = run("scripts/start_course.py", "notes").stderr
    assert error.startswith("error: cannot write the course in notes: ")
    assert Path("notes").read_text() == "my notes"
