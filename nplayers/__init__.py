"""A small neural-network library in NumPy. It knows nothing of words.

Read it in this order:

    contract     what a layer is
    functions    softmax and sigmoid
    layers       MatMul, Embedding and the others
    losses/      the softmax, and three ways round its cost
    gradients    the gradient of a lookup table
    optimizers   SGD, Adagrad and Adam
    trainer      forward, backward, update
    gradcheck    how to tell that a backward is right

The rest can be skipped: speed/ and team change no result, and tools/, callbacks and checkpoint
watch, draw and save.
"""

from nplayers.callbacks import Callback
from nplayers.contract import Batch, InputError, Layer, Weightless, collect
from nplayers.functions import log_softmax, sigmoid, softmax, softplus
from nplayers.gradcheck import GradientError, check_gradients
from nplayers.gradients import RowGradient, clip_gradients, merge_shared
from nplayers.layers import (
    Affine,
    Bias,
    ContextConcat,
    ContextMean,
    Embedding,
    MatMul,
    ReLU,
    Scores,
)
from nplayers.losses import (
    FullSoftmaxWithLoss,
    HierarchicalSoftmaxWithLoss,
    NegativeSampling,
    NegativeSamplingLoss,
    SampledLoss,
    SampledSoftmax,
    SampledSoftmaxWithLoss,
    SoftmaxWithLoss,
)
from nplayers.losses.huffman import HuffmanTree
from nplayers.losses.sampling import LogUniformSampler, Sampler, UnigramSampler
from nplayers.optimizers import SGD, Adagrad, Adam, LinearFall, Optimizer
from nplayers.tools.progress import Progress
from nplayers.trainer import DivergedError, Trainer

__all__ = [
    "Adagrad",
    "Adam",
    "Affine",
    "Batch",
    "Bias",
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
    "NegativeSampling",
    "NegativeSamplingLoss",
    "Optimizer",
    "Progress",
    "ReLU",
    "RowGradient",
    "SGD",
    "SampledLoss",
    "SampledSoftmax",
    "SampledSoftmaxWithLoss",
    "Sampler",
    "Scores",
    "SoftmaxWithLoss",
    "Trainer",
    "UnigramSampler",
    "Weightless",
    "check_gradients",
    "clip_gradients",
    "collect",
    "log_softmax",
    "merge_shared",
    "sigmoid",
    "softmax",
    "softplus",
]
