"""A user's own loss, model, optimizer, tokenizer and Corpus in `train`."""

import signal
import textwrap
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
import word2vec as w2v
from nplayers.losses import sampled
from word2vec import Run, WordVectors, train


def documented_rule():
    """The example in sampled.py's docstring."""
    start, end = (sampled.__doc__.index(text) for text in ("    class ", "    check_gradients"))
    names = dict(vars(nl), np=np)
    exec(textwrap.dedent(sampled.__doc__[start:end]), names)
    return names["AboveTheMean"]()


class BookCBOW:
    def __init__(self, W_in, loss):
        self.layers = nl.Embedding(W_in), nl.ContextMean(), loss
        self.params, self.grads = nl.collect(loss, self.layers[0])  # not in the built-in order

    def forward(self, contexts, target):
        embedding, mean, loss = self.layers
        return loss.forward(mean.forward(embedding.forward(contexts)), target)

    def backward(self, dout=1):
        for layer in reversed(self.layers):
            dout = layer.backward(dout)


class BookAdagrad:
    def __init__(self, lr):
        self.lr, self.sums = lr, None

    def update(self, params, grads):
        self.sums = self.sums or [np.ones_like(param) for param in params]
        for i in range(len(params)):
            self.sums[i] += grads[i] ** 2
            params[i] -= self.lr * grads[i] / np.sqrt(self.sums[i])


class Tiled(w2v.CBOW):
    pass


PARTS = {
    "loss": {"loss": lambda W, sampler: nl.SampledLoss(W, sampler, documented_rule())},
    "plain model": {"model": BookCBOW},
    "plain model on a tree": {"model": BookCBOW, "loss": "hierarchical"},
    "tiled model": {"model": Tiled},
    "optimizer": {"optimizer": nl.Adam(0.02)},
    "plain optimizer": {"optimizer": BookAdagrad(0.2)},
    "tokenizer": {"tokenizer": lambda text: [text.lower()]},
}


def assert_learned(vectors, topics):
    for topic in topics:
        for word in topic:
            assert {near for near, _ in vectors.most_similar(word, topn=5)} == set(topic) - {word}


class PressCtrlC(nl.Callback):
    def on_step(self, trainer):
        if trainer.position.step == 20:
            signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_learns_with_workers_and_resumes_to_the_same_bytes(name, corpus, topics):
    own = PARTS[name]
    options = {"dim": 16, "epochs": 4, "batch": 240, "workers": 2, "sample": 0}
    whole = train(corpus, "whole", **own, **options)
    assert_learned(whole.vectors, topics)
    alone = train(corpus, **own, **options | {"workers": 1})
    assert_allclose(alone.vectors.matrix, whole.vectors.matrix, atol=0.02)

    with pytest.raises(KeyboardInterrupt):
        train(corpus, "parts", watch=lambda *_: PressCtrlC(), **own, **options)
    with pytest.raises(nl.InputError, match=f"your own {next(iter(own))}"):
        train(corpus, "parts", resume=True)
    train(corpus, "parts", resume=True, **own)
    assert Path("parts/vectors.bin").read_bytes() == Path("whole/vectors.bin").read_bytes()
    assert_array_equal(Run.load("parts", **own).vectors.matrix, WordVectors.load("parts").matrix)


def test_the_documented_rule_is_right(rng):
    errors = nl.check_gradients(documented_rule(), rng.normal(size=(4, 2)), rng.normal(size=(4, 5)))
    assert len(errors) == 2 and max(errors.values()) < 1e-6


def test_a_built_in_part_given_as_itself_trains_as_by_its_name(lines):
    named = train(lines, epochs=1, model="cbow", loss="sampled-softmax")
    given = train(lines, epochs=1, model=w2v.CBOW, loss=nl.SampledSoftmaxWithLoss)
    assert_array_equal(given.vectors.matrix, named.vectors.matrix)


def test_an_optimizers_rate_is_the_peak_and_the_object_is_left_alone(lines):
    rates, adam = [], nl.Adam(0.02)

    class Look(nl.Callback):
        def on_step(self, trainer):
            rates.append(trainer.optimizer.lr)

    train(lines, optimizer=adam, epochs=2, watch=lambda *_: Look())
    assert rates[0] == max(rates) == 0.02 and rates[-1] < 0.002
    assert (adam.lr, adam.steps) == (0.02, 0)


def test_a_run_with_an_own_model_asks_for_it_but_its_vectors_open(lines, cli, topics):
    train(lines, "run", model=BookCBOW, epochs=4)
    assert "your own model, BookCBOW" in cli.refuses("predict", "run", "cat")
    assert cli("similar", "run", "cat").out.split()[0] in topics[0]
    with pytest.raises(nl.InputError, match="model = own BookCBOW, not own Tiled"):
        train(lines, "run", resume=True, model=Tiled)


def test_a_corpus_trains_as_its_text_does(corpus):
    ready = train(w2v.read_corpus(corpus, max_vocab=9), epochs=1)
    assert_array_equal(ready.vectors.matrix, train(corpus, max_vocab=9, epochs=1).vectors.matrix)
    with pytest.raises(nl.InputError, match="give `min_count` to read_corpus"):
        train(w2v.read_corpus(corpus), min_count=2)


def test_the_books_kind_of_model_trains_on_a_corpus_in_three_lines(corpus, topics, rng):
    W_in, W_out = rng.normal(0, 0.01, (2, 18, 8))
    text = w2v.read_corpus(corpus)
    model = BookCBOW(W_in, nl.FullSoftmaxWithLoss(W_out))
    nl.Trainer(model, nl.Adam(0.02)).fit_stream(w2v.plain_batches(text), max_epoch=5)
    assert_learned(WordVectors(text.vocabulary.words, W_in), topics)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"optimizer": nl.Adam}, "such as Adam"),
        ({"optimizer": nl.Adam(), "lr": 0.5}, "leave `lr` out"),
        ({"model": w2v.SimpleCBOW(3, 2)}, r"model\(W_in, loss\)"),
        ({"model": w2v.SimpleCBOW}, r"model\(W_in, loss\)"),
        ({"model": lambda W_in, loss: BookCBOW(W_in.copy(), loss)}, "the very table"),
        ({"loss": nl.SampledSoftmax()}, "lambda W, sampler"),
        ({"loss": nl.SampledSoftmax}, "lambda W, sampler"),
        ({"loss": lambda W, sampler: None}, "must make a layer"),
        ({"loss": lambda W, sampler: nl.MatMul(W)}, "needs a loss with forward"),
    ],
)
def test_a_part_of_the_wrong_kind_gets_one_line(lines, options, message):
    with pytest.raises(nl.InputError, match=message):
        train(lines, **options)
