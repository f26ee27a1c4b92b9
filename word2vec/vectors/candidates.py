"""The words that a question may be answered with, when it is not all of them."""

from collections.abc import Iterable
from typing import Any

from word2vec.text.sources import some_of
from word2vec.text.warning import warn
from word2vec.vectors.lookup import is_word
from word2vec.vectors.word_table import WordTable


def shortlist(table: WordTable, among: list[str], restrict: int | None) -> list[str]:
    """Those of these words that can be ranked, once each, and in the vocabulary's order.

    A shop's stock nearly always has items too new for a vector, so they are only warned of.
    """
    ids = set()
    unseen = []
    unknown = []
    for word in dict.fromkeys(among):
        word_id = table.find(word)
        if word_id is not None:
            ids.add(word_id)
        elif table.can_answer(word):
            unseen.append(word)
        else:
            unknown.append(word)

    if unknown and not ids and not unseen:
        raise table.unknown(unknown[0])
    if unknown:
        names = some_of([repr(word) for word in unknown])
        warn(f"left out {len(unknown):,} of `among` that are not in the vocabulary: {names}")
    if restrict is None:
        return [table.words[word_id] for word_id in sorted(ids)] + unseen
    return [table.words[word_id] for word_id in sorted(ids) if word_id < restrict]


def known_ids(table: WordTable, queries: Iterable[Any]) -> list[int]:
    """The ids to bar. A vector or an unknown word could not be an answer anyway."""
    ids = (table.find(query) for query in queries if is_word(query))
    return [word_id for word_id in ids if word_id is not None]
