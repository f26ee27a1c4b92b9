"""The lexicon that a run's folder holds."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from word2vec.text.phrases import Phrases
from word2vec.text.run_files import PHRASES, SUBWORDS
from word2vec.vectors.lexicon import Lexicon, NgramVectors

_UNLESS_RECORDED = {"tokenizer": "words", "token_pattern": None, "items": False, "files": ()}


class RunLexicon(Lexicon):
    """Reads the checkpoint, which lists every word again, only when something in it is needed."""

    def __init__(self, folder: Path, load_vectors: Callable[[Path], NgramVectors]) -> None:
        self._checkpoint_path = folder.absolute() / "checkpoint.npz"
        self._checkpoint_stamp = _stamp(self._checkpoint_path)
        if self._is_the_runs(folder / PHRASES):
            self.phrases = Phrases.load(folder / PHRASES)
        if self._is_the_runs(folder / SUBWORDS):
            self.ngrams = load_vectors(folder / SUBWORDS)

    @cached_property
    def tokenizer(self) -> str:  # type: ignore[override]
        return str(self._record["tokenizer"])

    @cached_property
    def token_pattern(self) -> str | None:  # type: ignore[override]
        pattern: str | None = self._record["token_pattern"]
        return pattern

    @cached_property
    def items(self) -> bool:  # type: ignore[override]
        return bool(self._record["items"])

    def _is_the_runs(self, path: Path) -> bool:
        """A run may share its folder with a user's own file of the same name."""
        if not path.is_file():
            return False
        return self._checkpoint_stamp is None or path.name in self._record["files"]

    @cached_property
    def _record(self) -> dict[str, Any]:
        """What the checkpoint says of the text. Older runs and the scripts' say less."""
        if self._checkpoint_stamp is None:
            return _UNLESS_RECORDED
        if _stamp(self._checkpoint_path) != self._checkpoint_stamp:
            raise InputError(
                f"{self._checkpoint_path} has changed or gone since these vectors were loaded: "
                "load them again, or name the `tokenizer`"
            )
        checkpoint = Checkpoint(self._checkpoint_path)
        with checkpoint.reading():
            # What the corpus was read with comes before the settings, which may be defaults.
            stored = checkpoint.about.get("settings", {}) | checkpoint.about
        return {name: stored.get(name, default) for name, default in _UNLESS_RECORDED.items()}


def _stamp(path: Path) -> tuple[int, int] | None:
    """What tells this file from a later one of the same name."""
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
