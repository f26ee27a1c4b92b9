"""A run's folder: who may write there, and in which order, so that no result is ever lost."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from nplayers import InputError, Trainer
from nplayers.checkpoint import Checkpoint, SaveCheckpoints, save_checkpoint
from nplayers.tools.files import PathLike, move_into_place, remove_partials
from nplayers.tools.history import as_columns
from nplayers.tools.loss_file import LossFile
from word2vec.text.corpus import READING_FORMAT
from word2vec.text.run_files import PHRASES, RESULTS, SUBWORDS
from word2vec.text.vocabulary import save_words
from word2vec.text.warning import warn
from word2vec.training import ownership
from word2vec.training.lock import FolderLock
from word2vec.training.ownership import claims_of, files_matching
from word2vec.vectors.formats import check_words
from word2vec.vectors.word_vectors import WordVectors

# matplotlib is slow to import, and TensorBoard is an optional extra.
lazy from nplayers.tools.figures import save_figure
lazy from nplayers.tools.plotting import plot_loss
lazy from nplayers.tools.tensorboard import TensorBoard

CHECKPOINT = "checkpoint.npz"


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
        extra_files: Sequence[str] = (),
    ) -> None:
        self.path = Path(path)
        self.resume = resume
        self.overwrite = overwrite
        self.claims = [*RESULTS, *extra_files, *(ownership.TENSORBOARD if tensorboard else ())]
        self.lock = FolderLock(self.path)
        try:
            self.work = self._choose_where_to_work(overwrite)
            self.checkpoint = _checkpoint_in(self.work) if resume else None
            self._check_free(overwrite)
            self.board = TensorBoard(self.work / "tensorboard") if tensorboard else None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Let another run use the folder. `finish` does not, as a script may write more."""
        self.lock.release()

    def claim(self, names: Sequence[str]) -> None:
        """Add files that the run turns out to need, if none of the user's is in the way."""
        if new_names := [name for name in names if name not in self.claims]:
            self.claims += new_names
            self._check_free(self.overwrite)

    @property
    def reading_format(self) -> int:
        """The format whose rules read the corpus. A run keeps its own for good."""
        if not self.checkpoint:
            return READING_FORMAT
        return int(self.checkpoint.about.get("reading", self.checkpoint.version))

    def _choose_where_to_work(self, overwrite: bool) -> Path:
        aside = self.path / "new-run"
        if not self.resume:
            return aside if overwrite and (self.path / CHECKPOINT).exists() else self.path
        waiting = _checkpoint_in(aside)
        if waiting is None:
            return self.path
        # One that is finished was stopped while it moved in, so the earlier run is partly gone.
        if overwrite or waiting.about.get("finished"):
            return aside
        warn(
            f"an unfinished replacement waits in {aside}, and is left alone: "
            "to go on with that one, give both `resume=True` and `overwrite=True`"
        )
        return self.path

    def _check_free(self, overwrite: bool) -> None:
        for folder in dict.fromkeys([self.path, self.work]):
            earlier = _checkpoint_in(folder)
            recorded = claims_of(earlier) if earlier else []
            if self.checkpoint and folder != self.work and self.checkpoint.about.get("finished"):
                recorded += claims_of(self.checkpoint)  # some of its files may have moved in
            if recorded and not (overwrite or self.resume):
                raise InputError(
                    f"{folder} already holds a run: name another `out`, "
                    "or add `resume=True` to go on, or `overwrite=True`"
                )
            ours = files_matching(folder, recorded)
            for name in files_matching(folder, self.claims):
                if name not in ours:
                    raise InputError(
                        f"{folder / name} is in the way, and no run recorded it as its own: "
                        "move it, or name another `out`"
                    )

    def begin(self, trainer: Trainer, about: dict[str, Any], example: tuple[Any, ...]) -> None:
        """Put the trainer where the checkpoint stood, and have it keep the folder up to date.

        `about` holds the run's "corpus" fingerprint, its "words" and its "settings", with
        "epochs" among them. `example` is a batch, for TensorBoard's graph.
        """
        check_words(about["words"])
        self.finished = False
        self.behind: list[str] = []  # files that another program kept us from writing
        if self.checkpoint:
            self._restore(self.checkpoint, trainer, about)
        elif self.resume:
            warn(f"{self.path} holds no checkpoint, so this run starts from the beginning")
        progress = {"finished": False, "files": self.claims}
        self.about = {"reading": self.reading_format} | about | progress
        self.loss_file = LossFile(self.work / "loss.csv")

        if not self.finished:
            for name in (*RESULTS, PHRASES, SUBWORDS):
                remove_partials(self.work / name)
            # The checkpoint comes first, so whatever a kill leaves here can be resumed.
            trainer.callbacks.insert(0, SaveCheckpoints(self.work / CHECKPOINT, self.about))
            trainer.callbacks.append(self.loss_file)
        if self.board:
            self.board.inputs = example
            trainer.callbacks.append(self.board)

    def _restore(self, checkpoint: Checkpoint, trainer: Trainer, about: dict[str, Any]) -> None:
        self.check_settings(about["settings"])
        if checkpoint.about.get("corpus") != about["corpus"]:
            raise InputError(f"{self.path} was trained on another corpus: cannot resume")
        checkpoint.restore(trainer)
        more_epochs = about["settings"]["epochs"] > trainer.position.epoch
        self.finished = bool(checkpoint.about.get("finished")) and not more_epochs
        self.behind = list(checkpoint.about.get("behind", []))

        earlier_claims = claims_of(checkpoint)
        if self.finished and files_matching(self.work, ownership.PROJECTOR):
            self.board = None  # a finished run is left as it is
        if self.board and ownership.EVENTS_OF_FORMAT_1 in earlier_claims:
            # The log starts afresh, and would show these steps twice.
            earlier_claims.remove(ownership.EVENTS_OF_FORMAT_1)
            for name in files_matching(self.work, [ownership.EVENTS_OF_FORMAT_1]):
                (self.work / name).unlink()
        if not set(self.claims) <= set(earlier_claims):
            self.behind.append(CHECKPOINT)  # it must record the new files
        self.claims = list(dict.fromkeys(self.claims + earlier_claims))

    def check_settings(self, settings: dict[str, Any]) -> None:
        """Refuse to resume with other settings, more epochs aside."""
        saved = self.checkpoint.about.get("settings", {}) if self.checkpoint else settings
        for name, value in settings.items():
            was = saved.get(name, value)  # a setting that is newer than the run cannot differ
            more_epochs = name == "epochs" and value > was
            if value != was and not more_epochs:
                raise InputError(
                    f"{self.path} was trained with {name} = {was}, not {value}: "
                    "when resuming, only `epochs` may change, and only upwards"
                )

    def finish(self, trainer: Trainer, vectors: WordVectors) -> None:
        """Write the results; in a finished run, only those that are missing or behind.

        The checkpoint says "finished" only once the vectors are there, and the plot is last.
        """

        def save_finished(path: Path) -> None:
            behind = [name for name in self.behind if name != CHECKPOINT]
            save_checkpoint(path, trainer, self.about | {"finished": True, "behind": behind})

        def plot(path: Path) -> None:
            save_figure(plot_loss({"loss": as_columns(trainer.history)}), path)

        if self.behind:
            self.behind.append(CHECKPOINT)  # it must learn that they have caught up
        for name, writer in vector_files(vectors).items():
            self.write(name, writer)
        self._write_unless_open("loss.csv", lambda _: self.loss_file.rewrite(trainer.history))
        # A kill before the new plot is drawn must not leave an earlier one.
        self._write_unless_open("loss.png", lambda path: path.unlink(missing_ok=True))
        self._write_unless_open(CHECKPOINT, save_finished)
        if self.board:
            self.board.add_embeddings(vectors.words, vectors.matrix)
        if self.work != self.path:
            self.replace_earlier_run()
        if "loss.png" not in self.behind:
            self.write("loss.png", plot)

    def write(self, name: str, writer: Callable[[Path], None]) -> None:
        up_to_date = self.finished and (self.work / name).exists() and name not in self.behind
        if not up_to_date:
            writer(self.work / name)
        self.behind = [other for other in self.behind if other != name]

    def _write_unless_open(self, name: str, writer: Callable[[Path], None]) -> None:
        try:
            self.write(name, writer)
        except PermissionError:
            self.behind.append(name)
            warn(
                f"{self.work / name} is open in another program, and so is out of date: "
                "close it, and run this again with `resume=True`"
            )

    def replace_earlier_run(self) -> None:
        """The checkpoint moves last: until then, resuming writes and moves the rest again."""
        earlier = _checkpoint_in(self.path)
        old_files = files_matching(self.path, claims_of(earlier) if earlier else [])
        new_files = files_matching(self.work, self.claims)
        try:
            for name in set(old_files) - set(new_files):
                (self.path / name).unlink()
            for name in sorted(new_files, key=lambda name: name == Path(CHECKPOINT)):
                _move(self.work / name, self.path / name)
        except PermissionError as error:
            raise InputError(
                f"the new run waits in {self.work}, as {error.filename2 or error.filename} is open "
                "in another program: close it, and run this again with `resume=True`"
            ) from None
        emptied = {self.work / parent for name in new_files for parent in name.parents}
        emptied |= {self.path / parent for name in old_files for parent in name.parents[:-1]}
        for folder in sorted(emptied, reverse=True):  # inner folders first
            with suppress(OSError):  # it holds something of the user's, or is not there
                folder.rmdir()
        self.work = self.path


def optional_files(phrases: bool, subwords: bool) -> list[str]:
    """The files that a run has only with these features."""
    names = [PHRASES] if phrases else []
    return [*names, SUBWORDS] if subwords else names


def vector_files(vectors: WordVectors) -> dict[str, Callable[[Path], None]]:
    """The files that hold a run's vectors, in order, each with the function that writes it."""
    writers: dict[str, Callable[[Path], None]] = {}
    # vectors.bin is the sign of a finished run, so what it needs comes before it.
    if vectors.lexicon.phrases:
        writers[PHRASES] = vectors.lexicon.phrases.save
    if vectors.lexicon.ngrams:
        writers[SUBWORDS] = vectors.lexicon.ngrams.save
    writers["vectors.bin"] = vectors.save
    writers["vocabulary.txt"] = lambda path: save_words(path, vectors.words)
    return writers


def _checkpoint_in(folder: Path) -> Checkpoint | None:
    return Checkpoint(folder / CHECKPOINT) if (folder / CHECKPOINT).exists() else None


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.parent.name == "tensorboard" or target.suffix == ".nplayers":
        shutil.move(source, target)  # that folder may be a link to another disk
    else:
        move_into_place(source, target)
