"""Markers for the losses and their gradients."""

from typing import NamedTuple

import numpy as np

from nplayers import NegativeSamplingLoss, SampledSoftmaxWithLoss, Sampler, sigmoid, softplus
from nplayers.contract import Floats, Ids
from word2vec.course.marking.numbers import gradient_of, short_numbers, slopes
from word2vec.course.marking.trial import Answer, Trial
from word2vec.models import SkipGram


def mark_yes_no_loss(answer: Answer) -> str:
    huge = (
        "At scores like these exp overflows and the sigmoid rounds to 0 or 1, and clipping "
        "changes the loss. np.logaddexp(0, s) is log(1 + exp(s)) without the overflow. "
        "For ds, a sigmoid written as exp(s) / (1 + exp(s)) is inf / inf: use 1 / (1 + exp(-s))."
    )
    _try_yes_no(answer, np.array([2.0, -0.5, 0.3]), np.array([1.0, 0, 0]))
    s = np.array([[0.0, 1.5, -2], [-1, 0.4, 3]])
    _try_yes_no(answer, s, np.array([[1.0, 0, 0], [1, 0, 1]]), "s may have two axes: sum over all.")
    _try_yes_no(answer, s[:, :2].copy(), np.array([[0.0, 1], [0, 0]]))
    _try_yes_no(answer, np.array([1000.0, -1000]), np.array([0.0, 1]), huge)
    _try_yes_no(answer, np.array([1000.0, -1000, 0.5]), np.array([1.0, 0, 1]), huge)
    return "the loss and ds match the measured ones, for one and two axes and for scores of ±1000."


def _try_yes_no(answer: Answer, s: Floats, t: Floats, hint: str = "") -> None:
    trial = Trial("yes_no_loss", hint, s=s, t=t)
    loss, ds = trial.unpack(trial.call(answer), "loss", "ds")

    def losses(s: Floats) -> Floats:
        return softplus(np.where(t == 1, -s, s))

    each = losses(s)
    mistakes = {
        "That is the mean. This loss is the sum.": each.mean(),
        "These are the single losses. Return their sum.": each,
        "Only the yeses are counted. A score whose t is 0 has a loss too.": each[t == 1].sum(),
        "Yes and no have changed places: t = 1 wants a high score.": losses(-s).sum(),
    }
    # Huge scores make many mistakes look alike, and there the trial's own hint is the one to give.
    if np.abs(s).max() > 100:
        mistakes = {}
    trial.compare("the loss", loss, each.sum(), mistakes)
    slope = slopes(lambda s: losses(s).sum(), s)
    mistakes = {
        "The loss is a sum, so ds is not divided by the number of scores.": slope / s.size,
        "That is the chance of a yes. The gradient also depends on t.": sigmoid(s),
    }
    trial.compare("ds", ds, slope, mistakes)


class SkipGramStep(NamedTuple):
    loss: float
    dW_in: Floats
    dW_out: Floats


def mark_gradients(answer: Answer) -> str:
    repeats = "Some ids come more than once here, and a row gets the sum of all its gradients."
    hits = "A negative here is also a context. It stays in, and its row gets both gradients."
    cases = [
        ([1], [3], [[0, 4]], ""),
        ([2, 0], [1, 5], [[0, 3], [4, 2]], "There are two pairs, each with its own negatives."),
        ([4, 4, 1], [2, 0, 2], [[3, 3, 5, 1], [5, 1, 3, 4], [1, 5, 5, 5]], repeats),
        ([0, 3, 5, 3], [1, 2, 4, 3], [[1], [4], [0], [3]], hits),
        ([5, 2, 2], [0, 1, 0], [[0, 0, 3], [4, 1, 2], [5, 3, 1]], hits),
    ]
    rng = np.random.default_rng(0)
    differences = []
    for centres, contexts, negatives, hint in cases:
        trial = Trial(
            "gradients",
            hint,
            W_in=short_numbers(rng, 6, 3),
            W_out=short_numbers(rng, 6, 3),
            centres=np.array(centres),
            contexts=np.array(contexts),
            negatives=np.array(negatives),
        )
        differences.append(_try_gradients(answer, trial))
    return (
        f"it agrees with the library's gradients on {len(cases)} batches, with repeated ids and "
        f"accidental hits. The largest difference is {max(differences):.1g}."
    )


def _try_gradients(answer: Answer, trial: Trial) -> float:
    """The largest difference from the library's gradients."""
    loss, dW_in, dW_out = trial.unpack(trial.call(answer), "loss", "dW_in", "dW_out")
    W_in, W_out, centres, contexts, negatives = trial.inputs.values()
    N = len(centres)
    step = _skip_gram_step(W_in, W_out, centres, contexts, negatives)
    swapped = _skip_gram_step(W_out, W_in, centres, contexts, negatives)
    flipped = _skip_gram_step(-W_in, W_out, centres, contexts, negatives)
    no_negatives = _skip_gram_step(W_in, W_out, centres, contexts, negatives, negative_weight=0)
    only_in = _skip_gram_step(W_in, W_in, centres, contexts, negatives)
    only_out = _skip_gram_step(W_out, W_out, centres, contexts, negatives)
    s = np.einsum("nh,nmh->nm", W_in[centres], W_out[np.column_stack([contexts, negatives])])
    all_no = softplus(s).sum()
    first_row = "`t[0] = 1` marks the first pair's whole row. The yeses are a column: `t[:, 0]`."
    mean = "That is the mean over the pairs. Here they are summed."
    forgotten = "The negatives' part is missing."

    mistakes = {
        mean: step.loss / N,
        forgotten: no_negatives.loss,
        "Centres are looked up in W_in, and contexts and negatives in W_out.": swapped.loss,
        "u was looked up in W_in. Contexts and negatives have their rows in W_out.": only_in.loss,
        "h was looked up in W_out. Centres have their rows in W_in.": only_out.loss,
        first_row: all_no - s[0].sum(),
        "t is all zeros. It should be 1 in the context's column.": all_no,
        "Yes and no have changed places: the real context is the yes.": flipped.loss,
    }
    trial.compare("the loss", loss, step.loss, mistakes)
    in_mistakes = {
        mean: step.dW_in / N,
        forgotten: no_negatives.dW_in,
        "That is dW_out. The order is (loss, dW_in, dW_out).": step.dW_out,
        "That is the gradient of the looked-up rows, not yet of the table.": step.dW_in[centres],
    }
    out_mistakes = {mean: step.dW_out / N, forgotten: no_negatives.dW_out}
    return max(
        trial.compare("dW_in", dW_in, step.dW_in, in_mistakes),
        trial.compare("dW_out", dW_out, step.dW_out, out_mistakes),
    )


def _skip_gram_step(
    W_in: Floats,
    W_out: Floats,
    centres: Ids,
    contexts: Ids,
    negatives: Ids,
    negative_weight: float = 1,
) -> SkipGramStep:
    """The library's loss and gradients, times N: it takes the mean over the pairs."""
    N, K = negatives.shape
    sampler = Sampler(np.ones(len(W_out)), K)
    model = SkipGram(W_in, NegativeSamplingLoss(W_out, sampler, negatives=K * negative_weight))
    loss = N * model.forward(contexts[:, None], centres, negatives)
    model.backward(N)
    return SkipGramStep(loss, gradient_of(W_in, model), gradient_of(W_out, model))


def mark_sampled_softmax(answer: Answer) -> str:
    repeats = "A candidate drawn twice counts twice, and gets the sum of both gradients."
    hits = "The target is among the candidates here. Every such accidental hit is left out."
    cases = [
        (1, [0, 3], ""),
        (4, [2, 5, 0], ""),
        (2, [0, 5, 0, 0], repeats),
        (3, [1, 3, 4], hits),
        (0, [0, 2, 0, 2, 1], hits),
    ]
    rng = np.random.default_rng(0)
    q = np.array([0.4, 0.25, 0.15, 0.1, 0.06, 0.04])
    for target, candidates, hint in cases:
        s = short_numbers(rng, len(q))
        _try_sampled_softmax(answer, s, q, target, np.array(candidates), hint)
    return (
        "the loss and ds agree with the library's SampledSoftmaxWithLoss, with log Q, "
        "repeated candidates and accidental hits."
    )


def _try_sampled_softmax(
    answer: Answer, s: Floats, q: Floats, target: int, candidates: Ids, hint: str
) -> None:
    trial = Trial("sampled_softmax", hint, s=s, q=q, target=target, candidates=candidates)
    loss, ds = trial.unpack(trial.call(answer), "loss", "ds")
    sampler = Sampler(q, len(candidates))

    def library_loss(scores: Floats) -> float:
        """With a table of zeros, the bias is the whole score."""
        layer = SampledSoftmaxWithLoss(np.zeros((len(scores), 1)), sampler, scores)
        return layer.forward(np.zeros((1, 1)), np.array([target]), candidates)

    log_Q = sampler.log_expected_count(np.arange(len(s)))
    is_target = np.arange(len(s)) == target
    target_uncorrected = np.where(is_target, s + log_Q, s)
    mistakes = {
        "log Q has not been taken from the scores.": library_loss(s + log_Q),
        "log Q was added. It should be taken away.": library_loss(s + 2 * log_Q),
        "The target's score loses its log Q too.": library_loss(target_uncorrected),
    }
    trial.compare("the loss", loss, library_loss(s), mistakes)
    slope = slopes(library_loss, s)
    ds_mistakes = {
        "These are the probabilities. The target's gradient is not just that.": slope + is_target,
        "ds has a place for each of the V words, not only the scored.": slope[
            [target, *candidates]
        ],
    }
    trial.compare("ds", ds, slope, ds_mistakes)
