"""A run's folder: who may write there, and in which order, so that no result is ever lost."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nplayers import InputError, Trainer
from nplayers.checkpoint import Checkpoint, SaveCheckpoints, save_checkpoint
from nplayers.files import PathLike
from nplayers.history import LossFile, as_columns
from word2vec.formats import check_words
from word2vec.vectors import WordVectors
from word2vec.vocabulary import save_words

FILES = ("vectors.bin", "vocabulary.txt", "checkpoint.npz", "loss.csv", "loss.png")


class RunFolder:
    """Make one before reading the corpus: it refuses at once what could only fail later."""

    def __init__(
        self,
        path: PathLike,
        resume: bool = False,
        overwrite: bool = False,
        tensorboard: bool = False,
    ) -> None:
        self.path, self.board = Path(path), None
        if tensorboard:
            from nplayers.tensorboard import TensorBoard  # an optional extra

            self.board = TensorBoard(self.path / "tensorboard")
        if resume and overwrite:
            raise InputError("choose one of --resume and --overwrite")
        saved = self.path / "checkpoint.npz"
        self.checkpoint = Checkpoint(saved) if resume and saved.exists() else None
        taken = [name for name in FILES if (self.path / name).exists()]
        if taken and not (overwrite or self.checkpoint):
            options = "--resume to go on, or --overwrite" if saved.exists() else "--overwrite"
            raise InputError(
                f"{path} already holds {taken[0]}: name another --out, or add {options}"
            )
        try:
            nearest = next(p for p in (self.path, *self.path.absolute().parents) if p.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise InputError(f"cannot write to {path}: {error.strerror}") from None

    def begin(self, trainer: Trainer, about: dict[str, Any], example: tuple[Any, ...]) -> None:
        """Put the trainer where the checkpoint stood, and have it keep the folder up to date.

        `about` holds the run's "corpus" fingerprint, its "words" and its "settings", with
        "epochs" among them. `example` is a batch, for TensorBoard's graph.
        """
        check_words(about["words"])
        self.about, self.finished = about | {"finished": False}, False
        if self.checkpoint:
            with self.checkpoint.reading():
                self.check_settings(about["settings"])
                if self.checkpoint.about["corpus"] != about["corpus"]:
                    raise InputError(f"{self.path} was trained on another corpus: cannot resume")
                self.checkpoint.restore(trainer)
                more = about["settings"]["epochs"] > trainer.position.epoch
                self.finished = self.checkpoint.about["finished"] and not more
        self.log = LossFile(self.path / "loss.csv")
        if not self.finished:
            self.path.mkdir(parents=True, exist_ok=True)
            # The checkpoint comes first, so whatever a kill leaves here can be resumed.
            trainer.callbacks.insert(0, SaveCheckpoints(self.path / "checkpoint.npz", self.about))
            trainer.callbacks.append(self.log)
        if self.finished and self.board and (self.board.folder / "projector_config.pbtxt").exists():
            self.board = None
        if self.board:
            self.board.inputs = example
            trainer.callbacks.append(self.board)

    def check_settings(self, settings: dict[str, Any]) -> None:
        """Refuse to resume with other settings, more epochs aside."""
        saved = self.checkpoint.about.get("settings", {}) if self.checkpoint else settings
        for name, value in settings.items():
            was = saved.get(name)
            if value != was and not (name == "epochs" and was and value > was):
                raise InputError(
                    f"{self.path} was trained with {name} = {was}, not {value}: "
                    "when resuming, only --epochs may change, and only upwards"
                )

    def finish(self, trainer: Trainer, vectors: WordVectors) -> None:
        """Write the results; in a finished run, only those that have gone missing.

        The checkpoint says "finished" only once the vectors are there, and the plot is last.
        """

        def plot(path: Path) -> None:
            from nplayers.figures import save_figure  # matplotlib is slow to import
            from nplayers.plotting import plot_loss

            save_figure(plot_loss({self.path.resolve().name: as_columns(trainer.history)}), path)

        self.write("vectors.bin", vectors.save)
        self.write("vocabulary.txt", lambda path: save_words(path, vectors.words))
        self.write("loss.csv", lambda _: self.log.on_start(trainer))
        self.write("loss.png", lambda path: path.unlink(missing_ok=True))
        self.write(
            "checkpoint.npz", lambda p: save_checkpoint(p, trainer, self.about | {"finished": True})
        )
        self.write("loss.png", plot)
        if self.board:
            self.board.add_embeddings(vectors.words, vectors.matrix)

    def write(self, name: str, writer: Callable[[Path], None]) -> None:
        if not (self.finished and (self.path / name).exists()):
            writer(self.path / name)


def unused_folder(name: str) -> Path:
    """runs/NAME-1, or the first of runs/NAME-2, ... that is free."""
    number = 1
    while (path := Path("runs", f"{name}-{number}")).exists():
        number += 1
    return path
