"""New texts to words, in the way that the run of some vectors read its corpus."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from nplayers import InputError
from word2vec.text import tokenizers
from word2vec.text.cells import cell_text
from word2vec.text.encoder import LINE_END
from word2vec.text.numbered import NumberedText
from word2vec.text.options import ReadingOptions
from word2vec.text.phrase_joining import join_round
from word2vec.text.reader import Reader
from word2vec.text.spelling import INNER_SIGNS, plain_characters, plain_word
from word2vec.text.tokenizers import Tokenizer, tokenize
from word2vec.vectors.lexicon import Lexicon
from word2vec.vectors.word_table import WordTable

_TEXTS_AT_ONCE = 1024
_REMEMBERED_PIECES = 1 << 16
_TOKEN_LISTS = (list, tuple, set, frozenset, np.ndarray)


def read_texts(table: WordTable, texts: Any, tokenizer: str | Tokenizer | None) -> NumberedText:
    """Strings, token lists and missing values as numbers, with a line end after each text."""
    options = _options(table, tokenizer)
    reader = Reader(options)
    count = 0
    for batch in _batches(texts):
        count += len(batch)
        cells = [text for text in batch if not isinstance(text, _TOKEN_LISTS)]
        if tokenizer is None and any(map(cell_text, cells)):
            _check_can_cut(table.lexicon)
        if len(cells) == len(batch):
            reader.add_cells(batch)
        else:
            reader.encoder.add_lists(_as_token_list(text, options) for text in batch)

    numbers = np.frombuffer(reader.encoder.numbers, np.int32)
    if np.count_nonzero(numbers == LINE_END) != count:
        raise InputError("a zero byte is no word: take it out of the token lists")
    text = NumberedText(numbers, reader.encoder.number_of.words)
    if table.lexicon.phrases is not None:
        for pairs in table.lexicon.phrases.rounds:
            text = join_round(text, pairs)
    return text


def _batches(texts: Any) -> Iterator[list[Any]]:
    if isinstance(texts, str):  # Its letters would pass for texts.
        texts = [texts]
    if hasattr(texts, "columns") or isinstance(texts, Mapping):
        # Going through a whole table would give only the names of its columns.
        raise InputError("give one column of this table, as in embed(table['text'])")
    if isinstance(texts, bytes | set | frozenset) or not isinstance(texts, Iterable):
        raise InputError(f"`texts` is a list of strings or of token lists, not {texts!r:.40}")
    rest = iter(texts)
    while batch := list(islice(rest, _TEXTS_AT_ONCE)):
        yield batch


def _as_token_list(text: Any, options: ReadingOptions) -> Iterable[Any]:
    if isinstance(text, _TOKEN_LISTS):
        return text
    line = cell_text(text).replace("\n", " ")
    return tokenize(line, options.tokenizer, options.token_pattern)


def _options(table: WordTable, tokenizer: str | Tokenizer | None) -> ReadingOptions:
    """How to cut strings: with the given tokenizer, or else as the run did."""
    if tokenizer is not None:
        return ReadingOptions(tokenizer)
    lexicon = table.lexicon
    if lexicon.token_pattern is None and (lexicon.tokenizer == "words" or lexicon.lost_tokenizer):
        return ReadingOptions(lru_cache(_REMEMBERED_PIECES)(partial(_words_as_known, table)))
    return ReadingOptions(lexicon.tokenizer, lexicon.token_pattern)


def _check_can_cut(lexicon: Lexicon) -> None:
    if lexicon.lost_tokenizer:
        raise InputError(
            f"these vectors were trained with your own tokenizer, {lexicon.lost_tokenizer}: give "
            "it again in Python, as embed(texts, tokenizer=...), or give token lists"
        )
    if lexicon.items and lexicon.tokenizer == "words":
        raise InputError(
            "these vectors are of exact items: say what parts them, with `tokenizer='commas'` "
            "or `tokenizer='whitespace'`, or in Python give a list of items for each text"
        )


def _words_as_known(table: WordTable, piece: str) -> list[str]:
    """The default tokenizer, except that a spelling that is known stays, as "U.S." or "Paris" may.

    The words of a run that used that tokenizer are all in its spelling, so nothing differs there.
    """
    if piece in table.ids:
        return [piece]
    # Most pieces have no case to lose and no other form, and trying spellings is slow.
    if piece == piece.lower() and unicodedata.is_normalized("NFKC", piece):
        return tokenizers.words(piece)
    runs = (run.strip(INNER_SIGNS) for run in plain_characters(piece).split())
    spellings = [table.known_spelling(run) for run in runs if run]
    return [spelling if spelling in table else plain_word(spelling) for spelling in spellings]
