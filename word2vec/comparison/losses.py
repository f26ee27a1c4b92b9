"""Whether the losses of several runs measure the same thing."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from nplayers import InputError, Sampler, Trainer
from nplayers.checkpoint import Checkpoint
from nplayers.tools.files import PathLike
from nplayers.tools.structure import parts_of, structure
from word2vec.training.run import Run
from word2vec.training.stored import OWN, as_stored

Trained = PathLike | Run | Trainer
Facts = dict[str, Any]

# These change what the loss measures, and not only how low it gets.
_LOSS_DEPENDS_ON = (
    "corpus",
    "holdout",
    "model",
    "loss",
    "candidates",
    "window",
    "window_size",  # as the text8 scripts call it
    "sample",
)


def why_incomparable(sources: Sequence[Trained]) -> str | None:
    """A line that says why these losses cannot be compared, or None if nothing shows that."""
    trainers = [_of_trainer(source) for source in sources if isinstance(source, Trainer)]
    runs = [_of_run(source) for source in sources if isinstance(source, Run)]
    for source in sources:
        if not isinstance(source, Run | Trainer):
            with suppress(OSError, InputError):  # a loss file is worth plotting on its own
                runs.append(_of_folder(Path(source)))

    differing = [
        name for name in _LOSS_DEPENDS_ON if _differ(runs, name) or _differ(trainers, name)
    ]
    if differing:
        names = ["kind of loss" if name == "loss" else name for name in differing]
        return f"these losses are not comparable: the runs differ in {', '.join(names)}"
    if trainers and runs:
        return "these losses may not be comparable: a Trainer does not record its text and window"
    for name in ("model", "loss"):
        unknown = [_is_own(run, name) and name not in run["own"] for run in runs]
        if len(runs) > 1 and any(unknown):
            return f"these losses may not be comparable: a folder only names your own {name}"
    return None


def _differ(runs: list[Facts], name: str) -> bool:
    """Own parts may have one name, as all lambdas do, so what they are made of is compared too."""
    if runs and all(name in run["own"] for run in runs):
        return _vary([run["own"][name] for run in runs])
    if name == "candidates":  # a loss that draws none is not changed by them
        runs = [run for run in runs if run.get("loss") not in ("softmax", "hierarchical")]
    structures = [run["own"][name] for run in runs if name in run["own"]]
    return _vary([run.get(name) for run in runs]) or _vary(structures)


def _vary(values: list[Any]) -> bool:
    return any(value != values[0] for value in values[1:])


def _is_own(run: Facts, name: str) -> bool:
    return str(run.get(name)).startswith(OWN)


def _of_folder(path: Path) -> Facts:
    """`path` is a run's folder or a file in it."""
    folder = path if path.is_dir() else path.parent
    about = Checkpoint(folder / "checkpoint.npz").about
    return {**about.get("settings", {}), "corpus": about.get("corpus"), "own": {}}


def _of_run(run: Run) -> Facts:
    settings = as_stored(vars(run.settings))
    return {**settings, "corpus": run.corpus_fingerprint, "own": run.own_structures}


def _of_trainer(trainer: Trainer) -> Facts:
    """A Trainer has no settings, so its model's layers must tell."""
    parts = list(parts_of(trainer.model))
    losses = [part for name, part in parts if "loss" in (name + type(part).__name__).lower()]
    return {
        "model": type(trainer.model),
        "loss": [structure(loss, used=True) for loss in losses or [trainer.model]],
        "candidates": {part.size for _, part in parts if isinstance(part, Sampler)},
        "own": {},
    }
