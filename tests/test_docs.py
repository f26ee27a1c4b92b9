import re
import shlex
from argparse import _SubParsersAction
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import nplayers
import word2vec
from word2vec.cli import make_parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(path):
    return path.read_text("utf-8")


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL))


def runs_alone(page):
    """test_course.py runs the lessons, and test_gensim_page.py the recipes, which need data."""
    return code_of(page) and page.parent.name != "lessons" and page.name != "gensim.md"


@pytest.mark.parametrize("page", [p for p in PAGES if runs_alone(p)], ids=lambda p: p.stem)
def test_the_code_runs(page):
    exec(code_of(page), {})
    plt.close("all")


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
