"""Text to ids, in one streaming pass that keeps four bytes a word."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from nplayers.tools.files import PathLike
from word2vec.text.datasets import locate
from word2vec.text.encoder import LIST_SHAPE, Encoder
from word2vec.text.sources import builtin_text, read_sources
from word2vec.text.tokenizers import TOKENIZERS, Tokenizer, looks_unsegmented
from word2vec.text.vocabulary import Vocabulary
from word2vec.text.warning import warn

Source = PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | None

BREAK = -1  # stands among the ids wherever a window must stop
_DROPPED = -2


@dataclass
class Corpus:
    """A text as int32 ids, with BREAK at line ends."""

    ids: Ids
    vocabulary: Vocabulary
    words_read: int  # before rare words were dropped
    distinct_read: int

    def fingerprint(self) -> str:
        """Tells this corpus from another."""
        spelling = zlib.crc32("\n".join(self.vocabulary.words).encode())
        return f"{len(self.ids)}-{zlib.crc32(self.ids.data, spelling):08x}"


def read_corpus(
    source: Source = None,
    *,
    min_count: int = 5,
    max_vocab: int | None = None,
    tokenizer: str | Tokenizer = "words",
    encoding: str = "utf-8",
    join_lines: bool = False,
    unknown: str | None = None,
    words: Sequence[str] | None = None,
) -> Corpus:
    """Read paths, or token lists (kept as given), or with no source the built-in text.

    Ids follow falling count, ties in order of first appearance, unless `words` fixes them.
    Words outside the vocabulary are dropped, or become `unknown`, which then has id 0.
    With `join_lines`, only a blank line or a file's end is a BREAK.
    """
    encoder = Encoder(TOKENIZERS[tokenizer] if isinstance(tokenizer, str) else tokenizer)
    if source is None:
        encoder.add_text(builtin_text())
    else:
        items: Iterator[Any] = iter([source] if isinstance(source, str | os.PathLike) else source)
        first: Any = next(items, [])
        if isinstance(first, str | os.PathLike):
            encoder.add_text(read_sources(_paths([first, *items]), encoding))
        else:
            encoder.add_lists(chain([first], items))

    ids, seen = np.frombuffer(encoder.numbers, np.int32), list(encoder.seen)
    del encoder
    counts = np.zeros(len(seen), np.int64)
    for block in _blocks(ids, max(1 << 18, len(seen))):
        counts += np.bincount(block, minlength=len(seen))
    counts[0] = 0  # line ends
    if not counts.any():
        raise InputError("the corpus holds no words")
    unspaced = [i for i, word in enumerate(seen) if not word.isascii() and looks_unsegmented(word)]
    if counts[unspaced].sum() > 0.1 * counts.sum():
        warn("this text has no spaces between its words (Chinese, Japanese?): segment it first")

    if words is None:
        ranked = np.argsort(-counts, kind="stable")[: (counts >= max(min_count, 1)).sum()]
        words = [seen[i] for i in ranked.tolist() if seen[i] != unknown]
        words = ([unknown, *words] if unknown else words)[:max_vocab]
        if not words:
            raise InputError(
                f"no word occurs {min_count} times (the most is {counts.max()}): lower --min-count"
            )
    final = {word: i for i, word in enumerate(words)}
    if len(final) < len(words) or (unknown and unknown not in final):
        raise InputError(f"a vocabulary must list each word once, {unknown or 'and no more'}")
    other = final[unknown] if unknown else _DROPPED
    new_id = np.array([BREAK, *map(final.get, seen[1:], repeat(other))], np.int32)
    kept = np.bincount(new_id[new_id >= 0], counts[new_id >= 0], len(words)).astype(np.int64)
    ids = _renumber(ids, new_id, join_lines)
    return Corpus(ids, Vocabulary(list(words), kept), int(counts.sum()), len(seen) - 1)


def _paths(items: list[Any]) -> list[PathLike]:
    """Find every file before reading any. Strings that look like text get the right shape."""
    try:
        return [locate(item) for item in items]
    except FileNotFoundError as error:
        if re.search(r"[/\\]|\.\w+$", error.filename):
            raise
        raise InputError(
            f"no such file, folder or data set: {error.filename!r:.40}. Text itself is given "
            f"as token lists, such as {LIST_SHAPE}"
        ) from None


def _blocks(ids: Ids, size: int = 1 << 18) -> Iterator[Ids]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def _renumber(ids: Ids, new_id: Ids, join_lines: bool) -> Ids:
    """Give the final ids and close up the gaps in place, so the text is never held twice."""
    end, before = 0, np.array([BREAK])
    for block in _blocks(ids):
        block = new_id.take(block)
        keep = block != _DROPPED
        if join_lines:
            keep &= (block != BREAK) | (np.append(before, block[:-1]) == BREAK)
            before = block[-1:]
        block = block.compress(keep)
        ids[end : end + len(block)] = block
        end += len(block)
    return ids[:end]
