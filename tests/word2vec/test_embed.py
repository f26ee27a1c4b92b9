"""A row for each text, through the library and the command."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import InputError
from word2vec import WordVectors, train
from word2vec.text.phrases import Phrases
from word2vec.vectors import text_means
from word2vec.vectors.lexicon import Lexicon

pytestmark = pytest.mark.filterwarnings("ignore:.* no known word")


def one_hot(words, **lexicon):
    return WordVectors(words, np.eye(len(words)), lexicon=Lexicon(**lexicon))


def words_in(vectors, rows):
    """With one-hot vectors, a row shows which words went into it."""
    return [[vectors.words[i] for i in np.flatnonzero(row)] for row in rows]


@pytest.mark.parametrize("pre_normalize", [True, False])
def test_means_equal_gensims(gensims, pre_normalize, monkeypatch):
    monkeypatch.setattr(text_means, "NUMBERS_AT_ONCE", 4 * 700)  # Texts then cross blocks.
    theirs = gensims("means")
    expected = theirs.of_unit_vectors if pre_normalize else theirs.of_plain_vectors
    strings = theirs.texts
    lists = [text.split() for text in strings]
    for texts in (lists, strings, iter(strings), lists[:5] + strings[5:]):
        rows = theirs.our_vectors.embed(texts, pre_normalize=pre_normalize)
        assert_allclose(rows, expected, atol=1e-6, strict=True)


def test_every_text_keeps_its_row():
    vectors = one_hot(["a", "b", "7"])
    column = np.array(["a\nb", None, np.nan, "", "ab", 7.0, "\0a\r"], object)
    with pytest.warns(UserWarning, match="4 of 7 texts have no known word.* row 1,"):
        rows = vectors.embed(column)
    assert words_in(vectors, rows) == [["a", "b"], [], [], [], [], ["7"], ["a"]]
    lists = [[], None, (7, "A"), {"b"}, np.array([7])]
    assert words_in(vectors, vectors.embed(lists)) == [[], [], ["7"], ["b"], ["7"]]
    assert_array_equal(vectors.embed("a b a a"), [[0.75, 0.25, 0]])
    assert vectors.similarity(vectors.embed("a"), "a") == 1
    assert vectors.embed([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"text": ["a"]}, "one column"),
        ({"a", "b"}, "a list of strings"),
        (None, "a list of strings"),
        ([{"text": "a"}], "whole row"),
        ([[["a"]]], "token lists look like"),
        ([["a", "\0"]], "zero byte"),
    ],
)
def test_texts_of_another_shape_are_refused(texts, message):
    with pytest.raises(InputError, match=message):
        one_hot(["a"]).embed(texts)


def test_a_cased_file_keeps_the_spellings_that_it_has():
    vectors = one_hot(["Bush", "bush", "U.S.", "u", "the"])
    rows = vectors.embed(["The Bush", "(Bush),", "BUSH", "U.S."])
    assert words_in(vectors, rows) == [["Bush", "the"], ["Bush"], ["bush"], ["U.S."]]
    assert words_in(vectors, vectors.embed("Bush U.S.", tokenizer="words")) == [["bush", "u"]]


@pytest.mark.parametrize(
    "options",
    [{}, {"tokenizer": "whitespace"}, {"tokenizer": "commas"}, {"token_pattern": r"\w\+* ?\w?"}],
)
def test_strings_are_cut_as_the_runs_corpus_was(options):
    text = "C++, Don’t b c,well-known É c"
    run = train(texts=[text], out="run", min_count=1, dim=4, epochs=1, **options)
    expected = np.average(run.vectors.matrix, axis=0, weights=run.vocabulary.counts)
    for texts in ([text], [text, []]):
        rows = WordVectors.load("run").embed(texts, pre_normalize=False)
        assert_allclose(rows[0], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [({"tokenizer": "own cut"}, "your own tokenizer, cut"), ({"items": True}, "exact items")],
)
def test_a_tokenizer_that_is_not_known_is_asked_for(lexicon, message):
    vectors = one_hot(["aB", "ab"], **lexicon)
    with pytest.raises(InputError, match=message):
        vectors.embed(["AB"])
    assert words_in(vectors, vectors.embed([["aB"], None])) == [["aB"], []]
    rows = vectors.embed("aB|c", tokenizer=lambda piece: piece.split("|"))
    assert words_in(vectors, rows) == [["aB"]]


def test_phrases_are_joined_within_a_text():
    phrases = Phrases([{("new", "york"): 9}, {("new_york", "city"): 9}])
    vectors = one_hot(["new", "york", "new_york", "new_york_city"], phrases=phrases)
    rows = vectors.embed(["New York City", ["new", "york", "new"], "york"])
    assert words_in(vectors, rows) == [["new_york_city"], ["new", "new_york"], ["york"]]


def test_unseen_words_are_composed():
    ngrams = WordVectors(["<wa", "ing>"], [[0, 6, 0], [0, 0, 8]])
    vectors = WordVectors(["a"], [[2, 0, 0]], lexicon=Lexicon(ngrams=ngrams))
    texts = ["zzz", "Walking zzz a", "was"]
    assert_allclose(vectors.embed(texts), [[0, 0, 0], [0.5, 0.3, 0.4], [0, 1, 0]])
    assert_allclose(vectors.embed(texts, pre_normalize=False)[1], [1, 1.5, 2])


def test_a_long_text_is_never_held_as_vectors():
    vectors = WordVectors(["a"], np.ones((1, 1000)))
    text = ["a"] * 30_000  # Its vectors would take 120 MB.
    tracemalloc.start()
    try:
        rows = vectors.embed([text], pre_normalize=False)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert_array_equal(rows, vectors.matrix)
    assert peak < 40e6


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("t.txt", "\nText\n\na, b\n", []),
        ("t.txt", "\ufeff\r\ntext\r\n \r\na b", []),
        ("t.txt", "é\ntext\n\na b\n".encode("cp1252"), ["--encoding", "cp1252"]),
        ("t.txt", '\ntext\n\n"a",b\n', ["--tokenizer", "commas"]),
        ("t.csv", 'id,text\n1,\n2,text\n,\n4,"a\nb"\n', ["--column", "text"]),
        ("t.csv", "id,text\n1,\n\n2,text\n \n3\n4,a b\n\n\n", ["--column", "text"]),
        ("t.csv", "\ntext\n\ntext\n\na b\n", ["--column", "text"]),
        ("t.csv", "1,\n2,text\n3,x\n4,a b\n", ["--column", "2"]),
        ("t.jsonl", '{"t": null}\n{"t": "text"}\n{}\n{"t": ["A", "b"]}\n', ["--column", "t"]),
    ],
)
def test_the_commands_rows_stay_in_line_with_the_file(cli, name, content, flags):
    vectors = one_hot(["text", "a", "b"])
    vectors.save("v.bin")
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = cli("embed", "v.bin", name, "--out", "rows.npy", *flags)
    assert "2 of 4 texts" in result.err and "wrote 4 rows of 3" in result.err
    assert words_in(vectors, np.load("rows.npy")) == [[], ["text"], [], ["a", "b"]]


def test_the_command_refuses_what_would_lose_or_shift_rows(cli, run_folder):
    Path("t.csv").write_text("id,text\n1,cat dog\n2,red\n")
    command = ["embed", run_folder, "t.csv", "--out", "rows.npy"]
    assert "name the --column to read; its columns are 'id', 'text'" in cli.refuses(*command)
    assert ".npy" in cli.refuses(*command[:-1], "t.csv", "--overwrite")
    command += ["--column", "text"]
    Path("rows.npy").write_text("mine")
    assert "--overwrite" in cli.refuses(*command)
    assert Path("rows.npy").read_text() == "mine"
    assert cli(*command, "--overwrite", "--no-pre-normalize").status == 0
    assert_array_equal(np.load("rows.npy")[1], WordVectors.load(run_folder)["red"])
