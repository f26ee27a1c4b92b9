"""`run.save`: a run's folder, written after the training is over."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from nplayers import InputError, Trainer
from nplayers.checkpoint import Checkpoint, save_checkpoint
from nplayers.tools.files import PathLike, replacing
from word2vec.training.folder import CHECKPOINT, RunFolder, optional_files, vector_files
from word2vec.training.ownership import claims_of, files_matching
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
            _copy(origin, vectors, folder)


def _write(trained: Trained, vectors: WordVectors, folder: RunFolder) -> None:
    trainer = trained.trainer
    folder.begin(trainer, trained.about, example=())
    trainer.callbacks.clear()  # No step will be taken.
    save_checkpoint(folder.work / CHECKPOINT, trainer, folder.about)  # It claims the other files.
    folder.finish(trainer, vectors)


def _copy(loaded: Checkpoint, vectors: WordVectors, folder: RunFolder) -> None:
    """A loaded run lacks its optimizer's state, which only its first folder has."""
    source = Path(loaded.path).parent
    if not Path(loaded.path).is_file() or Checkpoint(loaded.path).position != loaded.position:
        raise InputError(
            f"{source} has changed or gone since this run was loaded, so only its vectors can "
            "be saved: run.vectors.save(path)"
        )
    claims = claims_of(loaded)
    folder.claim(claims)  # The copied checkpoint will claim them too.
    # The checkpoint comes first, so that whatever a kill leaves is known to be a run's.
    names = files_matching(source, [CHECKPOINT, *claims])
    for name in names:
        (folder.work / name).parent.mkdir(parents=True, exist_ok=True)
        with (source / name).open("rb") as original, replacing(folder.work / name) as copy:
            shutil.copyfileobj(original, copy)
    if loaded.about.get("finished"):  # Its checkpoint may be all that was kept of it.
        for result, writer in vector_files(vectors).items():
            if Path(result) not in names:
                writer(folder.work / result)
    if folder.work != folder.path:
        folder.replace_earlier_run()
