"""Text to ids, in one streaming pass that keeps four bytes a word."""

import os
import re
import sys
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from nplayers.files import PathLike
from word2vec.datasets import locate
from word2vec.reading import warn
from word2vec.sources import builtin_text, read_sources
from word2vec.tokenizers import TOKENIZERS, Tokenizer, looks_unsegmented
from word2vec.vocabulary import Vocabulary

Source = PathLike | Iterable[PathLike] | Iterable[Iterable[str]] | None

BREAK = -1  # stands among the ids wherever a window must stop
LONGEST_RUN = 1_000_000  # characters without a space
_LINE_END = "\0"  # no text file holds it
_DROPPED = -2
_SHAPE = "[['the', 'cat'], ['a', 'dog']]"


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
    encoder = _Encoder(TOKENIZERS[tokenizer] if isinstance(tokenizer, str) else tokenizer)
    if source is None:
        encoder.add_text(builtin_text())
    else:
        items: Iterator[Any] = iter([source] if isinstance(source, str | os.PathLike) else source)
        first = next(items, [])
        if isinstance(first, str | os.PathLike):
            encoder.add_text(read_sources(_paths([first, *items]), encoding))
        else:
            encoder.add_lists(chain([first], items))

    ids, seen = np.frombuffer(encoder.ids, np.int32), list(encoder.seen)
    counts = np.zeros(len(seen), np.int64)
    for block in _blocks(ids, max(1 << 18, len(seen))):
        counts += np.bincount(block, minlength=len(seen))
    counts[0] = 0  # line ends
    if not counts.any():
        raise InputError("the corpus holds no words")
    if counts[[looks_unsegmented(word) for word in seen]].sum() > 0.1 * counts.sum():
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
    new_id = np.array([BREAK, *(final.get(word, other) for word in seen[1:])], np.int32)
    kept = np.bincount(new_id[new_id >= 0], counts[new_id >= 0], len(words)).astype(np.int64)
    ids = _renumber(ids, new_id, join_lines)
    return Corpus(ids, Vocabulary(list(words), kept), int(counts.sum()), len(seen) - 1)


class _Encoder(dict[str, bytes]):
    """Maps what stands between two spaces to the ids of its words, as bytes.

    So the tokenizer runs once for each distinct piece of text and not once a word, and
    a whole chunk is encoded by one `join`. These first ids count up from 1 as words appear.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.ids, self.seen = tokenizer, array("i"), {_LINE_END: 0}

    def __missing__(self, piece: str) -> bytes:
        self[piece] = code = b"".join(
            self.seen.setdefault(word, len(self.seen)).to_bytes(4, sys.byteorder)
            for word in ([piece] if piece == _LINE_END else self.tokenizer(piece))
        )
        return code

    def add_text(self, chunks: Iterable[str]) -> None:
        rest = ""
        for chunk in chain(chunks, "\n"):
            text = (rest + chunk).replace("\n", f" {_LINE_END} ")
            pieces = text.split()
            rest = pieces.pop() if pieces and not text[-1].isspace() else ""  # may go on
            if len(rest) > LONGEST_RUN:
                raise InputError(
                    f"the text from {rest[:20]!r} on has over {LONGEST_RUN:,} characters "
                    "without a space: segment it into words first"
                )
            self.ids.frombytes(b"".join(map(self.__getitem__, pieces)))

    def add_lists(self, lines: Iterable[Iterable[str]]) -> None:
        self.tokenizer = _as_given
        for line in lines:
            try:
                if isinstance(line, str):
                    raise TypeError
                self.ids.frombytes(b"".join(map(self.__getitem__, chain(line, _LINE_END))))
            except TypeError:
                raise InputError(f"token lists look like {_SHAPE}, not [{line!r:.40}]") from None


def _paths(items: list[Any]) -> list[PathLike]:
    """Find every file before reading any. Strings that look like text get the right shape."""
    try:
        return [locate(item) for item in items]
    except FileNotFoundError as error:
        if re.search(r"[/\\]|\.\w+$", error.filename):
            raise
        raise InputError(
            f"no such file, folder or data set: {error.filename!r:.40}. Text itself is given "
            f"as token lists, such as {_SHAPE}"
        ) from None


def _as_given(token: str) -> list[str]:
    if not isinstance(token, str):
        raise TypeError
    return [str(token)] if token else []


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
        block = block[keep]
        ids[end : end + len(block)] = block
        end += len(block)
    return ids[:end]
