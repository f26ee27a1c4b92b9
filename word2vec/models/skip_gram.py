"""CBOW and skip-gram. Both take a plain batch, or tiles of running text:

    plain batch    contexts: (N, C)       target: (N,)
    tiles          contexts: (tiles, M)   target: (tiles, T)   weights: (tiles, T, M)

`target` holds the centre words in both models. A tile's `contexts` are the M words that
its T windows span, and `weights` says how much each of them counts for each centre.
"""

from nplayers import ContextMean, Embedding, collect
from nplayers.contract import Floats, Ids
from nplayers.functions import row_sums
from nplayers.losses import Loss
from nplayers.losses.sampling import Candidates


class SkipGram:
    """The centre's vector predicts each word around it. W_in: (V, H)"""

    def __init__(self, W_in: Floats, loss: Loss) -> None:
        self.embedding, self.loss, self.word_vecs = Embedding(W_in), loss, W_in
        self.params, self.grads = collect(self.embedding, self.loss)

    def forward(
        self,
        contexts: Ids,
        target: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        if weights is None:  # a plain batch: one pair for each context word
            target = target.reshape(-1, 1).repeat(contexts.shape[1], axis=1)
        return self.loss.forward(self.embedding.forward(target), contexts, candidates, weights)

    def backward(self, dout: float = 1) -> None:
        self.embedding.backward(self.loss.backward(dout))


class CBOW:
    """The mean of the surrounding words' vectors predicts the centre. W_in: (V, H)"""

    def __init__(self, W_in: Floats, loss: Loss) -> None:
        self.embedding, self.mean, self.loss = Embedding(W_in), ContextMean(), loss
        self.word_vecs = W_in
        self.params, self.grads = collect(self.embedding, self.mean, self.loss)

    def forward(
        self,
        contexts: Ids,
        target: Ids,
        candidates: Candidates | None = None,
        weights: Floats | None = None,
    ) -> float:
        h = self.mean.forward(self.embedding.forward(contexts), weights)
        if weights is not None:  # a centre counts as much as its context: nothing, if it has none
            weights = row_sums(weights)[..., 0]
        return self.loss.forward(h, target, candidates, weights)

    def backward(self, dout: float = 1) -> None:
        self.embedding.backward(self.mean.backward(self.loss.backward(dout)))
