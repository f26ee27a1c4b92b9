"""A small neural-network library in NumPy. It knows nothing of words.

Read it in this order: contract, layers, losses, gradients, optimizers, trainer.
"""

from nplayers.contract import InputError, Layer, collect
from nplayers.functions import log_softmax, sigmoid, softmax
from nplayers.gradcheck import GradientError, check_gradients
from nplayers.gradients import ProductGradient, RowGradient, clip_gradients, merge_shared
from nplayers.layers import Affine, ContextConcat, ContextMean, Embedding, MatMul, ReLU, Scores
from nplayers.losses import (
    FullSoftmaxWithLoss,
    HierarchicalSoftmaxWithLoss,
    NegativeSamplingLoss,
    SampledSoftmaxWithLoss,
    SoftmaxWithLoss,
)
from nplayers.losses.huffman import HuffmanTree
from nplayers.losses.sampling import LogUniformSampler, Sampler, UnigramSampler
from nplayers.optimizers import SGD, Adagrad, Adam, LinearFall, Optimizer
from nplayers.speed.replicas import Batch
from nplayers.trainer import Callback, DivergedError, Trainer

__all__ = [
    "SGD",
    "Adagrad",
    "Adam",
    "Affine",
    "Batch",
    "Callback",
    "ContextConcat",
    "ContextMean",
    "DivergedError",
    "Embedding",
    "FullSoftmaxWithLoss",
    "GradientError",
    "HierarchicalSoftmaxWithLoss",
    "HuffmanTree",
    "InputError",
    "Layer",
    "LinearFall",
    "LogUniformSampler",
    "MatMul",
    "NegativeSamplingLoss",
    "Optimizer",
    "ProductGradient",
    "ReLU",
    "RowGradient",
    "SampledSoftmaxWithLoss",
    "Sampler",
    "Scores",
    "SoftmaxWithLoss",
    "Trainer",
    "UnigramSampler",
    "check_gradients",
    "clip_gradients",
    "collect",
    "log_softmax",
    "merge_shared",
    "sigmoid",
    "softmax",
]
