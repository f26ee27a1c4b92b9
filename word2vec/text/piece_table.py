"""A cache that makes reading faster. It changes no result, so a reader may skip it."""

import numpy as np

from nplayers.contract import Ids


class PieceTable:
    """Remembers pieces of up to 16 bytes that are one word. A dict takes twice as long.

    A piece is read as two 64-bit integers, and their hash picks a row that holds (first half,
    second half, length, number). A piece that loses its row to another is only missed again.
    """

    BITS = 19
    MASKS = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)

    def __init__(self) -> None:
        self.rows = np.zeros((1 << self.BITS, 4), np.uint64)

    def look_up(self, data: bytes, starts: Ids, lengths: Ids) -> Ids:
        """The number of each piece, or -1."""
        eights: Ids = np.ndarray(len(data) + 8, "<u8", data + bytes(16), strides=(1,))
        first = eights[starts] & self.MASKS.take(lengths, mode="clip")
        second = eights[starts + 8] & self.MASKS.take(lengths - 8, mode="clip")
        mixed = first * 0x9E3779B97F4A7C15 + second * 0xC2B2AE3D27D4EB4F
        self.slots = (mixed >> (64 - self.BITS)).astype(np.intp)
        self.keys = first, second, lengths.astype(np.uint64)
        rows = self.rows.take(self.slots, axis=0)
        found = (rows[:, 0] == first) & (rows[:, 1] == second) & (rows[:, 2] == self.keys[2])
        return np.where(found, rows[:, 3].astype(np.int32), -1)

    def remember(self, which: Ids, numbers: Ids) -> None:
        """Keep the numbers of these pieces of the last look-up."""
        rows = np.column_stack([*(key[which] for key in self.keys), numbers.astype(np.uint64)])
        short = rows[:, 2] <= 16
        self.rows[self.slots[which[short]]] = rows[short]
