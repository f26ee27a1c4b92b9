"""The lessons in docs/lessons, their solutions, their pictures and their notebooks."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parent.parent

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "scripts")
    import _lessons as course
    import make_lessons
    import start_course

each_lesson = pytest.mark.parametrize("lesson", course.LESSONS, ids=lambda path: path.stem)


def exercises_of(page):
    """The name in each call of a marker. `check_neighbours` stands for itself."""
    calls = re.findall(r"^ *(?:check\((\w+)\)|(check_neighbours)\()", course.code_of(page), re.M)
    return [answer or marker for answer, marker in calls]


def verdicts_in(printed):
    return re.findall(r"^(Right|Not yet):", printed, re.MULTILINE)


def run(code, page):
    exec(compile(code, f"the code of {page.name}", "exec"), {"__name__": "__main__"})


def assert_pictures_were_saved(lesson):
    saved = [picture["name"] for picture in course.SAVED_PICTURE.finditer(course.code_of(lesson))]
    assert saved == course.pictures_of(lesson)
    for name in saved:
        assert Path(name).read_bytes().startswith(b"\x89PNG"), name


@each_lesson
def test_a_lesson_runs_unsolved_and_no_stub_passes(lesson, capsys):
    run(course.code_of(lesson), lesson)
    assert verdicts_in(capsys.readouterr().out) == ["Not yet"] * len(exercises_of(lesson))
    if not make_lessons.needs_answers(lesson):
        assert_pictures_were_saved(lesson)


@pytest.mark.parametrize(
    "lesson", list(filter(make_lessons.needs_answers, course.LESSONS)), ids=lambda path: path.stem
)
def test_the_code_that_waits_for_a_right_answer_runs(lesson, tmp_path, capfd):
    make_lessons.draw_pictures(lesson, tmp_path)
    assert verdicts_in(capfd.readouterr().out) == ["Right"] * len(exercises_of(lesson))
    assert_pictures_were_saved(lesson)


def test_every_exercise_has_a_right_solution(capsys):
    exercises = [name for lesson in course.LESSONS for name in exercises_of(lesson)]
    assert exercises_of(course.SOLUTIONS) == exercises
    run(course.code_of(course.SOLUTIONS), course.SOLUTIONS)
    printed = capsys.readouterr().out
    assert verdicts_in(printed) == ["Right"] * len(exercises), printed


def test_unseen_words_get_the_neighbours_that_lesson_16_names(capsys):
    lesson = course.COURSE / "16-subwords.md"
    run(course.code_of(lesson), lesson)
    printed = capsys.readouterr().out
    nearest = dict(re.findall(r"^(\w+) \(unseen\) (.*)", printed, re.MULTILINE))
    assert "'rectangle'" in nearest["rectangel"]
    assert "'triangulation'" in nearest["triangulating"]
    assert "'string'" in nearest["stringent"]
    assert re.findall(r"(\w+) moved by 0.00", printed) == ["cat"]


def test_every_stored_picture_is_shown():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages)
    shown = set(re.findall(r"images/([\w-]+\.\w+)", text))
    assert {path.name for path in course.IMAGES.iterdir()} == shown


def test_notebooks_are_up_to_date():
    """If not, run scripts/make_lessons.py."""
    stored = {path.stem: path.read_text("utf-8") for path in course.COURSE.glob("*.ipynb")}
    assert stored == {lesson.stem: course.notebook_of(lesson) for lesson in course.LESSONS}


def functions_of(page):
    nodes = ast.walk(ast.parse(course.code_of(page)))
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def test_notebooks_hold_no_solution_and_no_stored_picture():
    # A short line, such as `return dW`, may be in a lesson by chance, so we take the longest.
    given = set().union(*map(functions_of, course.LESSONS))
    telling_lines = []
    for function in functions_of(course.SOLUTIONS) - given:
        body = [line.strip() for line in function.splitlines()[1:]]
        telling_lines.append(max(body, key=len))
    assert len(telling_lines) >= len(course.CHECK.findall(course.code_of(course.SOLUTIONS)))

    def squeezed(code):
        """Without the spaces, brackets and quotes that `ast.unparse` writes in its own way."""
        return re.sub(r"""[ ()'"]""", "", code)

    for lesson in course.LESSONS:
        cells = json.loads(course.notebook_of(lesson))["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells)
        assert [line for line in telling_lines if squeezed(line) in squeezed(text)] == [], lesson
        assert re.findall(r"!\[|\.savefig\(", text) == [], lesson


def test_a_students_scripts_compile_and_their_links_lead_somewhere():
    folder = Path("my-course")
    start_course.write_missing_files(folder)
    for lesson in course.LESSONS:
        compile((folder / f"{lesson.stem}.py").read_text("utf-8"), lesson.stem, "exec")
        cells = json.loads((folder / f"{lesson.stem}.ipynb").read_text("utf-8"))["cells"]
        prose = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
        for link in course.LINK.finditer("\n".join(prose)):
            assert (folder / unquote(link["target"])).exists(), link[0]


def test_a_students_script_runs_and_saves_its_pictures_beside_it():
    folder = Path("my-course")
    start_course.write_missing_files(folder)
    lesson = course.COURSE / "04-matmul.md"
    command = [sys.executable, folder / "04-matmul.py"]
    printed = subprocess.check_output(command, encoding="utf-8")
    pictures = course.pictures_of(lesson)
    assert re.findall(r"Saved the picture (.*)", printed) == pictures
    assert {path.name for path in folder.glob("*.png")} == set(pictures)
    assert verdicts_in(printed) == ["Not yet"] * len(exercises_of(lesson))
