"""The models: wiring of nplayers' layers, and nothing else."""

from word2vec.models.hidden_layer import HiddenLayerCBOW
from word2vec.models.simple import SimpleCBOW, SimpleSkipGram
from word2vec.models.skip_gram import CBOW, SkipGram

__all__ = ["CBOW", "HiddenLayerCBOW", "SimpleCBOW", "SimpleSkipGram", "SkipGram"]
