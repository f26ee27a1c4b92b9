"""Vectors that know their run's tokenizer, phrases and n-grams."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers import InputError
from nplayers.checkpoint import save_checkpoint
from word2vec import SimpleCBOW, UnknownWordError, WordVectors
from word2vec.plots import plot_words
from word2vec.text.phrases import Phrases
from word2vec.text.run_files import names_of_run

WORDS = ["new", "york", "new_york", "st_louis", "king", "walked"]
MATRIX = np.random.default_rng(1).normal(size=(6, 3)).astype(np.float32)
NGRAMS = WordVectors(["<wa", "ing>", "ng>"], [[3, 0, 0], [0, 6, 0], [0, 0, 9]])
WALKING = np.float32([1, 2, 3])


def record(**about):
    trainer = nl.Trainer(SimpleCBOW(2, 2), nl.SGD(0.1))
    save_checkpoint("run/checkpoint.npz", trainer, {"words": WORDS, **about})


@pytest.fixture
def run():
    WordVectors(WORDS, MATRIX).save("run/vectors.bin")
    Phrases([{("new", "york"): 9.0, ("st", "louis"): 8.0}]).save("run/phrases.tsv")
    NGRAMS.save("run/subwords.bin")
    record(files=["vectors.bin", "phrases.tsv", "subwords.bin"])
    return WordVectors.load("run")


def test_only_the_runs_own_files_count(run):
    record(files=["vectors.bin", "subwords.bin"])
    Path("run/phrases.tsv").write_text("a user's notes")
    lexicon = WordVectors.load("run").lexicon
    assert lexicon.phrases is None and lexicon.ngrams.words == NGRAMS.words
    Path("run/checkpoint.npz").unlink()
    Path("run/phrases.tsv").unlink()
    assert WordVectors.load("run").can_answer("walking")
    assert not WordVectors.load("run/vectors.bin").can_answer("walking")


def test_a_run_of_format_1_claims_no_phrases(root):
    shutil.copytree(root / "tests/fixtures/run_format_1", "old")
    Path("old/phrases.tsv").write_text("a user's notes")
    assert {"vectors.bin", "phrases.tsv"} & names_of_run(Path("old")) == {"vectors.bin"}
    lexicon = WordVectors.load("old").lexicon
    assert (lexicon.phrases, lexicon.tokenizer) == (None, "words")


def test_the_checkpoint_is_read_only_when_needed_and_never_a_later_one():
    WordVectors(WORDS, MATRIX).save("run/vectors.bin")
    Path("run/checkpoint.npz").write_text("damaged")
    earlier = WordVectors.load("run")
    assert len(earlier.most_similar("king")) == 5
    record(settings={"tokenizer": "whitespace", "token_pattern": "[a-z]+"}, items=True)
    lexicon = WordVectors.load("run").lexicon
    assert (lexicon.tokenizer, lexicon.token_pattern) == ("whitespace", "[a-z]+")
    assert lexicon.items
    with pytest.raises(InputError, match="has changed or gone"):
        _ = earlier.lexicon.tokenizer


def test_ngrams_of_another_run_are_refused(run):
    WordVectors(["<wa"], [[1, 2]]).save("run/subwords.bin")
    with pytest.raises(InputError, match="not from one run"):
        WordVectors.load("run")


def test_a_phrase_may_be_asked_for_with_spaces(run, cli):
    assert_array_equal(run["new york"], MATRIX[2])
    assert run.most_similar("new york") == run.most_similar("new_york")
    assert "new_york" not in dict(run.most_similar("king", exclude="new york"))
    assert run.respell("St. Louis") == "st_louis"
    for vectors in ("run", "run/vectors.bin"):
        result = cli("similar", vectors, "New York")
        assert result.out == cli("similar", vectors, "new_york").out != ""
        assert result.err == "'New York' is not in the vocabulary, so this is for 'new_york'\n"
    with pytest.raises(UnknownWordError, match="did you mean 'new_york'"):
        WordVectors.load("run/vectors.bin")["new york"]


@pytest.mark.parametrize(
    "ask",
    [
        lambda vectors: vectors[["walking", "king"]].tolist(),
        lambda vectors: vectors.most_similar("walking"),
        lambda vectors: vectors.neighbours(["walking", "king"], among=["walking", "new"]),
        lambda vectors: vectors.similarity("walking", "king"),
        lambda vectors: vectors.analogy("new", "york", "walking"),
        lambda vectors: vectors.odd_one_out(["new", "york", "walking"]),
    ],
)
def test_an_unseen_word_is_the_mean_of_its_ngrams(run, ask):
    assert ask(run) == ask(WordVectors([*WORDS, "walking"], [*MATRIX, WALKING]))


def test_a_word_with_no_known_ngram_stays_unknown(run):
    assert "walking" not in run
    assert [run.can_answer(word) for word in ("walking", "new", "yorc")] == [True, True, False]
    assert_allclose(run["king"], MATRIX[4])
    with pytest.raises(UnknownWordError, match="did you mean 'york'"):
        run["yorc"]


def test_commands_and_maps_say_that_a_word_is_unseen(run, cli):
    result = cli("similarity", "run", "Walking", "King")
    assert result.out == f"{run.similarity(WALKING, 'king'):.4f}\n"
    assert result.err.splitlines() == [
        "'Walking' is not in the vocabulary, so this is for the n-grams of 'walking'",
        "'King' is not in the vocabulary, so this is for 'king'",
    ]
    with pytest.warns(UserWarning, match="'walking' is not .* n-grams"):
        figure = plot_words(run, ["walking", "new york", "new_york"])
    assert [text.get_text() for text in figure.axes[0].texts] == ["walking", "new_york"]
