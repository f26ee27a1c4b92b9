"""Hard-wrapped prose, whose lines end at a margin and not where a sentence does."""

import re
from array import array
from itertools import pairwise

import numpy as np

from word2vec.text.encoder import LINE_END

_MARGINS = range(30, 133)  # characters
_FEWEST_LINES = 5
_ENOUGH_LINES = 250
_BLOCK = 1 << 18  # numbers handled at a time, so that no step copies the whole text

_SENTENCE_END = r"[.!?…।。؟][\"'”’»)\]]*"
_ENDS_A_SENTENCE = re.compile(_SENTENCE_END + "$")
_HOLDS_TWO_SENTENCES = re.compile(r"[^\W\d]{2}" + _SENTENCE_END + r" +\S")


def is_hard_wrapped(lines: list[str]) -> bool:
    """Whether these lines run up to a common margin, and then go on in the next one."""
    lines = [line.rstrip() for line in lines]
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    if len(pairs) < _FEWEST_LINES:
        return False
    step = max(1, len(pairs) // _ENOUGH_LINES)
    pairs = pairs[::step]
    lengths = [len(line) for line, _ in pairs]
    # A few lines, such as links and headings, may pass the margin.
    margin = int(np.percentile(lengths, 90))
    if margin not in _MARGINS:
        return False

    # The length that each line would have had with one more word.
    longer = np.array([len(line) + 1 + len(following.split()[0]) for line, following in pairs])
    near_the_margin = longer > 0.8 * margin
    goes_on = np.array([_goes_on(line, following) for line, following in pairs])
    if np.mean(near_the_margin & goes_on) < 0.5:
        return False

    # Sequences of ids may be of like length too, but they hold no sentences.
    if np.mean([bool(_HOLDS_TWO_SENTENCES.search(line)) for line, _ in pairs]) > 0.05:
        return True
    # Without punctuation, only a margin that is kept to the letter shows the wrapping.
    word_counts = {len(line.split()) for line, _ in pairs}
    return len(word_counts) > 3 and bool(np.mean(longer > max(lengths)) > 0.95)


def _goes_on(line: str, following: str) -> bool:
    """Whether a sentence seems to run from this line into the following one."""
    return not _ENDS_A_SENTENCE.search(line[-6:]) and not following.lstrip()[0].isupper()


def drop_line_ends(numbers: array[int], start: int = 0) -> None:
    """Join the lines from `start` on, in place. Only the end of a blank line stays."""
    written = start
    last = LINE_END
    for block_start in range(start, len(numbers), _BLOCK):
        block = np.frombuffer(numbers[block_start : block_start + _BLOCK], np.int32)
        previous = np.concatenate([[last], block[:-1]], dtype=np.int32)
        last = int(block[-1])
        kept = block.compress((block != LINE_END) | (previous == LINE_END))
        numbers[written : written + len(kept)] = array("i", kept.tobytes())
        written += len(kept)
    del numbers[written:]
