"""The marker of an input layer that takes the mean of a word's row and its n-grams' rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids
from word2vec.course.marking.numbers import gradient_of, short_numbers, slopes
from word2vec.course.marking.trial import Answer, Trial

NGRAM_IDS = [[0, 1], [2, 3, 4], [1, 4], []]
V = len(NGRAM_IDS)
NGRAMS = 5
H = 2

ANY_SHAPE = "ids may have any number of axes, and np.ndenumerate(ids) goes through them all."
ONE_WORD = (
    "Follow this one word by hand: y has the shape of W[ids]. Use the W, G and ngram_ids that "
    "__init__ was given, not the lesson's variables of the same names."
)
CASES: list[tuple[Any, str]] = [
    ([1], ONE_WORD),
    ([1, 0], "Each word has an n of its own: here 3 and 2."),
    ([0, 2], "These two words share n-gram 1, which gets the sum of their gradients."),
    ([2, 1, 2], "A word that comes twice gets the sum of its gradients, and so do its n-grams."),
    ([3, 0], "Word 3 has no n-grams, so n is 0 and its vector is its own row."),
    ([[0, 3, 2], [1, 0, 0]], ANY_SHAPE),
    ([[[2], [1]]], ANY_SHAPE),
]


def mark_mean_embedding(answer: Answer) -> str:
    rng = np.random.default_rng(0)
    W = short_numbers(rng, V, H)
    G = short_numbers(rng, NGRAMS, H)

    def trial_of(W: Floats, G: Floats, ids: Ids, hint: str) -> Trial:
        dy = short_numbers(rng, *ids.shape, H)
        return Trial("MeanEmbedding", hint, W=W, G=G, ngram_ids=NGRAM_IDS, ids=ids, dy=dy)

    for ids, hint in CASES:
        trial = trial_of(W, G, np.array(ids), hint)
        with trial.running():
            layer = answer(trial.copies["W"], trial.copies["G"], trial.copies["ngram_ids"])
            # A model collects these arrays once, before any step.
            collected = list(getattr(layer, "grads", []))
        _try_forward(trial, layer)
        _require_members(trial, layer, collected)
        gradients = _try_backward(trial, layer, collected, {})

    hint = (
        "This is a second step, with other ids, after an optimizer changed W and G in place. "
        "Keep nothing stale."
    )
    second = trial_of(W + 0.5, G - 0.5, np.array([0, 2]), hint)
    for name in ("W", "G"):
        trial.copies[name][...] = second.inputs[name]
        second.copies[name] = trial.copies[name]
    _try_forward(second, layer)
    _try_backward(second, layer, collected, gradients)
    return (
        "MeanEmbedding's y is the mean, and both gradients match the measured slopes: for repeated "
        "words, shared n-grams, a word with none, ids of one to three axes and two steps in a row."
    )


def _try_forward(trial: Trial, layer: Any) -> None:
    W, G, _, ids, _ = trial.inputs.values()
    with trial.running():
        y = layer.forward(trial.copies["ids"])
    trial.require_written("MeanEmbedding.forward", y)
    for name in ("W", "G"):
        if not np.array_equal(trial.copies[name], trial.inputs[name]):
            hint = (
                f"One row, {name}[i], is not a copy: after `x = {name}[i]`, `x += ...` changes the "
                "table. Write `x = x + ...`."
            )
            raise trial.fault(f"forward altered {name}.", hint, now=trial.copies[name])

    own = W[ids]
    sums = _ngram_sums(G, ids)
    n = _counts(ids)
    at_least_one = np.maximum(n, 1)
    mistakes = {
        "That is the sum of the rows. Their mean divides it by 1 + n.": own + sums,
        "The word's own row counts too, so there are 1 + n rows.": (own + sums) / at_least_one,
        "That is the lesson's layer. Yours takes the mean.": own + sums / np.sqrt(at_least_one),
        "The word's own row is divided by 1 + n as well.": own + sums / (1 + n),
        "The word's own row, W[i], is missing.": sums / (1 + n),
        "That is only the word's own row. Its n-grams' rows are missing.": own,
    }
    trial.shape_hint = "y has a row of H numbers in the place of each id, like W[ids]. " + ANY_SHAPE
    trial.compare("y", y, _means(W, G, ids), mistakes)
    trial.shape_hint = ""


def _require_members(trial: Trial, layer: Any, collected: list[Any]) -> None:
    params = getattr(layer, "params", None)
    for name in ("W", "G"):
        if not isinstance(params, list) or not any(p is trial.copies[name] for p in params):
            hint = "An optimizer trains only what is in params: the very arrays given, not copies."
            raise trial.fault(f"params should be a list that holds {name}.", hint)
    with trial.running():
        paired = list(map(np.shape, collected)) == list(map(np.shape, layer.params))
    if not paired:
        hint = "Make them in __init__, each in the shape of its table, in the order of params."
        raise trial.fault("grads should be a list of one gradient for each array in params.", hint)


def _try_backward(
    trial: Trial, layer: Any, collected: list[Any], earlier: dict[str, Floats]
) -> dict[str, Floats]:
    """Both tables' gradients, if they are right. `earlier` holds those of the step before."""
    W, G, _, ids, dy = trial.inputs.values()
    with trial.running():
        layer.backward(trial.copies["dy"])
        replaced = list(map(id, layer.grads)) != list(map(id, collected))
    trial.require_unaltered()
    if replaced:
        hint = "A model still holds the old one. Write into it: `array[...] = `, not `array = `."
        raise trial.fault("backward put a new array in grads.", hint)

    gradients = {
        "W": slopes(lambda W: np.vdot(_means(W, G, ids), dy), W),
        "G": slopes(lambda G: np.vdot(_means(W, G, ids), dy), G),
    }
    rows_of: dict[str, Callable[[int], list[int]]] = {
        "W": lambda i: [i],
        "G": lambda i: NGRAM_IDS[i],
    }
    for name, expected in gradients.items():
        mistakes = _backward_mistakes(trial, name, rows_of[name])
        if earlier:
            stale = "The last step's gradient is still in it: backward must first set it to zero."
            mistakes[stale] = expected + earlier[name]
        with trial.running():
            got = gradient_of(trial.copies[name], layer)
        trial.compare(f"the gradient of {name}", got, expected, mistakes)
    return gradients


def _backward_mistakes(
    trial: Trial, name: str, rows_of: Callable[[int], list[int]]
) -> dict[str, Floats]:
    """`rows_of` gives the rows that a word uses of the table called `name`."""
    ids = trial.inputs["ids"]
    dy = trial.inputs["dy"]
    n = _counts(ids)

    def handed_back(shares: Floats, overwrite: bool = False) -> Floats:
        gradient = np.zeros(trial.inputs[name].shape)
        for place, i in np.ndenumerate(ids):
            if overwrite:
                gradient[rows_of(i)] = 0
            gradient[rows_of(i)] += shares[place]
        return gradient

    untouched = (
        "It is still zero: backward is not written yet, or does not write into the very array "
        "that is in grads."
    )
    undivided = "forward divided this table's rows by 1 + n, so backward must divide dy too."
    other_divisor = "backward must divide by what forward did, which is 1 + n."
    overwritten = (
        "A row that is used twice kept only its last gradient. Uses add up: write += and not =. "
        "With an array of ids, even += writes each row just once."
    )
    return {
        untouched: handed_back(0 * dy),
        undivided: handed_back(dy),
        f"{other_divisor} This is dy / n.": handed_back(dy / np.maximum(n, 1)),
        f"{other_divisor} This is dy / √n.": handed_back(dy / np.sqrt(np.maximum(n, 1))),
        overwritten: handed_back(dy / (1 + n), overwrite=True),
    }


def _means(W: Floats, G: Floats, ids: Ids) -> Floats:
    return np.asarray((W[ids] + _ngram_sums(G, ids)) / (1 + _counts(ids)))


def _ngram_sums(G: Floats, ids: Ids) -> Floats:
    sums = np.array([G[own].sum(axis=0) for own in NGRAM_IDS])
    return np.asarray(sums[ids])


def _counts(ids: Ids) -> Floats:
    """Each word's n, with a last axis of length 1."""
    counts = np.array([[len(own)] for own in NGRAM_IDS], float)
    return np.asarray(counts[ids])
