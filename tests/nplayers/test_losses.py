import heapq

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nplayers as nl
from nplayers.losses.sampling import Distinct

V, H = 7, 3


def shapes(rng):
    """Every way to call a loss. With 7 ids, repeats and accidental hits are everywhere."""

    def ids(*shape):
        return rng.integers(V, size=shape)

    def weights(*shape):
        return rng.random(shape) * (rng.random(shape) < 0.7)

    return {
        "pairs": (rng.normal(size=(9, H)), ids(9), ids(4)),
        "distinct": (rng.normal(size=(9, H)), ids(9), Distinct(np.array([0, 1, 2, 5]), 7)),
        "rows of tiles": (rng.normal(size=(2, 5, H)), ids(2, 5), ids(2, 4), weights(2, 5)),
        "tiles": (rng.normal(size=(2, 5, H)), ids(2, 6), ids(2, 4), weights(2, 5, 6)),
        "groups": (rng.normal(size=(2, 3, 5, H)), ids(2, 3, 6), ids(2, 4), weights(2, 3, 5, 6)),
    }


@pytest.mark.parametrize("shape", shapes(np.random.default_rng()))
def test_gradients(make_loss, shape, rng):
    assert max(nl.check_gradients(make_loss(V, H, rng), *shapes(rng)[shape]).values()) < 1e-6


def by_definition(loss, h, target, candidates):
    """One pair's loss, as its paper states it."""
    W = loss.W
    if isinstance(loss, nl.HierarchicalSoftmaxWithLoss):
        path = zip(loss.tree.nodes[target], loss.tree.turns[target], strict=True)
        return sum(np.logaddexp(0, -d * (W[n] @ h)) for n, d in path if d)
    wrong = [c for c in candidates if c != target or loss.b is None]
    if isinstance(loss, nl.NegativeSamplingLoss):
        noise = sum(np.logaddexp(0, W[c] @ h) for c in wrong)
        return np.logaddexp(0, -W[target] @ h) + 5 / len(candidates) * noise
    s = W @ h
    if isinstance(loss, nl.FullSoftmaxWithLoss):
        return np.logaddexp.reduce(s + loss.b) - (s + loss.b)[target]
    if loss.b is not None:
        s += loss.b - np.log(len(candidates) * loss.sampler.q)
    return np.logaddexp.reduce(s[[target, *wrong]]) - s[target]


@pytest.mark.parametrize("scale", [1, 300])
def test_tiles_equal_the_definition(make_loss, scale, rng):
    loss, (h, targets, candidates, weights) = make_loss(V, H, rng), shapes(rng)["tiles"]
    expected = sum(
        weight * by_definition(loss, scale * h[n, t], targets[n, m], candidates[n])
        for (n, t, m), weight in np.ndenumerate(weights)
    )
    assert_allclose(loss.forward(scale * h, targets, candidates, weights), expected / weights.sum())


def test_huge_scores_give_finite_float32_results(make_loss, rng):
    loss = make_loss(V, H, rng, np.float32)
    h, targets, candidates = shapes(rng)["pairs"]
    h = (1000 * h).astype(np.float32)
    expected = np.mean(
        [
            by_definition(loss, x.astype(float), t, candidates)
            for x, t in zip(h, targets, strict=True)
        ]
    )
    assert expected > 300
    assert_allclose(loss.forward(h, targets, candidates), expected, rtol=1e-4)
    for gradient in (loss.backward(), *map(np.asarray, loss.grads)):
        assert np.isfinite(gradient).all() and gradient.dtype == np.float32


def test_labels_are_right_or_refused(make_loss, rng):
    loss, (h, targets, candidates) = make_loss(V, H, rng), shapes(rng)["pairs"]
    assert loss.forward(h, targets[:, None], candidates) == loss.forward(h, targets, candidates)
    for bad in (np.full(9, -1), np.full(9, V), targets[:5], targets[None]):
        with pytest.raises(nl.InputError):
            loss.forward(h, bad, candidates)


def test_probabilities_sum_to_one(make_loss, rng):
    p = np.exp(make_loss(40, H, rng).log_probabilities(rng.normal(size=(5, H))))
    assert p.shape == (5, 40)
    assert_allclose(p.sum(axis=1), 1)


def test_tree_probabilities_are_those_that_the_loss_uses(rng):
    tree = nl.HuffmanTree(rng.integers(1, 99, 20))
    loss, h = (
        nl.HierarchicalSoftmaxWithLoss(rng.normal(size=(19, H)), tree),
        rng.normal(size=(1, H)),
    )
    losses = [loss.forward(h, np.array([word])) for word in range(20)]
    assert_allclose(losses, -loss.log_probabilities(h)[0])


def test_a_trees_output_vectors_are_the_slopes_at_zero(rng):
    loss = nl.HierarchicalSoftmaxWithLoss(rng.normal(size=(8, H)), nl.HuffmanTree(np.arange(1, 10)))
    nudges = 1e-6 * np.eye(H)
    slopes = (loss.log_probabilities(nudges) - loss.log_probabilities(-nudges)) / 2e-6
    assert_allclose(loss.output_vectors(), slopes.T, atol=1e-7)


@pytest.mark.parametrize("size", [2, 3, 50])
def test_the_tree_is_optimal(size, rng):
    counts = rng.integers(1, 20, size)
    heap, best = sorted(counts.tolist()), 0
    while len(heap) > 1:
        joined = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, joined)
        best += joined
    assert counts @ np.abs(nl.HuffmanTree(counts).turns).sum(axis=1) == best


def test_softmax_takes_ids_or_one_hot(rng):
    scores, t, layer = rng.normal(size=(4, 5)), np.array([1, 1, 4, 0]), nl.SoftmaxWithLoss()
    expected = np.mean(np.logaddexp.reduce(scores, axis=1) - scores[range(4), t])
    for labels in (t, t[:, None], np.eye(5, dtype=int)[t]):
        assert_allclose(layer.forward(scores, labels), expected)
        assert nl.check_gradients(layer, scores, labels)["input 0"] < 1e-6
    assert layer.forward(np.float32([[1000, 0, -1000]]), np.array([1])) == 1000
    for bad in (t - 1, t + 1, t[:2]):
        with pytest.raises(nl.InputError):
            layer.forward(scores, bad)


@pytest.mark.parametrize("power", [0.75, None])
def test_samplers_draw_at_their_stated_rates(power, rng):
    counts, k = np.array([500, 90, 30, 9, 1, 1]), np.arange(6)
    sampler = nl.UnigramSampler(counts, 4, rng) if power else nl.LogUniformSampler(6, 4, rng)
    q = counts**0.75 / (counts**0.75).sum() if power else np.log((k + 2) / (k + 1)) / np.log(7)
    assert_allclose(np.bincount(sampler.draw(20_000).ravel()) / 80_000, q, atol=0.006)
    draw = sampler.draw_distinct()
    assert len(set(draw.ids)) == 4 <= draw.tries
    assert_allclose(np.exp(sampler.log_expected_count(k, 9)), 1 - (1 - q) ** 9)


def test_more_distinct_candidates_than_ids_are_refused():
    with pytest.raises(nl.InputError, match="4 different"):
        nl.LogUniformSampler(3, 4).draw_distinct()
    with pytest.raises(nl.InputError, match="only 2 ids have a count"):
        nl.UnigramSampler(np.array([5, 0, 0, 1, 0]), 3).draw_distinct()


def test_a_masked_score_costs_nothing():
    layer = nl.SoftmaxWithLoss()
    assert_allclose(layer.forward(np.array([[0, -np.inf, 0]]), np.array([2])), np.log(2))
    assert_allclose(layer.backward(), [[0.5, 0, -0.5]])


@pytest.mark.parametrize("rule", [nl.SampledSoftmax(), nl.NegativeSampling(3)])
def test_a_rule_is_a_layer_of_its_own(rule, rng):
    errors = nl.check_gradients(rule, rng.normal(size=(4, 2)), rng.normal(size=(4, 5)))
    assert len(errors) == 2 and max(errors.values()) < 1e-6


def test_sampled_softmax_has_the_textbooks_gradient(rng):
    s, c, rule = rng.normal(size=(4, 1)), rng.normal(size=(4, 5)), nl.SampledSoftmax()
    p = nl.softmax(np.hstack([s, c]))
    assert_allclose(rule.forward(s, c), -np.log(p[:, :1]))
    assert_allclose(np.hstack(rule.backward(np.ones((4, 1)))), p - np.eye(6)[0])


def test_a_pair_whose_candidates_are_all_hits_has_no_loss():
    loss = nl.SampledSoftmaxWithLoss(np.full((3, 1), 50.0), nl.LogUniformSampler(3, 2), np.zeros(3))
    assert loss.forward(np.ones((1, 1)), np.array([1]), np.array([1, 1])) == 0
    assert loss.backward() == 0


@pytest.mark.parametrize("slip", [lambda ds, dc: ds, lambda ds, dc: (ds, dc[..., None])])
def test_a_rule_that_returns_the_wrong_shapes_is_told_so(slip, rng):
    class Rule(nl.SampledSoftmax):
        def backward(self, dL):
            return slip(*super().backward(dL))

    loss = nl.SampledLoss(rng.normal(size=(V, H)), nl.LogUniformSampler(V, 4), Rule())
    loss.forward(*shapes(rng)["pairs"])
    with pytest.raises(nl.InputError, match=r"ds of shape \(9, 1\) and dc of shape \(9, 4\)"):
        loss.backward()
