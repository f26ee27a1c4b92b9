"""What docs/book.md tells a reader to expect."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nplayers as nl
from word2vec import CBOW, SimpleCBOW, SimpleSkipGram, SkipGram, convert_one_hot

V = 20


@pytest.mark.parametrize(("make", "positions"), [(SimpleCBOW, 1), (SimpleSkipGram, 2)])
def test_the_simple_models_start_at_the_listed_loss(make, positions, rng):
    contexts = convert_one_hot(rng.integers(V, size=(8, 2)), V)
    target = convert_one_hot(rng.integers(V, size=8), V)
    loss = make(V, 5, rng).forward(contexts, target)
    assert loss == pytest.approx(positions * np.log(V), abs=0.01)


@pytest.mark.parametrize("make", [CBOW, SkipGram])
def test_fifty_candidates_weigh_as_five_negatives(make, rng):
    sampler = nl.UnigramSampler(np.ones(V), 50, rng)
    model = make(rng.normal(size=(V, 5)), nl.NegativeSamplingLoss(np.zeros((V, 5)), sampler))
    loss = model.forward(rng.integers(V, size=(8, 10)), rng.integers(V, size=8))
    assert loss == pytest.approx(6 * np.log(2))


def test_scores_with_one_id_a_row_is_a_dot_product_for_each_row(rng):
    W = rng.normal(size=(V, 5))
    h = rng.normal(size=(8, 5))
    ids = rng.integers(V, size=8)
    assert_allclose(nl.Scores(W).forward(h, ids[:, None])[:, 0], np.vecdot(W[ids], h))
