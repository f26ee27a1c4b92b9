"""The models: wiring of nplayers' layers, and nothing else.

Read them in this order: simple, skip_gram, cbow, hidden_layer.

`target` holds the centre words in every model, whether they are given or guessed. Skip-gram and
CBOW take a plain batch, or the tiles of running text that batches.py makes:

    plain batch    contexts: (N, C)       target: (N,)
    tiles          contexts: (tiles, M)   target: (tiles, T)   weights: (tiles, T, M)

A tile's `contexts` are the M words that its T windows span, and `weights` says how much each of
them counts for each centre.
"""

from word2vec.models.cbow import CBOW
from word2vec.models.hidden_layer import HiddenLayerCBOW
from word2vec.models.simple import SimpleCBOW, SimpleSkipGram
from word2vec.models.skip_gram import SkipGram

__all__ = ["CBOW", "HiddenLayerCBOW", "SimpleCBOW", "SimpleSkipGram", "SkipGram"]
