import shlex
import sys
from pathlib import Path

import pytest

from word2vec import WordVectors


def test_rare_words_are_neither_examples_nor_neighbours(cli, corpus):
    with open(corpus, "a") as file:
        file.write("red water blue\n" * 10)
    out = cli("train", corpus, "--out", "run", "--dim", 8, "--epochs", 4, "--sample", 0).out
    nearest = [word for word, _ in WordVectors.load("run").most_similar("red", topn=6)]
    assert "water" in nearest
    nearest.remove("water")
    assert out.splitlines()[0] == "red -> " + ", ".join(nearest)
    assert out.count(" -> ") == 5 and "water" not in out


def test_a_tiny_text_shows_no_neighbours_and_says_why(cli):
    Path("tiny.txt").write_text("the red king drinks water\n" * 6)
    result = cli("train", "tiny.txt", "--dim", 4, "--epochs", 1)
    assert result.status == 0 and " -> " not in result.out
    assert result.err.splitlines()[-1] == (
        "note: no neighbours are shown, as too few words occur often enough to be learnt well"
    )


@pytest.mark.parametrize(
    ("found", "command"), [("bin/word2vec", "word2vec"), (None, f"{sys.executable} -m word2vec")]
)
def test_the_demo_ends_on_a_command_that_finds_queen(cli, corpus, monkeypatch, found, command):
    monkeypatch.setattr("shutil.which", lambda name: found)
    monkeypatch.setattr("word2vec.text.builtin._installed_python_files", lambda: [Path("a.py")])
    Path("a.py").write_text(f'"""{Path(corpus).read_text()}"""')
    last_line = cli("train", "--dim", 4, "--epochs", 1).err.splitlines()[-1]
    arguments = last_line.removeprefix(f"next, try vectors from Wikipedia: {command} ")
    assert cli(*shlex.split(arguments)).out.split()[0] == "queen"
