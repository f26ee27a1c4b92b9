"""The models and losses that go by a name, and what `train` needs to know of each."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nplayers import (
    FullSoftmaxWithLoss,
    HierarchicalSoftmaxWithLoss,
    HuffmanTree,
    NegativeSamplingLoss,
    SampledSoftmaxWithLoss,
)
from nplayers.contract import Floats
from word2vec.models import CBOW, SkipGram


class LossKind(NamedTuple):
    make: Callable[[Floats, Any], Any]  # from the output table, and a sampler or else the counts
    sampled: bool = False
    tree: bool = False  # the table has a row for each inner node, and not for each word


def _tree_loss(W: Floats, counts: Floats) -> HierarchicalSoftmaxWithLoss:
    return HierarchicalSoftmaxWithLoss(W, HuffmanTree(counts))


def _full_loss(W: Floats, counts: Floats) -> FullSoftmaxWithLoss:
    return FullSoftmaxWithLoss(W)


MODELS = {"skip-gram": SkipGram, "cbow": CBOW}
LOSSES = {
    "sampled-softmax": LossKind(SampledSoftmaxWithLoss, sampled=True),
    "negative": LossKind(NegativeSamplingLoss, sampled=True),
    "hierarchical": LossKind(_tree_loss, tree=True),
    "softmax": LossKind(_full_loss),
}


def loss_kind(loss: Any) -> LossKind:
    """A user's own loss is made as the sampled ones are."""
    return LOSSES[loss] if isinstance(loss, str) else LossKind(loss, sampled=True)


def model_maker(model: Any) -> Callable[..., Any]:
    return MODELS[model] if isinstance(model, str) else model
