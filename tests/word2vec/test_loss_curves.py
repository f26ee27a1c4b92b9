"""`plot_loss` on runs and trainers, and what the figure says of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers.tools import plotting
from word2vec import CBOW, Run, SkipGram, train
from word2vec.plots import plot_loss

DIFFER = "These losses are not comparable: the runs differ in "


class Scaled(nl.NegativeSampling):
    def __init__(self, factor):
        super().__init__()
        self.kept_under_another_name = factor

    def forward(self, s, c):
        return super().forward(s, c) * self.kept_under_another_name

    def backward(self, dL):
        return super().backward(dL * self.kept_under_another_name)


def scaled(factor):
    return lambda W, sampler: nl.SampledLoss(W, sampler, Scaled(factor))


def powered(power):
    return lambda W, sampler: nl.NegativeSamplingLoss(W, nl.Sampler(sampler.q**power, 48))


@pytest.fixture
def quick(lines):
    def run(text=lines, **options):
        return train(text, **{"dim": 4, "epochs": 1, "sample": 0, "batch": 256} | options)

    return run


def fitted(model=CBOW, loss=nl.NegativeSamplingLoss, candidates=3, batch_size=4, dim=2):
    rng = np.random.default_rng(dim)
    W_in, W_out = rng.normal(size=(2, 9, dim))
    layer = loss(W_out, nl.UnigramSampler(np.ones(9), candidates, rng))
    trainer = nl.Trainer(model(W_in, layer), nl.SGD(0.1))
    trainer.fit(rng.integers(9, size=(12, 2)), rng.integers(9, size=12), 2, batch_size)
    return trainer


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def caution(*runs):
    return plot_loss(runs).axes[0].get_title().replace("\n", " ")


def test_the_held_out_loss_is_dashed_in_its_runs_colour(quick):
    run = quick(holdout=0.2)
    measured = [[row["progress"], row["holdout"]] for row in run.history if "holdout" in row]
    both = plot_loss({"plain": quick(), 0.2: run}, "epochs")
    for figure, colour in ((both, "C1"), (run.plot("epochs"), "C0")):
        [panel] = figure.axes
        [dashed] = [line for line in panel.lines if line.get_linestyle() == "--"]
        assert_array_equal(dashed.get_xydata(), measured)
        assert dashed.get_color() == colour
    assert legend(both) == ["plain", "0.2", "held out", "untrained"]


def test_smoothing_keeps_the_step_between_epochs():
    epoch = np.repeat([1, 2, 3], 20)
    run = {"step": np.arange(1, 61), "epoch": epoch, "loss": 5.0 - epoch}
    smoothed = plotting.plot_loss({"run": run}, smooth=0.5).axes[0].lines[1]
    assert_allclose(smoothed.get_ydata(), run["loss"])


def test_each_curve_gets_a_label_of_its_own(quick, run_folder):
    trainer = fitted()
    figure = plot_loss([quick(lr=0.1), quick(lr=0.2), trainer, trainer, run_folder])
    labels = ["lr 0.1", "lr 0.2", "CBOW, SGD (1)", "CBOW, SGD (2)", str(run_folder), "untrained"]
    assert legend(figure) == labels
    assert_array_equal(plot_loss(trainer).axes[0].lines[0].get_ydata(), trainer.loss_list)
    with pytest.raises(nl.InputError, match="Runs and Trainers, not a float"):
        plot_loss(trainer.loss_list)


def test_the_figure_says_in_what_runs_differ(quick, lines, run_folder):
    run = quick()
    assert caution(run, quick(dim=6, seed=2), run_folder, Run.load(run_folder)) == ""
    assert caution(run, quick(lines[1:], window=2)) == DIFFER + "corpus, window"
    assert caution(run_folder, quick(loss="negative")) == DIFFER + "kind of loss"
    assert caution(quick(loss="softmax", candidates=3), quick(loss="softmax")) == ""


@pytest.mark.parametrize("own", [scaled, powered])
def test_own_losses_are_told_apart_by_what_they_are_made_of(quick, own):
    run = quick(loss=own(1), out="own")
    assert caution(run, quick(loss=own(1), lr=0.1, dim=6)) == ""
    assert caution(run, quick(loss=own(2))) == DIFFER + "kind of loss"
    assert caution(run, "own").endswith("may not be comparable: a folder only names your own loss")


def test_trainers_are_told_apart_by_their_layers(quick):
    trainer = fitted()
    assert caution(trainer, fitted(batch_size=5, dim=3)) == ""
    assert caution(trainer, fitted(SkipGram)) == DIFFER + "model"
    assert caution(trainer, fitted(loss=nl.SampledSoftmaxWithLoss)) == DIFFER + "kind of loss"
    assert caution(trainer, fitted(candidates=5)) == DIFFER + "candidates"
    assert "may not be comparable: a Trainer" in caution(trainer, quick())
