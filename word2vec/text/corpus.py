"""Text to ids, in one streaming pass that keeps four bytes a word."""

import math
import os
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from nplayers.tools.files import PathLike
from word2vec.text.builtin import builtin_text
from word2vec.text.datasets import locate
from word2vec.text.encoder import LINE_END, LIST_SHAPE
from word2vec.text.numbered import NumberedText
from word2vec.text.options import ReadingOptions
from word2vec.text.phrase_learning import PhraseOptions, join_phrases
from word2vec.text.phrases import Phrases
from word2vec.text.reader import Reader
from word2vec.text.tokenizers import Tokenizer, looks_unsegmented
from word2vec.text.vocabulary import Vocabulary
from word2vec.text.warning import warn
from word2vec.text.wrapping import drop_line_ends

Source = PathLike | Iterable[PathLike] | Iterable[Iterable[str | int]] | None
Texts = Iterable[str | None] | None

READING_FORMAT = 2  # A checkpoint records it. It rises when the same files give other ids.
BREAK = -1  # stands among the ids wherever a window must stop
_DROPPED = -2  # the id of a word outside the vocabulary, until it is taken out


@dataclass
class Corpus:
    """A text as int32 ids, with BREAK at line ends."""

    ids: Ids
    vocabulary: Vocabulary
    words_read: int  # after phrases were joined, and before rare words were dropped
    distinct_read: int
    notes: list[str] = field(default_factory=list)  # what was decided for the user, and advice
    items: bool = False  # whether the words are known to be exact items, and not language
    phrases: Phrases | None = None  # the pairs that were joined, known and new
    tokenizer: str | Tokenizer = "words"  # with the pattern, how new text must be cut to match
    token_pattern: str | None = None

    def fingerprint(self) -> str:
        """Tells this corpus from another."""
        checksum = zlib.crc32("\n".join(self.vocabulary.words).encode())
        checksum = zlib.crc32(self.ids.data, checksum)
        return f"{len(self.ids)}-{checksum:08x}"


def read_corpus(
    source: Source = None,
    *,
    texts: Texts = None,
    min_count: int = 5,
    max_vocab: int | None = None,
    tokenizer: str | Tokenizer = "words",
    token_pattern: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    join_lines: bool | None = None,
    column: str | None = None,
    group_by: str | None = None,
    order_by: str | None = None,
    unknown: str | None = None,
    words: Sequence[str] | None = None,
    phrases: bool = False,
    phrase_rounds: int | None = None,
    phrase_threshold: float | None = None,
    known_phrases: Phrases | None = None,
    known_words: Collection[str] = (),
) -> Corpus:
    """Read paths, or token lists (kept as given), or `texts`, or with none the built-in text.

    texts:          strings, such as a pandas column; each is one sequence
    token_pattern:  a regular expression whose matches are the words
    errors:         "replace" reads past bad bytes
    join_lines:     only a blank line or a file's end is a BREAK; by default, in hard-wrapped prose
    column:         of a CSV, TSV or JSON table; by default, the one that holds running text
    group_by:       rows that agree in this column are one sequence of items, sorted by `order_by`
    phrases:        pairs that score above `phrase_threshold` become one word, such as new_york;
                    `phrase_rounds=2` then joins those again, as in new_york_city
    known_phrases:  are joined first, such as an earlier run's
    known_words:    are kept however rarely they occur, and do not count towards `max_vocab`

    Ids follow falling count, ties in order of first appearance, unless `words` fixes them.
    Words outside the vocabulary are dropped, or become `unknown`, which then has id 0.
    """
    options = ReadingOptions(
        tokenizer=tokenizer,
        token_pattern=token_pattern,
        encoding=encoding,
        errors=errors,
        join_lines=join_lines,
        column=column,
        group_by=group_by,
        order_by=order_by,
    )
    phrase_options = PhraseOptions(phrases, phrase_rounds, phrase_threshold, known_phrases)
    if isinstance(known_words, str):  # Its letters would pass for words.
        raise InputError(f"`known_words` is a list or a set of words, not {known_words!r:.40}")
    reader = Reader(options)
    feed(reader, source, texts)
    return corpus_from(reader, min_count, max_vocab, unknown, words, phrase_options, known_words)


def feed(reader: Reader, source: Source, texts: Texts = None) -> None:
    """Give the reader its text, in whichever shape that came."""
    if texts is not None and source is not None:
        raise InputError("give either a `source` or `texts`, not both")
    if hasattr(source, "columns") or hasattr(texts, "columns") or isinstance(texts, Mapping):
        # Going through a whole table would give only the names of its columns.
        raise InputError("give one column of this table, as in texts=table['text']")
    if isinstance(source, str | os.PathLike):
        source = [source]

    # The first item tells paths from token lists. A generator gives it only once.
    rest: Iterator[Any] = iter([] if source is None else source)
    first: Any = next(rest, [])
    items = chain([first], rest)
    if isinstance(first, str | os.PathLike):
        reader.add_files(_locate_all(items))
    elif reader.options.names_columns:
        raise InputError("`column` and `group_by` are for files: name a CSV, TSV or JSON table")
    elif texts is not None:
        reader.add_cells([texts] if isinstance(texts, str) else texts)
    elif source is None:
        reader.add_text(chain(builtin_text(), ["\n"]))
    else:
        reader.encoder.add_lists(items)


def corpus_from(
    reader: Reader,
    min_count: int,
    max_vocab: int | None,
    unknown: str | None = None,
    words: Sequence[str] | None = None,
    phrase_options: PhraseOptions | None = None,
    known_words: Collection[str] = (),
) -> Corpus:
    """Choose the vocabulary of what a reader has read, and give each word its id."""
    if reader.options.join_lines:
        drop_line_ends(reader.encoder.numbers)
    numbers = np.frombuffer(reader.encoder.numbers, np.int32)
    text = NumberedText(numbers, reader.encoder.number_of.words)
    notes = reader.notes()
    items = reader.has_read_items()
    del reader.encoder  # Its tables of words are large, and are no longer needed.
    counts = text.count_words()
    _check_text(text.words, counts, items)

    # Rare words are still in the text, so words that they stand between do not pass for a pair.
    text, phrases, phrase_notes = join_phrases(text, phrase_options or PhraseOptions(), min_count)
    if phrases is not None:
        counts = text.count_words()

    if words is None:
        words = _choose_words(text.words, counts, min_count, max_vocab, unknown, known_words)
    id_of_number = _assign_ids(text.words, words, unknown)
    return Corpus(
        ids=_renumber(text, id_of_number),
        vocabulary=Vocabulary(list(words), _counts_by_id(counts, id_of_number, len(words))),
        words_read=int(counts.sum()),
        distinct_read=len(text.words) - 1,  # The line end has a number too, but is no word.
        notes=notes + phrase_notes,
        items=items,
        tokenizer=reader.options.tokenizer,
        token_pattern=reader.options.token_pattern,
        phrases=phrases,
    )


def _locate_all(paths: Iterable[PathLike]) -> list[PathLike]:
    """Find every file before reading any, so that a mistyped name is refused at once."""
    try:
        return [locate(path) for path in paths]
    except FileNotFoundError as error:
        has_folder_or_suffix = re.search(r"[/\\]|\.\w+$", error.filename)
        if has_folder_or_suffix:
            raise
        # This may be no file's name at all, but text that was given in the wrong shape.
        raise InputError(
            f"no such file, folder or data set: {error.filename!r:.40}. Text itself is given "
            f"in Python, as texts=[...] or as token lists, such as {LIST_SHAPE}"
        ) from None


def _check_text(seen: list[str], counts: Ids, items: bool) -> None:
    """Refuse an empty text, and warn if over a tenth of its words are really whole phrases."""
    if not counts.any():
        raise InputError("the corpus holds no words")
    unsegmented = [number for number, word in enumerate(seen) if looks_unsegmented(word)]
    if not items and counts[unsegmented].sum() > 0.1 * counts.sum():
        warn("this text has no spaces between its words (Chinese, Japanese?): segment it first")


def _choose_words(
    seen: list[str],
    counts: Ids,
    min_count: int,
    max_vocab: int | None,
    unknown: str | None,
    known_words: Collection[str],
) -> list[str]:
    """The vocabulary's words: `unknown` if there is one, then the most frequent first."""
    known = set(known_words)
    fewest = 1 if known else max(min_count, 1)  # The line end's count is 0.
    ranked = np.argsort(-counts, kind="stable")
    candidates = ranked[counts[ranked] >= fewest]

    words = [unknown] if unknown else []
    room = (math.inf if max_vocab is None else max_vocab) - len(words)
    for number, count in zip(candidates.tolist(), counts[candidates].tolist(), strict=True):
        word = seen[number]
        if word == unknown:
            continue
        if word in known:
            words.append(word)
        elif count >= min_count and room > 0:
            words.append(word)
            room -= 1
    if not words:
        raise InputError(
            f"no word occurs {min_count} times (the most is {counts.max()}): lower `min_count`"
        )
    return words


def _assign_ids(seen: list[str], words: Sequence[str], unknown: str | None) -> Ids:
    """For each number, the id of its word, or else BREAK or _DROPPED."""
    id_of_word = {word: word_id for word_id, word in enumerate(words)}
    if len(id_of_word) < len(words):
        raise InputError("a vocabulary must list each word once, and no more")
    if unknown and unknown not in id_of_word:
        raise InputError(f"the vocabulary must list {unknown}, which stands for unknown words")
    id_of_others = id_of_word[unknown] if unknown else _DROPPED
    id_of_number = np.array([id_of_word.get(word, id_of_others) for word in seen], np.int32)
    id_of_number[LINE_END] = BREAK
    return id_of_number


def _counts_by_id(counts: Ids, id_of_number: Ids, vocab_size: int) -> Ids:
    """How often each id occurs. The unknown word gets the sum of all that it stands for."""
    is_word = id_of_number >= 0
    totals = np.bincount(id_of_number[is_word], weights=counts[is_word], minlength=vocab_size)
    return totals.astype(np.int64)


def _renumber(text: NumberedText, id_of_number: Ids) -> Ids:
    """Turn numbers into ids and close up the gaps in place, so the text is never held twice."""
    written = 0
    for block in text.blocks():
        ids = id_of_number.take(block)
        kept = ids.compress(ids != _DROPPED)
        text.numbers[written : written + len(kept)] = kept
        written += len(kept)
    return text.numbers[:written]
