import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
import word2vec as w2v
from nplayers.checkpoint import Checkpoint
from nplayers.losses.sampling import Distinct
from word2vec.cli.console import guarded


@pytest.fixture
def module(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "scripts")
    return importlib.import_module


@pytest.fixture
def script(module, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return guarded(module(name).main), "".join(capsys.readouterr())

    return run


def recorded(root, name):
    with np.load(root / "tests/fixtures" / f"{name}.npz") as file:
        data = dict(file)
    return data, [data[key] for key in data if key.startswith("before")]


def assert_follows(data, model, optimizer, weights, extra):
    for i, expected in enumerate(data["losses"]):
        assert_allclose(
            model.forward(data["contexts"][i], data["target"][i], *extra(i)), expected, rtol=2e-6
        )
        model.backward()
        optimizer.update(model.params, model.grads)
    for i, weight in enumerate(weights):
        assert weight.dtype == np.float32
        assert_allclose(weight, data[f"after_{i}"], atol=2e-6)


@pytest.mark.parametrize(("name", "kind"), [("cbow", w2v.CBOW), ("skip_gram", w2v.SkipGram)])
def test_steps_equal_tensorflows(root, name, kind):
    data, (W_in, W_out, b) = recorded(root, f"tensorflow_{name}")
    sampler = nl.LogUniformSampler(len(b), 8)

    def draw(i):
        """TensorFlow reports Q and not its tries, so find the one count that gives that Q."""
        ids, log_q = data["candidates"][i], np.log(data["expected_counts"][i])
        [tries] = [
            n
            for n in range(8, 99)
            if np.allclose(sampler.log_expected_count(ids, n), log_q, atol=1e-5)
        ]
        return [Distinct(ids, tries)]

    model = kind(W_in, nl.SampledSoftmaxWithLoss(W_out, sampler, b))
    assert_follows(data, model, nl.Adagrad(1.0), (W_in, W_out, b), draw)


def test_steps_equal_pytorchs(root):
    data, weights = recorded(root, "pytorch_ted")
    model = w2v.HiddenLayerCBOW(*weights[:3], nl.FullSoftmaxWithLoss(*weights[3:]))
    assert_follows(data, model, nl.SGD(0.01), weights, lambda _: [])


def epoch_losses(folder):
    """The mean loss of each epoch, from the run's loss.csv."""
    rows = np.genfromtxt(Path(folder, "loss.csv"), delimiter=",", names=True)
    return list({row["epoch"]: row["running"] for row in rows}.values())


def same_vectors(folder, other):
    return Path(folder, "vectors.bin").read_bytes() == Path(other, "vectors.bin").read_bytes()


# The losses and vectors written out below are those of version 0.1.0. They hold each script's
# starting weights, batches, draws and optimizer in place.


@pytest.mark.parametrize(
    ("name", "losses"),
    [("train_cbow", [2.338096, 2.068109]), ("train_skip_gram", [2.360923, 2.265610])],
)
def test_text8_scripts(script, name, losses, corpus):
    options = corpus, "--vocab-size", 15, "--dim", 8
    status, said = script(name, *options, "--out", "a", "--epochs", 2)
    assert status == 0
    assert_allclose(epoch_losses("a"), losses, rtol=1e-4)
    assert f"epoch 2: running loss {losses[1]:.3f} after" in said
    assert Path("a/loss.png").read_bytes().startswith(b"\x89PNG")

    vectors = w2v.WordVectors.load("a/vectors.bin")
    assert vectors.words[0] == "UNK" and vectors.matrix.shape == (15, 8)
    reports = [line.strip().split(" -> ") for line in said.splitlines() if " -> " in line]
    assert len(reports) == 2 * 8
    for word, neighbours in reports[8:]:
        nearest = vectors.most_similar(word, topn=4)
        assert neighbours == ", ".join(f"{other} {cosine:.3f}" for other, cosine in nearest)

    lengths = np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    assert_allclose(np.loadtxt("a/embeddings.txt"), vectors.matrix / lengths, atol=1e-5)
    assert w2v.WordVectors.load("a/embeddings.txt").words == vectors.words

    script(name, *options, "--out", "b", "--vocabulary", "a/vocabulary.txt")
    script(name, *options, "--out", "b", "--resume", "--epochs", 2)
    assert same_vectors("a", "b")


@pytest.mark.parametrize("name", ["train_cbow", "train_skip_gram"])
def test_text8_scripts_refuse_a_window_that_cannot_be(script, name, corpus):
    for size in (1, 4):
        refusal = f"error: --window-size must be odd and at least 3, not {size}\n"
        assert script(name, corpus, "--window-size", size) == (1, refusal)
    Path("short.txt").write_text("two words")
    assert script(name, "short.txt") == (1, "error: a window of 1 needs 3 words, not 2\n")


def test_a_stopped_text8_run_of_format_1_ends_where_its_release_ended_it(script, root):
    """The stored run was stopped with Ctrl-C at step 400, of 531 in its first epoch."""
    stored = root / "tests/fixtures/stopped_text8_script"
    shutil.copytree(stored, "run")
    stopped_history = Checkpoint("run/checkpoint.npz").history
    options = "--vocab-size 15 --dim 4 --candidates 5 --batch 3 --window-size 5 --lr 0.3 --epochs 2"
    text = (stored / "text.txt").read_text()
    assert "o" in text
    Path("text.txt").write_text(text.replace("o", "º"), "utf-8")  # format 1 spelt both as o
    script("train_skip_gram", "text.txt", "--out", "run", "--resume", *options.split())

    # A run that began afresh would reach the same vectors, but not with the stored seconds.
    assert Checkpoint("run/checkpoint.npz").history[:5] == stopped_history
    assert_allclose(epoch_losses("run"), [1.518873, 1.342969], rtol=1e-4)
    resumed = w2v.WordVectors.load("run/vectors.bin")
    expected = w2v.WordVectors.load(stored / "finished.bin")
    assert resumed.words == expected.words
    assert_allclose(resumed.matrix, expected.matrix, rtol=1e-4, atol=1e-5)


def one_epoch(script_module, options, ids):
    """The contexts and targets of all the batches, end to end, and each batch's progress."""
    args = script_module.parse_options(options.split())
    batches = list(script_module.make_batches(args, ids, nl.LogUniformSampler(9, 2), epoch=0))
    contexts = np.concatenate([batch.inputs[0] for batch in batches])
    target = np.concatenate([batch.inputs[1] for batch in batches])
    return contexts, target, [batch.progress for batch in batches]


def test_cbow_has_each_window_once_and_in_order(module):
    ids = np.arange(1201)  # more than two blocks, and a last batch that is not full
    contexts, target, progress = one_epoch(module("train_cbow"), "--window-size 5 --batch 2", ids)
    assert_array_equal(target, ids[2:-2])
    assert_array_equal(contexts, target[:, None] + [-2, -1, 1, 2])
    assert_allclose(progress, np.arange(0, 1197, 2) / 1197)


def test_skip_gram_draws_its_skips_without_replacement(module, script, corpus):
    ids = np.arange(1201)
    options = "--window-size 5 --num-skips 3 --batch 2"
    contexts, target, progress = one_epoch(module("train_skip_gram"), options, ids)
    assert_array_equal(target, ids[2:-2].repeat(3))
    offsets = (contexts[:, 0] - target).reshape(-1, 3)
    assert set(offsets.flat) == {-2, -1, 1, 2}
    assert all(len(set(row)) == 3 for row in offsets)
    assert_allclose(progress, np.arange(0, 3 * 1197, 2) / (3 * 1197))

    refusal = "error: --num-skips must be from 1 to 2\n"
    assert script("train_skip_gram", corpus, "--num-skips", 3) == (1, refusal)


def test_ted_script_drops_cues_but_not_what_follows_a_lone_bracket(module):
    words = module("train_ted_cbow").first_words("I'm (Laughter\n) 2 OK :( no more", 5)
    assert words == ["i", "m", "2", "ok", "no"]


def test_ted_script(script):
    text = "She said (Applause) that he said that she was there. " * 6
    xml = f"<xml><file><title>no</title><content>{text}</content></file></xml>"
    Path("talks.xml").write_text(xml)
    options = "--dim", 6, "--hidden", 9, "--epochs", 3
    status, said = script("train_ted_cbow", "talks.xml", "--out", "a", *options)
    assert status == 0
    assert_allclose(epoch_losses("a"), [1.726321, 1.377124, 1.083187], rtol=1e-4)
    assert said.splitlines()[2].startswith("epoch 3: loss 1.0832 after")
    assert said.splitlines()[3:] == [
        "vector of she:\t-1.027\t-0.075\t0.875\t-0.010\t1.386\t1.756\t... (6 numbers)",
        "nearest to she:\twas 0.570",
        "similarity of she and he:\t-0.808",
        "results are in a",
        "46 examples, 6 distinct words",
    ]

    Path("talks.txt").write_text(text)
    options += "--pair", "she", "zebra"
    status, said = script("train_ted_cbow", "talks.txt", "--out", "b", *options)
    assert status == 0 and "'zebra' is not in the vocabulary" in said
    assert same_vectors("a", "b")


@pytest.mark.parametrize(
    ("model", "last_loss", "say"),
    [
        ("skip-gram", 2.701348, [-0.443, -0.456, 0.428, 0.460, -0.449]),
        ("cbow", 1.288650, [-0.424, -0.496, 0.529, 0.528, -0.498]),
    ],
)
def test_simple_script(script, model, last_loss, say):
    options = "--model", model, "--epochs", 200
    _, said = script("train_simple", "--out", "a", *options)
    assert_allclose(epoch_losses("a")[-1], last_loss, rtol=1e-4)
    vectors = w2v.WordVectors.load("a/vectors.bin")
    assert_allclose(vectors["say"], say, atol=1e-3)

    rows = [line.split("\t") for line in said.splitlines()[:7]]
    assert [row[0] for row in rows] == ["you", "say", "goodbye", "and", "i", "hello", "."]
    assert_allclose(np.array([row[1:] for row in rows], float), vectors.matrix, atol=6e-4)

    Path("text.txt").write_text("You say goodbye and I say hello.")
    script("train_simple", "text.txt", "--out", "b", *options)
    assert same_vectors("a", "b")


def test_simple_script_does_not_train_on_a_mistyped_path(script):
    status, said = script("train_simple", "my missing file.txt")
    assert (status, said) == (1, "error: my missing file.txt: No such file or directory\n")


def test_the_papers_table_of_architectures(script, corpus):
    """A trained model answers "cat dog red" with a colour, so it gets one of these five right."""
    questions = [f"cat dog red {colour}" for colour in ("blue", "green", "pink", "black", "white")]
    questions += [": gram", "one two one cat", "one two cow zebra"]
    Path("questions").write_text("\n".join([": colours", *questions]))
    status, said = script("reproduce_paper", "architectures", corpus, "questions")
    assert status == 0
    lines = said.strip().splitlines()
    assert lines[0] == "| model | semantic | syntactic | total | questions |"
    assert lines[3:5] == [
        "| CBOW | 20.0 | 0.0 | 16.7 | 6 |",
        "| skip-gram | 20.0 | 0.0 | 16.7 | 6 |",
    ]
    assert lines[-1] == "| japan: sushi | (not in the vocabulary) |"
