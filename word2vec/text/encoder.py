"""Words to numbers, which count up from 1 as new words appear; 0 is a line end.

A piece is what stands between two spaces, such as `"Well-known,`. The tokenizer sees a piece
when it is new; after that a table answers for most pieces, a whole chunk at a time.
"""

from array import array
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Ids
from word2vec.text.piece_table import MISSING, PieceTable, keys_of
from word2vec.text.tokenizers import Tokenizer

LINE_END = 0
LONGEST_RUN = 1_000_000  # characters without a space
LIST_SHAPE = "[['the', 'cat'], ['a', 'dog']]"

_LINE_END_WORD = "\0"  # No text file holds this character, so it is no real word.
_OTHER_SPACES = "\t\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"


class _Numbering(dict[Any, int]):
    """Gives a word the next free number when it is first asked for. 7 is the word "7"."""

    def __init__(self) -> None:
        super().__init__({_LINE_END_WORD: LINE_END})
        self.words = [_LINE_END_WORD]  # in order of number
        self.integers = 0  # how many of them were given as integers

    def __missing__(self, word: Any) -> int:
        if isinstance(word, str):
            number = len(self.words)
            self.words.append(str(word))  # `str` turns NumPy's strings into plain ones.
        elif isinstance(word, Integral) and not isinstance(word, bool):
            number = self[str(word)]
            self.integers += 1
        else:
            raise TypeError(f"a word must be a string or an integer, not {word!r}")
        self[word] = number
        return number


class Encoder:
    """`numbers` grows by four bytes a word, and `number_of.words[n]` has the number n."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.numbers = array("i")
        self.number_of = _Numbering()
        self.table = PieceTable()

    def add_lists(self, lines: Iterable[Iterable[str | int]]) -> None:
        """Add lines that are already lists of words. The tokenizer does not see them."""
        for line in lines:
            if isinstance(line, str | bytes | dict):  # Its letters or keys would pass for words.
                raise _not_a_token_list(line)
            try:
                self.numbers.extend([self.number_of[word] for word in line if word != ""])
            except TypeError:
                raise _not_a_token_list(line) from None
            self.numbers.append(LINE_END)

    def end_lines(self, count: int) -> None:
        self.numbers.extend([LINE_END] * count)

    def add_text(self, chunks: Iterable[str]) -> None:
        """Add a text in chunks. The last must end a line, and the others may end inside a word."""
        unfinished = ""
        for chunk in chunks:
            text = unfinished + chunk
            text = text.replace("\n", f" {_LINE_END_WORD} ")
            for space in _OTHER_SPACES:
                text = text.replace(space, " ")

            # The last piece may go on in the next chunk, so it waits.
            text, _, unfinished = text.rpartition(" ")
            if len(unfinished) > LONGEST_RUN:
                raise InputError(
                    f"the text from {unfinished[:20]!r} on has over {LONGEST_RUN:,} characters "
                    "without a space: segment it into words first"
                )
            numbers = self._encode(text.encode(errors="replace"))  # JSON can hold half an emoji.
            self.numbers.frombytes(numbers.tobytes())

    def _encode(self, data: bytes) -> Ids:
        """The number of each word in some UTF-8 text."""
        starts, ends = _find_pieces(data)
        keys = keys_of(data, starts, ends - starts)
        piece_numbers = self.table.look_up(keys)

        # Only the pieces that the table missed are tokenized, and each of them once.
        missed = np.flatnonzero(piece_numbers == MISSING)
        spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        missed_pieces = [data[start:end].decode() for start, end in spans]
        words_in = {piece: self.tokenizer(piece) for piece in dict.fromkeys(missed_pieces)}
        words_in[_LINE_END_WORD] = [_LINE_END_WORD]

        # A missed piece may hold no word or several, so it gets a place for each.
        words_per_piece = np.ones(len(piece_numbers), np.intp)
        words_per_piece[missed] = [len(words_in[piece]) for piece in missed_pieces]
        numbers = piece_numbers.repeat(words_per_piece)
        numbers[numbers == MISSING] = [
            self.number_of[word] for piece in missed_pieces for word in words_in[piece]
        ]

        # The table holds one number for a piece, so it learns only those that are one word.
        one_word_pieces = missed[words_per_piece[missed] == 1]
        places = words_per_piece.cumsum()[one_word_pieces] - 1
        self.table.remember(keys, one_word_pieces, numbers[places])
        return numbers


def _find_pieces(data: bytes) -> tuple[Ids, Ids]:
    """The starts and ends of the pieces, so that each is `data[start:end]`."""
    # With a space added at each end, every piece lies between two spaces.
    padded = np.frombuffer(b" " + data + b" ", np.uint8)
    spaces = np.flatnonzero(padded == ord(" "))
    starts = spaces[:-1]
    ends = spaces[1:] - 1
    not_empty = ends > starts
    return starts[not_empty], ends[not_empty]


def _not_a_token_list(line: object) -> InputError:
    return InputError(f"token lists look like {LIST_SHAPE}, not [{line!r:.40}]")
