"""Words to numbers, which count up from 1 as new words appear; 0 is a line end.

A piece is what stands between two spaces, such as `"Well-known,`. The tokenizer sees a piece
when it is new; after that a table answers for most pieces, a whole chunk at a time.
"""

from array import array
from collections.abc import Iterable
from itertools import chain

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from word2vec.text.piece_table import PieceTable
from word2vec.text.tokenizers import Tokenizer

LONGEST_RUN = 1_000_000  # characters without a space
LIST_SHAPE = "[['the', 'cat'], ['a', 'dog']]"
_LINE_END = "\0"  # no text file holds it


class _Numbering(dict[str, int]):
    def __missing__(self, word: str) -> int:
        if not isinstance(word, str):
            raise TypeError
        number = self[str(word)] = len(self)
        return number


class Encoder:
    """`numbers` grows by four bytes a word, and `seen` lists the words in order of number."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.numbers, self.seen = tokenizer, array("i"), _Numbering({_LINE_END: 0})
        self.table = PieceTable()

    def add_lists(self, lines: Iterable[Iterable[str]]) -> None:
        for line in lines:
            try:
                if isinstance(line, str):
                    raise TypeError
                self.numbers.extend([self.seen[word] for word in line if word != ""])
            except TypeError:
                raise InputError(
                    f"token lists look like {LIST_SHAPE}, not [{line!r:.40}]"
                ) from None
            self.numbers.append(0)

    def add_text(self, chunks: Iterable[str]) -> None:
        rest = ""
        for chunk in chain(chunks, "\n"):
            text = (rest + chunk).replace("\n", f" {_LINE_END} ")
            for space in "\t\xa0\u3000":
                text = text.replace(space, " ")
            text, _, rest = text.rpartition(" ")  # the last piece may go on in the next chunk
            if len(rest) > LONGEST_RUN:
                raise InputError(
                    f"the text from {rest[:20]!r} on has over {LONGEST_RUN:,} characters "
                    "without a space: segment it into words first"
                )
            self.numbers.frombytes(self._encode(text.encode()).tobytes())

    def _encode(self, data: bytes) -> Ids:
        spaces = np.flatnonzero(np.frombuffer(b" %b " % data, np.uint8) == ord(" "))
        starts, ends = spaces[:-1], spaces[1:] - 1
        starts, ends = starts[ends > starts], ends[ends > starts]
        numbers = self.table.look_up(data, starts, ends - starts)

        missed = np.flatnonzero(numbers < 0)
        spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        pieces = [data[start:end].decode() for start, end in spans]
        words = {piece: self.tokenizer(piece) for piece in dict.fromkeys(pieces)}
        words[_LINE_END] = [_LINE_END]
        lengths = np.ones(len(numbers), np.intp)
        lengths[missed] = [len(words[piece]) for piece in pieces]
        numbers = numbers.repeat(lengths)
        numbers[numbers < 0] = [self.seen[word] for piece in pieces for word in words[piece]]

        single = missed[lengths[missed] == 1]
        self.table.remember(single, numbers[lengths.cumsum()[single] - 1])
        return numbers
