"""The two models in their first form: one-hot vectors, MatMul and a full softmax.

contexts: (N, C, V)   target: (N, V)   What is predicted may also be given as ids.
"""

import numpy as np

from nplayers import ContextMean, MatMul, SoftmaxWithLoss, collect
from nplayers.contract import Floats


def _two_layers(V: int, H: int, rng: np.random.Generator | None) -> tuple[MatMul, MatMul]:
    rng = np.random.default_rng(rng)
    W_in, W_out = (0.01 * rng.standard_normal(shape, np.float32) for shape in ((V, H), (H, V)))
    return MatMul(W_in), MatMul(W_out)


class SimpleSkipGram:
    """The centre gives one set of scores, and each context position has a loss on them."""

    def __init__(
        self, vocab_size: int, hidden_size: int, rng: np.random.Generator | None = None
    ) -> None:
        self.in_layer, self.out_layer = _two_layers(vocab_size, hidden_size, rng)
        self.loss_layers = [SoftmaxWithLoss(), SoftmaxWithLoss()]
        self.params, self.grads = collect(self.in_layer, self.out_layer)
        self.word_vecs = self.in_layer.W

    def forward(self, contexts: Floats, target: Floats) -> float:
        if contexts.shape[1] != len(self.loss_layers):
            self.loss_layers = [SoftmaxWithLoss() for _ in range(contexts.shape[1])]
        scores = self.out_layer.forward(self.in_layer.forward(target))
        return sum(loss.forward(scores, contexts[:, i]) for i, loss in enumerate(self.loss_layers))

    def backward(self, dout: float = 1) -> None:
        dscores = np.sum([loss.backward(dout) for loss in self.loss_layers], axis=0)
        self.in_layer.backward(self.out_layer.backward(dscores))


class SimpleCBOW:
    """The mean of the context's vectors gives the scores, and the centre has the loss."""

    def __init__(
        self, vocab_size: int, hidden_size: int, rng: np.random.Generator | None = None
    ) -> None:
        self.in_layer, self.out_layer = _two_layers(vocab_size, hidden_size, rng)
        self.mean, self.loss_layer = ContextMean(), SoftmaxWithLoss()
        self.params, self.grads = collect(self.in_layer, self.out_layer)
        self.word_vecs = self.in_layer.W

    def forward(self, contexts: Floats, target: Floats) -> float:
        h = self.mean.forward(self.in_layer.forward(contexts))
        return self.loss_layer.forward(self.out_layer.forward(h), target)

    def backward(self, dout: float = 1) -> None:
        dh = self.out_layer.backward(self.loss_layer.backward(dout))
        self.in_layer.backward(self.mean.backward(dh))
