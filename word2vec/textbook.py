"""The textbook's way from a sentence to examples: small, plain, and all in memory."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import InputError
from nplayers.contract import Ids
from nplayers.tools.checks import checked_ids


def preprocess(text: str) -> tuple[Ids, dict[str, int], dict[int, str]]:
    """Lower-case and split. A full stop is a word; ids are in order of first appearance."""
    words = text.lower().replace(".", " . ").split()
    word_to_id: dict[str, int] = {}
    id_to_word: dict[int, str] = {}
    for word in words:
        if word not in word_to_id:
            new_id = len(word_to_id)
            word_to_id[word] = new_id
            id_to_word[new_id] = word
    corpus = np.array([word_to_id[word] for word in words], np.int64)
    return corpus, word_to_id, id_to_word


def create_contexts_target(corpus: Ids, window_size: int = 1) -> tuple[Ids, Ids]:
    """Each word that has a full window, and that window. contexts: (N, 2w)   target: (N,)"""
    if window_size < 1:
        raise InputError(f"a window must be at least 1, not {window_size}")
    width = 2 * window_size + 1
    if len(corpus) < width:
        raise InputError(f"a window of {window_size} needs {width} words, not {len(corpus)}")

    # Row i is corpus[i : i + width]. Its middle word is the target and the rest are its contexts.
    if np.min(corpus) < 0:
        raise InputError("a Corpus's ids have -1 at line ends: batch it with plain_batches(corpus)")
    windows = sliding_window_view(np.asarray(corpus), width)
    target = windows[:, window_size].copy()
    contexts = np.delete(windows, window_size, axis=1)
    return contexts, target


def convert_one_hot(ids: Ids, vocab_size: int) -> Ids:
    """A row of zeros for each id, with a 1 at the id. (...) -> (..., V)"""
    ids = checked_ids(ids, vocab_size)
    is_the_id = ids[..., None] == np.arange(vocab_size)
    return np.asarray(is_the_id, np.int32)
