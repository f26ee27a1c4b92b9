"""A run's folder: who may write there, and in which order, so that no result is ever lost."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nplayers import InputError, Trainer
from nplayers.checkpoint import Checkpoint, SaveCheckpoints, save_checkpoint
from nplayers.tools.files import PathLike
from nplayers.tools.history import as_columns
from nplayers.tools.loss_file import LossFile
from word2vec.text.run_files import RUN_FILES
from word2vec.text.vocabulary import save_words
from word2vec.text.warning import warn
from word2vec.vectors.formats import check_words
from word2vec.vectors.word_vectors import WordVectors


class RunFolder:
    """Make one before reading the corpus: it refuses at once what could only fail later.

    A run that overwrites another works in the subfolder `new-run` until it is finished, so
    the folder always holds one whole run and never a mixture of two.
    """

    def __init__(
        self,
        path: PathLike,
        resume: bool = False,
        overwrite: bool = False,
        tensorboard: bool = False,
    ) -> None:
        if resume and overwrite:
            raise InputError("choose one of `resume` and `overwrite`")
        self.path, self.resume, self.overwrite, self.board = Path(path), resume, overwrite, None
        aside = self.path / "new-run"
        waiting = self._files() if overwrite else resume and (aside / "checkpoint.npz").exists()
        self.work = aside if waiting else self.path
        saved = self.work / "checkpoint.npz"
        self.checkpoint = Checkpoint(saved) if resume and saved.exists() else None
        self._check_free()
        try:
            nearest = next(p for p in (self.path, *self.path.absolute().parents) if p.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise InputError(f"cannot write to {path}: {error.strerror}") from None
        if tensorboard:
            from nplayers.tools.tensorboard import TensorBoard  # an optional extra

            self.board = TensorBoard(self.work / "tensorboard")

    def begin(self, trainer: Trainer, about: dict[str, Any], example: tuple[Any, ...]) -> None:
        """Put the trainer where the checkpoint stood, and have it keep the folder up to date.

        `about` holds the run's "corpus" fingerprint, its "words" and its "settings", with
        "epochs" among them. `example` is a batch, for TensorBoard's graph.
        """
        check_words(about["words"])
        self._check_free()  # again: another run may have begun while the corpus was read
        self.about, self.finished = about | {"finished": False}, False
        if self.checkpoint:
            with self.checkpoint.reading():
                self.check_settings(about["settings"])
                if self.checkpoint.about["corpus"] != about["corpus"]:
                    raise InputError(f"{self.path} was trained on another corpus: cannot resume")
                self.checkpoint.restore(trainer)
                more = about["settings"]["epochs"] > trainer.position.epoch
                self.finished = self.checkpoint.about["finished"] and not more
        elif self.resume:
            warn(f"{self.path} holds no checkpoint, so this run starts from the beginning")
        self.log = LossFile(self.work / "loss.csv")
        if not self.finished:
            self.work.mkdir(parents=True, exist_ok=True)
            # The checkpoint comes first, so whatever a kill leaves here can be resumed.
            trainer.callbacks.insert(0, SaveCheckpoints(self.work / "checkpoint.npz", self.about))
            trainer.callbacks.append(self.log)
        elif (self.work / "tensorboard" / "projector_config.pbtxt").exists():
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
                    "when resuming, only `epochs` may change, and only upwards"
                )

    def finish(self, trainer: Trainer, vectors: WordVectors) -> None:
        """Write the results; in a finished run, only those that have gone missing.

        The checkpoint says "finished" only once the vectors are there, and the plot is last.
        """

        def plot(path: Path) -> None:
            from nplayers.tools.figures import save_figure  # matplotlib is slow to import
            from nplayers.tools.plotting import plot_loss

            save_figure(plot_loss({"loss": as_columns(trainer.history)}), path)

        about = self.about | {"finished": True}
        self.write("vectors.bin", vectors.save)
        self.write("vocabulary.txt", lambda path: save_words(path, vectors.words))
        self.write("loss.csv", lambda _: self.log.rewrite(trainer.history))
        self.write("loss.png", lambda path: path.unlink(missing_ok=True))
        self.write("checkpoint.npz", lambda path: save_checkpoint(path, trainer, about))
        if self.board:
            self.board.add_embeddings(vectors.words, vectors.matrix)
        if self.work != self.path:
            self._replace_earlier_run()
        self.write("loss.png", plot)

    def write(self, name: str, writer: Callable[[Path], None]) -> None:
        if not (self.finished and (self.work / name).exists()):
            writer(self.work / name)

    def _replace_earlier_run(self) -> None:
        """The checkpoint moves last: until then, resuming writes and moves the rest again."""
        for name in sorted(RUN_FILES, key=lambda name: name == "checkpoint.npz"):
            old, new = self.path / name, self.work / name
            if old.is_dir():
                shutil.rmtree(old)
            if new.exists():
                new.replace(old)
            else:
                old.unlink(missing_ok=True)
        if not os.listdir(self.work):
            self.work.rmdir()
        self.work = self.path

    def _files(self) -> list[str]:
        return [name for name in RUN_FILES if (self.path / name).exists()]

    def _check_free(self) -> None:
        if (taken := self._files()) and not (self.overwrite or self.checkpoint):
            resume = "`resume=True` to go on, or " if "checkpoint.npz" in taken else ""
            raise InputError(
                f"{self.path} already holds {taken[0]}: "
                f"name another `out`, or add {resume}`overwrite=True`"
            )
