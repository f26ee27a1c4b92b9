import inspect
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


def anchors_of(page):
    """Each heading, as GitHub spells it in a link."""
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def runs_alone(page):
    """test_course.py runs the lessons, and test_gensim_page.py the recipes, which need data."""
    return code_of(page) and page.parent.name != "lessons" and page.name != "gensim.md"


@pytest.mark.parametrize("page", [p for p in PAGES if runs_alone(p)], ids=lambda p: p.stem)
def test_the_code_runs(page):
    exec(code_of(page), {})
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.stem)
def test_links_lead_somewhere_and_commands_parse(page):
    for path, anchor in re.findall(r"\]\(([^:)#]*)(?:#([^)]*))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
    for block in re.findall(r"```sh\n(.*?)```", text_of(page).replace("\\\n", ""), re.DOTALL):
        for command in re.findall(r"^word2vec (.*)", block, re.MULTILINE):
            assert make_parser().parse_args(shlex.split(command, comments=True)).action


def test_the_reference_lists_every_name():
    python = text_of(ROOT / "docs" / "python.md")
    for name in (*nplayers.__all__, *word2vec.__all__):
        assert re.search(rf"`{name}\b", python), name


@pytest.mark.parametrize("name", ["train", "read_corpus", "evaluate", "compare", "tokenize"])
def test_the_reference_lists_every_argument(name):
    [listed] = re.findall(rf"^\| `{name}\((.*?)\)`", text_of(ROOT / "docs" / "python.md"), re.M)
    parameters = inspect.signature(getattr(word2vec, name)).parameters
    assert len([each for each in listed.split(", ") if each != "*"]) == len(parameters)


def test_the_reference_lists_every_command_and_option():
    commands = text_of(ROOT / "docs" / "commands.md")
    flags = set(re.findall(r"--[\w-]+", commands))
    parsers = [make_parser()]
    for parser in parsers:
        for action in parser._actions:
            if isinstance(action, _SubParsersAction):
                parsers += action.choices.values()
                assert not [name for name in action.choices if f"`{name}`" not in commands]
            assert set(action.option_strings) - {"-h"} <= flags, action
