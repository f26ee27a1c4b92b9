"""`run.save`: a run's folder, written after the training is over."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from nplayers import InputError, Trainer
from nplayers.checkpoint import Checkpoint, save_checkpoint
from nplayers.tools.files import PathLike, replacing
from word2vec.training.folder import CHECKPOINT, RunFolder, optional_files
from word2vec.vectors.word_vectors import WordVectors


class Trained(NamedTuple):
    """What a checkpoint is made of."""

    trainer: Trainer
    about: dict[str, Any]


def save(
    origin: Trained | Checkpoint, vectors: WordVectors, path: PathLike, overwrite: bool
) -> None:
    if Path(path, CHECKPOINT).exists() and not overwrite:
        raise InputError(
            f"{path} already holds a run: name another folder, or add `overwrite=True`"
        )
    lexicon = vectors.lexicon
    extra_files = optional_files(lexicon.phrases is not None, lexicon.ngrams is not None)
    with closing(RunFolder(path, overwrite=overwrite, extra_files=extra_files)) as folder:
        if isinstance(origin, Trained):
            _write(origin, vectors, folder)
        else:
            _copy(origin, folder)


def _write(trained: Trained, vectors: WordVectors, folder: RunFolder) -> None:
    trainer = trained.trainer
    folder.begin(trainer, trained.about, example=())
    trainer.callbacks.clear()  # No step will be taken.
    save_checkpoint(folder.work / CHECKPOINT, trainer, folder.about)  # It claims the other files.
    folder.finish(trainer, vectors)


def _copy(loaded: Checkpoint, folder: RunFolder) -> None:
    """A loaded run lacks its optimizer's state, which only its first folder has."""
    source = Path(loaded.path).parent
    if not Path(loaded.path).is_file() or Checkpoint(loaded.path).position != loaded.position:
        raise InputError(
            f"{source} has changed or gone since this run was loaded, so only its vectors can "
            "be saved: run.vectors.save(path)"
        )
    for name in dict.fromkeys([CHECKPOINT, *folder.claims]):
        if (source / name).exists():
            with (source / name).open("rb") as original, replacing(folder.work / name) as copy:
                shutil.copyfileobj(original, copy)
    if folder.work != folder.path:
        folder.replace_earlier_run()
