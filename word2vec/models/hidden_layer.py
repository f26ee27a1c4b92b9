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
        self.word_vecs = W_in
        self.embedding = Embedding(W_in)
        self.concat = ContextConcat()
        self.hidden = Affine(W, b)
        self.relu = ReLU()
        self.loss = loss
        self.params, self.grads = collect(self.embedding, self.hidden, self.loss)

    def forward(self, contexts: Ids, target: Ids, candidates: Candidates | None = None) -> float:
        vectors = self.embedding.forward(contexts)
        x = self.concat.forward(vectors)
        z = self.hidden.forward(x)
        h = self.relu.forward(z)
        return self.loss.forward(h, target, candidates)

    def backward(self, dout: float = 1) -> None:
        dh = self.loss.backward(dout)
        dz = self.relu.backward(dh)
        dx = self.hidden.backward(dz)
        dvectors = self.concat.backward(dx)
        self.embedding.backward(dvectors)
