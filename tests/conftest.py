import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import nplayers as nl
from word2vec import WordVectors, train
from word2vec.cli import main

os.environ["MPLBACKEND"] = "agg"
TOPICS = [
    ["cat", "dog", "horse", "cow", "sheep", "goat"],
    ["red", "blue", "green", "pink", "black", "white"],
    ["one", "two", "three", "four", "five", "six"],
]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test runs in an empty folder, with an empty download cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NPLAYERS_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def lines():
    """Each line keeps to one topic, so a word's neighbours should be its topic's words."""
    rng = np.random.default_rng(0)
    return [rng.choice(TOPICS[i % 3], rng.integers(2, 12)).tolist() for i in range(600)]


@pytest.fixture
def corpus(lines):
    Path("corpus.txt").write_text("".join(" ".join(line) + "\n" for line in lines))
    return "corpus.txt"


@pytest.fixture(scope="session")
def run_folder(lines, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "run"
    train(lines, folder, dim=8, epochs=4, sample=0)
    return folder


@pytest.fixture
def vectors(rng):
    return WordVectors([f"w{i}" for i in range(300)], rng.normal(size=(300, 12)))


@pytest.fixture(scope="session")
def gensims(root):
    """Reads one topic of the questions and answers that gensim_answers/record.py stored."""

    def read(topic):
        path = root / "tests" / "gensim_answers" / topic
        values = json.loads(path.with_suffix(".json").read_text("utf-8"))
        if path.with_suffix(".npz").exists():
            with np.load(path.with_suffix(".npz")) as arrays:
                values |= arrays
        if "matrix" in values:
            words = values.get("words") or [f"w{i}" for i in range(len(values["matrix"]))]
            values["our_vectors"] = WordVectors(words, values["matrix"])
        return SimpleNamespace(**values)

    return read


@pytest.fixture
def cli(capsys):
    """Run the command. `cli.refuses` also checks for one line of error, and returns it."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    def refuses(*arguments):
        result = run(*arguments)
        assert result.status != 0
        assert result.err.startswith("error: ") and result.err.count("\n") == 1, result.err
        return result.err

    run.refuses = refuses
    return run


@pytest.fixture(params=["sampled", "sampled-bias", "negative", "hierarchical", "softmax"])
def make_loss(request):
    """Makes each kind of loss layer, with random weights."""

    def make(V, H, rng, dtype=np.float64):
        counts = 100 // np.arange(1, V + 1) + 1
        W, b = rng.normal(size=(V, H)).astype(dtype), rng.normal(size=V).astype(dtype)
        sampler = nl.UnigramSampler(counts, 4, rng)
        return {
            "sampled": lambda: nl.SampledSoftmaxWithLoss(W, sampler),
            "sampled-bias": lambda: nl.SampledSoftmaxWithLoss(W, sampler, b),
            "negative": lambda: nl.NegativeSamplingLoss(W, sampler),
            "hierarchical": lambda: nl.HierarchicalSoftmaxWithLoss(W[1:], nl.HuffmanTree(counts)),
            "softmax": lambda: nl.FullSoftmaxWithLoss(W, b),
        }[request.param]()

    return make
