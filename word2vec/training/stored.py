"""What a checkpoint says of its run, so that the run can be made again exactly as it was."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from word2vec.text.phrases import Phrases
from word2vec.text.vocabulary import Vocabulary
from word2vec.training.recipes import Recipe, recipe_for
from word2vec.training.settings import PARTS, PHRASING, Settings
from word2vec.vectors.lexicon import Lexicon

OWN = "own "  # goes before the name of a part that only its user can give again
KEPT_OF_RECIPE = (
    "input_rate",
    "output_rate",
    "accumulator",
    "hold",
    "centres",
    "margin",
    "tiles_a_group",
    "groups_a_step",
    "output_weight",
    "fitted_weight",
    "rotated_weight",
    "mean_by_counts",
    "centred",
    "pool",
    "start_scale",
)
# A run that is older than one of these settings did without it, and cannot take it up midway.
LATER_SETTINGS = ("optimizer", "holdout", *PHRASING, "subwords", "start")


def describe(
    settings: Settings, recipe: Recipe, vocabulary: Vocabulary, lexicon: Lexicon
) -> dict[str, Any]:
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}
    return {
        "settings": as_stored(values),
        "recipe": {name: getattr(recipe, name) for name in KEPT_OF_RECIPE},
        "words": vocabulary.words,
        "counts": vocabulary.counts.tolist(),
        **as_stored({"tokenizer": lexicon.tokenizer}),
        "token_pattern": lexicon.token_pattern,
        "items": lexicon.items,
        "phrases": lexicon.phrases.as_json() if lexicon.phrases else None,
    }


def as_stored(settings: dict[str, Any]) -> dict[str, Any]:
    """A user's own part is stored as its name alone, which is never looked up or imported."""
    stored = dict(settings)
    for name in PARTS:
        part = settings.get(name)
        if part is not None and not isinstance(part, str):
            stored[name] = OWN + getattr(part, "__name__", type(part).__name__)
    return stored


def stored_settings(
    checkpoint: Checkpoint, given: dict[str, Any], needed: tuple[str, ...] = PARTS
) -> Settings:
    """The run's settings, with the `given` ones. Of the user's own parts, some are `needed`."""
    if "counts" not in checkpoint.about:
        raise InputError(f"{checkpoint.path} is a script's, not `train`'s: only its vectors open")
    with checkpoint.reading():
        values = dict(checkpoint.about["settings"])
    for name in PARTS:
        if str(values.get(name)).startswith(OWN) and name not in given:
            own_name = values.pop(name).removeprefix(OWN)
            if name in needed:
                raise InputError(
                    f"{checkpoint.path} was trained with your own {name}, {own_name}: give it "
                    f"again in Python, as {name}=... (vectors.bin opens without it)"
                )
    return Settings(**values | given)


def stored_vocabulary(checkpoint: Checkpoint) -> Vocabulary:
    with checkpoint.reading():
        return Vocabulary(checkpoint.about["words"], np.array(checkpoint.about["counts"]))


def stored_lexicon(checkpoint: Checkpoint) -> Lexicon:
    with checkpoint.reading():
        stored = checkpoint.about["settings"] | checkpoint.about
        phrases = checkpoint.about.get("phrases")
        return Lexicon(
            stored["tokenizer"],
            stored.get("token_pattern"),
            None if phrases is None else Phrases.from_json(phrases),
            items=stored.get("items", False),
        )


def stored_recipe(checkpoint: Checkpoint, settings: Settings) -> Recipe:
    with checkpoint.reading():
        kept = (
            _recipe_of_format_1(settings) if checkpoint.version == 1 else checkpoint.about["recipe"]
        )
        return replace(recipe_for(settings), **kept)


def _recipe_of_format_1(settings: Settings) -> dict[str, Any]:
    """Format 1 holds no recipe, because there was only this one."""
    output_rate, accumulator = 1.0, 1.0
    if settings.model == "cbow":
        output_rate, accumulator = {
            "sampled-softmax": (0.7, 0.5),
            "negative": (0.4, 0.3),
            "hierarchical": (0.8, 0.3),
            "softmax": (0.4, 0.3),
        }[settings.loss]
    centres = min(30, settings.batch)
    sampled = settings.loss in ("sampled-softmax", "negative")
    tiles_a_group = min(4, settings.batch // centres) if sampled else 1
    input_alone = (settings.model, settings.loss) == ("skip-gram", "hierarchical")
    return {
        "output_rate": output_rate,
        "accumulator": accumulator,
        "hold": 0.5,
        "centres": centres,
        "margin": None,
        "tiles_a_group": tiles_a_group,
        "groups_a_step": settings.batch // (centres * tiles_a_group),
        "output_weight": 0.0 if input_alone else 1.0,
        "fitted_weight": 0.0,
        "rotated_weight": 0.0,
        "mean_by_counts": True,
        "pool": 1 << 25,
    }
