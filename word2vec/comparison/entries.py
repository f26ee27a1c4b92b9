"""What a comparison knows of each thing in it: a run's folder, a Run, or vectors alone."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from nplayers.tools.files import PathLike
from nplayers.tools.history import Row
from word2vec.training.folder import CHECKPOINT
from word2vec.training.run import Run
from word2vec.training.settings import Settings
from word2vec.training.stored import as_stored
from word2vec.vectors.word_vectors import WordVectors

Source = PathLike | Run | WordVectors


@dataclass
class Entry:
    """A folder's vectors are read whenever they are needed, so that only one's are in memory."""

    name: str
    words: int
    settings: dict[str, Any]
    load_vectors: Callable[[], WordVectors] | None  # None if there are none to score
    trained: Path | Run | None = None
    corpus: str | None = None  # its fingerprint
    history: list[Row] = field(default_factory=list)
    finished: bool = True

    def last(self, column: str) -> float | None:
        """The latest value in a column of the loss history."""
        return next((row[column] for row in reversed(self.history) if column in row), None)


def read_entry(name: str, source: Source, encoding: str, errors: str) -> Entry:
    if isinstance(source, Run):
        return _of_run(name, source)
    if isinstance(source, WordVectors):
        return _of_vectors(name, source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"compare takes paths, Runs and WordVectors, not {source!r:.40}")
    if Path(source, CHECKPOINT).is_file():
        return _of_folder(name, Path(source))
    return _of_vectors(name, WordVectors.load(source, encoding=encoding, errors=errors))


def _of_vectors(name: str, vectors: WordVectors) -> Entry:
    return Entry(name, len(vectors), {"dim": vectors.matrix.shape[1]}, lambda: vectors)


def _of_run(name: str, run: Run) -> Entry:
    epochs_trained = run.history[-1]["progress"] if run.history else 0
    return Entry(
        name,
        words=len(run.vocabulary),
        settings=as_stored(vars(run.settings)),
        load_vectors=lambda: run.vectors,
        trained=run,
        corpus=run.corpus_fingerprint,
        history=run.history,
        finished=epochs_trained >= run.settings.epochs,
    )


def _of_folder(name: str, folder: Path) -> Entry:
    """Only the checkpoint's header is read, so a run with the user's own parts needs none."""
    checkpoint = Checkpoint(folder / CHECKPOINT)
    about = checkpoint.about
    if not {"words", "settings"} <= about.keys():
        raise InputError(f"{checkpoint.path} is a Trainer's, and records no words or settings")
    with checkpoint.reading():
        settings = dict(about["settings"])
        words = len(about["words"])
    if "counts" in about:  # It is `train`'s, and a setting that is newer than the run was off.
        settings = {each.name: each.default for each in fields(Settings)} | settings

    # Any vectors.bin beside an unfinished checkpoint is from before the run was given more epochs.
    finished = bool(about.get("finished"))
    return Entry(
        name,
        words,
        settings,
        load_vectors=partial(WordVectors.load, folder / "vectors.bin") if finished else None,
        trained=folder,
        corpus=about.get("corpus"),
        history=checkpoint.history,
        finished=finished,
    )
