import importlib

import numpy as np
import pytest

from word2vec import WordVectors
from word2vec.evaluation import load_test


@pytest.fixture
def module(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "scripts/benchmarks")
    return importlib.import_module


def test_a_target_is_judged_by_medians(module):
    targets = module("targets")
    target = targets.Target("t", "wiki", "", "sg=1", speed=2, lead=1, most_behind=3)
    runs = [(10, [50, 40]), (99, [50, 42]), (11, [0, 42])], [(33, [44, 46])]
    records = [
        {"job": job, "seconds": seconds, "MB": 1, "scores": scores, "mean": sum(scores) / 2}
        for job, results in zip(target.jobs, runs, strict=True)
        for seconds, scores in results
    ]
    _, measured, met = targets.compare(target, *targets.summarise(records).values())
    assert (measured, met) == ("3.00x, mean +0.00, worst test -4.0", "**no**")


def test_films_are_found_among_the_twenty_nearest(module):
    angles = np.arange(40) / 40
    vectors = WordVectors([str(i) for i in range(40)], np.c_[np.cos(angles), np.sin(angles)])
    history = ["39", *"01234", "24", "25", "unknown"]
    assert module("_quality").films_found([history], vectors) == 50


def test_a_step_can_be_timed_where_a_whole_run_would_be_refused(module, monkeypatch):
    monkeypatch.setattr("word2vec.training.limits.MOST_SCORES", 1)
    steps = module("_steps")
    assert steps.seconds_a_word(steps.zipf_corpus(50, 5000), 0, loss="softmax", sample=0) > 0


def test_a_pair_with_an_unseen_word_counts_as_unrelated(module, tmp_path):
    vectors = WordVectors(["east", "northeast", "west"], np.array([[1, 0], [1, 1], [-1, 0]]))
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("east\tnortheast\t3\neast\tunseen\t1\neast\twest\t2\n")
    quality = module("_quality")
    assert quality.percent_with_unseen(load_test(pairs), vectors) == pytest.approx(50)
