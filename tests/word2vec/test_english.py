import re
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from word2vec import WordVectors
from word2vec.vectors.shipped import ENGLISH


@pytest.fixture(scope="module")
def english():
    return WordVectors.load(ENGLISH)


def test_english_is_small_and_in_order_of_frequency():
    english = WordVectors.load("english")
    assert english.matrix.shape == (10_000, 100)
    assert english.words[:2] == ["the", "of"]
    assert ENGLISH.stat().st_size <= 2_000_000


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("man woman king", "queen"),
        ("big larger small", "smaller"),
        ("go went play", "played"),
        ("dog dogs mouse", "mice"),
        ("good better bad", "worse"),
    ],
)
def test_analogies(cli, question, answer):
    result = cli("analogy", "english", *question.split(), "--top", 1)
    assert result.out.split()[0] == answer


@pytest.mark.parametrize("page", ["README.md", "docs/formats.md"])
def test_the_answers_in_the_docs_are_true(cli, root, page):
    text = (root / page).read_text("utf-8")
    examples = re.findall(r"^word2vec (analogy english .*?) +# (.*)", text, re.MULTILINE)
    assert len(examples) >= 3
    for command, answer in examples:
        printed = cli(*command.split()).out.split()
        assert printed[: len(answer.split())] == answer.split()


def test_the_name_works_wherever_vectors_go(cli, english):
    assert cli("odd-one-out", "english", "red", "green", "table", "blue").out == "table\n"
    cli("convert", "english", "first.bin", "--limit", 50, "--encoding", "utf-16")
    assert_array_equal(WordVectors.load("first.bin").matrix, english.matrix[:50])


def test_a_file_or_folder_of_that_name_comes_first(vectors):
    vectors.save("english", "text")
    assert WordVectors.load("english").words == vectors.words
    Path("english").unlink()
    vectors.save("english/vectors.bin")
    assert WordVectors.load("english").words == vectors.words


@pytest.mark.parametrize("command", ["predict english king", "similar english king --table input"])
def test_what_needs_a_model_says_so(cli, command):
    assert cli.refuses(*command.split()) == (
        "error: english is only vectors, and this needs a model: "
        "give the folder of a run that word2vec train made\n"
    )
