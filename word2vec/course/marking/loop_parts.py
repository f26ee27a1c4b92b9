"""Judge the parts of lesson 10's loop, by watching it on a text made to show each of them.

Good vectors prove little: on a small text, a loop that lacks a part still finds them.
"""

from itertools import pairwise

import numpy as np

from nplayers import UnigramSampler
from nplayers.contract import Floats, Ids
from word2vec.course.marking.numbers import close
from word2vec.course.marking.trial import Trial
from word2vec.course.marking.watching import Call
from word2vec.text.vocabulary import Vocabulary

SUBJECT_SIZE = 21  # words, of which the first is common and the rest are rare
LINES = 12_000  # enough for three batches an epoch, after subsampling
SAMPLE = 0.01  # keeps about a quarter of the common words, and all of the rare ones
EPOCHS = 2
FEWEST_DRAWS = 5000
SHARE_TOLERANCE = 0.03  # several times what chance does to a share of that many draws
TABLES = {"W_out": 1, "W_in": 0}  # their places among the arguments of `gradients`


def text_of_two_subjects() -> list[list[int]]:
    """Lines of two words: all those on one subject, and then all those on the other."""
    rng = np.random.default_rng(0)
    ids = rng.integers(1, SUBJECT_SIZE, (LINES, 2))
    ids[rng.random(ids.shape) < 0.5] = 0
    ids[LINES // 2 :] += SUBJECT_SIZE
    lines: list[list[int]] = ids.tolist()
    return lines


def judge_batches(trial: Trial, batches: list[Call]) -> None:
    """`batches` are the loop's calls of `gradients`."""
    centres, contexts, negatives = (
        np.concatenate([np.ravel(batch.before[place]) for batch in batches]) for place in (2, 3, 4)
    )
    _judge_subsampling(trial, centres)
    if len(batches) <= EPOCHS:
        hint = "Cut an epoch's pairs into batches of 4,096, and take a step for each."
        raise trial.fault(f"{EPOCHS} epochs made only {len(batches)} batches.", hint)
    _judge_order(trial, centres, contexts)
    _judge_both_ways(trial, centres, contexts)
    _judge_negatives(trial, negatives)


def _common_share(ids: Ids) -> float:
    return float(np.mean(ids % SUBJECT_SIZE == 0))


def _judge_subsampling(trial: Trial, centres: Ids) -> None:
    counts = trial.inputs["counts"]
    keep = Vocabulary([str(i) for i in range(len(counts))], counts).keep_chances(SAMPLE)
    lines = np.array(trial.inputs["lines"])
    survival = keep[lines].prod(axis=1)  # a line gives its two pairs if both words are kept
    expected_pairs = EPOCHS * 2 * survival.sum()
    expected_share = np.average((lines % SUBJECT_SIZE == 0).mean(axis=1), weights=survival)

    enough_to_tell = len(centres) > FEWEST_DRAWS
    if enough_to_tell and abs(_common_share(centres) - expected_share) > SHARE_TOLERANCE:
        what = (
            f"the two commonest words are {_common_share(centres):.0%} of the centres. "
            f"After subsampling they should be about {expected_share:.0%}."
        )
        hint = "Subsample the original lines in each epoch, keeping i if rng.random() < keep[i]."
        if abs(_common_share(centres) - _common_share(lines)) < SHARE_TOLERANCE:
            hint = "Nothing was dropped. Give make_pairs the subsampled lines, not `lines`."
        raise trial.fault(what, hint)
    # The margin allows for a loop that leaves out its last, shorter batch.
    if not 0.7 < len(centres) / expected_pairs < 1.3:
        what = f"gradients was given {len(centres):,} pairs, not about {expected_pairs:,.0f}."
        hint = (
            "Each epoch should use each of its pairs once. Look at the batches' slices, at what "
            "is indented under which loop, that the lines stay apart, and that `sample` and "
            "`epochs` are the ones given."
        )
        raise trial.fault(what, hint)

    first, second = np.array_split(centres, EPOCHS)
    if np.array_equal(np.sort(first), np.sort(second)):
        hint = "Subsample inside the loop over epochs, so that each drops other words."
        raise trial.fault("both epochs had the very same pairs.", hint)


def _judge_order(trial: Trial, centres: Ids, contexts: Ids) -> None:
    subjects = centres // SUBJECT_SIZE
    if not np.array_equal(subjects, contexts // SUBJECT_SIZE):
        hint = "Each centre must stay with its context. Shuffle the rows of one array of pairs."
        raise trial.fault("some pairs are of words that never share a line.", hint)
    if np.mean(subjects[1:] == subjects[:-1]) > 0.9:
        hint = (
            "Shuffle them in each epoch, before cutting the batches. rng.shuffle(pairs) works in "
            "place, but rng.permutation(pairs) returns a new array."
        )
        raise trial.fault("the pairs came in the text's order, one subject after another.", hint)


def _judge_both_ways(trial: Trial, centres: Ids, contexts: Ids) -> None:
    """The window makes (a, b) as often as (b, a), so rows that were lost or doubled show."""
    V = len(trial.inputs["counts"])
    uses = np.zeros((V, V))
    np.add.at(uses, (centres, contexts), 1)
    # This is at most 0.25 if a last batch is left out, and 1 or more if rows are copied at random.
    imbalance = np.sum((uses - uses.T) ** 2) / np.sum(uses + uses.T)
    if imbalance > 0.5:
        hint = (
            "Python's random.shuffle overwrites the rows of a NumPy array, and rng.choice draws "
            "some twice. Use rng.shuffle(pairs)."
        )
        raise trial.fault("some pairs were lost, and others were used several times.", hint)


def _judge_negatives(trial: Trial, negatives: Ids) -> None:
    hint = "Draw them by draw_chances(counts): rng.choice(V, size=(N, 5), p=chances)."
    if not negatives.size:
        raise trial.fault("no negatives were drawn.", hint)
    expected = UnigramSampler(trial.inputs["counts"], 1).q[::SUBJECT_SIZE].sum()
    share = _common_share(negatives)
    if abs(share - expected) > SHARE_TOLERANCE:
        if abs(share - 1 / SUBJECT_SIZE) < SHARE_TOLERANCE:
            hint += " Without p=, every word is as likely as any other."
        what = f"the two commonest words are {share:.0%} of the negatives, not {expected:.0%}."
        raise trial.fault(what, hint)


def judge_steps(trial: Trial, batches: list[Call], steps: list[Call]) -> None:
    """`steps` are the loop's calls of `adagrad_step`."""
    for step in steps:
        W, sums, *_ = step.before
        if not np.all(sums) and np.isfinite(W).all() and not np.isfinite(step.after[0]).all():
            hint = "Where the gradient is 0 too, the step is 0 / 0. Start the sums at 1: np.ones."
            raise trial.fault("Adagrad's sums start at 0, and a table has become nan.", hint)

    sums_of = {}
    for name, place in TABLES.items():
        own_steps = [step for step in steps if step.arguments[0] is batches[0].arguments[place]]
        if own_steps:
            sums_of[name] = own_steps[0].arguments[1]
            _judge_first_gradient(trial, name, batches[0], own_steps[0])
            _judge_sums_grow(trial, name, own_steps)
    if len(sums_of) == 2 and np.shares_memory(sums_of["W_in"], sums_of["W_out"]):
        hint = "Each table needs its own. `a = b = np.ones(...)` makes one array with two names."
        raise trial.fault("both tables use the same array of Adagrad's sums.", hint)


def _judge_sums_grow(trial: Trial, name: str, steps: list[Call]) -> None:
    for earlier, later in pairwise(steps):
        if np.any(later.before[1] < earlier.after[1]):
            hint = "They hold every step so far. Make them once, before the first epoch."
            raise trial.fault(f"Adagrad's sums for {name} start again during training.", hint)


def _judge_first_gradient(trial: Trial, name: str, batch: Call, step: Call) -> None:
    if not isinstance(batch.result, tuple | list) or len(batch.result) != 3:
        return
    _, dW_in, dW_out = batch.result
    own, other = (dW_in, dW_out) if name == "W_in" else (dW_out, dW_in)
    _, sums, given, _ = step.before
    if close(given, own):
        return
    if close(given, other):
        hint = "gradients returns (loss, dW_in, dW_out), and each table takes its own."
        raise trial.fault(f"{name} was given the other table's gradient.", hint)
    # Adagrad does not mind a gradient's scale if its sums start near 0.
    if close(given * len(batch.before[2]), own) and np.min(sums) > 0.01:
        hint = (
            "Beside sums that start at 1, a mean is so small that nothing is learned. "
            "Step with the summed gradient, and divide only the loss that you print."
        )
        raise trial.fault("the gradients were divided by the number of pairs.", hint)


def judge_tables(trial: Trial, batches: list[Call], returned: Floats) -> None:
    """Both tables must move from batch to batch, and the one returned must be W_in."""
    W_in, W_out, *_ = batches[0].before
    if not np.any(W_in) and not np.any(W_out):
        hint = "Then so does every gradient. W_in must start random."
        raise trial.fault("both tables start at zero.", hint)
    for name, place in TABLES.items():
        tables = [batch.before[place] for batch in batches]
        moves = sum(not np.array_equal(old, new) for old, new in pairwise(tables))
        if moves < len(batches) / 2:
            what = f"{name} changed after only {moves} of the first {len(batches) - 1} batches."
            hint = "Take an Adagrad step on each table, in place, inside the loop over batches."
            raise trial.fault(what, hint)
    if close(returned, batches[-1].arguments[TABLES["W_out"]]):
        hint = "Return W_in, the first table that gradients is given: it holds the word vectors."
        raise trial.fault("train_vectors returned W_out.", hint)
