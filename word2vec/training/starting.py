"""`start`: training that begins from earlier vectors, ours or anyone's.

Only vectors are taken over, so a run and a bare file go the same way. The new text must not
carry its words off from the ones that it lacks, and so old words move slowly: Adagrad's sums
start as if they had already seen the earlier text. The output table is learnt afresh.
"""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.checkpoint import Checkpoint
from nplayers.contract import Floats
from nplayers.optimizers import Optimizer
from nplayers.tools.files import PathLike
from word2vec.text.corpus import BREAK, Corpus, Texts
from word2vec.text.corpus import Source as Text
from word2vec.text.phrases import Phrases
from word2vec.text.run_files import RUN_FILES
from word2vec.text.vocabulary import Vocabulary
from word2vec.training.first_guess import context_directions
from word2vec.training.run import Run
from word2vec.vectors.word_vectors import WordVectors

Source = PathLike | Run | WordVectors

USUAL_LENGTH = 3.0  # of the input vectors that our own training ends with
# What each earlier occurrence of a word adds to its sum. It must also hold vectors that
# `_scale_for` leaves at 0.7 of the usual length, where the same step turns a vector further.
BRAKE = 20
RAREST = 5  # the usual `min_count`, and so a guess at how often the last old word was seen


@dataclass
class Start:
    """What is kept of the earlier vectors. A resumed run has their numbers in its checkpoint."""

    words: list[str]
    phrases: Phrases | None
    items: bool
    matrix: Floats | None = None
    lacks_tokenizer: bool = False  # Its items came as lists or events, and none has been named.

    def for_reading(self) -> dict[str, Any]:
        """More arguments for `read_corpus`."""
        return {"known_words": set(self.words), "known_phrases": self.phrases}

    def checked(self, source: Text, texts: Texts) -> Text:
        """The same source, unless it is text whose items would be respelt as if they were words."""
        if not self.lacks_tokenizer:
            return source
        if texts is None and isinstance(source, Iterable) and not isinstance(source, str):
            rest: Iterator[Any] = iter(source)
            first: Any = next(rest, [])
            if not isinstance(first, str | os.PathLike):
                return chain([first], rest)  # Token lists are kept as they are.
        raise InputError(
            "the vectors of `start` are of exact items: say what parts them, with `group_by`, "
            "`tokenizer='commas'` or `tokenizer='whitespace'`"
        )

    def describe(self) -> dict[str, Any]:
        return {"words": len(self.words), "phrases": self.phrases and self.phrases.as_json()}

    def widen(self, corpus: Corpus) -> Corpus:
        """The same text, with a vocabulary of the old words in their order and then the new."""
        self._check_phrases(corpus)
        words = list(dict.fromkeys(self.words + corpus.vocabulary.words))
        vocabulary = Vocabulary(words, np.zeros(len(words), np.int64))
        new_ids = [vocabulary.ids[word] for word in corpus.vocabulary.words]
        vocabulary.counts[new_ids] = corpus.vocabulary.counts
        # BREAK is -1, and so picks the last of these.
        ids = np.array([*new_ids, BREAK], np.int32)[corpus.ids]
        notes = [*corpus.notes, self._overlap(vocabulary)]
        items = corpus.items or self.items
        return replace(corpus, ids=ids, vocabulary=vocabulary, notes=notes, items=items)

    def _check_phrases(self, corpus: Corpus) -> None:
        old_rounds = self.phrases.rounds if self.phrases else []
        rounds = corpus.phrases.rounds if corpus.phrases else []
        if rounds[: len(old_rounds)] != old_rounds:
            raise InputError(
                "this Corpus was read without the phrases of `start`: give read_corpus "
                "known_phrases=vectors.lexicon.phrases, or give train the text itself"
            )

    def _overlap(self, vocabulary: Vocabulary) -> str:
        old_counts = vocabulary.counts[: len(self.words)]
        if not old_counts.any():
            raise InputError(
                f"the text has none of the words of `start`, such as {self.words[0]!r}, so nothing "
                "would tie its vectors to theirs: check `tokenizer`, or leave `start` out"
            )
        share = old_counts.sum() / vocabulary.counts.sum()
        return (
            f"{np.count_nonzero(old_counts):,} of the {len(self.words):,} earlier words occur, "
            f"and are {share:.0%} of the text; {len(vocabulary) - len(self.words):,} words are new"
        )

    def set_up(self, run: Run, corpus: Corpus, optimizer: Optimizer) -> None:
        """Put the earlier vectors into an untrained run, and slow them down."""
        if self.matrix is None:
            return
        old = slice(len(self.words))
        new = slice(len(self.words), None)
        run.recipe = replace(run.recipe, start_scale=_scale_for(self.matrix))
        run.W_in[old] = self.matrix * run.recipe.start_scale
        V = len(run.W_in)
        centre = run.W_in[old].mean(axis=0, dtype=np.float64)
        directions = context_directions(corpus.ids, run.W_in[old], centre, V, run.settings.window)
        run.W_in[new] += centre + USUAL_LENGTH * directions

        sums = np.full((V, 1), BRAKE * RAREST, np.float32)
        sums[old, 0] = BRAKE * _guessed_counts(len(self.words))
        if run.subwords:
            run.subwords.share_out()
        if not run.settings.optimizer:
            optimizer.memory_of(run.W_in).state[0] += sums
            if run.subwords:
                optimizer.memory_of(run.subwords.G).state[0] += run.subwords.sums_over_words(sums)
        self.matrix = None  # Its memory is no longer needed.


def _scale_for(matrix: Floats) -> float:
    """Brings anyone's vectors to a length that suits our rates. A power of 2 rounds nothing."""
    return float(2.0 ** round(math.log2(USUAL_LENGTH / _median_length(matrix))))


def _median_length(matrix: Floats) -> float:
    return float(np.median(np.linalg.norm(matrix[:10_000].astype(np.float64), axis=1)))


def _guessed_counts(V: int) -> Floats:
    """Vector files hold no counts, but list frequent words first. This is Zipf's law."""
    return RAREST * V / np.arange(1, V + 1)


def name_of(source: Source) -> str:
    """What the run's settings say of its start."""
    if isinstance(source, Run | WordVectors):
        return f"a {type(source).__name__} in memory"
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"`start` is a path, a Run or a WordVectors, not {source!r:.40}")
    return os.path.normpath(source)


def check_apart(source: Source, out: PathLike | None) -> None:
    """Writing the new run must not replace what it began from."""
    if out is None or isinstance(source, Run | WordVectors):
        return
    for folder in (Path(out), Path(out, "new-run")):
        for written in (folder, *(folder / name for name in RUN_FILES)):
            if _is_same(written, Path(source)):
                raise InputError(f"`start` is never changed, so name another `out` than {out}")


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.absolute() == second.absolute()  # A new folder called english would hide ours.


def load(source: Source, options: dict[str, Any], is_read: bool) -> tuple[Start, dict[str, Any]]:
    """The start, and the options with what follows from it. A Corpus `is_read` already."""
    if isinstance(source, Run):
        source = source.vectors
    vectors = source if isinstance(source, WordVectors) else WordVectors.load(source)
    dim = vectors.matrix.shape[1]
    if options.get("dim", dim) != dim:
        raise InputError(
            f"the vectors of `start` have {dim} dimensions, not {options['dim']}: leave `dim` out"
        )
    if not np.isfinite([vectors.matrix.min(), vectors.matrix.max()]).all():
        raise InputError("the vectors of `start` hold values that are not finite")
    if not _median_length(vectors.matrix):
        raise InputError("most vectors of `start` are zeros")
    lexicon = vectors.lexicon
    inherited: dict[str, Any] = {"dim": dim, "subwords": lexicon.ngrams is not None}
    start = Start(vectors.words, lexicon.phrases, lexicon.items, vectors.matrix)
    if not (is_read or _names_cutting(options)):
        if lexicon.lost_tokenizer:
            raise InputError(
                f"`start` was trained with your own tokenizer, {lexicon.lost_tokenizer}: "
                "give it again, or name another `tokenizer`"
            )
        inherited |= {"tokenizer": lexicon.tokenizer, "token_pattern": lexicon.token_pattern}
        cuts_words = lexicon.tokenizer == "words" and not lexicon.token_pattern
        start.lacks_tokenizer = lexicon.items and cuts_words
    given = {name: value for name, value in options.items() if value is not None}
    return start, inherited | given


def _names_cutting(options: dict[str, Any]) -> bool:
    """Whether the user has said how the text is cut into words."""
    return any(options.get(name) for name in ("tokenizer", "token_pattern", "group_by"))


def stored_start(checkpoint: Checkpoint) -> Start | None:
    """A run resumes without the vectors that it began from, which may be gone."""
    with checkpoint.reading():
        about = checkpoint.about.get("start")
        if about is None:
            return None
        phrases = None if about["phrases"] is None else Phrases.from_json(about["phrases"])
        words = checkpoint.about["words"][: about["words"]]
        return Start(words, phrases, checkpoint.about["items"])
