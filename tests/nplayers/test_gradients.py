import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers.team import Team


def row_gradient(W, ids, values):
    gradient = nl.RowGradient(W.shape)
    gradient.set(np.array(ids), values)
    return gradient


@pytest.mark.parametrize("seed", range(25))
def test_repeats_sum_as_add_at_does(seed):
    rng = np.random.default_rng(seed)
    W = np.zeros((rng.integers(1, 60), *[3] * (seed % 3)))
    expected, grads = W.copy(), []
    for size in rng.choice([0, 1, 5, 400, 2000], rng.integers(1, 4)):
        ids, values = rng.zipf(1.3, size) % len(W), rng.normal(size=(size, *W.shape[1:]))
        np.add.at(expected, ids, values)
        grads.append(row_gradient(W, ids, values))
    [param], [merged] = nl.merge_shared([W] * len(grads), grads)
    rows = np.concatenate([merged.summed(part, 3)[0] for part in range(3)])
    assert param is W and sorted(rows) == sorted(set(rows)) == sorted(merged.summed()[0])
    assert_allclose(merged, expected, atol=1e-12)


def test_a_students_own_update_rule_works():
    W = np.zeros((3, 2))
    W -= 0.5 * row_gradient(W, [2, 2], np.ones((2, 2)))
    assert_array_equal(W, [[0, 0], [0, 0], [-1, -1]])


def test_a_weight_shared_by_a_lookup_and_a_product():
    W = np.zeros((2, 1))
    nl.SGD(1).update([W, W], [row_gradient(W, [1], np.ones((1, 1))), np.full((2, 1), 2.0)])
    assert_array_equal(W, [[-2], [-3]])


def test_clipping_measures_after_summing():
    rows, dense = row_gradient(np.zeros((3, 1)), [1, 1], np.array([[1.0], [2]])), np.array([4.0])
    nl.clip_gradients([rows, dense], 10)
    assert dense == 4
    nl.clip_gradients([rows, dense], 1)
    assert_allclose([np.asarray(rows)[1, 0], dense[0]], [0.6, 0.8])


def test_shared_products_add_up_clip_and_split(rng, monkeypatch):
    monkeypatch.setattr("nplayers.optimizers.BLOCK", 6)
    W, grads, expected = np.zeros((9, 3)), [nl.ProductGradient((9, 3)) for _ in "ab"], 0
    for gradient, N in zip(grads, (1, 4), strict=True):
        gradient.set(a := rng.normal(size=(N, 9)), b := rng.normal(size=(N, 3)))
        expected += a.T @ b
    params, merged = nl.merge_shared([W, W], grads)
    nl.clip_gradients(merged, 1)
    nl.SGD(1).update(params, merged, Team(2))
    assert_allclose(W, -expected / np.linalg.norm(expected))


OPTIMIZERS = {
    "sgd": lambda: nl.SGD(0.1),
    "adagrad": lambda: nl.Adagrad(0.1),
    "adagrad by row": lambda: nl.Adagrad(0.1, per_row=True),
    "adam": lambda: nl.Adam(0.1),
}


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_rules_equal_their_formulas(name, sparse, members, rng, monkeypatch):
    monkeypatch.setattr("nplayers.optimizers.BLOCK", 6)
    W, optimizer = rng.normal(size=(9, 3)), OPTIMIZERS[name]()
    expected, a, m, v = W.copy(), 0.1, 0, 0
    for t in (1, 2, 3):
        gradient = row_gradient(W, [0, 4, 4, 7, 8, 0], rng.normal(size=(6, 3)))
        g = np.asarray(gradient)
        optimizer.update([W], [gradient if sparse else g], Team(members))
        a = a + ((g**2).mean(axis=1, keepdims=True) if "row" in name else g**2)
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        adam = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        expected -= 0.1 * {"sgd": g, "adam": adam}.get(name, g / np.sqrt(a))
    assert_allclose(W, expected)


def test_adam_leaves_untouched_rows_alone():
    W, adam = np.zeros((2, 1)), nl.Adam()
    for row in (0, 1):
        adam.update([W], [row_gradient(W, [row], np.ones((1, 1)))])
    assert_allclose(W[0], -0.001)


def test_a_rate_of_its_own_and_a_scalar_weight():
    a, b, sgd = np.zeros(1), np.zeros(()), nl.SGD(1)
    sgd.scale_rate(b, 0.25)
    sgd.update([a, b], [np.ones(1), np.ones(())])
    assert (a[0], b) == (-1, -0.25)


def test_each_end_starts_a_fresh_fall():
    assert list(map(nl.LinearFall(1, [2, 6]), [0, 1, 2, 5, 6])) == [1, 0.5, 1, 0.25, 0]


class Square:
    def __init__(self, w, factor=2, rebind=False, honour_dout=True):
        self.w, self.params, self.grads = w, [w], [np.zeros_like(w)]
        self.factor, self.rebind, self.honour_dout = factor, rebind, honour_dout

    def forward(self):
        return float((self.w**2).sum())

    def backward(self, dout=1):
        self.grads[0][...] = self.factor * self.w * (dout if self.honour_dout else 1)
        if self.rebind:
            self.grads[0] = self.grads[0].copy()


def test_the_checker_passes_a_float32_layer_and_leaves_it_alone():
    layer = Square(np.float32([1, 2]))
    assert nl.check_gradients(layer)["params[0] w"] < 1e-8
    assert not layer.grads[0].any()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (
            {"factor": 1},
            r"params\[0\] w is wrong: at \[1\] backward gives 3.4 but the slope is 6.8",
        ),
        ({"factor": np.nan}, "gives nan"),
        ({"honour_dout": False}, "is wrong"),
        ({"rebind": True}, "keep one array"),
    ],
)
def test_the_checker_names_the_fault(fault, message):
    with pytest.raises(nl.GradientError, match=message):
        nl.check_gradients(Square(np.float32([1, 2]), **fault))


def test_the_checker_notices_a_gradient_that_is_never_reset():
    class Adding(Square):
        def backward(self, dout=1):
            self.grads[0] += 2 * self.w * dout

    with pytest.raises(nl.GradientError, match="must reset"):
        nl.check_gradients(Adding(np.ones(2)))


def test_the_checker_refuses_a_random_forward(rng):
    loss = nl.SampledSoftmaxWithLoss(rng.normal(size=(50, 2)), nl.LogUniformSampler(50, 5, rng))
    with pytest.raises(nl.InputError, match="at random"):
        nl.check_gradients(loss, np.ones((1, 2)), np.array([3]))
