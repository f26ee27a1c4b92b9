"""Mark the exercises of the lessons.

A marker runs an answer on small inputs, the easiest first, and judges it against the library's
layers or against measured slopes. It returns what it tried, or raises NotYet at the first fault.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nplayers.contract import Floats
from word2vec.course.marking import (
    backprop,
    counting,
    loop,
    losses,
    rules,
    subwords,
    training,
    vectors,
)
from word2vec.course.marking.trial import Answer, NotYet


class Verdict(NamedTuple):
    right: bool
    message: str


class Exercise(NamedTuple):
    marker: Callable[[Answer], str]
    needed_later: bool = False


EXERCISES = {
    "make_pairs": Exercise(counting.mark_make_pairs, needed_later=True),
    "nearest": Exercise(vectors.mark_nearest, needed_later=True),
    "graph_gradients": Exercise(backprop.mark_graph_gradients),
    "Scale": Exercise(backprop.mark_scale),
    "dots": Exercise(backprop.mark_dots, needed_later=True),
    "dots_backward": Exercise(backprop.mark_dots_backward, needed_later=True),
    "yes_no_loss": Exercise(losses.mark_yes_no_loss, needed_later=True),
    "table_gradient": Exercise(backprop.mark_table_gradient, needed_later=True),
    "MyCBOW": Exercise(training.mark_cbow),
    "draw_chances": Exercise(counting.mark_draw_chances, needed_later=True),
    "gradients": Exercise(losses.mark_gradients, needed_later=True),
    "keep_chances": Exercise(counting.mark_keep_chances, needed_later=True),
    "adagrad_step": Exercise(training.mark_adagrad_step, needed_later=True),
    "train_vectors": Exercise(loop.mark_train_vectors),
    "sampled_softmax": Exercise(losses.mark_sampled_softmax),
    "path_lengths": Exercise(counting.mark_path_lengths),
    "best_step": Exercise(training.mark_best_step),
    "context_means": Exercise(vectors.mark_context_means),
    "MyRule": Exercise(rules.mark_rule),
    "MeanEmbedding": Exercise(subwords.mark_mean_embedding),
}


def check(answer: Answer) -> None:
    """Print whether a function or class is right. Its name says which exercise it answers."""
    print(mark(answer).message)


def check_neighbours(W_in: Floats | None, words: Sequence[str]) -> None:
    """Print the nearest words to "row" in vectors of the built-in text; "column" should be one."""
    print(_verdict(vectors.mark_neighbours, W_in, words).message)


def mark(answer: Answer) -> Verdict:
    """The verdict that `check` prints, as a value."""
    name = getattr(answer, "__name__", None)
    if name is None:
        advice = "give the function or class itself, as in check(dots), without calling it"
        return Verdict(False, f"Not yet: {advice}.")
    if name not in EXERCISES:
        names = ", ".join(EXERCISES)
        return Verdict(False, f"Not yet: no exercise is called {name}. The names are {names}.")

    exercise = EXERCISES[name]
    verdict = _verdict(exercise.marker, answer)
    if verdict.right and exercise.needed_later:
        return Verdict(True, f"{verdict.message}\nKeep it in mine.py: lesson 10 needs it.")
    return verdict


def _verdict(marker: Callable[..., str], *arguments: Any) -> Verdict:
    try:
        # An overflow matters only if it reaches the result, and there the marker reports it.
        with np.errstate(all="ignore"):
            return Verdict(True, f"Right: {marker(*arguments)}")
    except NotYet as fault:
        return Verdict(False, f"Not yet: {fault}")
