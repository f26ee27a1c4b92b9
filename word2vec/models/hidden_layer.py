"""CBOW with a hidden layer: the neural language model that word2vec simplified."""

from nplayers import Affine, ContextConcat, Embedding, ReLU, collect
from nplayers.contract import Floats, Ids
from nplayers.losses import Loss
from nplayers.losses.sampling import Candidates


class HiddenLayerCBOW:
    """The context's vectors, end to end, pass through Affine and ReLU to predict the centre.

    W_in: (V, H)   W: (C·H, D)   b: (D,)   contexts: (..., C)   target: (...)
    """

    def __init__(self, W_in: Floats, W: Floats, b: Floats, loss: Loss) -> None:
        self.embedding, self.concat, self.word_vecs = Embedding(W_in), ContextConcat(), W_in
        self.hidden, self.relu, self.loss = Affine(W, b), ReLU(), loss
        self.params, self.grads = collect(self.embedding, self.hidden, self.loss)

    def forward(self, contexts: Ids, target: Ids, candidates: Candidates | None = None) -> float:
        x = self.concat.forward(self.embedding.forward(contexts))
        return self.loss.forward(self.relu.forward(self.hidden.forward(x)), target, candidates)

    def backward(self, dout: float = 1) -> None:
        dx = self.hidden.backward(self.relu.backward(self.loss.backward(dout)))
        self.embedding.backward(self.concat.backward(dx))
