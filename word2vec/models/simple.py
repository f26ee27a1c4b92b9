"""The two models in their first form: one-hot vectors, MatMul and a full softmax.

contexts: (N, C, V)   target: (N, V)   What is predicted may also be given as ids.
"""

import numpy as np

from nplayers import ContextMean, MatMul, SoftmaxWithLoss, collect
from nplayers.contract import Floats


class SimpleSkipGram:
    """The centre gives one set of scores, and each context position has a loss on them."""

    def __init__(
        self, vocab_size: int, hidden_size: int, rng: np.random.Generator | None = None
    ) -> None:
        W_in, W_out = _small_random_weights(vocab_size, hidden_size, rng)
        self.word_vecs = W_in
        self.in_layer = MatMul(W_in)
        self.out_layer = MatMul(W_out)
        self.loss_layers = [SoftmaxWithLoss(), SoftmaxWithLoss()]
        self.params, self.grads = collect(self.in_layer, self.out_layer)

    def forward(self, contexts: Floats, target: Floats) -> float:
        C = contexts.shape[1]
        if len(self.loss_layers) != C:  # a wider window has more positions
            self.loss_layers = [SoftmaxWithLoss() for _ in range(C)]
        h = self.in_layer.forward(target)
        scores = self.out_layer.forward(h)
        return sum(self.loss_layers[i].forward(scores, contexts[:, i]) for i in range(C))

    def backward(self, dout: float = 1) -> None:
        # The scores were used once for each position, so their gradients add up.
        dscores = np.sum([loss.backward(dout) for loss in self.loss_layers], axis=0)
        dh = self.out_layer.backward(dscores)
        self.in_layer.backward(dh)


class SimpleCBOW:
    """The mean of the context's vectors gives the scores, and the centre has the loss."""

    def __init__(
        self, vocab_size: int, hidden_size: int, rng: np.random.Generator | None = None
    ) -> None:
        W_in, W_out = _small_random_weights(vocab_size, hidden_size, rng)
        self.word_vecs = W_in
        self.in_layer = MatMul(W_in)
        self.mean = ContextMean()
        self.out_layer = MatMul(W_out)
        self.loss_layer = SoftmaxWithLoss()
        self.params, self.grads = collect(self.in_layer, self.out_layer)

    def forward(self, contexts: Floats, target: Floats) -> float:
        x = self.in_layer.forward(contexts)
        h = self.mean.forward(x)
        scores = self.out_layer.forward(h)
        return self.loss_layer.forward(scores, target)

    def backward(self, dout: float = 1) -> None:
        dscores = self.loss_layer.backward(dout)
        dh = self.out_layer.backward(dscores)
        dx = self.mean.backward(dh)
        self.in_layer.backward(dx)


def _small_random_weights(V: int, H: int, rng: np.random.Generator | None) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(rng)
    W_in = 0.01 * rng.standard_normal((V, H), np.float32)
    W_out = 0.01 * rng.standard_normal((H, V), np.float32)
    return W_in, W_out
