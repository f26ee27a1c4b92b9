import importlib
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nplayers as nl
import word2vec as w2v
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


@pytest.mark.parametrize("name", ["train_cbow", "train_skip_gram"])
def test_text8_scripts(script, name, corpus):
    options = corpus, "--vocab-size", 15, "--dim", 8
    status, said = script(name, *options, "--out", "a", "--epochs", 2)
    assert status == 0 and said.count(" -> ") == 16 and "epoch 2: running loss" in said
    plain = w2v.WordVectors.load("a/embeddings.txt")
    assert plain.words[0] == "UNK" and plain.matrix.shape == (15, 8)
    assert_allclose(np.linalg.norm(plain.matrix, axis=1), 1, atol=1e-4)
    assert {"loss.csv", "loss.png", "checkpoint.npz"} < set(os.listdir("a"))

    script(name, *options, "--out", "b", "--vocabulary", "a/vocabulary.txt")
    script(name, *options, "--out", "b", "--resume", "--epochs", 2)
    assert Path("a/vectors.bin").read_bytes() == Path("b/vectors.bin").read_bytes()
    for size in (1, 4):
        assert script(name, corpus, "--window-size", size)[0] == 1


def test_skip_gram_draws_its_skips_without_replacement(module, script, corpus, rng):
    contexts, centres = w2v.create_contexts_target(np.arange(99), 2)
    chosen, repeated = module("train_skip_gram").examples(contexts, centres, rng, 3)
    offsets = (chosen[:, 0] - repeated).reshape(-1, 3)
    assert set(offsets.flat) == {-2, -1, 1, 2} and all(len(set(row)) == 3 for row in offsets)
    assert script("train_skip_gram", corpus, "--num-skips", 3) == (
        1,
        "error: --num-skips must be from 1 to 2\n",
    )


def test_ted_script(script, module):
    assert module("train_ted_cbow").clean("I'm (Laughter\n) 2 OK :( no", 5) == [
        "i",
        "m",
        "2",
        "ok",
        "no",
    ]
    text = "She said (Applause) that he said that she was there. " * 6
    Path("talks.xml").write_text(
        f"<xml><file><title>no</title><content>{text}</content></file></xml>"
    )
    Path("talks.txt").write_text(text)
    options = "--dim", 6, "--hidden", 9, "--epochs", 3
    status, said = script("train_ted_cbow", "talks.xml", "--out", "a", *options)
    losses = [float(line.split()[3]) for line in said.splitlines() if line.startswith("epoch")]
    assert status == 0 and losses[0] > losses[1] > losses[2] and "46 examples" in said
    assert "similarity of she and he" in said and "nearest to she" in said
    said = script("train_ted_cbow", "talks.txt", "--out", "b", "--pair", "she", "zebra", *options)[
        1
    ]
    assert "'zebra' is not in the vocabulary" in said
    assert Path("a/vectors.bin").read_bytes() == Path("b/vectors.bin").read_bytes()


@pytest.mark.parametrize("model", ["skip-gram", "cbow"])
def test_simple_script(script, model):
    Path("text.txt").write_text("You say goodbye and I say hello.")
    outputs = [
        script("train_simple", *text, "--model", model, "--epochs", 20)[1]
        for text in ([], ["text.txt"])
    ]
    assert outputs[0].splitlines()[:7] == outputs[1].splitlines()[:7]
    assert [len(line.split("\t")) for line in outputs[0].splitlines()[:7]] == [6] * 7
    assert script("train_simple", "missing.txt")[0] == 1


def test_the_papers_script(script, corpus):
    Path("q").write_text(": animals\ncat dog red blue\n: gram\none two cow goat\n")
    status, said = script("reproduce_paper", "architectures", corpus, "q")
    assert status == 0 and said.count("| 2 |") == 3
