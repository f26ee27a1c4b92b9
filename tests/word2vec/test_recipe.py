"""The training recipe itself. Toy text learns under nearly any recipe, so these compare values."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import orthogonal_procrustes
from threadpoolctl import threadpool_info, threadpool_limits

from nplayers import Callback, HuffmanTree, sigmoid, softmax
from word2vec import Run, Settings, Vocabulary, WordVectors, train
from word2vec.vectors.lexicon import Lexicon


class Recorder(Callback):
    """Keeps the weights at the start, and each step's inputs and learning rate."""

    def __call__(self, run, corpus):
        self.run = run
        return self

    def on_start(self, trainer):
        self.W_in, self.W_out = self.run.W_in.astype(float), self.run.W_out.astype(float)
        self.batches, self.rates, self.progress = [], [], []
        forward = self.run.model.forward

        def recording(*inputs):
            self.batches.append(inputs)
            return forward(*inputs)

        self.run.model.forward = recording

    def on_step(self, trainer):
        self.rates.append(trainer.optimizer.lr)
        self.progress.append(trainer.position.progress)


def examples_of(batch, model, window):
    """(input ids, their shares of h, target, weight, candidates), with weights worked out anew."""
    spans, centres, candidates, weights = batch
    for group, tile, t in np.ndindex(centres.shape):
        near = np.flatnonzero(weights[group, tile, t])
        words, closeness = spans[group, tile, near], 1 / np.abs(near - t - window)
        centre = centres[group, tile, t]
        if model == "skip-gram":
            for word, weight in zip(words, closeness, strict=True):
                yield [centre], np.ones(1), word, weight, candidates[group]
        elif len(near):
            yield words, closeness / closeness.sum(), centre, 1, candidates[group]


def replay(recorder, model, loss, output_rate, sums):
    """The recorded steps again, one example at a time, with Adagrad written out."""
    W_in, W_out = recorder.W_in, recorder.W_out
    for batch, lr in zip(recorder.batches, recorder.rates, strict=True):
        dW_in, dW_out = np.zeros_like(W_in), np.zeros_like(W_out)
        for inputs, shares, target, weight, drawn in examples_of(
            batch, model, recorder.run.settings.window
        ):
            h, scored = shares @ W_in[inputs], [target, *drawn]
            if loss == "negative":
                ds = sigmoid(W_out[scored] @ h)
                ds[1:] *= 5 / len(drawn)
            else:
                ds = softmax(W_out[scored] @ h)
            ds[0] -= 1
            np.add.at(dW_out, scored, weight * np.outer(ds, h))
            np.add.at(dW_in, inputs, weight * np.outer(shares, ds @ W_out[scored]))
        for W, dW, a, rate in ((W_in, dW_in, sums[0], 1), (W_out, dW_out, sums[1], output_rate)):
            a += (dW**2).mean(axis=1, keepdims=True)
            W -= rate * lr * dW / np.sqrt(a)
    return W_in, W_out


@pytest.mark.parametrize(
    ("model", "loss", "lr", "output_rate", "accumulator"),
    [
        ("skip-gram", "sampled-softmax", 0.25, 1.0, 2.0),
        ("skip-gram", "negative", 0.3, 1.0, 2.0),
        ("cbow", "sampled-softmax", 0.5, 0.7, 0.5),
        ("cbow", "negative", 0.6, 0.4, 0.3),
    ],
)
def test_training_equals_a_naive_loop(lines, model, loss, lr, output_rate, accumulator):
    recorder = Recorder()
    options = {"dim": 4, "window": 2, "epochs": 2, "min_count": 1, "batch": 60}
    run = train(lines[:30], model=model, loss=loss, watch=recorder, **options)
    assert recorder.rates[0] == lr and len(recorder.batches) > 4
    W_in, W_out = replay(recorder, model, loss, output_rate, np.full((2, 18, 1), accumulator))
    assert_allclose(run.W_in, W_in, atol=1e-4)
    assert_allclose(run.W_out, W_out, atol=1e-4)


def test_the_rate_holds_for_half_the_run_and_then_falls_to_zero(lines):
    recorder = Recorder()
    train(lines, dim=2, epochs=4, lr=0.2, sample=0, watch=recorder)
    assert_allclose(recorder.rates, np.interp(recorder.progress, [0, 2, 4], [0.2, 0.2, 0]))
    assert recorder.progress[0] == 0 and 3.9 < recorder.progress[-1] < 4


def test_tiles_come_in_a_new_random_order_each_epoch():
    recorder = Recorder()
    text = [[str(i) for i in range(9000)]]  # so that a word's id is its place
    train(text, dim=2, epochs=2, min_count=1, sample=0, watch=recorder)
    firsts = [centres[..., 0].ravel() for _, centres, _, _ in recorder.batches]
    one, two = np.concatenate(firsts).reshape(2, -1)
    assert sorted(one) == sorted(two)
    for other in (np.sort(one), two):
        assert abs(np.corrcoef(one, other)[0, 1]) < 0.25


@pytest.fixture
def skewed(rng):
    """Text in which subsampling changes the words' shares a lot."""
    return [[f"w{i}" for i in rng.zipf(1.5, 3000) % 20]]


def kept_counts(run, sample):
    counts = run.vocabulary.counts
    r = sample * counts.sum() / counts
    return counts * np.minimum(np.sqrt(r) + r, 1)


def test_candidates_follow_the_subsampled_counts(skewed):
    recorder = Recorder()
    run = train(skewed, dim=2, epochs=20, sample=0.002, candidates=200, watch=recorder)
    drawn = np.concatenate([candidates.ravel() for _, _, candidates, _ in recorder.batches])
    expected = kept_counts(run, 0.002) ** 0.75
    assert_allclose(np.bincount(drawn) / len(drawn), expected / expected.sum(), atol=0.005)


def test_the_tree_follows_the_subsampled_counts(skewed):
    run = train(skewed, loss="hierarchical", dim=2, epochs=1, sample=0.002)
    assert np.array_equal(run.model.loss.tree.turns, HuffmanTree(kept_counts(run, 0.002)).turns)


@pytest.mark.parametrize("loss", ["sampled-softmax", "hierarchical"])
def test_the_export_adds_the_output_vectors_and_takes_off_the_mean(skewed, loss):
    run = train(skewed, "run", loss=loss, dim=2, epochs=2, sample=0.002)
    counts = kept_counts(run, 0.002)
    inputs, outputs = (run.table(name).matrix.astype(float) for name in ("input", "output"))
    inputs, outputs = (x - np.average(x, axis=0, weights=counts) for x in (inputs, outputs))
    weighted = [np.sqrt(counts)[:, None] * x for x in (outputs, inputs)]
    fitted = np.linalg.lstsq(*weighted)[0]
    rotation = orthogonal_procrustes(*weighted)[0]
    expected = inputs + 0.5 * outputs + 0.4 * outputs @ fitted + 0.2 * outputs @ rotation
    expected -= expected.mean(axis=0)
    assert_allclose(WordVectors.load("run").matrix, expected, atol=1e-4)


def blas_threads():
    """The thread counts of the BLAS libraries that are loaded, as threadpoolctl finds them."""
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


@pytest.mark.parametrize("workers", [1, 2])
def test_blas_has_one_thread_while_training_and_gets_its_own_back(lines, workers):
    during = []

    class Look(Callback):
        def on_epoch(self, trainer):
            during.extend(blas_threads())

    with threadpool_limits(2, "blas"):
        before = blas_threads()
        if set(before) != {2}:
            pytest.skip("this BLAS has no threads to switch off")
        train(lines, dim=2, epochs=1, workers=workers, watch=lambda *_: Look())
        assert 1 in during  # SciPy, if gensim has loaded it, has a BLAS of its own
        assert blas_threads() == before


STORED_TEXT = [list("abcdabce")] * 5


def test_a_stored_run_of_format_1_exports_the_vectors_that_it_saved(root):
    stored = root / "tests/fixtures/run_format_1"
    assert Run.load(stored).recipe.pool == 2**25  # only a long text would show a difference
    assert_allclose(Run.load(stored).vectors.matrix, WordVectors.load(stored).matrix, atol=1e-6)


def test_a_stored_run_of_format_1_trains_on_as_a_naive_loop_does(root):
    shutil.copytree(root / "tests/fixtures/run_format_1", "run")
    with np.load("run/checkpoint.npz") as saved:
        W_in, sums = saved["param_0"], [saved[f"state_{i}_0"].astype(float) for i in (0, 1)]
    recorder = Recorder()
    run = train(STORED_TEXT, "run", resume=True, epochs=4, watch=recorder)
    assert_allclose(recorder.W_in, W_in)
    assert recorder.rates[0] == 0.25 and run.history[0]["step"] == 1
    W_in, W_out = replay(recorder, "skip-gram", "sampled-softmax", 1.0, sums)
    assert_allclose(run.W_in, W_in, atol=1e-5)
    assert_allclose(run.W_out, W_out, atol=1e-5)


@pytest.mark.parametrize("name", ["skip-gram_format_1", "cbow_format_1", "skip-gram_format_2"])
def test_a_stopped_run_ends_where_its_release_ended_it(root, name):
    stored = root / "tests/fixtures" / f"stopped_{name}"
    shutil.copytree(stored, "run")
    text = [line.split() for line in (stored / "text.txt").read_text().splitlines()]
    train(text, "run", resume=True)
    expected = WordVectors.load(stored / "finished.bin")
    assert_allclose(WordVectors.load("run").matrix, expected.matrix, atol=1e-4)


@pytest.mark.parametrize("batch", [1, 29, 44, 150, 239, 1000, 8192])
def test_a_step_has_about_as_many_centres_as_asked_for(batch):
    recorder = Recorder()
    train(
        [["a", "b"] * (batch + 30)],
        dim=2,
        epochs=1,
        sample=0,
        batch=batch,
        workers=1,
        watch=recorder,
    )
    assert recorder.batches[0][1].size == pytest.approx(batch, rel=0.03)


@pytest.mark.parametrize(
    ("words", "V", "items", "expected"),
    [
        (100_000, 2_000, False, (7, 4e-4, 48, 512, 0.5)),
        (1_000_000, 13_000, False, (2, 1e-4, 48, 8192, 0.5)),
        (10_000_000, 40_000, False, (2, 6e-5, 56, 8192, 0.25)),
        (17_000_000, 68_000, False, (2, 6e-5, 56, 8192, 0)),
        (17_000_000, 68_000, True, (2, 6e-5, 56, 8192, 0.5)),
    ],
)
def test_the_defaults_follow_the_size_and_kind_of_the_data(words, V, items, expected):
    vocabulary = Vocabulary([str(i) for i in range(V)], np.full(V, words // V))
    run = Run(Settings(dim=2), vocabulary, lexicon=Lexicon(items=items))
    chosen = [getattr(run.settings, name) for name in ("epochs", "sample", "candidates", "batch")]
    assert (*chosen, run.recipe.output_weight) == expected


def test_words_that_only_stand_side_by_side_are_not_taken_for_alike(rng):
    topics = rng.integers(5, size=6000)
    text = [[f"{role}{topic}_{rng.integers(4)}" for role in "svo"] for topic in topics]
    vectors = train(text).vectors
    for word, nearest in zip(vectors.words, vectors.neighbours(vectors.words, 3), strict=True):
        assert {other[:2] for other, _ in nearest} == {word[:2]}


def test_very_long_vectors_are_exported_without_a_map_between_the_tables():
    run = train([["a", "b", "c"]] * 5, dim=1001, epochs=1)
    expected = run.W_in + 0.5 * run.W_out
    assert_allclose(run.vectors.matrix, expected - expected.mean(axis=0), atol=1e-6)
