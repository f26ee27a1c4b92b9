"""The textbook's way from a sentence to examples: small, plain, and all in memory."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nplayers import InputError
from nplayers.contract import Ids
from nplayers.layers import checked_ids


def preprocess(text: str) -> tuple[Ids, dict[str, int], dict[int, str]]:
    """Lower-case and split. A full stop is a word; ids are in order of first appearance."""
    word_to_id: dict[str, int] = {}
    words = text.lower().replace(".", " . ").split()
    corpus = np.array([word_to_id.setdefault(word, len(word_to_id)) for word in words], np.int64)
    return corpus, word_to_id, dict(enumerate(word_to_id))


def create_contexts_target(corpus: Ids, window_size: int = 1) -> tuple[Ids, Ids]:
    """Each word that has a full window, and that window. contexts: (N, 2w)   target: (N,)"""
    if window_size < 1:
        raise InputError(f"a window must be at least 1, not {window_size}")
    if len(corpus) <= 2 * window_size:
        raise InputError(
            f"a window of {window_size} needs {2 * window_size + 1} words, not {len(corpus)}"
        )
    windows = sliding_window_view(np.asarray(corpus), 2 * window_size + 1)
    return np.delete(windows, window_size, axis=1), windows[:, window_size].copy()


def convert_one_hot(ids: Ids, vocab_size: int) -> Ids:
    """A row of zeros for each id, with a 1 at the id. (...) -> (..., V)"""
    return np.asarray(checked_ids(ids, vocab_size)[..., None] == np.arange(vocab_size), np.int32)
