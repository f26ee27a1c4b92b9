import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import nplayers as nl
from nplayers.checkpoint import Checkpoint
from word2vec import WordVectors, evaluate, train
from word2vec.comparison import compare

PAIRS = "cat dog 9\nred blue 8\ncat red 2\none cow 1\nsix pink 3\ncat unknown 4\n"


@pytest.fixture
def pairs():
    Path("pairs.txt").write_text(PAIRS)
    return "pairs.txt"


def column(comparison, key):
    return [run[key] for run in comparison.runs]


def test_scores_are_those_of_vectors_cut_down_to_the_shared_words(rng):
    words = [f"w{i}" for i in range(30)]
    large = WordVectors(words, rng.normal(size=(30, 3)))
    small = WordVectors([word.upper() for word in words[19:4:-1]], rng.normal(size=(15, 4)))
    np.savetxt("analogies.txt", [rng.choice(words[3:18], 4, False) for _ in range(300)], "%s")
    np.savetxt("pairs.txt", [[*rng.choice(words, 2, False), i] for i in range(100)], "%s")
    tests = ["analogies.txt", "pairs.txt"]

    comparison = compare({"large": large, "small": small}, tests, restrict=14)
    shared = words[6:14]  # w5 is past the 14th of the small one, and w14 of the large one
    assert comparison.shared_words == len(shared)
    assert column(comparison, "words") == [30, 15]
    assert column(comparison, "settings") == [{"dim": 3}, {"dim": 4}]
    for row, vectors, spell in zip(
        comparison.runs, (large, small), (str.lower, str.upper), strict=True
    ):
        by_hand = WordVectors(shared, [vectors[spell(word)] for word in shared])
        results = [evaluate(by_hand, test) for test in tests]
        scores = [result["score"] for result in results]
        assert list(row["scores"].values()) == scores and all(scores)
        assert row["mean"] == pytest.approx(np.mean(scores))
        assert [test["answered"] for test in comparison.tests] == [r["answered"] for r in results]


def test_a_folder_and_a_run_show_what_differs(run_folder, lines, pairs):
    run = train(lines, dim=4, epochs=4, sample=0, seed=2)
    comparison = compare([run_folder, run], pairs)
    assert column(comparison, "name") == [str(run_folder), "run 2"]
    assert column(comparison, "settings") == [{"dim": 8, "seed": 1}, {"dim": 4, "seed": 2}]
    assert column(comparison, "finished") == [True, True]
    row = comparison.runs[1]
    assert (row["loss"], row["seconds"]) == (run.history[-1]["running"], run.history[-1]["seconds"])
    assert row["scores"] == {"pairs": evaluate(run, pairs)["score"]}
    assert comparison.losses_comparable and f"{row['loss']:.3f}" in str(comparison)


def test_an_own_part_needs_only_the_header_and_its_loss_is_left_out(run_folder, lines, monkeypatch):
    train(lines[:99], "own", epochs=1, loss=lambda W, sampler: nl.NegativeSamplingLoss(W, sampler))
    read = Checkpoint.array
    asked = set()
    monkeypatch.setattr(Checkpoint, "array", lambda self, name: asked.add(name) or read(self, name))
    Path("own/vectors.bin").write_text("with no test, this is not read")
    comparison = compare([run_folder, "own"])
    assert asked == {"header"}
    assert comparison.runs[1]["settings"].items() >= {"loss": "own <lambda>", "corpus": 2}.items()
    assert not comparison.losses_comparable and "last loss" not in str(comparison)
    assert "the runs differ in corpus, kind of loss" in str(comparison)


def test_old_runs_and_scripts_runs_and_unfinished_ones(root, run_folder, pairs):
    fixtures = root / "tests" / "fixtures"
    old = compare([fixtures / "run_format_1", run_folder])
    assert column(old, "finished") == [True, True] and "errors" not in old.runs[1]["settings"]

    shutil.copytree(fixtures / "stopped_text8_script", "script")
    shutil.copy("script/finished.bin", "script/vectors.bin")  # as if from fewer epochs
    comparison = compare(["script", run_folder], pairs)
    assert column(comparison, "mean") == [None, compare(run_folder, pairs).runs[0]["mean"]]
    assert "script is unfinished, at 0.75 of 2 epochs" in str(comparison)
    assert comparison.runs[0]["settings"]["model"] == "SkipGram"


def test_the_table_lines_up_and_folds_to_a_width(pairs):
    words = ["cat", "dog", "red"]
    near = WordVectors(words, [[1, 0], [1, 0.1], [0, 1]])
    far = WordVectors(words, [[1, 0, 0], [0, 1, 0], [1, 0, 0.1]])
    Path("none.txt").write_text("sun moon 1\nsun star 2\n")
    comparison = compare({"한국어": near, "a\x1bb": far}, [pairs, "none.txt"])
    assert str(comparison).splitlines()[:4] == [
        "run      dim  vocabulary   pairs  none    mean",
        "한국어   2             3   100.0     -   100.0",
        "a\\x1bb   3             3  -100.0     -  -100.0",
        "covered                      33%    0%",
    ]
    assert "none has too few answers" in str(comparison)
    folded = comparison.table(width=30).splitlines()
    assert max(map(len, folded)) <= 30
    assert folded[4] == "run       pairs  none    mean"


def test_the_command(cli, run_folder, pairs):
    arguments = ["compare", run_folder, run_folder / "vectors.bin", "--test", pairs]
    assert cli(*arguments).out == f"{compare(arguments[1:3], pairs)}\n"
    folder, file = json.loads(cli(*arguments, "--json").out)["runs"]
    assert folder["scores"] == file["scores"] and folder["loss"] > 0 and file["loss"] is None


def test_refusals(cli, root, run_folder, pairs):
    WordVectors(["sun", "moon"], np.eye(2)).save("sky.txt")
    stopped = root / "tests" / "fixtures" / "stopped_cbow_format_1"
    for arguments, message in [
        ([run_folder, "sky.txt", "--test", pairs], "no word in common"),
        (["sky.txt", "--test", pairs], "too few questions"),
        ([stopped, "--test", pairs], "no run is finished"),
        ([run_folder, "--restrict", 0], "--restrict must be at least 1"),
        ([run_folder, "nowhere"], "nowhere"),
        (["."], "not a finished run"),
    ]:
        assert message in cli.refuses("compare", *arguments)
    for runs in ([], [3], None):
        with pytest.raises(nl.InputError):
            compare(runs)
