import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import Callback, InputError
from nplayers.checkpoint import Checkpoint
from word2vec import Run, WordVectors, train
from word2vec.text.run_files import RESULTS
from word2vec.training import machine
from word2vec.training.recipes import RECIPES, Recipe


def contents(folder):
    return {
        path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).glob("*.*")
    }


def outcome(folder):
    """The vectors and the history, without its seconds."""
    rows = [line.split(",")[:5] for line in Path(folder, "loss.csv").read_text().splitlines()]
    return Path(folder, "vectors.bin").read_bytes(), rows


def assert_learned(vectors, topics):
    for topic in topics:
        for word in topic:
            assert {near for near, _ in vectors.most_similar(word, topn=5)} == set(topic) - {word}


def press_ctrl_c_at(step):
    class Press(Callback):
        def on_step(self, trainer):
            if trainer.position.step == step:
                signal.raise_signal(signal.SIGINT)

    return lambda run, corpus: Press()


@pytest.mark.parametrize(("model", "loss"), RECIPES)
def test_every_model_and_loss_learns(model, loss, lines, topics):
    run = train(iter(lines), model=model, loss=loss, epochs=4)  # read once, trained four times
    assert_learned(run.vectors, topics)
    assert run.history[-1]["epoch"] == 4 and run.history[-1]["running"] < run.history[0]["loss"]
    assert {word for word, _ in run.predict("cat", 6)} == set(topics[0])
    assert not os.listdir()


@pytest.mark.parametrize("workers", [2, 8, 16])
def test_workers_repeat_exactly_and_agree_with_one(lines, workers):
    def matrix(n):
        return train(lines, dim=8, epochs=2, batch=2048, workers=n).vectors.matrix

    assert_array_equal(matrix(workers), matrix(workers))
    assert_allclose(matrix(workers), matrix(1), atol=1e-3)


def test_the_command_reports_and_writes(cli, corpus, topics):
    result = cli("train", corpus, "--dim", 8, "--epochs", 3)
    assert result.status == 0 and "red -> " in result.out and "\r" not in result.err
    for expected in ("18 distinct", "epochs 3", "sample ", "batch ", "words/s", "loss "):
        assert expected in result.err
    assert sorted(os.listdir("runs/corpus-1")) == sorted(RESULTS)
    assert Path("runs/corpus-1/loss.csv").read_text().startswith("step,epoch,loss,")
    vectors = WordVectors.load("runs/corpus-1")
    assert Path("runs/corpus-1/vocabulary.txt").read_text().split() == vectors.words
    assert_array_equal(Run.load("runs/corpus-1").vectors.matrix, vectors.matrix)
    assert_learned(vectors, topics)


def test_an_earlier_run_is_kept_unless_told(cli, corpus):
    quick = ("train", corpus, "--epochs", 1)
    assert cli(*quick).status == cli(*quick).status == 0 and Path("runs/corpus-2").is_dir()
    before = contents("runs/corpus-1")
    assert "--overwrite" in cli.refuses(*quick, "--out", "runs/corpus-1")
    assert cli("train", corpus, "--out", "runs/corpus-1", "--resume").status == 0
    assert contents("runs/corpus-1") == before
    assert cli(*quick, "--out", "runs/corpus-1", "--overwrite", "--dim", 3).status == 0
    assert WordVectors.load("runs/corpus-1").matrix.shape == (18, 3)


@pytest.mark.parametrize(
    "option", ["dim", "window", "epochs", "candidates", "batch", "workers", "lr"]
)
@pytest.mark.parametrize("value", ["0", "-1", "nan", "inf", "x"])
def test_impossible_settings_are_refused_before_the_corpus_is_read(cli, option, value):
    assert f"--{option}" in cli.refuses("train", "missing.txt", f"--{option}={value}")


def test_an_unwritable_folder_is_refused_before_the_corpus_is_read(cli, corpus):
    assert "cannot write" in cli.refuses("train", "missing.txt", "--out", f"{corpus}/run")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, [], "no such file"),
        ("", [], "no words"),
        (" \n.\n", [], "no words"),
        ("two words", [], "--min-count"),
        ("echo " * 99, [], "--min-count"),
        ("one\nword\n" * 9, [], "--join-lines"),
        ("a b " * 9, ["--sample", "1e-12"], "--sample"),
    ],
)
def test_corpora_with_nothing_to_learn(cli, text, options, message):
    if text is not None:
        Path("text.txt").write_text(text)
    result = cli("train", "text.txt", *options)
    assert result.status == 1 and message in result.err.splitlines()[-1]
    assert not list(Path().glob("runs/*/*"))


def test_two_words_seen_once_train_with_more_candidates_than_words():
    run = train([["two", "words"]], min_count=1)
    [(word, chance)] = run.predict("two", 1)
    assert word == "words" and chance > 0.8


def test_jobs_too_large_are_refused(lines, monkeypatch):
    monkeypatch.setattr("word2vec.training.limits.MOST_SCORES", 10_000)
    with pytest.raises(InputError, match="`loss='sampled-softmax'`"):
        train(lines, loss="softmax")
    monkeypatch.setattr("word2vec.training.machine.memory", lambda: 1e6)
    with pytest.raises(InputError, match="lower `dim`"):
        train(lines, dim=10_000)


def test_a_word_that_cannot_be_saved_is_refused_before_training():
    with pytest.raises(InputError, match="'new york '"):
        train([["new york ", "paris"]] * 5, "run")
    assert not os.listdir()


@pytest.mark.parametrize("lr", ["1e30", "1000"])
def test_a_rate_far_too_large(cli, corpus, lr):
    result = cli("train", corpus, "--out", "run", "--lr", lr)
    assert result.status == 1 and "at step" in result.err and "learning rate" in result.err
    assert np.isfinite(Checkpoint("run/checkpoint.npz").array("param_0")).all()
    assert not Path("run/vectors.bin").exists()


def test_tied_counts_give_the_same_bytes_under_any_hash_seed():
    Path("ties.txt").write_text("a b c d e f g h\n" * 5)
    for seed in "12":
        command = [sys.executable, "-m", "word2vec", "train", "ties.txt", "--out", seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert outcome("1") == outcome("2")


@pytest.mark.filterwarnings("ignore:.*holds no checkpoint")
@pytest.mark.parametrize("workers", [1, 2])
def test_stopped_and_resumed(lines, workers):
    options = {"dim": 8, "epochs": 3, "batch": 256, "workers": workers}
    last = train(lines, "whole", **options).history[-1]["step"]
    for step in (1, last // 2, last):
        with pytest.raises(KeyboardInterrupt):
            train(lines, "parts", resume=True, watch=press_ctrl_c_at(step), **options)
        assert Checkpoint("parts/checkpoint.npz").position.step == step
    train(lines, "parts", resume=True)
    assert outcome("parts") == outcome("whole")


@pytest.mark.filterwarnings("ignore:.*holds no checkpoint")
@pytest.mark.skipif(os.name == "nt", reason="no SIGKILL")
def test_killed_again_and_again(corpus, rng):
    options = {"dim": 8, "epochs": 40, "batch": 256, "workers": 2}
    often = (
        "from nplayers.checkpoint import SaveCheckpoints as S; S.__init__.__defaults__ = (0.01,)"
    )
    program = f"{often}; import word2vec; print(flush=True); "
    program += f"word2vec.train('{corpus}', 'parts', resume=True, **{options})"
    for delay in rng.uniform(0, 0.25, 6):
        with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
    train(corpus, "parts", resume=True, **options), train(corpus, "whole", **options)
    assert outcome("parts") == outcome("whole")


def test_an_overwritten_run_stays_whole_until_the_new_one_is_finished(lines):
    train(lines, "run", epochs=1)
    before = contents("run")
    with pytest.raises(InputError, match="learning rate"):
        train(lines, "run", overwrite=True, lr=1e30)
    with pytest.raises(KeyboardInterrupt):
        train(lines, "run", overwrite=True, dim=3, epochs=2, watch=press_ctrl_c_at(5))
    assert contents("run") == before
    train(lines, "run", resume=True, overwrite=True), train(lines, "whole", dim=3, epochs=2)
    assert outcome("run") == outcome("whole") and sorted(os.listdir("run")) == sorted(RESULTS)


def test_a_run_inside_its_corpus_resumes_and_keeps_its_tests(corpus):
    Path(".pairs").write_text("cat dog 9\ncat red 1\n")
    train(".", ".", epochs=1, evaluate=Path(".pairs"))
    assert train(".", ".", epochs=2, resume=True).history[-1][".pairs"] == pytest.approx(1)


def test_only_epochs_may_grow(lines):
    rates = []

    class Watch(Callback):
        def on_step(self, trainer):
            rates.append(trainer.optimizer.lr)

    first = train(lines, "run", dim=8, epochs=2, lr=0.2)
    before = contents("run")
    for source, options in ((lines[1:], {}), (lines, {"dim": 9}), (lines, {"epochs": 1})):
        with pytest.raises(InputError, match="was trained"):
            train(source, "run", resume=True, **options)
    assert contents("run") == before
    more = train(lines, "run", resume=True, epochs=3, watch=lambda *_: Watch())
    assert more.history[: len(first.history)] == first.history and more.history[-1]["epoch"] == 3
    assert rates[0] == 0.2 and rates[-1] < 0.02


def test_a_full_disk_or_a_damaged_checkpoint_costs_nothing(cli, corpus, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    train(corpus, "run", epochs=1)
    before, more = contents("run"), ("train", corpus, "--out", "run", "--resume", "--epochs", 2)
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in cli.refuses(*more) and contents("run") == before
    Path("run/checkpoint.npz").write_bytes(before["checkpoint.npz"][0][:-99])
    before = contents("run")
    assert "damaged" in cli.refuses(*more) and contents("run") == before


def test_scores_are_recorded_after_each_epoch(lines):
    Path("=pairs.txt").write_text("cat dog 9\ncat red 1\none two 8\none cow 2\n")
    run = train(lines, "run", epochs=2, evaluate=["=pairs.txt"])
    assert [row["epoch"] for row in run.history if row.get("=pairs.txt", 0) > 0.5] == [1, 2]
    assert Path("run/loss.csv").read_text().splitlines()[0].endswith(",'=pairs.txt")


def test_a_watcher_sees_the_vectors_of_the_moment_and_the_last_are_saved(lines):
    seen = []

    class Look(Callback):
        def __init__(self, run, corpus):
            self.run = run

        def on_start(self, trainer):
            self.run.predict("cat")
            seen.append(self.run.vectors["cat"])

        on_epoch = on_start

    train(lines, "watched", epochs=2, watch=Look), train(lines, "unwatched", epochs=2)
    assert outcome("watched") == outcome("unwatched")
    assert not np.allclose(seen[0], seen[1]) and not np.allclose(seen[1], seen[2])
    assert_array_equal(seen[2], WordVectors.load("watched")["cat"])


def test_a_trees_default_rate_suits_long_vectors(rng):
    text = [[f"w{i}" for i in rng.zipf(1.2, 20_000) % 2000]]
    history = train(text, model="cbow", loss="hierarchical", dim=1000, epochs=2).history
    assert history[-1]["running"] < 1.05 * history[0]["loss"]


def test_retuning_changes_no_stored_run(lines, monkeypatch):
    options = {"dim": 8, "epochs": 3, "batch": 256}
    train(lines, "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        train(lines, "parts", watch=press_ctrl_c_at(5), **options)
    other = Recipe(9, 9, 9, 9, 9, 0.1, 0.1, 0.1, 7, 1, output_weight=0.1)
    monkeypatch.setitem(RECIPES, ("skip-gram", "sampled-softmax"), other)
    train(lines, "parts", resume=True, epochs=None)
    assert outcome("parts") == outcome("whole")
    assert_array_equal(Run.load("whole").vectors.matrix, WordVectors.load("whole").matrix)


def test_a_containers_limits_are_honoured(monkeypatch, tmp_path):
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    cores, memory = machine.cores(), machine.memory()
    Path("cpu.max").write_text("max 100000\n"), Path("memory.max").write_text("max\n")
    assert (machine.cores(), machine.memory()) == (cores, memory)
    Path("cpu.max").write_text("50000 100000\n"), Path("memory.max").write_text("4096\n")
    assert machine.cores() == 1 and machine.memory() == (4096 if os.name != "nt" else memory)
