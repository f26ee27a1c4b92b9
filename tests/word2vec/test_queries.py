import json
import os
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import InputError
from word2vec import Run, UnknownWordError, WordVectors, train
from word2vec.plots import plot_words


def assert_same(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert_allclose([x for _, x in ours], [x for _, x in theirs], rtol=1e-4)


def test_answers_equal_gensims(gensims):
    theirs = gensims("queries")
    ours = theirs.our_vectors
    words = list(theirs.neighbours)
    for word, near in zip(words, ours.neighbours(words), strict=True):
        assert_same(near, theirs.neighbours[word])
    [a], [b, c] = theirs.question["negative"], theirs.question["positive"]
    assert_same(ours.analogy(a, b, c), theirs.by_adding)
    assert_same(ours.analogy(a, b, c, method="mul"), theirs.by_multiplying)
    assert_same(ours.most_similar(ours["w5"]), theirs.near_vector_of_w5)
    assert_same(ours.most_similar("w99", restrict=50), theirs.near_w99_in_first_50)
    assert ours.odd_one_out(ours.words[:5]) == theirs.odd_one_of_first_5
    assert ours.similarity("w1", "w2") == pytest.approx(theirs.similarity_of_w1_and_w2, abs=1e-6)


def test_the_cosine_keeps_its_sign_and_a_zero_vector_gives_no_nan():
    vectors = WordVectors(list("abcde"), [[3, 4], [4, 3], [-3, 4], [0, 0], [-3e30, -4e30]])
    assert_same(vectors.most_similar("a"), [("b", 0.96), ("c", 0.28), ("d", 0), ("e", -1)])
    assert vectors.most_similar("d") == [(word, 0) for word in "abce"]
    # Each factor is (1 + cosine) / 2, which for the zero vector is 1/2.
    [(word, score), _] = vectors.analogy("d", "a", "b", method="mul")
    assert (word, score) == ("c", pytest.approx(0.64 * 0.5 / 0.5, rel=1e-4))


@pytest.mark.parametrize("topn", [1, 2, 10, 5999, 7000])
def test_a_ranking_is_the_start_of_a_stable_sort(topn, rng):
    directions = np.float32([[1, 0], [4, 3], [3, 4], [0, 1], [-1, 0]])
    kinds = rng.integers(len(directions), size=6000)
    vectors = WordVectors([f"w{i}" for i in range(6000)], directions[kinds])
    cosines = np.array([1, 0.8, 0.6, 0, -1])[kinds]
    expected = [(f"w{i}", cosines[i]) for i in np.argsort(-cosines, kind="stable")[:topn]]
    assert_same(vectors.most_similar(np.float32([2, 0]), topn=topn), expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topn": 0}, "`topn` must be at least 1, not 0"),
        ({"restrict": 0}, "`restrict` must be at least 1, not 0"),
        ({"method": "sum"}, "`method` is add or mul, not 'sum'"),
    ],
)
def test_a_bad_argument_is_named(vectors, options, message):
    with pytest.raises(InputError) as error:
        vectors.most_similar("w1", **options)
    assert str(error.value) == message


@pytest.mark.parametrize("writeable", [True, False])
def test_changing_the_callers_matrix_changes_no_answer(writeable):
    matrix = np.float32([[3, 4], [4, 3], [-3, 4]])
    given = matrix.view()
    given.flags.writeable = writeable  # pandas gives read-only views of data that may change.
    vectors = WordVectors(list("abc"), given)
    assert_same(vectors.most_similar("a"), [("b", 0.96), ("c", 0.28)])
    matrix *= 100
    assert_same(vectors.most_similar("a"), [("b", 0.96), ("c", 0.28)])
    assert_array_equal(vectors["a"], [3, 4])


def test_a_matrix_that_is_handed_over_is_not_copied():
    matrix = np.float32([[3, 4], [4, 3]])
    vectors = WordVectors(["a", "b"], matrix, copy=False)
    assert np.shares_memory(vectors.matrix, matrix)
    assert vectors.similarity("a", "b") == pytest.approx(0.96)
    with pytest.raises(ValueError, match="read-only"):
        vectors.matrix[0] = 0


def test_inputs_are_left_out_unless_kept(vectors):
    assert vectors.analogy("w1", "w1", "w3", keep_inputs=True)[0][0] == "w3"
    everything = vectors.analogy("w1", "w1", "w3", topn=999, keep_inputs=True)
    others = [(word, score) for word, score in everything if word not in ("w1", "w3")]
    assert len(others) == 298
    assert vectors.analogy("w1", "w1", "w3", topn=999) == others
    assert WordVectors(["a"], [[1]]).most_similar("a", topn=1) == []


def test_a_relation_averages_its_examples(vectors):
    unit = {word: vectors[word] / np.linalg.norm(vectors[word]) for word in vectors}
    point = unit["w5"] + (unit["w2"] - unit["w1"] + unit["w4"] - unit["w3"]) / 2
    found = vectors.relation([("w1", "w2"), ("w3", "w4")], "w5", keep_inputs=True)
    assert_same(found, vectors.most_similar(point))


def test_respelling():
    vectors = WordVectors(["king", "Bush", "bush", "café", "don't", "c"], np.eye(6))
    asked = ["King", "Bush", "BUSH", unicodedata.normalize("NFD", "CAFÉ"), "Don’t", "C++"]
    assert [vectors.respell(word) for word in asked] == [*vectors.words[:5], "C++"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda vectors: vectors["aB3X"],
        lambda vectors: vectors.most_similar("aB3X"),
        lambda vectors: vectors.neighbours(["aB3X"]),
        lambda vectors: vectors.similarity("b", "aB3X"),
        lambda vectors: vectors.analogy("b", "c", "aB3X"),
        lambda vectors: vectors.relation([("aB3X", "b")], "c"),
        lambda vectors: vectors.odd_one_out(["b", "c", "aB3X"]),
    ],
)
def test_no_query_answers_for_another_item(ask):
    vectors = WordVectors(["ab3x", "b", "c"], np.eye(3))
    assert "aB3X" not in vectors
    with pytest.raises(KeyError) as error:
        ask(vectors)
    assert isinstance(error.value, UnknownWordError)
    assert str(error.value) == "'aB3X' is not in the vocabulary; did you mean 'ab3x'?"


def test_unicodes_two_spellings_are_one_word():
    vectors = WordVectors(["caf\xe9", "nai\u0308ve"], np.eye(2))
    assert [vectors.id_of(word) for word in ("cafe\u0301", "na\xefve")] == [0, 1]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("kign", "'king'"),
        ("дом", "'дом_NOUN', 'дом_PROPN'"),
        ("Kettle", "'/c/en/kettle'"),
        ("사랑", "'사랑/Noun'"),
    ],
)
def test_suggestions(word, meant):
    words = ["king", "домино_NOUN", "дом_NOUN", "дом_PROPN", "/c/en/kettle", "사랑/Noun"]
    with pytest.raises(UnknownWordError) as error:
        WordVectors(words, np.eye(6))[word]
    assert str(error.value) == f"{word!r} is not in the vocabulary; did you mean {meant}?"


def test_an_integer_asks_for_its_decimal_string():
    vectors = WordVectors([7, "1", np.int64(30)], [[3, 4], [4, 3], [-3, 4]])
    assert vectors.words == ["7", "1", "30"]
    assert [number in vectors for number in (7, np.int32(30), 0)] == [True, True, False]
    assert_array_equal(vectors[1], [4, 3])
    assert_same(vectors.most_similar(7), [("1", 0.96), ("30", 0.28)])
    assert vectors.most_similar([7, 1], [30]) == vectors.most_similar(["7", "1"], ["30"])
    assert vectors.neighbours(np.array([7, 1, 30])) == vectors.neighbours(vectors.words)
    assert vectors.odd_one_out([7, 1, 30]) == "30"
    assert_same(vectors.most_similar(np.array([3, 4]), topn=1), [("7", 1)])
    with pytest.raises(InputError, match="ids or a vector"):
        vectors.most_similar(np.array([7, 1]))
    with pytest.raises(InputError, match="pass `topn` by name"):
        vectors.most_similar(7, 1)
    with pytest.raises(InputError, match="not True"):
        vectors[True]


@pytest.mark.parametrize(
    "arguments",
    [
        "similar Cat",
        "similar dog --plus Cat",
        "similar dog --minus Cat",
        "analogy Cat dog red",
        "similarity dog Cat",
        "odd-one-out Cat red dog",
        "predict Cat",
    ],
)
def test_a_command_respells_and_says_so(cli, run_folder, arguments):
    command, *words = arguments.split()
    result = cli(command, run_folder, *words)
    assert result.out == cli(command, run_folder, *map(str.lower, words)).out != ""
    assert result.err == "'Cat' is not in the vocabulary, so this is for 'cat'\n"


def test_a_map_respells_and_says_so(vectors):
    with pytest.warns(UserWarning) as caught:
        figure = plot_words(vectors, "w0", pairs=[("W1", "w2")])
    [warning] = caught
    assert str(warning.message) == "'W1' is not in the vocabulary, so the map shows 'w1'"
    assert [text.get_text() for text in figure.axes[0].texts] == ["", "w0", "w1", "w2"]


def test_a_runs_tables(run_folder):
    run = Run.load(run_folder)
    assert_array_equal(run.table("input").matrix, run.W_in)
    assert_array_equal(run.table("output").matrix, run.W_out)
    assert_array_equal(run.table("sum").matrix, run.W_in + run.W_out)


def test_a_prediction_is_the_softmax_of_the_scores(lines):
    run = train(lines, loss="softmax", dim=8, epochs=2, sample=0)
    odds = np.exp(run.W_out @ run.W_in[run.vocabulary.ids["cat"]])
    expected = [(run.vocabulary.words[i], odds[i] / odds.sum()) for i in np.argsort(-odds)]
    assert_same(run.predict("cat", 99), expected)


def test_a_trees_output_table_has_a_row_for_each_word(lines):
    run = train(lines, loss="hierarchical", epochs=1)
    table = run.table("output")
    assert table.words == run.vocabulary.words
    assert_array_equal(table.matrix, run.model.loss.output_vectors())


def test_query_commands(cli, run_folder, topics):
    run = Run.load(run_folder)
    vectors = WordVectors.load(run_folder)

    def answer(command, *arguments):
        return json.loads(cli(command, run_folder, *arguments, "--json").out)

    def check(arguments, expected):
        command, *rest = arguments.split()
        assert_same([(row["word"], row["score"]) for row in answer(command, *rest)], expected)
        plain = cli(command, run_folder, *rest)
        assert (plain.status, plain.err) == (0, "")
        assert plain.out == "".join(f"{word}\t{score:.4f}\n" for word, score in expected)

    check("similar cat --top 5", vectors.most_similar("cat", topn=5))
    check("similar cat --table output", run.table("output").most_similar("cat"))
    check("similar dog --plus red --minus cat", vectors.analogy("cat", "dog", "red"))
    check("analogy cat dog red --method mul", vectors.analogy("cat", "dog", "red", method="mul"))
    check("analogy cat dog one two red", vectors.relation([("cat", "dog"), ("one", "two")], "red"))
    check("predict one", run.predict("one"))
    assert {row["word"] for row in answer("similar", "cat", "--top", 5)} == set(topics[0][1:])
    both = answer("similar", "cat", "red", "--top", 1)
    assert [row["query"] for row in both] == ["cat", "red"]
    nearest = vectors.most_similar("cat", topn=1) + vectors.most_similar("red", topn=1)
    assert_same([(row["word"], row["score"]) for row in both], nearest)
    cosine = vectors.similarity("cat", "red")
    assert answer("similarity", "cat", "red") == {"words": ["cat", "red"], "score": cosine}
    assert cli("similarity", run_folder, "cat", "red").out == f"{cosine:.4f}\n"
    assert answer("odd-one-out", "cat", "red", "dog") == {"word": "red"}
    assert cli("odd-one-out", run_folder, "cat", "red", "dog").out == "red\n"
    assert "'horse'" in cli.refuses("similar", run_folder, "hoarse")
    assert "A B C" in cli.refuses("analogy", run_folder, "cat", "dog")
    assert "--top" in cli.refuses("similar", run_folder, "cat", "--top", 0)
    assert "nowhere" in cli.refuses("similar", "nowhere", "cat")


def test_words_cannot_steer_the_terminal(cli):
    WordVectors(["a", "\x1b[2J"], np.eye(2)).save("v.bin")
    assert cli("similar", "v.bin", "a").out == "\\x1b[2J\t0.0000\n"


def test_standard_input_a_narrow_encoding_and_a_closed_pipe():
    command = [sys.executable, "-m", "word2vec", "vocab", "-", "--min-count", "1"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, **pipes
    ) as child:
        child.stdin.write(" ".join(["é", "é", *map(str, range(50_000))]).encode())
        child.stdin.close()
        assert child.stdout.readline().split() == [b"\\xe9", b"2"]
        child.stdout.close()
        assert child.stderr.read().decode().count("\n") == 1  # the corpus summary alone
