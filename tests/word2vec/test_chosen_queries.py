"""Rows for several words, weights, and a choice of the words that may be answers."""

import copy
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import InputError
from word2vec import UnknownWordError, WordVectors


def assert_same(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert_allclose([x for _, x in ours], [x for _, x in theirs], atol=1e-6)


@pytest.mark.parametrize("kind", [list, tuple, np.array, iter])
def test_several_words_give_a_row_each(vectors, kind):
    rows = vectors[kind(["w7", "w2", "w7"])]
    assert_array_equal(rows, vectors.matrix[[7, 2, 7]], strict=True)
    assert vectors[kind([])].shape == (0, 12)
    with pytest.raises(UnknownWordError, match="'W2' is not"):
        vectors[kind(["w7", "W2"])]


def test_rows_are_asked_for_by_id_and_in_an_order():
    vectors = WordVectors([1, 0], [[3, 4], [4, 3]])
    assert_array_equal(vectors[np.arange(2)], [[4, 3], [3, 4]])
    for wrong, message in [({0, 1}, "no order"), (b"\0\1", "one word"), ([0, None], "not None")]:
        with pytest.raises(InputError, match=message):
            vectors[wrong]


def test_weights_equal_gensims(gensims):
    theirs = gensims("weights")
    ours = theirs.our_vectors
    assert_same(ours.most_similar(theirs.weights), theirs.by_weights)
    question = ["w1", ("w2", 0.3), (theirs.unit, 2)], ["w3", ("w4", -0.7)]
    assert_same(ours.most_similar(*question), theirs.by_mixed_terms)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positive": "w1", "negative": {"w2": 0.5}}, "keeps its own sign"),
        ({"positive": {"w1": 0}}, "not 0"),
        ({"positive": {"w1": np.nan}}, "finite number, not nan"),
        ({"positive": [("w1", "w2")]}, "finite number, not 'w2'"),
        ({"positive": [("w1", 1, 2)]}, "a word or 12 finite numbers"),
        ({"positive": {"w1": 2}, "method": "mul"}, "no weights"),
    ],
)
def test_a_doubtful_weight_is_refused(vectors, arguments, message):
    with pytest.raises(InputError, match=message):
        vectors.most_similar(**arguments)


def test_in_two_dimensions_a_pair_may_be_a_vector():
    vectors = WordVectors([7, 1], [[3, 4], [4, 3]])
    assert_same(vectors.most_similar([(3, 4)]), [("7", 1), ("1", 0.96)])
    assert_same(vectors.most_similar({7: -0.5}), [("1", -0.96)])
    with pytest.raises(InputError, match="an id and its weight, or a vector"):
        vectors.most_similar([(7, 0.5)])


@pytest.mark.parametrize("restrict", [None, 100])
@pytest.mark.parametrize("among", [None, [f"w{i}" for i in [*range(297, -1, -3), 3]], "w6", []])
@pytest.mark.parametrize("exclude", [(), {"never seen", *(f"w{i}" for i in range(0, 300, 2))}])
def test_among_and_exclude_filter_the_whole_ranking(vectors, among, exclude, restrict):
    allowed = vectors.words if among is None else np.atleast_1d(among)
    allowed = set(allowed) - set(exclude)
    options = {"among": among, "exclude": exclude, "restrict": restrict}
    for word, near in zip(["w3", "w4"], vectors.neighbours(["w3", "w4"], **options), strict=True):
        everything = vectors.most_similar(word, topn=300, restrict=restrict)
        expected = [answer for answer in everything if answer[0] in allowed][:10]
        assert_same(near, expected)
        assert_same(vectors.most_similar(word, **options), expected)


def test_candidates_with_no_vector_are_told_of(vectors):
    with pytest.warns(UserWarning, match="left out 2 of `among` .*: 'new', 'newer'"):
        [(word, _)] = vectors.most_similar("w1", among=["new", "w2", "newer"])
    assert word == "w2"
    with pytest.raises(UnknownWordError, match="did you mean 'w2'"):
        vectors.most_similar("w1", among=["W2", "W3"])


def test_the_command_weighs_and_chooses(cli, vectors):
    vectors.save("v.bin")

    def similar(arguments):
        rows = json.loads(cli("similar", "v.bin", *arguments.split(), "--json").out)
        return [(row["word"], row["score"]) for row in rows]

    weighted = vectors.most_similar({"w1": 2, "w2": -0.5, "w3": -1})
    assert_same(similar("w1 --weight W1 2 --weight w2 -0.5 --minus w3"), weighted)
    chosen = vectors.most_similar("w1", among=["w2", "w4"])
    assert_same(similar("w1 --among W2 w3 w4 new --exclude W3"), chosen)
    told = cli("similar", "v.bin", "w1", "--among", "w2", "new", "--exclude", "old").err
    assert "'old' is not in the vocabulary" in told and "left out 1 of --among" in told
    assert "not 'much'" in cli.refuses("similar", "v.bin", "w1", "--weight", "w2", "much")
    twice = ["--minus", "w2", "--weight", "w2", "2"]
    assert "only once" in cli.refuses("similar", "v.bin", "w1", *twice)


def test_gensims_attributes_are_answered_with_ours(vectors):
    with pytest.raises(AttributeError, match=r"use vectors\.ids"):
        _ = vectors.key_to_index
    assert not hasattr(vectors, "wv")
    assert copy.deepcopy(vectors).words == vectors.words
