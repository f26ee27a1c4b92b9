"""What trains each model with each loss well, and how that changes with the data.

docs/performance.md says how these values were chosen.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from word2vec.models import CBOW
from word2vec.text.spans import POOL
from word2vec.text.vocabulary import Vocabulary
from word2vec.training import machine
from word2vec.training.settings import AUTO, Settings


@dataclass(frozen=True)
class Recipe:
    """Values for a large text. The loss is summed over a step, and Adagrad works by rows."""

    # These stand in for the settings that the user leaves out.
    lr: float
    epochs: int = 2
    candidates: int = 56
    batch: int = 8192
    centres_a_worker: int = 2048  # the fewest of a step that repay another thread

    # These have no setting, so a checkpoint keeps them.
    input_rate: float = 1.0  # the share of the learning rate for the words' own input vectors
    output_rate: float = 1.0  # the output table's share of the learning rate
    accumulator: float = 1.0  # where Adagrad's starts
    hold: float = 0.5  # the share of the run before the learning rate falls
    centres: int = 22  # in a tile
    margin: int | None = None  # words on each side of them; None is the whole window
    tiles_a_group: int = 16  # that share their candidates
    groups_a_step: int = 0  # follows from the batch
    output_weight: float = 0.0  # of the output vectors, as they are, in the exported ones
    fitted_weight: float = 0.4  # and of them fitted to the input vectors (see export.py)
    rotated_weight: float = 0.2  # and of them rotated onto the input vectors
    mean_by_counts: bool = False  # whether frequent words count more in the mean taken off
    centred: bool = True  # whether a mean is taken off at all
    pool: int = POOL  # words that are shuffled together
    start_scale: float = 1.0  # the input table holds the vectors of `start` times this


_SKIP_GRAM = Recipe(lr=0.25)
_CBOW = Recipe(
    lr=0.5,
    output_rate=0.7,
    accumulator=0.5,
    candidates=80,
    output_weight=0.4,
    fitted_weight=0.5,
    rotated_weight=0.3,
)

# A tree and a full softmax draw no candidates, and do much more work for each centre.
RECIPES = {
    ("skip-gram", "sampled-softmax"): replace(_SKIP_GRAM, accumulator=2),
    ("skip-gram", "negative"): replace(_SKIP_GRAM, lr=0.3, epochs=3, candidates=48, accumulator=2),
    ("skip-gram", "hierarchical"): replace(
        _SKIP_GRAM, lr=0.3, batch=2048, centres_a_worker=512, tiles_a_group=1
    ),
    ("skip-gram", "softmax"): replace(
        _SKIP_GRAM, batch=1024, centres_a_worker=256, tiles_a_group=1
    ),
    ("cbow", "sampled-softmax"): _CBOW,
    ("cbow", "negative"): replace(_CBOW, lr=0.6, candidates=48, output_rate=0.4, accumulator=0.3),
    ("cbow", "hierarchical"): replace(
        _CBOW, lr=0.6, epochs=1, batch=4096, centres_a_worker=512, centres=16, tiles_a_group=1
    ),
    ("cbow", "softmax"): replace(
        _CBOW, output_rate=0.4, batch=1024, centres_a_worker=256, tiles_a_group=1
    ),
}

# A whole plain batch shares one draw of candidates, so it must be smaller than a batch of tiles.
PLAIN_BATCH = 512

# The time to find a map between the two tables grows with the cube of the dimension.
MOST_MAPPED_DIMENSIONS = 1000


def recipe_for(settings: Settings) -> Recipe:
    """A user's own part gets the recipe of the built-in one that is most like it."""
    model = settings.model
    if not isinstance(model, str):
        model = "cbow" if isinstance(model, type) and issubclass(model, CBOW) else "skip-gram"
    loss = settings.loss if isinstance(settings.loss, str) else "sampled-softmax"
    recipe = RECIPES[model, loss]
    if settings.subwords:
        # A word should lean on its n-grams, so its own row learns slowly. Output vectors have no
        # n-grams, and mapped onto the input vectors they would only blur them.
        recipe = replace(
            recipe, lr=0.8 * recipe.lr, input_rate=0.5, fitted_weight=0, rotated_weight=0
        )
    if settings.start:
        # The input vectors go out as they are, so that a word which did not move is unchanged.
        recipe = replace(recipe, fitted_weight=0, rotated_weight=0, centred=False)
    return recipe


def fitted_settings(settings: Settings, vocabulary: Vocabulary) -> Settings:
    """Fill in every automatic value. A smaller text gets more epochs and smaller steps."""
    recipe = recipe_for(settings)
    words = int(vocabulary.counts.sum())
    about_one_percent = 2 ** int(math.log2(words / 100))
    batch = min(recipe.batch, max(32, about_one_percent))
    useful_workers = (settings.batch or batch) // recipe.centres_a_worker
    chosen: dict[str, Any] = {
        "epochs": _epochs(recipe, words, started=bool(settings.start)),
        "sample": vocabulary.usual_sample(),
        "lr": settings.optimizer.lr if settings.optimizer else _rate(recipe, settings.dim),
        "candidates": _candidates(recipe, len(vocabulary)),
        "batch": batch,
        "workers": max(1, min(machine.cores(), useful_workers)),
    }
    left_out = {name: value for name, value in chosen.items() if getattr(settings, name) is AUTO}
    return replace(settings, **left_out)


def _epochs(recipe: Recipe, words: int, started: bool) -> int:
    """Many passes over a small text would write its quirks over what earlier vectors know."""
    if started:
        return recipe.epochs
    return max(recipe.epochs, round(2 * (1.4e6 / words) ** 0.5))


def _rate(recipe: Recipe, dim: int) -> float:
    """Adagrad moves each number of a row by about the rate, so a longer row needs a smaller one."""
    return float(f"{recipe.lr * min(1, (100 / dim) ** 0.5):.2g}")


def _candidates(recipe: Recipe, V: int) -> int:
    """A large vocabulary needs more draws before one of them is a hard wrong answer."""
    return recipe.candidates if V > 30_000 else 48


def for_plain_batches(given: Settings, fitted: Settings) -> Settings:
    """The given settings, with a step that suits a model that takes no tiles."""
    return replace(given, batch=given.batch or min(fitted.batch, PLAIN_BATCH))


def fitted_recipe(settings: Settings, vocabulary: Vocabulary, items: bool) -> Recipe:
    """The recipe for this data, with tiles whose centres add up to about `settings.batch`."""
    recipe = recipe_for(settings)
    if settings.dim > MOST_MAPPED_DIMENSIONS:
        recipe = replace(recipe, fitted_weight=0, rotated_weight=0)
    tiles = max(1, round(settings.batch / recipe.centres))
    groups = round(tiles / recipe.tiles_a_group)
    # Workers take whole groups, and two or four of them should have equal shares.
    groups = min(tiles, 4 * max(1, round(groups / 4)))
    tiles_a_group = round(tiles / groups)
    centres = round(settings.batch / (groups * tiles_a_group))
    words = int(vocabulary.counts.sum())
    return replace(
        recipe,
        centres=centres,
        margin=_margin(settings.window, centres, words),
        tiles_a_group=tiles_a_group,
        groups_a_step=groups,
        output_weight=0 if settings.start else _output_weight(recipe, words, items),
    )


def _margin(window: int, centres: int, words: int) -> int:
    """Without its four outer columns on each side, a tile loses about 6% of its pairs' weight.

    It also saves a fifth of a step's time, and a long text's vectors are as good.
    """
    if words < 500_000 or centres < 16:
        return window
    return max(1, window - 4)


def _output_weight(recipe: Recipe, words: int, items: bool) -> float:
    """Output vectors bring words that occur together closer, at some cost to grammar.

    That helps items, and a text that is too small for its input vectors alone. A weight near 1
    begins to mix up words that merely stand side by side, such as a verb and its object.
    """
    if items:
        return 0.5
    return float(np.interp(words, [4e6, 16e6], [0.5, recipe.output_weight]))
