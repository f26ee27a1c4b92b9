from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
import word2vec as w2v
from word2vec.batches import Tiles
from word2vec.text.corpus import BREAK

V, H = 9, 3


def as_ids(lines):
    return np.array([i for line in lines for i in (*line, BREAK)], np.int32)


def windows(lines, window):
    for line in lines:
        for i, centre in enumerate(line):
            near = [j for j in range(len(line)) if 0 < abs(i - j) <= window]
            if near:
                yield centre, [line[j] for j in near], [1 / abs(i - j) for j in near]


def pairs_in(batches):
    found = Counter()
    for batch in batches:
        contexts, target, _, weights = batch.inputs
        assert_allclose(batch.weights, weights.sum(axis=(1, 2, 3)), rtol=1e-5)
        for g, n, t, m in np.argwhere(weights):
            found[target[g, n, t], contexts[g, n, m], round(1 / weights[g, n, t, m])] += 1
    return found


@pytest.mark.parametrize("seed", range(30))
def test_tiles_hold_every_pair_once_and_none_across_lines(seed, monkeypatch):
    monkeypatch.setattr("word2vec.text.spans.STRETCH", 7)
    rng = np.random.default_rng(seed)
    lines = [[1, 2]] + [rng.integers(V, size=n).tolist() for n in rng.choice([0, 1, 2, 5, 40], 12)]
    window, centres, group, groups = rng.integers(1, 8, 4).tolist()
    tiles = Tiles(
        as_ids(lines),
        np.ones(V),
        window,
        centres=centres,
        tiles_a_group=group,
        groups_a_step=groups,
    )
    assert pairs_in(tiles(0)) == Counter(
        (centre, word, round(1 / weight))
        for centre, context, weights in windows(lines, window)
        for word, weight in zip(context, weights, strict=True)
    )


@pytest.mark.parametrize("centres", [1, 2, 30])
def test_two_three_word_lines_give_eight_pairs(centres):
    tiles = Tiles(as_ids([[0, 1, 2], [3, 4, 5]]), np.ones(6), 1, centres=centres, groups_a_step=1)
    assert pairs_in(tiles(0)).total() == 8


def test_hundreds_of_lines_stay_apart():
    assert pairs_in(Tiles(as_ids([[0, 1]] * 700), np.ones(2), 100)(0)).total() == 1400


def test_a_long_corpus_is_dealt_into_pools_and_every_word_is_a_centre(monkeypatch):
    monkeypatch.setattr("word2vec.text.spans.STRETCH", 10)
    batches = list(
        Tiles(np.arange(100, dtype=np.int32), np.ones(100), 1, centres=4, groups_a_step=1, pool=30)(
            0
        )
    )
    found, progress = pairs_in(batches), [batch.progress for batch in batches]
    assert {a for a, _, _ in found} == set(range(100)) and progress == sorted(set(progress))
    assert all(abs(a - b) == 1 for a, b, _ in found)


def test_subsampling_follows_the_rule_and_changes_each_epoch():
    keep = w2v.Vocabulary(["a", "b"], np.array([9900, 100])).keep_chances(0.01)
    assert_allclose(keep, [(1 / 99) ** 0.5 + 1 / 99, 1])
    tiles = Tiles(np.zeros(20_000, np.int32), keep, 1)
    sizes = [pairs_in(tiles(epoch)).total() / 2 for epoch in (0, 0, 1)]
    assert sizes[0] == sizes[1] != sizes[2] == pytest.approx(20_000 * keep[0], rel=0.07)


@pytest.mark.parametrize("kind", [w2v.SkipGram, w2v.CBOW])
def test_tiles_give_the_loss_and_gradients_of_a_naive_loop(kind, make_loss, rng):
    lines = [rng.integers(V, size=n).tolist() for n in (7, 1, 0, 2, 11, 3)]
    W_in, loss, candidates = rng.normal(size=(V, H)), make_loss(V, H, rng), np.array([0, 0, 3, 5])
    model = kind(W_in, loss)

    def gradients(layer):
        return [np.array(g) for g in nl.merge_shared(layer.params, layer.grads)[1]]

    total, naive = 0, [np.zeros_like(g) for g in gradients(model)]
    for centre, context, weights in windows(lines, 2):
        if kind is w2v.CBOW:
            examples = [(context, np.array(weights) / sum(weights), centre, 1)]
        else:
            examples = [([centre], [1], *pair) for pair in zip(context, weights, strict=True)]
        for inputs, shares, target, weight in examples:
            h = np.array([shares]) @ W_in[inputs]
            total += weight * loss.forward(h, np.array([target]), candidates)
            np.add.at(naive[0], inputs, np.outer(shares, loss.backward(weight)))
            for summed, gradient in zip(naive[1:], gradients(loss), strict=True):
                summed += gradient

    [batch] = Tiles(as_ids(lines), np.ones(V), 2, one_example_a_centre=kind is w2v.CBOW, centres=4)(
        0
    )
    inputs, weight = (*batch.inputs[:2], candidates, batch.inputs[3]), batch.weights.sum()
    assert_allclose(model.forward(*inputs) * weight, total, rtol=1e-6)
    model.backward(weight)
    for tiled, looped in zip(gradients(model), naive, strict=True):
        assert_allclose(tiled, looped, atol=1e-5)
    assert max(nl.check_gradients(model, *inputs).values()) < 1e-6


@pytest.mark.parametrize("kind", [w2v.SkipGram, w2v.CBOW, w2v.HiddenLayerCBOW])
def test_gradients_on_a_plain_batch(kind, make_loss, rng):
    hidden = (rng.normal(size=(4 * H, H)), rng.normal(size=H)) * (kind is w2v.HiddenLayerCBOW)
    model = kind(rng.normal(size=(V, H)), *hidden, make_loss(V, H, rng))
    inputs = rng.integers(V, size=(6, 4)), rng.integers(V, size=6)
    assert model.forward(*inputs) > 0  # the loss draws its own candidates
    assert max(nl.check_gradients(model, *inputs, np.array([1, 1, 2, 8])).values()) < 1e-6


def test_the_textbook_functions():
    corpus, word_to_id, id_to_word = w2v.preprocess("You say goodbye and I say hello.")
    assert corpus.tolist() == [0, 1, 2, 3, 4, 1, 5, 6] and id_to_word[word_to_id["."]] == "."
    contexts, target = w2v.create_contexts_target(corpus, 3)
    assert_array_equal(contexts, [[0, 1, 2, 4, 1, 5], [1, 2, 3, 1, 5, 6]])
    assert_array_equal(w2v.convert_one_hot(target, 5), [[0, 0, 0, 1, 0], [0, 0, 0, 0, 1]])
    with pytest.raises(nl.InputError, match="plain_batches"):
        w2v.create_contexts_target(w2v.read_corpus([list("abc")], min_count=1).ids)


@pytest.mark.parametrize("window", [1, 2])
@pytest.mark.parametrize("kind", [w2v.SimpleSkipGram, w2v.SimpleCBOW])
def test_simple_models(kind, window, rng):
    corpus = w2v.preprocess("You say goodbye and I say hello.")[0]
    inputs = [w2v.convert_one_hot(x, 7) for x in w2v.create_contexts_target(corpus, window)]
    model = kind(7, 5, rng)
    positions = 2 * window if kind is w2v.SimpleSkipGram else 1
    assert model.forward(*inputs) == pytest.approx(positions * np.log(7), rel=1e-3)
    trainer = nl.Trainer(model, nl.Adam(0.05), rng=rng)
    trainer.fit(*inputs, 30, 3)
    assert trainer.loss_list[-1] < 0.8 * trainer.loss_list[0] and model.word_vecs.dtype == "f4"
    assert max(nl.check_gradients(model, *inputs).values()) < 1e-6


def test_plain_batches_hold_each_centre_once_with_words_of_its_own_window():
    lines = [list(range(start, end)) for start, end in ((0, 9), (9, 10), (10, 12), (12, 15))]
    corpus = w2v.read_corpus([[str(i) for i in line] for line in lines], min_count=1)
    epochs = w2v.plain_batches(corpus, window=2, batch_size=4, sample=0)
    batches = [batch.inputs for batch in epochs(0)]
    assert [len(target) for _, target in batches] == [4, 4, 4, 2]
    contexts, target = map(np.concatenate, zip(*batches, strict=True))
    assert target.tolist() != sorted(target)
    found = dict(zip(target.tolist(), contexts.tolist(), strict=True))
    assert {c: set(around) for c, around in found.items()} == {
        centre: set(context) for centre, context, _ in windows(lines, 2)
    }
    assert found[4] == [2, 3, 5, 6]


@pytest.mark.parametrize("margin", [1, 2, 4])
def test_a_narrow_margin_loses_only_the_pairs_that_reach_past_it(margin):
    n, window, centres = 47, 5, 6
    tiles = Tiles(np.arange(n, dtype=np.int32), np.ones(n), window, centres=centres, margin=margin)
    expected = Counter()
    for centre, context, _ in windows([range(n)], window):
        first = centre // centres * centres
        within = range(first - margin, first + centres + margin)
        expected.update((centre, word, abs(word - centre)) for word in context if word in within)
    assert pairs_in(tiles(0)) == expected


@pytest.mark.parametrize(
    ("count", "options", "margin"),
    [
        (10_000, {}, 5),
        (1_000_000, {}, 1),
        (1_000_000, {"window": 2}, 1),
        (1_000_000, {"window": 50}, 46),
        (1_000_000, {"batch": 8}, 5),
    ],
)
def test_only_a_long_text_in_whole_tiles_gets_a_narrow_margin(count, options, margin):
    vocabulary = w2v.Vocabulary(["a", "b"], np.array([count, count]))
    assert w2v.Run(w2v.Settings(**options), vocabulary).recipe.margin == margin
