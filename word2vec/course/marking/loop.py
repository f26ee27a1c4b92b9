"""The marker for the whole training loop of lesson 10."""

from typing import Any

import numpy as np

from nplayers.contract import Floats, Ids
from word2vec.course.marking import loop_parts
from word2vec.course.marking.trial import Answer, Trial
from word2vec.course.marking.watching import watching

# The made-up text in which train_vectors must find groups of words.
GROUPS = 6
GROUP_SIZE = 8
LINES = 2500
COMMON_SHARE = 0.5  # of the lines, this many hold the one word that goes with every group
DIM = 16


def mark_train_vectors(answer: Answer) -> str:
    covered = _try_parts(answer)
    return f"{_try_groups(answer)}\n{covered}"


def _trial(lines: list[list[int]], sample: float, epochs: int, window: int = 2) -> Trial:
    counts = np.bincount(np.concatenate(lines))
    settings = {"dim": DIM, "window": window, "sample": sample, "epochs": epochs}
    trial = Trial("train_vectors", "", lines=lines, counts=counts, **settings)
    trial.shape_hint = "The last batch is shorter: take N from the batch itself, with len()."
    return trial


def _train(answer: Answer, trial: Trial) -> Any:
    settings = dict(trial.copies)
    with trial.running():
        result = answer(settings.pop("lines"), settings.pop("counts"), **settings)
    trial.require_written("train_vectors", result)
    trial.require_unaltered()
    return result


def _table(trial: Trial, result: Any) -> Floats:
    if isinstance(result, np.ndarray) and result.dtype.kind == "f" and np.isnan(result).any():
        hint = "Do Adagrad's sums start at 1? From 0, a gradient of 0 makes a step of 0 / 0."
        raise trial.fault("W_in is not finite: it holds nan.", hint)
    hint = "Return W_in alone, with a row for each word and `dim` columns."
    return trial.numbers("W_in", result, (len(trial.inputs["counts"]), DIM), hint)


def _try_parts(answer: Answer) -> str:
    """Watch the loop at work. Returns words for what could be seen of it, and what could not."""
    trial = _trial(loop_parts.text_of_two_subjects(), loop_parts.SAMPLE, loop_parts.EPOCHS)
    with watching(answer, "gradients", 5) as batches, watching(answer, "adagrad_step", 4) as steps:
        result = _train(answer, trial)
    if not batches:
        return (
            "Not checked: the subsampling, the shuffle, the negatives, the steps, and which table "
            "is returned. They are seen only in a loop that calls lesson 8's `gradients` by name."
        )
    loop_parts.judge_steps(trial, batches, steps)
    returned = _table(trial, result)
    loop_parts.judge_batches(trial, batches)
    loop_parts.judge_tables(trial, batches, returned)
    _try_window(answer)
    unchecked = "the rate, the batch size, the number of negatives and the printed loss"
    if not steps:
        unchecked = f"Adagrad's sums (the loop does not call `adagrad_step`), {unchecked}"
    return (
        "It subsamples, shuffles, draws negatives by their chances, moves both tables with each "
        f"batch and returns W_in.\nNot checked: {unchecked}."
    )


def _try_window(answer: Answer) -> None:
    window = 3
    # Each word's id is its place in the line, so a pair's ids give its distance.
    trial = _trial([list(range(6)) for _ in range(200)], sample=1.0, epochs=1, window=window)
    with watching(answer, "gradients", 5) as batches:
        _train(answer, trial)
    if not batches:
        return
    _, _, centres, contexts, _ = batches[0].before
    farthest = np.abs(np.subtract(centres, contexts)).max()
    if farthest != window:
        hint = "Give make_pairs the `window` that train_vectors was given."
        raise trial.fault(f"the farthest pairs are {farthest} apart, not {window}.", hint)


def _try_groups(answer: Answer) -> str:
    lines, group_of = _text_of_groups()
    trial = _trial(lines, sample=1.0, epochs=30)
    W_in = _table(trial, _train(answer, trial))
    lengths = np.linalg.norm(W_in, axis=1, keepdims=True)
    if not lengths.all():
        hint = "If both tables start at zero, so does every gradient. W_in must start random."
        raise trial.fault("W_in has rows of zeros.", hint)
    unit = (W_in / lengths)[: len(group_of)]
    return _judge_groups(trial, unit @ unit.T, group_of)


def _text_of_groups() -> tuple[list[list[int]], Ids]:
    """Lines of two words, and each word's group. The last id is in no group.

    The words of a group never meet: they are alike only in meeting those of a partner group. The
    last word meets all of them, as "the" does, and only negative sampling keeps it from pulling
    them all together.
    """
    rng = np.random.default_rng(0)
    group_of = rng.permutation(np.arange(GROUPS).repeat(GROUP_SIZE))
    members = np.argsort(group_of, kind="stable").reshape(GROUPS, GROUP_SIZE)
    groups = rng.integers(GROUPS, size=LINES)
    partners = (groups + GROUPS // 2) % GROUPS
    first = members[groups, rng.integers(GROUP_SIZE, size=LINES)]
    second = members[partners, rng.integers(GROUP_SIZE, size=LINES)]
    second[rng.random(LINES) < COMMON_SHARE] = len(group_of)
    return np.column_stack([first, second]).tolist(), group_of


def _judge_groups(trial: Trial, cosines: Floats, group_of: Ids) -> str:
    V = len(group_of)
    others = ~np.eye(V, dtype=bool)
    same_group = group_of[:, None] == group_of
    within = cosines[same_group & others].mean()
    between = cosines[~same_group].mean()
    nearest = np.where(others, cosines, -np.inf).argmax(axis=1)
    found = np.count_nonzero(group_of[nearest] == group_of)
    outcome = (
        f"in a made-up text with {GROUPS} groups of words, {found} of {V} words have their nearest "
        f"neighbour in their own group. The mean cosine is {within:.2f} within groups and "
        f"{between:.2f} between them."
    )
    if found >= 0.9 * V and within - between > 0.3:
        return outcome

    # The cosines of random vectors scatter about 0 by this much.
    random_scatter = 1 / np.sqrt(DIM)
    scatter = np.sqrt(np.mean(cosines[others] ** 2))
    if scatter < 1.25 * random_scatter:
        hint = (
            "The vectors have hardly moved from their random start. Are both tables updated, "
            "in place, for every batch, and is the start small? Are the gradients sums over "
            "the batch? Means are too small beside Adagrad's sums, which start at 1."
        )
    elif between > 0.7:
        hint = (
            "All the vectors point one way. Is the learning rate near 0.3, are negatives drawn "
            "afresh and told no, and does each step go downhill?"
        )
    else:
        hint = (
            "The vectors moved, but the groups were not found. Does each centre stay with its "
            "context when you shuffle, and does each table get its own gradient and sums?"
        )
    raise trial.fault(outcome, hint)
