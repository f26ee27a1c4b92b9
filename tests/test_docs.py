import re
import runpy
import shlex
from argparse import _SubParsersAction
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import nplayers
import word2vec
from word2vec.cli import make_parser

ROOT = Path(__file__).parent.parent
TOOL = runpy.run_path(str(ROOT / "scripts/make_lessons.py"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(path):
    return path.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in text_of(p)], ids=lambda p: p.stem
)
def test_the_code_runs_and_exercises_fail_until_solved(page):
    lesson, _, solution = text_of(page).partition("<details>")
    names = {}
    exec(TOOL["code_of"](lesson), names)
    if solution:
        with pytest.raises(AssertionError):
            exec(re.search(r"^# (check\(\w+\))", lesson, re.MULTILINE)[1], names)
        exec(TOOL["code_of"](solution), names)
    plt.close("all")
    for picture in re.findall(r"\.\./images/([\w.]+)", lesson):
        assert Path(picture).stat().st_size > 1000


@pytest.mark.parametrize("lesson", TOOL["LESSONS"], ids=lambda p: p.stem)
def test_notebooks_are_up_to_date(lesson):
    assert text_of(lesson.with_suffix(".ipynb")) == TOOL["notebook_of"](text_of(lesson))


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.stem)
def test_links_lead_somewhere_and_commands_parse(page):
    for link in re.findall(r"\]\(([^:)#]+)[)#]", text_of(page)):
        assert (page.parent / link).exists(), link
    for block in re.findall(r"```sh\n(.*?)```", text_of(page).replace("\\\n", ""), re.DOTALL):
        for command in re.findall(r"^word2vec (.*)", block, re.MULTILINE):
            assert make_parser().parse_args(shlex.split(command, comments=True)).action


def test_the_reference_lists_every_name_and_option():
    python, commands = (text_of(ROOT / "docs" / name) for name in ("python.md", "commands.md"))
    for name in (*nplayers.__all__, *word2vec.__all__):
        assert f"`{name}" in python, name
    parsers = [make_parser()]
    for parser in parsers:
        for action in parser._actions:
            parsers += action.choices.values() if isinstance(action, _SubParsersAction) else []
            assert all(flag in commands for flag in action.option_strings[-1:]), action
