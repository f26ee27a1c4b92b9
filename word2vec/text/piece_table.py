"""A cache that makes reading faster. It changes no result, so a reader may skip it.

A dict would need a Python string for every piece of the text. This hash table is made of
arrays, so it looks up all the pieces of a chunk at once, straight from their bytes.
"""

from dataclasses import dataclass

import numpy as np

from nplayers.contract import Ids

MISSING = -1

_LONGEST_PIECE = 16  # bytes, which fit in two 64-bit integers
_SLOT_BITS = 19

# `integer & _FIRST_BYTES[n]` keeps the first n bytes of a little-endian integer.
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)

# The columns of a row. They lie side by side, so one fetch from memory brings all four.
_COLUMNS = _HEAD, _TAIL, _LENGTH, _NUMBER = range(4)


@dataclass
class Keys:
    """Some pieces as the table knows them. Each array has an entry for each piece."""

    heads: Ids  # the first eight bytes, as one integer
    tails: Ids  # the next eight
    lengths: Ids
    slots: Ids  # the row of the table where the piece belongs


def keys_of(data: bytes, starts: Ids, lengths: Ids) -> Keys:
    """The keys of the pieces `data[start : start + length]`."""
    # With a stride of one byte, item i is the integer made of the eight bytes from i on.
    padded = data + bytes(_LONGEST_PIECE)
    eight_bytes_from: Ids = np.ndarray(len(data) + 8, "<u8", padded, strides=(1,))
    heads = eight_bytes_from[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tails = eight_bytes_from[starts + 8] & _FIRST_BYTES.take(lengths - 8, mode="clip")

    # Multiplying by large odd numbers stirs every byte into the top bits, which pick the slot.
    hashes = heads * 0x9E3779B97F4A7C15 + tails * 0xC2B2AE3D27D4EB4F
    slots = hashes >> (64 - _SLOT_BITS)
    return Keys(heads, tails, lengths.astype(np.uint64), slots.astype(np.intp))


class PieceTable:
    """Remembers a number for each short piece.

    A slot holds one piece. A piece that loses its slot to another is only missed again.
    """

    def __init__(self) -> None:
        self.rows = np.zeros((2**_SLOT_BITS, len(_COLUMNS)), np.uint64)

    def look_up(self, keys: Keys) -> Ids:
        """The number of each piece, or MISSING."""
        rows = self.rows.take(keys.slots, axis=0)
        found = rows[:, _HEAD] == keys.heads
        found &= rows[:, _TAIL] == keys.tails
        found &= rows[:, _LENGTH] == keys.lengths
        return np.where(found, rows[:, _NUMBER].astype(np.int32), MISSING)

    def remember(self, keys: Keys, chosen: Ids, numbers: Ids) -> None:
        """Keep `numbers[i]` for the piece `chosen[i]` of `keys`."""
        rows = np.empty((len(chosen), len(_COLUMNS)), np.uint64)
        rows[:, _HEAD] = keys.heads[chosen]
        rows[:, _TAIL] = keys.tails[chosen]
        rows[:, _LENGTH] = keys.lengths[chosen]
        rows[:, _NUMBER] = numbers

        # Longer pieces that begin alike have the same key, so none of them may be kept.
        fits = rows[:, _LENGTH] <= _LONGEST_PIECE
        self.rows[keys.slots[chosen[fits]]] = rows[fits]
