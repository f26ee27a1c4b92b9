"""What watches a Trainer: the held-out loss, and `Progress`."""

import re
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers.tools import notebook
from word2vec import CBOW


def make(loss=nl.FullSoftmaxWithLoss, **options):
    rng = np.random.default_rng(0)
    W_in, W_out = rng.normal(size=(2, 9, 4))
    return nl.Trainer(CBOW(W_in, loss(W_out)), nl.SGD(0.5), rng=rng, **options)


def sampled(W):
    return nl.NegativeSamplingLoss(W, nl.UnigramSampler(np.ones(9), 3, np.random.default_rng(1)))


@pytest.fixture
def data(rng):
    return rng.integers(9, size=(80, 2)), rng.integers(9, size=80)


@pytest.fixture
def held(rng):
    return rng.integers(9, size=(7, 2)), rng.integers(9, size=7)


def test_the_held_out_loss_is_the_mean_over_all_its_examples(data, held):
    trainer = make()
    trainer.fit(*data, 2, batch_size=2, eval_interval=1, holdout=held)
    assert_allclose(trainer.history[-1]["holdout"], trainer.model.forward(*held))
    steps = [row["step"] for row in trainer.history if "holdout" in row]
    assert steps == [*range(1, 40, 4), 40, *range(41, 80, 4), 80]


@pytest.mark.parametrize("workers", [1, 2])
def test_measuring_changes_no_training_draw(data, held, workers):
    measured, plain = make(sampled, workers=workers), make(sampled, workers=workers)
    measured.fit(*data, 2, 8, eval_interval=1, holdout=held)
    plain.fit(*data, 2, 8, eval_interval=1)
    assert measured.loss_list == plain.loss_list
    assert_array_equal(measured.model.params[0], plain.model.params[0])


def test_the_candidates_are_the_same_every_time(data, held):
    trainer = make(sampled)
    trainer.optimizer.lr = 0
    trainer.fit_stream([data] * 5, eval_interval=1, holdout=iter([held]))
    assert len(set(trainer.loss_list)) == 5
    assert [row["holdout"] for row in trainer.history] == [trainer.history[0]["holdout"]] * 5


def test_held_out_examples_of_the_wrong_shape_are_refused(data, held):
    x, t = held
    for holdout, why in [(0.1, "pair"), ((x, t[1:]), "6 targets"), ((x[:0], t[:0]), "no examples")]:
        with pytest.raises(nl.InputError, match=why):
            make().fit(*data, holdout=holdout)
    for holdout, why in [(held, "list of batches"), (lambda epoch: [held], "batches themselves")]:
        with pytest.raises(nl.InputError, match=why):
            make().fit_stream([data], holdout=holdout)


def test_progress_gives_ten_lines_and_counts_on_in_a_second_fit(data, held, capsys):
    trainer = make(callbacks=[nl.Progress()])
    trainer.fit(*data, 30, holdout=held)
    row = trainer.history[-1]
    trainer.fit(*data, 2)
    out, err = capsys.readouterr()
    expected = [f"{epoch}/30" for epoch in range(3, 31, 3)] + ["31/32", "32/32"]
    assert re.findall(r"epoch (\S+)", err) == expected
    assert f"30/30  100%  loss {row['running']:.3f}  holdout {row['holdout']:.3f}" in err
    assert out == ""


@pytest.mark.parametrize(("pause", "rows_drawn"), [(0, [1, 2, 3, 4]), (1e9, [4])])
def test_in_a_notebook_one_curve_grows(data, monkeypatch, capsys, pause, rows_drawn):
    shown, updates = [], []

    def display(figure, display_id):
        shown.append(figure)
        return SimpleNamespace(update=updates.append)

    ipython = SimpleNamespace(
        version_info=(9, 0),  # matplotlib asks for it
        get_ipython=lambda: SimpleNamespace(kernel=None),
        display=SimpleNamespace(display=display),
    )
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    monkeypatch.setattr(notebook, "SHORTEST_PAUSE", pause)
    monkeypatch.setattr(notebook, "PAUSE_FOR_DRAWING", 0)
    trainer = make(callbacks=[nl.Progress()])
    trainer.fit(*data, 1, 20, eval_interval=1)
    curves = [figure.axes[0].lines[0].get_ydata().tolist() for figure in shown + updates]
    assert curves == [trainer.loss_list[:rows] for rows in rows_drawn]
    assert len(shown) == 1 and capsys.readouterr().err == ""
