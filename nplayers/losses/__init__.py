"""Ways to turn hidden vectors h and target ids into a loss.

Read them in this order: softmax, sampled, sampled_softmax, negative_sampling, hierarchical.
All that have an output table W are called alike:

    loss.forward(h, targets, candidates=None, weights=None)

    one target a row       h: (..., H)      targets: (...)      weights: (...) or None
    a tile of targets      h: (..., T, H)   targets: (..., M)   weights: (..., T, M)

`targets` are the ids to be guessed. A tile is T words of running text and the M words around them
(word2vec/batches.py has a picture); skip tiles on a first reading. On a tile,
weights[t, m] says how much the pair (row t, target m) counts; 0 is no pair.
The loss is the weighted mean over the pairs. Only sampled losses use candidates.
"""

from nplayers.losses.hierarchical import HierarchicalSoftmaxWithLoss
from nplayers.losses.negative_sampling import NegativeSampling, NegativeSamplingLoss
from nplayers.losses.sampled import SampledLoss
from nplayers.losses.sampled_softmax import SampledSoftmax, SampledSoftmaxWithLoss
from nplayers.losses.softmax import FullSoftmaxWithLoss, SoftmaxWithLoss

Loss = SampledLoss | HierarchicalSoftmaxWithLoss | FullSoftmaxWithLoss

__all__ = [
    "FullSoftmaxWithLoss",
    "HierarchicalSoftmaxWithLoss",
    "Loss",
    "NegativeSampling",
    "NegativeSamplingLoss",
    "SampledLoss",
    "SampledSoftmax",
    "SampledSoftmaxWithLoss",
    "SoftmaxWithLoss",
]
