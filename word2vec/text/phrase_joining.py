"""`Phrases.join` for a whole corpus at once: the same rule, on numbers and in blocks."""

from collections.abc import Iterator

import numpy as np

from nplayers.contract import Ids
from word2vec.text.encoder import LINE_END
from word2vec.text.numbered import NumberedText
from word2vec.text.phrases import Round, phrase_of

_SLOTS_A_PAIR = 32  # so fewer than one in 32 of the pairs that are not listed need a search


def join_round(text: NumberedText, pairs: Round) -> NumberedText:
    """The text with these pairs joined. It takes over the memory of `text`, which is spoilt.

    The words are numbered as if the joined text had been read, in order of first appearance.
    """
    number_of = {word: number for number, word in enumerate(text.words)}
    present = [pair for pair in pairs if pair[0] in number_of and pair[1] in number_of]
    if not present:
        return text
    firsts = np.array([number_of[first] for first, _ in present])
    seconds = np.array([number_of[second] for _, second in present])
    # A phrase that the text already spells so, such as new_york, is the same word.
    phrases = np.array([number_of.setdefault(phrase_of(*pair), len(number_of)) for pair in present])
    table = _PairTable(firsts, seconds, phrases, len(text.words))

    written = 0
    for block in _joined_blocks(text, table):
        text.numbers[written : written + len(block)] = block
        written += len(block)
    return _numbered_afresh(NumberedText(text.numbers[:written], list(number_of)))


def pair_keys(firsts: Ids, seconds: Ids, distinct: int) -> Ids:
    """One integer for each pair of numbers. `divmod(key, distinct)` gives the pair back."""
    return firsts.astype(np.int64) * distinct + seconds


class _PairTable:
    """Finds listed pairs in a stretch of text."""

    def __init__(self, firsts: Ids, seconds: Ids, phrases: Ids, distinct: int) -> None:
        self.distinct = distinct
        keys = pair_keys(firsts, seconds, distinct)
        order = np.argsort(keys)
        self.keys = keys[order]
        self.phrases = phrases[order]
        # A binary search for every pair of the text would take most of the time, so pairs
        # whose slot is empty are ruled out first.
        self.slot_bits = (_SLOTS_A_PAIR * len(keys)).bit_length()
        self.is_taken = np.zeros(2**self.slot_bits, bool)
        self.is_taken[self._slots(keys)] = True

    def find(self, numbers: Ids) -> tuple[Ids, Ids]:
        """The places where a listed pair begins, and the number of the phrase at each."""
        keys = pair_keys(numbers[:-1], numbers[1:], self.distinct)
        places = np.flatnonzero(self.is_taken.take(self._slots(keys)))
        rows = np.searchsorted(self.keys, keys[places]).clip(max=len(self.keys) - 1)
        is_listed = self.keys[rows] == keys[places]
        return places[is_listed], self.phrases[rows[is_listed]]

    def _slots(self, keys: Ids) -> Ids:
        # Multiplying by a large odd number stirs all of a key into the top bits.
        stirred = keys.view(np.uint64) * 0x9E3779B97F4A7C15
        return (stirred >> (64 - self.slot_bits)).view(np.int64)


def _joined_blocks(text: NumberedText, table: _PairTable) -> Iterator[Ids]:
    waiting = text.numbers[:0]
    for block in text.blocks():
        numbers = np.concatenate([waiting, block])
        places, phrases = table.find(numbers)
        is_joined = _greedy_choice(places)
        numbers[places[is_joined]] = phrases[is_joined]
        stays = np.ones(len(numbers), bool)
        stays[places[is_joined] + 1] = False

        # A last word that is still free may begin a pair with the next block, so it waits.
        waiting = numbers[-1:] if stays[-1] else numbers[:0]
        stays[-1] = False
        yield numbers.compress(stays)
    yield waiting


def _greedy_choice(places: Ids) -> Ids:
    """Which pairs are joined. Of a chain that overlaps, they are the first, the third and so on."""
    begins_chain = np.diff(places, prepend=-2) > 1
    chain_starts = np.maximum.accumulate(np.where(begins_chain, places, 0))
    is_joined: Ids = (places - chain_starts) % 2 == 0
    return is_joined


def _numbered_afresh(text: NumberedText) -> NumberedText:
    """Number the words in order of first appearance, in place. Those that are gone drop out."""
    no_number = -1
    new_numbers = np.full(len(text.words), no_number, np.int32)
    new_numbers[LINE_END] = LINE_END
    words = [text.words[LINE_END]]
    for block in text.blocks():
        unmet = block.compress(new_numbers.take(block) == no_number)
        for number in dict.fromkeys(unmet.tolist()):
            new_numbers[number] = len(words)
            words.append(text.words[number])
        block[:] = new_numbers.take(block)
    return NumberedText(text.numbers, words)
