"""docs/gensim.md: its names against gensim and our errors, and its recipes on made-up data."""

import csv
import re
from contextlib import chdir
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from word2vec import train
from word2vec.vectors.gensim_names import ARGUMENTS, RUN_ATTRIBUTES, VECTORS_ATTRIBUTES

NAMED = ARGUMENTS.keys() | RUN_ATTRIBUTES.keys() | VECTORS_ATTRIBUTES.keys()
SAME_IN_BOTH = {"save", "load", "most_similar", "similarity"}
TOPICS = [[f"{letter}{i}" for i in range(40)] for letter in "abcd"]
TOPICS[0][0] = "good"


@pytest.fixture(scope="module")
def page(root):
    return (root / "docs" / "gensim.md").read_text("utf-8")


def in_backticks(text):
    return re.findall("`(.+?)`", text)


def test_the_tables_agree_with_the_errors(page):
    names_section = page.partition("## Names")[2].partition("\n## ")[0]
    ours_for = {}
    for theirs, ours in re.findall(r"^\| (.*) \| (.*) \|$", names_section, re.MULTILINE):
        for name in in_backticks(theirs):
            ours_for[name] = ours_for.get(name, "") + ours
    assert ours_for.keys() == NAMED | SAME_IN_BOTH
    for name, advice in ARGUMENTS.items():
        assert advice.startswith("we have none") == (ours_for[name] == "none")
        assert set(in_backticks(advice)) <= set(in_backticks(ours_for[name]))
    for name, code in [*RUN_ATTRIBUTES.items(), *VECTORS_ATTRIBUTES.items()]:
        assert code in in_backticks(ours_for[name])


def test_the_names_are_gensims(gensims):
    names = gensims("names")
    assert ARGUMENTS.keys() - names.arguments == {"size", "iter"}  # Its release 4 renamed these.
    assert VECTORS_ATTRIBUTES.keys() <= set(names.of_vectors)
    assert RUN_ATTRIBUTES.keys() <= {*names.of_model, *names.of_vectors}


def test_the_advice_gives_what_gensim_gives(gensims):
    theirs = gensims("advice")
    given = theirs.given | {"vector": theirs.vector, "vectors": theirs.our_vectors}

    def ours(name):
        return eval(VECTORS_ATTRIBUTES[name], given)

    for name in ("key_to_index", "index_to_key", "vector_size", "get_index", "has_index_for"):
        assert ours(name) == getattr(theirs, name)
    assert np.array_equal(ours("get_vector"), theirs.get_vector)
    assert ours("doesnt_match") == theirs.doesnt_match
    assert ours("most_similar_to_given")[0][0] == theirs.most_similar_to_given
    assert ours("get_mean_vector")[0] == pytest.approx(theirs.get_mean_vector, abs=1e-5)
    for name in ("distance", "n_similarity"):
        assert ours(name) == pytest.approx(getattr(theirs, name), abs=1e-5)
    for name in ("similar_by_word", "similar_by_vector", "most_similar_cosmul"):
        assert dict(ours(name)) == pytest.approx(dict(getattr(theirs, name)), abs=1e-5)


def write_csv(path, header, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def reviews(rng):
    """Each keeps to one topic. Halfway through, the word "mouse" moves to another."""
    for number in range(800):
        topic = number % 4
        has_mouse = topic == (1 if number < 400 else 2)
        words = TOPICS[topic] + ["mouse"] * has_mouse
        yield ", ".join(rng.choice(words, 12)).capitalize(), topic


def ratings(rng):
    """A user likes films of their own kind, which is a number's remainder by 3, and no others."""
    for user in range(60):
        for film in rng.choice(60, 40, replace=False):
            yield user, film, 4.5 if film % 3 == user % 3 else 2, rng.integers(10**9)


@pytest.fixture(scope="module")
def made(page, tmp_path_factory):
    """All that the recipes define. Topics as plain as these need few of the usual steps."""
    rng = np.random.default_rng(0)
    names = {}
    with chdir(tmp_path_factory.mktemp("recipes")), pytest.MonkeyPatch.context() as patch:
        patch.setattr("word2vec.train", partial(train, epochs=5, batch=256, sample=0, dim=16))
        write_csv("reviews.csv", "text label", reviews(rng))
        write_csv("ratings.csv", "userId movieId rating timestamp", ratings(rng))
        exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    return SimpleNamespace(**names)


def test_a_column_is_learnt_without_its_labels(made):
    assert set(made.vectors) == {"mouse"}.union(*TOPICS)
    assert {word for word, _ in made.vectors.most_similar("good")} < set(TOPICS[0])


def test_recommended_films_are_new_to_the_user_and_of_their_kind(made):
    films = [int(film) for film, _ in made.recommended]
    assert [film % 3 for film in films] == [2] * 5
    assert set(films).isdisjoint(made.seen["2"])


def test_the_features_tell_the_labels_apart(made):
    labels = np.array(made.labels, int)
    means = np.array([made.features[:400][labels[:400] == k].mean(axis=0) for k in range(4)])
    assert np.array_equal((made.features[400:] @ means.T).argmax(axis=1), labels[400:])


def test_the_ids_pick_the_words_rows(made):
    unknown, good, _ = made.weights[made.ids]
    assert np.array_equal(good, made.vectors["good"]) and not unknown.any()
    assert made.weights.dtype == np.float32 and made.weights.flags.writeable


def test_no_class_mixes_topics(made):
    classes = [{made.class_of[word] for word in topic} for topic in TOPICS]
    assert sum(map(len, classes)) == len(set().union(*classes)) > 4


def test_alignment_finds_the_word_that_moved(made):
    assert made.changed[0] == "mouse" and np.median(made.cosines) > 0.8
