"""CBOW, the continuous bag of words: the mean of the context's vectors predicts the centre."""

from nplayers import ContextMean, Embedding, Layer, collect
from nplayers.contract import Floats, Ids
from nplayers.losses import Loss
from nplayers.losses.sampling import Candidates
from nplayers.speed.shortcuts import row_sums


class CBOW:
    """W_in: (V, H)   contexts: (N, C)   target: (N,), the centres. Or tiles, with `weights`."""

    def __init__(self, W_in: Floats, loss: Loss, embedding: Layer | None = None) -> None:
        self.word_vecs = W_in
        self.embedding = embedding or Embedding(W_in)
        self.mean = ContextMean()
        self.loss = loss
        self.params, self.grads = collect(self.embedding, self.mean, self.loss)

    def forward(
        self,
        contexts: Ids,
        target: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        x = self.embedding.forward(contexts)
        h = self.mean.forward(x, weights)
        # Each centre is one example, but a tile may be padded with some that have no context.
        has_context = None if weights is None else row_sums(weights)[..., 0] > 0
        return self.loss.forward(h, target, candidates, has_context)

    def backward(self, dout: float = 1) -> None:
        dh = self.loss.backward(dout)
        dx = self.mean.backward(dh)
        self.embedding.backward(dx)
