"""An input layer that takes the place of Embedding. Lesson 16 builds it step by step."""

import numpy as np

from nplayers import Embedding, collect
from nplayers.contract import Floats, Ids
from nplayers.tools.checks import checked_ids, floats_like

NO_NGRAM = -1


class SubwordEmbedding:
    """y = W[id] + Σ G[g] / √n, over the n-grams g of the word, of which there are n.

    So dW[id] += dy, and dG[g] += dy / √n. A sum of n unrelated rows is about √n times as long
    as one of them, so with this divisor a long word weighs no more than a short one.

    ngram_ids: (V, P), each word's rows of G, filled up with NO_NGRAM
    ids: (...)   W: (V, H)   G: (n-grams, H)   y: (..., H)
    """

    def __init__(self, W: Floats, G: Floats, ngram_ids: Ids) -> None:
        self.words = Embedding(W)
        self.ngrams = Embedding(G)
        # G's update is the longest, and the first of the params gets a thread to itself.
        self.params, self.grads = collect(self.ngrams, self.words)

        # An empty place looks up row 0, and gives it a weight of 0.
        is_used = ngram_ids != NO_NGRAM
        n = np.maximum(is_used.sum(axis=1, keepdims=True), 1)
        self.ngram_ids = np.where(is_used, ngram_ids, 0)
        self.weights = floats_like(is_used / np.sqrt(n), G)

    def forward(self, ids: Ids) -> Floats:
        # A batch repeats its words often, so each of the D distinct ones is put together once.
        ids = checked_ids(ids, len(self.ngram_ids))
        self.distinct, places = np.unique(ids, return_inverse=True)
        rows = self.ngrams.forward(self.ngram_ids[self.distinct])  # (D, P, H)
        vectors = self.words.forward(self.distinct)  # (D, H)
        vectors += np.einsum("dp,dph->dh", self.weights[self.distinct], rows)
        self.lookup = Embedding(vectors)
        return self.lookup.forward(places.reshape(ids.shape))

    def backward(self, dy: Floats) -> None:
        self.lookup.backward(dy)
        dvectors = self.lookup.dW.to_array()
        self.words.backward(dvectors)
        self.ngrams.backward(np.einsum("dp,dh->dph", self.weights[self.distinct], dvectors))
