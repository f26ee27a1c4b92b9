"""What each kind of loss made of each example, read from its layers after both passes."""

from typing import Any, NamedTuple

import numpy as np

from nplayers import FullSoftmaxWithLoss, HierarchicalSoftmaxWithLoss, NegativeSamplingLoss
from nplayers.contract import Floats, Ids
from nplayers.functions import sigmoid
from nplayers.tools.tracing import Call


class Answer(NamedTuple):
    """One row of W_out, as one example scored it."""

    row: int
    wanted: int  # the ideal probability: 1 for the right word, or for a right turn in a tree
    score: float
    probability: float
    gradient: float  # of the loss, with respect to the score


def read_answers(loss: Call) -> list[list[Answer]]:
    """A list for each example. Call it before the loss runs again, and forgets this pass."""
    if isinstance(loss.layer, HierarchicalSoftmaxWithLoss):
        return _of_tree(loss)
    if isinstance(loss.layer, FullSoftmaxWithLoss):
        return _of_full_softmax(loss)
    return _of_sampled_loss(loss)


def _of_full_softmax(loss: Call) -> list[list[Answer]]:
    matmul, softmax = loss.inner
    return _by_example(
        rows=np.arange(len(loss.layer.W)),
        wanted=softmax.layer.t,
        scores=matmul.output,
        probabilities=np.exp(softmax.layer.log_p),
        gradients=matmul.dout,
    )


def _of_sampled_loss(loss: Call) -> list[list[Answer]]:
    """The right word, and then the candidates."""
    true, drawn, rule = loss.inner
    if isinstance(loss.layer, NegativeSamplingLoss):
        p_true = sigmoid(rule.layer.s)
        p_drawn = sigmoid(rule.layer.c)
    else:
        p_true = rule.layer.exp_s / rule.layer.Z
        p_drawn = rule.layer.exp_c / rule.layer.Z
    rights = _by_example(_rows_scored(true), 1, true.output, p_true, true.dout)
    wrongs = _by_example(_rows_scored(drawn), 0, drawn.output, p_drawn, drawn.dout)
    return [right + wrong for right, wrong in zip(rights, wrongs, strict=True)]


def _of_tree(loss: Call) -> list[list[Answer]]:
    """The nodes on the right word's path, from the root down."""
    [scores] = loss.inner
    tree_loss = loss.layer
    scored = _by_example(
        _rows_scored(scores), tree_loss.rights, scores.output, sigmoid(tree_loss.s), scores.dout
    )
    paths = []
    for answers, visits in zip(scored, tree_loss.visits.reshape(len(scored), -1), strict=True):
        # The layer pads a short path with nodes that it does not visit.
        path = [answer for answer, visited in zip(answers, visits, strict=True) if visited]
        # A parent is made after its children, so it has the higher number.
        paths.append(sorted(path, key=lambda answer: answer.row, reverse=True))
    return paths


def _rows_scored(scores: Call) -> Ids:
    """The ids that a Scores layer was given, with an axis for the examples that share them."""
    _, ids = scores.arguments
    while ids.ndim < scores.output.ndim:
        ids = ids[..., None, :]
    return np.asarray(ids)


def _by_example(
    rows: Ids, wanted: Any, scores: Floats, probabilities: Floats, gradients: Floats
) -> list[list[Answer]]:
    """Regroup arrays whose last axis counts the answers, and whose others count the examples."""
    arrays = np.broadcast_arrays(rows, np.asarray(wanted, int), scores, probabilities, gradients)
    tables = [array.reshape(-1, scores.shape[-1]).tolist() for array in arrays]
    examples = []
    for columns in zip(*tables, strict=True):
        examples.append([Answer(*numbers) for numbers in zip(*columns, strict=True)])
    return examples
