"""Nothing in a run's folder is lost: not the user's files, and not an earlier run."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nplayers import Callback, InputError
from nplayers.checkpoint import Checkpoint
from word2vec import Run, WordVectors, train
from word2vec.text.run_files import RESULTS

QUICK = {"dim": 4, "epochs": 2, "sample": 0}


def tree(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def put(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def at_step(step, action):
    class At(Callback):
        def on_step(self, trainer):
            if trainer.position.step == step:
                action()

    return lambda run, corpus: At()


def stopped(lines, *, step=5, by=signal.SIGINT, **options):
    with pytest.raises(KeyboardInterrupt):
        train(lines, "run", watch=at_step(step, lambda: signal.raise_signal(by)), **options)


@pytest.mark.parametrize("earlier_run", [False, True])
@pytest.mark.parametrize("tensorboard", [False, True])
def test_overwriting_leaves_other_peoples_files(lines, earlier_run, tensorboard):
    if tensorboard:
        pytest.importorskip("tensorboardX")
    if earlier_run:
        train(lines, "run", tensorboard=tensorboard, **QUICK)
    names = ["embeddings.txt", "tensorboard/events.out.tfevents.1.host", "tensorboard/a/b"]
    for name in [*names, "new-run/notes.txt"]:
        put(f"run/{name}")
    train(lines, "run", overwrite=True, tensorboard=tensorboard, **QUICK | {"dim": 3})
    assert [name for name, data in sorted(tree("run").items()) if data == b"mine"] == sorted(
        [*names, "new-run/notes.txt"]
    )
    assert WordVectors.load("run").matrix.shape == (18, 3)
    assert len(list(Path("run").glob("tensorboard/*.nplayers"))) == tensorboard


@pytest.mark.parametrize("name", ["vocabulary.txt", "vectors.bin", "loss.csv"])
@pytest.mark.parametrize("option", [{}, {"overwrite": True}, {"resume": True}])
def test_a_file_that_no_run_wrote_is_never_replaced(lines, name, option):
    put(f"run/{name}")
    with pytest.raises(InputError, match=f"{name} is in the way") as error:
        train(lines, "run", **option)
    assert "overwrite" not in str(error.value) and tree("run") == {name: b"mine"}


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_a_linked_tensorboard_folder_stays_a_link_with_one_runs_files(lines):
    pytest.importorskip("tensorboardX")
    Path("elsewhere").mkdir(), Path("run").mkdir()
    Path("run/tensorboard").symlink_to("../elsewhere")
    train(lines, "run", tensorboard=True, **QUICK)
    train(lines, "run", overwrite=True, tensorboard=True, **QUICK | {"dim": 3})
    assert np.loadtxt("elsewhere/vectors.tsv").shape == Run.load("run").W_in.shape == (18, 3)
    train(lines, "run", overwrite=True, **QUICK)
    assert Path("run/tensorboard").is_symlink() and not os.listdir("elsewhere")


def test_a_stored_run_of_format_1_can_be_overwritten(root, lines):
    shutil.copytree(root / "tests/fixtures/run_format_1", "run")
    put("run/tensorboard/log"), put("run/embeddings.txt")
    train(lines, "run", overwrite=True, **QUICK)
    assert sorted(tree("run")) == sorted([*RESULTS, "tensorboard/log", "embeddings.txt"])
    assert len(Run.load("run").vocabulary) == 18


def test_a_plain_resume_goes_on_with_the_finished_run_and_not_an_abandoned_one(lines):
    train(lines, "run", **QUICK)
    stopped(lines, overwrite=True, dim=8)
    with pytest.warns(UserWarning, match="unfinished replacement"):
        run = train(lines, "run", resume=True, epochs=3)
    assert WordVectors.load("run").matrix.shape == (18, 4) and run.history[-1]["epoch"] == 3


def test_a_replacement_that_was_stopped_while_moving_in_is_completed(lines, monkeypatch):
    def fail_at_the_checkpoint(source, target):
        if source.name == "checkpoint.npz":
            raise KeyboardInterrupt
        source.replace(target)

    train(lines, "run", **QUICK)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("word2vec.training.folder._move", fail_at_the_checkpoint)
        train(lines, "run", overwrite=True, **QUICK | {"dim": 3})
    train(lines, "run", resume=True)
    assert Run.load("run").W_in.shape == WordVectors.load("run").matrix.shape == (18, 3)
    assert sorted(tree("run")) == sorted(RESULTS)


def test_a_second_run_is_refused_at_once_and_a_killed_one_leaves_no_lock(corpus):
    program = "import word2vec; word2vec.train((print(flush=True) or input() for _ in 'a'), 'run')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as first:
        first.stdout.readline()
        for option in ({}, {"overwrite": True}, {"resume": True}):
            with pytest.raises(InputError, match="another run is at work"):
                train("missing.txt", "run", **option)
        first.kill()
    train(corpus, "run", **QUICK)
    assert sorted(tree("run")) == sorted(RESULTS)


def test_sigterm_saves_as_ctrl_c_does(lines):
    stopped(lines, step=7, by=signal.SIGTERM, **QUICK)
    assert Checkpoint("run/checkpoint.npz").position.step == 7
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_an_unfinished_run_says_how_far_it_came_and_an_untrained_one_is_refused(lines, cli):
    stopped(lines, **QUICK)
    progress = Checkpoint("run/checkpoint.npz").position.progress
    assert f"unfinished, at {progress:.2f} of 2 epochs" in cli("predict", "run", "cat").err
    with pytest.raises(ZeroDivisionError):
        train(lines, "early", watch=at_step(1, lambda: 1 / 0))
    assert "untrained" in cli.refuses("similar", "early", "cat", "--table", "input")


def test_running_out_of_memory_is_not_called_damage(run_folder, monkeypatch):
    def too_large(*_, **__):
        raise MemoryError

    monkeypatch.setattr(np, "load", too_large)
    with pytest.raises(MemoryError):
        Run.load(run_folder)


@pytest.fixture
def hold(monkeypatch):
    """`hold(name)` keeps a file open as a spreadsheet on Windows does, until `hold(None)`."""
    held = [None]
    real_open, real_replace = open, Path.replace

    def refuse_if_held(path):
        if Path(path).name == held[0]:
            raise PermissionError(13, "Permission denied", str(path))

    def guarded_open(path, mode="r", *args, **options):
        if "a" in mode:
            refuse_if_held(path)
        return real_open(path, mode, *args, **options)

    def guarded_replace(source, target):
        refuse_if_held(target)
        return real_replace(source, target)

    monkeypatch.setattr("builtins.open", guarded_open)
    monkeypatch.setattr(Path, "replace", guarded_replace)
    return lambda name: held.__setitem__(0, name)


def steps_in(path):
    return [int(line.split(",")[0]) for line in Path(path).read_text().splitlines()[1:]]


def test_an_open_loss_file_catches_up_while_training_goes_on(lines, hold):
    seen = {}

    class Spreadsheet(Callback):
        def on_step(self, trainer):
            seen[trainer.position.step] = steps_in("run/loss.csv")
            hold("loss.csv" if 3 <= trainer.position.step < 8 else None)

    train(lines, "run", watch=lambda *_: Spreadsheet(), **QUICK)
    assert seen[8] == seen[3] == [1] and seen[10] == list(range(1, 9))


@pytest.mark.parametrize("name", ["loss.csv", "checkpoint.npz"])
def test_a_file_that_is_open_to_the_end_catches_up_on_resuming(lines, hold, name):
    whole = train(lines, "whole", **QUICK)
    with pytest.warns(UserWarning, match=f"{name} is open in another program"):
        train(lines, "run", watch=at_step(3, lambda: hold(name)), **QUICK)
    assert tree("run")["vectors.bin"] == tree("whole")["vectors.bin"]
    hold(None)
    train(lines, "run", resume=True)
    assert steps_in("run/loss.csv") == [row["step"] for row in whole.history]
    assert np.array_equal(Run.load("run").W_in, whole.W_in)


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")
def test_real_readers_on_windows_stop_nothing(lines):
    readers = []

    def open_both():
        for name in ("loss.csv", "checkpoint.npz"):
            readers.append(os.open(Path("run", name), os.O_RDONLY))

    with pytest.warns(UserWarning, match="open in another program"):
        run = train(lines, "run", watch=at_step(3, open_both), **QUICK)
    for reader in readers:
        os.close(reader)
    assert np.array_equal(WordVectors.load("run").matrix, run.vectors.matrix)


def test_output_to_a_file_is_utf_8_whatever_the_locale():
    Path("text.txt").write_text("дом дом", "utf-8")
    command = [sys.executable, "-m", "word2vec", "vocab", "text.txt", "--min-count", "1"]
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    result = subprocess.run(command, env=os.environ | narrow, capture_output=True, check=True)
    assert result.stdout.decode("utf-8").split() == ["дом", "2"]
