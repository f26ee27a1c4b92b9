"""The loss curves of folders, runs and trainers on one figure, each under a name."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.figure import Figure

from nplayers import InputError, Trainer
from nplayers.tools import plotting
from nplayers.tools.history import Columns, as_columns
from word2vec.comparison.losses import Trained, why_incomparable
from word2vec.plots.loss_files import read_loss
from word2vec.text.warning import warn
from word2vec.training.run import Run
from word2vec.training.stored import as_stored

Several = Trained | Iterable[Trained]
MOST_SETTINGS_IN_A_LABEL = 3


def plot_loss(
    runs: Several | Mapping[Any, Several],
    x: str = "steps",
    smooth: float = 0.05,
    font: str | None = None,
    encoding: str = "utf-8",
) -> Figure:
    """Loss curves against "steps", "epochs" or "seconds".

    `runs` is a run's folder, a CSV file, a Run or a Trainer; a list of these; or a dict that
    gives them labels. The figure says so if their losses do not measure the same thing.
    """
    labelled = _labelled(runs)
    curves = {label: _columns(source, encoding) for label, source in labelled.items()}
    sources = list(labelled.values())
    caution = why_incomparable(sources)
    if caution and all(_is_path(source) for source in sources):
        warn(caution)  # whoever runs the command may not look at the picture at once
    return plotting.plot_loss(curves, x, smooth, font, caution=caution)


def _labelled(runs: Several | Mapping[Any, Several]) -> dict[str, Trained]:
    if isinstance(runs, Mapping):
        pairs = [(str(label), each) for label, some in runs.items() for each in _as_list(some)]
    else:
        sources = _as_list(runs)
        pairs = [(_label(source, sources), source) for source in sources]
    labels = [label for label, _ in pairs]
    labelled = {}
    for place, (label, source) in enumerate(pairs, start=1):
        if labels.count(label) > 1:
            label = f"{label} ({labels[:place].count(label)})"
        labelled[label] = source
    return labelled


def _as_list(some: Any) -> list[Trained]:
    is_several = isinstance(some, Iterable) and not _is_path(some)
    sources = list(some) if is_several else [some]
    for source in sources:
        if not (_is_path(source) or isinstance(source, Run | Trainer)):
            kind = type(source).__name__
            raise InputError(f"a loss plot takes paths, Runs and Trainers, not a {kind}")
    return sources


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _label(source: Trained, sources: list[Trained]) -> str:
    """A path; a Trainer's model and optimizer; or the settings that set a Run apart."""
    if isinstance(source, Trainer):
        return f"{type(source.model).__name__}, {type(source.optimizer).__name__}"
    if not isinstance(source, Run):
        return os.fspath(source)
    others = [as_stored(vars(run.settings)) for run in sources if isinstance(run, Run)]
    settings = as_stored(vars(source.settings))
    apart = [
        f"{name} {value}"
        for name, value in settings.items()
        if any(other[name] != value for other in others)
    ]
    return ", ".join(apart[:MOST_SETTINGS_IN_A_LABEL]) or str(settings["model"])


def _columns(source: Trained, encoding: str) -> Columns:
    if isinstance(source, Run | Trainer):
        return as_columns(source.history)
    return read_loss(source, encoding)
