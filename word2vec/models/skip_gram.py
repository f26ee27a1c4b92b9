"""Skip-gram: the centre's vector predicts each word around it."""

from nplayers import Embedding, Layer, collect
from nplayers.contract import Floats, Ids
from nplayers.losses import Loss
from nplayers.losses.sampling import Candidates


class SkipGram:
    """W_in: (V, H)   contexts: (N, C)   target: (N,), the centres. Or tiles, with `weights`."""

    def __init__(self, W_in: Floats, loss: Loss, embedding: Layer | None = None) -> None:
        self.word_vecs = W_in
        self.embedding = embedding or Embedding(W_in)
        self.loss = loss
        self.params, self.grads = collect(self.embedding, self.loss)

    def forward(
        self,
        contexts: Ids,
        target: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        centres = target
        if weights is None:  # in a plain batch, the centre stands once for each context word
            centres = target.reshape(-1, 1).repeat(contexts.shape[1], axis=1)
        h = self.embedding.forward(centres)
        return self.loss.forward(h, contexts, candidates, weights)  # the contexts are guessed

    def backward(self, dout: float = 1) -> None:
        dh = self.loss.backward(dout)
        self.embedding.backward(dh)
