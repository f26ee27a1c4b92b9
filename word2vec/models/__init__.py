"""The models: wiring of nplayers' layers, and nothing else."""

from word2vec.models.hidden import HiddenLayerCBOW
from word2vec.models.simple import SimpleCBOW, SimpleSkipGram
from word2vec.models.wiring import CBOW, SkipGram

__all__ = ["CBOW", "HiddenLayerCBOW", "SimpleCBOW", "SimpleSkipGram", "SkipGram"]
