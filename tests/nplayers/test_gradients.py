import copy
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl


def row_gradient(W, ids, values):
    gradient = nl.RowGradient(W.shape)
    gradient.set(np.array(ids), values)
    return gradient


@pytest.mark.parametrize("seed", range(25))
def test_repeats_sum_as_add_at_does(seed):
    rng = np.random.default_rng(seed)
    W = np.zeros((rng.integers(1, 60), *[3 + seed % 2] * (seed % 3)), "f4")
    expected, grads = W.copy(), []
    for size in rng.choice([0, 1, 5, 400, 2000], rng.integers(1, 4)):
        ids, values = (
            rng.zipf(1.3, size) % len(W),
            rng.integers(-9, 9, (size, *W.shape[1:])).astype("f4"),
        )
        np.add.at(expected, ids, values)
        grads.append(row_gradient(W, ids, values))
    [param], [merged] = nl.merge_shared([W] * len(grads), grads)
    rows = merged.summed().ids
    assert param is W and sorted(rows) == sorted(set(rows))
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


@pytest.fixture
def sparse_and_dense(rng):
    gradient = row_gradient(np.zeros((4, 2)), [3, 1, 3], rng.normal(size=(3, 2)).astype("f4"))
    return gradient, np.array(copy.copy(gradient))


@pytest.mark.parametrize(
    "expression",
    [
        "g**2",
        "-g",
        "abs(g)",
        "g[3]",
        "g[1:, 0]",
        "g.sum()",
        "g.T",
        "g.copy()",
        "1 - g",
        "g + g",
        "g / 2",
        "g > 0",
        "g.T @ g",
        "np.sum(g**2)",
        "np.linalg.norm(g)",
        "np.zeros_like(g)",
        "list(g)",
        "len(g)",
        "g.dtype",
        "g.ndim",
        "str(g)",
        "repr(g)",
        "np.ones((4, 2)) * g",
        "np.concatenate([g, g])",
        "np.clip(g, 0, 1)",
    ],
)
def test_a_row_gradient_computes_as_its_array(sparse_and_dense, expression):
    sparse, dense = (eval(expression, {"g": g, "np": np}) for g in sparse_and_dense)
    assert type(sparse) is type(dense)
    assert_array_equal(sparse, dense)


@pytest.mark.parametrize(
    "statement",
    [
        "g *= 0.1",
        "g *= np.float64(2)",
        "g *= np.arange(2)",
        "g /= 4",
        "g += 1",
        "g[3] = 0",
        "g[0] += 2",
        "g[3][0] = 7",
        "g[...] = 0",
        "g.fill(0)",
        "np.clip(g, 0, 0.1, out=g)",
        "np.add.at(g, [0, 0], 1)",
    ],
)
def test_a_row_gradient_changes_in_place_as_its_array(sparse_and_dense, statement):
    for g in sparse_and_dense:
        exec(statement, {"g": g, "np": np})
    assert_allclose(*sparse_and_dense, rtol=1e-6)
    W = np.zeros((4, 2))
    nl.SGD(1).update([W], [sparse_and_dense[0]])
    assert_allclose(-W, sparse_and_dense[1], rtol=1e-6)
    assert sparse_and_dense[0].dtype == np.float32


def test_scaling_each_gradient_in_place_scales_every_kind(rng):
    layers = nl.Embedding(np.ones((4, 2))), nl.Affine(np.ones((2, 3)), np.ones(3))
    layers[1].forward(layers[0].forward(np.array([1, 1])))
    layers[0].backward(layers[1].backward(rng.normal(size=(2, 3))))
    grads = nl.collect(*layers)[1]
    expected = [0.1 * np.array(g) for g in grads]
    for g in grads:
        g *= 0.1
    for g, scaled in zip(grads, expected, strict=True):
        assert scaled.any()
        assert_allclose(g, scaled)


def test_a_dense_adagrad_update_enters_at_most_six_of_our_functions():
    entered = set()

    def note(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith("nplayers"):
            entered.add(frame.f_code.co_name)

    W, optimizer = np.zeros(3), nl.Adagrad()
    optimizer.update([W], [np.ones(3)])
    sys.setprofile(note)
    optimizer.update([W], [np.ones(3)])
    sys.setprofile(None)
    assert "change" in entered and len(entered) <= 6


def test_whole_number_weights_are_refused_by_an_optimizer():
    with pytest.raises(nl.InputError, match="floats"):
        nl.SGD().update([np.array([1, 2])], [np.ones(2)])


OPTIMIZERS = {
    "sgd": lambda: nl.SGD(0.1),
    "adagrad": lambda: nl.Adagrad(0.1),
    "adagrad by row": lambda: nl.Adagrad(0.1, per_row=True),
    "adam": lambda: nl.Adam(0.1),
}


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_rules_equal_their_formulas(name, sparse, rng, monkeypatch):
    monkeypatch.setattr("nplayers.speed.shortcuts.BLOCK", 6)
    W, optimizer = rng.normal(size=(9, 3)), OPTIMIZERS[name]()
    expected, a, m, v = W.copy(), 0.1, 0, 0
    for t in (1, 2, 3):
        gradient = row_gradient(W, [0, 4, 4, 7, 8, 0], rng.normal(size=(6, 3)))
        g = np.array(copy.copy(gradient))
        optimizer.update([W], [gradient if sparse else g])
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


def test_the_checker_holds_a_samplers_draws_still(rng):
    loss = nl.SampledSoftmaxWithLoss(rng.normal(size=(50, 2)), nl.LogUniformSampler(50, 5, rng))
    assert max(nl.check_gradients(loss, np.ones((1, 2)), np.array([3])).values()) < 1e-6


def test_the_checker_refuses_a_forward_that_it_cannot_hold_still(rng):
    class Noisy(nl.ReLU):
        def forward(self, x):
            return x + rng.random()

    with pytest.raises(nl.InputError, match="at random"):
        nl.check_gradients(Noisy(), np.ones(2))


def test_the_checker_notices_a_missing_dx(rng):
    class Forgetful(nl.MatMul):
        def backward(self, dy):
            super().backward(dy)

    with pytest.raises(nl.GradientError, match="must return dx"):
        nl.check_gradients(Forgetful(rng.normal(size=(3, 2))), rng.normal(size=(4, 3)))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_checker_follows_weights_that_are_tied_by_a_transpose(rng, dtype):
    class Tied:
        def __init__(self, W, factor):
            self.layers, self.loss = [nl.MatMul(W), nl.MatMul(W.T)], nl.SoftmaxWithLoss()
            self.params, self.grads = nl.collect(*self.layers)
            self.factor = factor

        def forward(self, x, t):
            return self.loss.forward(self.layers[1].forward(self.layers[0].forward(x)), t)

        def backward(self, dout=1):
            self.layers[0].backward(self.factor * self.layers[1].backward(self.loss.backward(dout)))

    W, inputs = rng.normal(size=(2, 5, 3)).astype(dtype)[1], (np.eye(5), np.array([1, 1, 0, 4, 2]))
    assert max(nl.check_gradients(Tied(W, 1), *inputs).values()) < 1e-6
    with pytest.raises(nl.GradientError, match="is wrong"):
        nl.check_gradients(Tied(W, 2), *inputs)
