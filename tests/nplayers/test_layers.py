import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers.tools.projection import MapLoss, pca, tsne

REPEATS = np.array([[1, 3, 1], [3, 3, 0]])


def cases(rng, dtype):
    def r(*shape):
        return rng.normal(size=shape).astype(dtype)

    return {
        "matmul": (nl.MatMul(r(4, 3)), r(5, 4)),
        "matmul, one row": (nl.MatMul(r(4, 3)), r(1, 4)),
        "matmul, tiles": (nl.MatMul(r(4, 3)), r(2, 5, 4)),
        "affine": (nl.Affine(r(4, 3), r(3)), r(2, 5, 4)),
        "bias": (nl.Bias(r(3)), r(2, 5, 3)),
        "relu": (nl.ReLU(), r(5, 4)),
        "embedding": (nl.Embedding(r(5, 4)), REPEATS),
        "mean": (nl.ContextMean(), r(2, 4, 3)),
        "weighted mean": (nl.ContextMean(), r(2, 4, 3), np.abs(r(2, 5, 4))),
        "concat": (nl.ContextConcat(), r(2, 4, 3)),
        "scores, shared": (nl.Scores(r(5, 4), r(5)), r(6, 4), REPEATS[0]),
        "scores, tiles": (nl.Scores(r(5, 4), r(5)), r(2, 6, 4), REPEATS),
        "scores, own": (nl.Scores(r(5, 4)), r(2, 4), REPEATS),
    }


@pytest.fixture(params=cases(np.random.default_rng(), float))
def name(request):
    return request.param


def test_gradients(name, rng):
    assert max(nl.check_gradients(*cases(rng, np.float64)[name]).values()) < 1e-6


def test_contract(name, rng):
    layer, *inputs = cases(rng, np.float32)[name]
    grads = list(layer.grads)
    for array in (*inputs, *layer.params):
        array.flags.writeable = False
    y = layer.forward(*inputs)
    y.flags.writeable = False
    dx = layer.backward(y)
    assert y.dtype == np.float32 and (dx is None or dx.dtype == np.float32)
    assert all(a is b for a, b in zip(grads, layer.grads, strict=True))
    assert [np.asarray(g).shape for g in grads] == [p.shape for p in layer.params]


def test_embedding_is_a_one_hot_matmul(rng):
    W, dy = rng.normal(size=(5, 4)).astype(np.float32), rng.normal(size=(2, 3, 4))
    embedding, matmul = nl.Embedding(W), nl.MatMul(W)
    y = matmul.forward(np.eye(5, dtype=int)[REPEATS])
    assert y.dtype == np.float32 and embedding.params[0] is W
    assert_array_equal(embedding.forward(REPEATS), y)
    embedding.backward(dy), matmul.backward(dy)
    assert_allclose(embedding.grads[0], matmul.grads[0], atol=1e-6)


@pytest.mark.parametrize("ids", [[0, -1], [5], [0.0], [True]])
def test_ids_outside_the_table_are_refused(ids):
    with pytest.raises(nl.InputError, match="ids must be"):
        nl.Embedding(np.ones((5, 2))).forward(np.array(ids))


def test_a_mean_divides_by_the_real_count_and_never_by_zero():
    weights = np.array([[1.0, 1, 1, 1], [1, 1, 0, 0], [0, 0, 0, 0]])
    layer = nl.ContextMean()
    assert_allclose(layer.forward(np.array([[1.0], [2], [3], [4]]), weights), [[2.5], [1.5], [0]])
    assert_allclose(layer.backward(np.ones((3, 1))), [[0.75], [0.75], [0.25], [0.25]])


def test_tsne_gradient(rng):
    P = rng.random((7, 7)) * (1 - np.eye(7))
    P = (P + P.T) / (2 * P.sum())
    assert max(nl.check_gradients(MapLoss(rng.normal(size=(7, 2))), P).values()) < 1e-6


@pytest.mark.parametrize("project", [pca, tsne])
def test_projections_keep_clusters_together(project, rng):
    cluster = np.arange(60) % 3
    y = project(5 * rng.normal(size=(3, 20))[cluster] + rng.normal(size=(60, 20)))
    distance = np.linalg.norm(y[:, None] - y, axis=2) + 1e9 * np.eye(60)
    assert_array_equal(cluster[distance.argmin(axis=1)], cluster)


def test_whole_numbers_are_not_rounded():
    W, x = np.array([[1, 2], [3, 4]]), [[0.5, 0.5]]
    matmul = nl.MatMul(W)
    assert_array_equal(matmul.forward(x), [[2, 3]])
    matmul.backward([[0.5, 1]])
    assert_array_equal(matmul.grads[0], [[0.25, 0.5], [0.25, 0.5]])
    assert_array_equal(nl.Affine(W, np.array([1, 1])).forward(x), [[3, 4]])
    assert_array_equal(nl.ContextMean().forward(np.eye(2, dtype=np.int32)), [0.5, 0.5])
    assert_array_equal(nl.Scores(W).forward(np.array(x), np.array([1])), [[3.5]])
