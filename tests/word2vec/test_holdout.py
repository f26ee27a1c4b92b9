"""Text that is never trained on, and its loss."""

import shutil
import signal
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from word2vec import CBOW, Run, read_corpus, train
from word2vec.plots.loss_files import read_loss
from word2vec.training import holdout

QUICK = {"dim": 8, "epochs": 2, "sample": 0, "batch": 128, "holdout": 0.2}


class PlainCBOW(CBOW):
    def forward(self, contexts, target):
        return super().forward(contexts, target)


def lines_of(corpus):
    words = [*corpus.vocabulary.words, "\n"]
    text = " ".join(words[word_id] for word_id in corpus.ids)
    return [line.split() for line in text.split("\n") if line.strip()]


def held_out_losses(run):
    return {row["step"]: row["holdout"] for row in run.history if "holdout" in row}


def test_short_lines_go_whole_to_one_side(lines):
    training, held = map(lines_of, holdout.split(read_corpus(lines), 0.2))
    assert sorted(training + held) == sorted(lines)
    assert len(held) == pytest.approx(120, abs=2)


def test_a_long_line_gives_blocks_from_all_over_and_no_new_neighbours():
    ids = np.arange(20_000, dtype=np.int32)
    is_held = holdout._choose(ids, 0.1)
    assert_allclose(is_held.reshape(4, -1).mean(axis=1), 0.1, atol=0.025)
    for side in (is_held, ~is_held):
        chosen = holdout._only(ids, side)
        assert_array_equal(chosen[chosen >= 0], ids[side])
        assert all(b == a + 1 for a, b in pairwise(chosen) if min(a, b) >= 0)


def test_a_word_that_is_only_held_out_gets_no_vector():
    text = [["a", f"only{number}", "b"] for number in range(50)]
    training, held = holdout.split(read_corpus(text, min_count=1), 0.2)
    assert lines_of(held) == [["a", "b"]] * 10
    assert all(line in text for line in lines_of(training))
    run = train(text, min_count=1, **QUICK)
    assert set(run.vectors.words) == {word for line in lines_of(training) for word in line}


@pytest.mark.parametrize("model", ["skip-gram", "cbow", PlainCBOW])
@pytest.mark.parametrize("loss", ["sampled-softmax", "negative", "hierarchical", "softmax"])
def test_it_is_on_the_training_losses_scale_and_changes_no_draw(lines, model, loss, monkeypatch):
    run = train(lines, model=model, loss=loss, **QUICK)
    first, last = run.history[0], run.history[-1]
    assert last["holdout"] < 0.9 * first["loss"]
    assert last["holdout"] == pytest.approx(last["running"], rel=0.1)
    monkeypatch.setattr(holdout, "fixed_batches", lambda *_: None)
    assert_array_equal(train(lines, model=model, loss=loss, **QUICK).W_in, run.W_in)


def test_noise_is_memorised_and_the_held_out_loss_shows_it(rng):
    noise = rng.integers(200, size=(300, 8)).tolist()
    run = train(noise, **QUICK | {"dim": 50, "epochs": 15})
    first, last = run.history[0], run.history[-1]
    assert last["running"] < first["loss"] - 0.5
    assert last["holdout"] > first["holdout"] + 0.2


def test_every_seed_is_measured_on_the_same_batches(lines):
    training, held = holdout.split(read_corpus(lines), 0.2)
    runs = [train(training, seed=seed, dim=2, epochs=1) for seed in (1, 2)]
    np.testing.assert_equal(*(holdout.fixed_batches(run, held) for run in runs))


@pytest.mark.parametrize("step", [1, 9, 30])
def test_a_resumed_run_is_the_same(lines, step):
    class PressCtrlC(nl.Callback):
        def on_step(self, trainer):
            if trainer.position.step == step:
                signal.raise_signal(signal.SIGINT)

    whole = train(lines, **QUICK)
    with pytest.raises(KeyboardInterrupt):
        train(lines, "parts", watch=PressCtrlC(), **QUICK)
    parts = train(lines, "parts", resume=True)
    assert_array_equal(parts.vectors.matrix, whole.vectors.matrix)
    assert held_out_losses(parts) == held_out_losses(whole)


def test_it_cannot_begin_in_a_run_that_had_none(root):
    shutil.copytree(root / "tests/fixtures/stopped_skip-gram_format_2", "run")
    text = [line.split() for line in Path("run/text.txt").read_text().splitlines()]
    with pytest.raises(nl.InputError, match="holdout = None, not 0.1"):
        train(text, "run", resume=True, holdout=0.1)
    assert train(text, "run", resume=True, holdout=0).settings.holdout is None


def test_the_command_shows_it_and_writes_it(cli, corpus):
    result = cli("train", corpus, "--holdout", 0.2, "--epochs", 2, "--dim", 8, "--out", "run")
    losses = list(held_out_losses(Run.load("run")).values())
    column = read_loss("run")["holdout"]
    assert_allclose(column[~np.isnan(column)], losses, rtol=1e-6)
    assert f"holdout {losses[-1]:.3f}" in result.err


def test_a_side_without_pairs_is_refused(cli, corpus):
    assert "raise --holdout" in cli.refuses("train", corpus, "--holdout", 1e-9, "--out", "run")
    assert "from 0 to 0.5" in cli.refuses("train", corpus, "--holdout", 10, "--out", "run")
    with pytest.raises(nl.InputError, match="left to train on"):
        train([["a"], ["a", "b"], ["b"]], min_count=1, holdout=0.5)
