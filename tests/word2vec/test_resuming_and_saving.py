"""Runs with phrases, subwords or a start resume, replace and save as any other does."""

import copy
import csv
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nplayers import Callback, InputError
from nplayers.checkpoint import Checkpoint
from word2vec import Run, WordVectors, train
from word2vec.cli.training import CommandProgress
from word2vec.text.run_files import PHRASES, RESULTS, SUBWORDS

QUICK = {"dim": 8, "epochs": 2, "sample": 0, "batch": 128}
BOTH = {"phrases": True, "subwords": True}
FEATURES = {
    "phrases": {"phrases": True},
    "subwords": {"subwords": True, "workers": 2},
    "start": {"start": "start.bin"},
    "all": BOTH | {"start": "start.bin", "holdout": 0.1},
}


@pytest.fixture(autouse=True)
def blank_plots(monkeypatch):
    """Drawing loss.png would take most of these tests' time."""
    monkeypatch.setattr("word2vec.training.folder.plot_loss", lambda _: None)
    monkeypatch.setattr("word2vec.training.folder.save_figure", lambda _, path: path.touch())


@pytest.fixture(autouse=True)
def text(scratch, lines, run_folder):
    """It has a phrase, words that begin alike, and words that start.bin lacks."""
    added = [["new york", "walks", "walked", "walking"][i % 4] for i in range(120)]
    rows = [f"{' '.join(line)} {word}\n" for line, word in zip(lines, added, strict=False)]
    Path("text.txt").write_text("".join(rows))
    shutil.copy(run_folder / "vectors.bin", "start.bin")


def results(folder):
    """All that a run's folder holds, but for the seconds that were taken."""
    found = {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}
    rows = csv.DictReader(found["loss.csv"].decode().splitlines())
    found["loss.csv"] = [row | {"seconds": None} for row in rows]
    with np.load(Path(folder, "checkpoint.npz")) as arrays:
        found |= {name: arrays[name].tobytes() for name in arrays if name != "header"}
    about = Checkpoint(Path(folder, "checkpoint.npz")).about
    found["checkpoint.npz"] = about | {"files": sorted(about["files"])}
    return found


class Stop(Callback):
    def __init__(self, step):
        self.step = step

    def on_step(self, trainer):
        if trainer.position.step == self.step:
            signal.raise_signal(signal.SIGINT)


def stopped(out, step=3, **options):
    with pytest.raises(KeyboardInterrupt):
        train("text.txt", out, watch=Stop(step), **options)


@pytest.mark.parametrize("feature", FEATURES)
def test_a_stopped_run_resumes_to_the_same_bytes_without_its_start(feature):
    options = QUICK | FEATURES[feature]
    train("text.txt", "whole", **options)
    stopped("run", **options)
    os.remove("start.bin")
    train("text.txt", "run", resume=True)
    assert results("run") == results("whole")

    train("text.txt", "whole", resume=True, epochs=4)
    assert results("run")["vectors.bin"] != results("whole")["vectors.bin"]
    stopped("run", Checkpoint("run/checkpoint.npz").position.step + 2, resume=True, epochs=4)
    train("text.txt", "run", resume=True)
    assert results("run") == results("whole")


@pytest.mark.parametrize("flags", ["--phrases", "--subwords", "--start first"])
def test_the_same_command_resumes(cli, monkeypatch, flags):
    train("text.txt", "first", **QUICK | BOTH)
    command = ["train", "text.txt", "--dim", 8, "--epochs", 2, "--sample", 0, *flags.split()]
    listed = cli(*command, "--out", "whole").out
    assert all(str(path) in listed for path in Path("whole").iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(CommandProgress, "on_step", lambda _, trainer: Stop(3).on_step(trainer))
        assert cli(*command, "--out", "run").status == 130
    shutil.rmtree("first")
    assert "resuming from step 3" in cli(*command, "--out", "run", "--resume").err
    assert results("run") == results("whole")


@pytest.mark.parametrize("feature", ["phrases", "subwords", "start"])
def test_a_feature_cannot_be_taken_up_midway(feature):
    stopped("run", **QUICK)
    with pytest.raises(InputError, match=f"trained with {feature} = "):
        train("text.txt", "run", resume=True, **{feature: FEATURES[feature][feature]})


def test_overwriting_leaves_no_stale_file():
    train("text.txt", "run", **QUICK | BOTH)
    assert sorted(os.listdir("run")) == sorted([*RESULTS, PHRASES, SUBWORDS])
    train("text.txt", "run", overwrite=True, **QUICK)
    assert sorted(os.listdir("run")) == sorted(RESULTS)


@pytest.mark.parametrize("name", [PHRASES, SUBWORDS])
def test_a_users_file_of_such_a_name_is_never_lost(name):
    with_both = train("text.txt", "first", **QUICK | BOTH)
    train("text.txt", "run", **QUICK)
    stopped("run", overwrite=True, **QUICK | BOTH)
    Path("run", name).write_text("mine")
    attempts = [
        lambda: train("text.txt", "run", overwrite=True, resume=True),
        lambda: train("text.txt", "run", overwrite=True, **QUICK | BOTH),
        lambda: train("text.txt", "run", overwrite=True, start="first"),
        lambda: with_both.save("run", overwrite=True),
        lambda: Run.load("first").save("run", overwrite=True),
    ]
    for attempt in attempts:
        with pytest.raises(InputError, match=f"{name} is in the way"):
            attempt()
    train("text.txt", "run", overwrite=True, **QUICK)
    assert Path("run", name).read_text() == "mine"
    lexicon = WordVectors.load("run").lexicon
    assert lexicon.phrases is None and lexicon.ngrams is None


def test_queries_and_embed_find_a_phrase(cli):
    run = train("text.txt", "run", phrases=True, **QUICK)
    expected = run.vectors["new_york"]
    for vectors in (run.vectors, WordVectors.load("run"), Run.load("run").vectors):
        assert_array_equal(vectors["new york"], expected)
        assert_array_equal(vectors.embed(["New York!"], pre_normalize=False)[0], expected)
    assert cli("similar", "run", "New York").out == cli("similar", "run", "new_york").out != ""
    assert cli("predict", "run", "new york").out == cli("predict", "run", "new_york").out != ""
    Path("new.txt").write_text("New York\n")
    cli("embed", "run", "new.txt", "--out", "rows.npy", "--no-pre-normalize")
    assert_array_equal(np.load("rows.npy"), [expected])


@pytest.mark.parametrize("options", [{}, FEATURES["all"]], ids=["plain", "all"])
def test_a_saved_run_is_what_out_gives_and_trains_on_alike(cli, options):
    train("text.txt", "out", **QUICK | options)
    run = train("text.txt", **QUICK | options)
    run.save("fresh")
    copy.deepcopy(run).save("copied")
    copy.deepcopy(Run.load("fresh")).save("loaded")
    saved = ["fresh", "copied", "loaded"]
    assert all(results(folder) == results("out") for folder in saved)
    assert len(cli("compare", "out", *saved).out.splitlines()) == 5

    for folder in ("out", *saved):
        train("text.txt", folder, resume=True, epochs=3)
    assert all(results(folder) == results("out") for folder in saved)


@pytest.mark.parametrize("loaded", [False, True])
def test_saving_replaces_a_run_only_when_told_to(loaded):
    run = train("text.txt", "first", **QUICK)
    run = Run.load("first") if loaded else run
    train("text.txt", "other", **QUICK | BOTH)
    with pytest.raises(InputError, match="already holds a run"):
        run.save("other")
    expected = results("first")
    for folder in ("other", "first", "first"):
        run.save(folder, overwrite=True)
        assert results(folder) == expected and not Path(folder, "new-run").exists()


def test_a_loaded_run_keeps_its_tensorboard_log():
    pytest.importorskip("tensorboardX")
    train("text.txt", "run", tensorboard=True, **QUICK)
    names = sorted(os.listdir("run/tensorboard"))
    for folder in ("run", "copy"):
        Run.load("run").save(folder, overwrite=True)
        assert sorted(os.listdir(f"{folder}/tensorboard")) == names


def test_a_checkpoint_alone_is_saved_with_its_vectors():
    train("text.txt", "run", **QUICK | BOTH)
    os.mkdir("kept")
    shutil.copy("run/checkpoint.npz", "kept")
    Run.load("kept").save("saved")
    for name in ("vectors.bin", "vocabulary.txt", PHRASES, SUBWORDS):
        assert Path("saved", name).read_bytes() == Path("run", name).read_bytes()


def test_an_unfinished_run_is_saved_as_unfinished():
    train("text.txt", "whole", **QUICK | BOTH)
    stopped("run", **QUICK | BOTH)
    with pytest.warns(UserWarning, match="unfinished"):
        Run.load("run").save("saved")
    assert not Path("saved/vectors.bin").exists()
    train("text.txt", "saved", resume=True)
    assert results("saved") == results("whole")


def test_a_stored_run_of_format_1_can_be_saved(root):
    stored = root / "tests/fixtures/run_format_1"
    Run.load(stored).save("saved")
    assert Path("saved/vectors.bin").read_bytes() == (stored / "vectors.bin").read_bytes()
    assert_array_equal(Run.load("saved").W_in, Run.load(stored).W_in)


def test_a_loaded_run_is_not_saved_from_a_folder_that_has_moved_on():
    train("text.txt", "run", **QUICK)
    run = Run.load("run")
    train("text.txt", "run", resume=True, epochs=3)
    with pytest.raises(InputError, match="changed or gone"):
        run.save("saved")
    assert not Path("saved").exists()


def test_a_copy_of_a_run_has_weights_of_its_own():
    run = train("text.txt", workers=2, **QUICK | BOTH)
    twin = copy.deepcopy(run)
    assert twin.predict("walks") == run.predict("walks")
    twin.subwords.G[...] = 0
    assert twin.predict("walks") != run.predict("walks")
    assert_array_equal(run.export().matrix, run.vectors.matrix)
