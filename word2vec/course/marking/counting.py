"""Markers for what is made from a text before training: pairs, chances and the tree."""

from collections import Counter

import numpy as np

from nplayers import HuffmanTree, UnigramSampler
from word2vec.batches import band
from word2vec.course.marking.trial import Answer, Trial
from word2vec.text.vocabulary import Vocabulary

Pair = tuple[int, int]


def mark_make_pairs(answer: Answer) -> str:
    cases: list[tuple[list[list[int]], int, str]] = [
        ([[5, 7, 6]], 1, ""),
        ([[4, 9, 0, 7, 5, 8]], 2, ""),
        ([[4, 6], [9, 5, 7]], 1, "This text has two lines. Each gives its own pairs."),
        ([[3, 3, 8, 3]], 2, "A word may come twice. Tell the centre by its place, not its id."),
        ([[], [6], [2, 5, 4], []], 5, "A line may be empty, or shorter than the window."),
        ([[7, 1, 0, 4, 1, 9, 3], [2, 8]], 3, ""),
        ([[6]], 2, "A word alone on its line has no pairs."),
    ]
    for lines, window, hint in cases:
        _try_pairs(answer, lines, window, hint)
    return (
        "make_pairs gives every pair for windows of 1 to 5, with several lines, empty lines "
        "and repeated words."
    )


def _try_pairs(answer: Answer, lines: list[list[int]], window: int, hint: str) -> None:
    trial = Trial("make_pairs", hint, lines=lines, window=window)
    result = trial.call(answer)
    try:
        got = Counter((int(centre), int(context)) for centre, context in result)
    except TypeError, ValueError:
        what = "make_pairs should return one flat list of (centre, context) pairs."
        raise trial.fault(what, got=result) from None
    expected = _pairs(lines, window)
    if got == expected:
        return

    missing = expected - got
    extra = got - expected
    hint = ""
    if not got:
        hint = "No pairs came back at all."
    elif got == _pairs(lines, window - 1) or got == _pairs(lines, window + 1):
        hint = "The window is off by one: it reaches exactly `window` places each way."
    elif got == _pairs([sum(lines, [])], window):
        hint = "A window must stop at the end of its line."
    elif extra and all(centre == context for centre, context in extra):
        hint = "A word is not its own context: skip the centre's place."
    elif not extra and all((context, centre) in got for centre, context in missing):
        hint = trial.hint or "The window should reach equally far to the left and to the right."
    elif len(lines) == 1 and (lines[0][0], lines[0][-1]) in extra:
        hint = "The first word is paired with the last: a negative index counts from the end."
    elif not extra:
        hint = trial.hint or "Words near the ends of a line have pairs too, only fewer."
    raise trial.fault(
        f"make_pairs gave {got.total()} pairs, and not the {expected.total()} expected.",
        hint,
        missing=sorted(missing.elements()),
        extra=sorted(extra.elements()),
    )


def _pairs(lines: list[list[int]], window: int) -> Counter[Pair]:
    """The pairs to which the library's tiles give any weight."""
    pairs: Counter[Pair] = Counter()
    for line in lines:
        places = np.argwhere(band(len(line), window, margin=0))
        pairs.update((line[centre], line[context]) for centre, context in places)
    return pairs


def mark_draw_chances(answer: Answer) -> str:
    for listed in ([81, 16, 1], [3, 500, 40, 3, 12], [7]):
        counts = np.array(listed)
        trial = Trial("draw_chances", counts=counts)
        shares = counts / counts.sum()
        unscaled = "The chances must sum to 1: scale them after taking the power, by their own sum."
        mistakes = {
            "These are the words' plain shares of the text: the power is missing.": shares,
            "The power is right, but the chances must sum to 1.": counts**0.75,
            unscaled: shares**0.75,
            "Divide by the sum of the powers, not of the counts.": counts**0.75 / counts.sum(),
        }
        trial.compare("the result", trial.call(answer), UnigramSampler(counts, 1).q, mistakes)
    return "draw_chances agrees with the library's UnigramSampler on three sets of counts."


def mark_keep_chances(answer: Answer) -> str:
    cases = [([900, 90, 9, 1], 0.01), ([40, 70000, 3, 2500, 600], 1e-4), ([5, 3], 1.0)]
    for listed, sample in cases:
        counts = np.array(listed)
        trial = Trial("keep_chances", counts=counts, sample=sample)
        vocabulary = Vocabulary([str(i) for i in range(len(counts))], counts)
        expected = vocabulary.keep_chances(sample)
        r = sample * counts.sum() / counts
        by_count = vocabulary.keep_chances(sample / counts.sum())
        mistakes = {
            "A chance cannot be more than 1.": r**0.5 + r,
            "That is the paper's rule, √r alone. Ours has a second term.": np.minimum(r**0.5, 1),
            "These are the chances of dropping a word, not of keeping it.": 1 - expected,
            "r comes from the word's share of the text, not from its count.": by_count,
        }
        trial.compare("the result", trial.call(answer), expected, mistakes)
    return "keep_chances agrees with the library's, for frequent and rare words and three samples."


def mark_path_lengths(answer: Answer) -> str:
    cases = [
        [2, 9, 1, 4],
        [5, 3],
        [3, 3, 3, 3, 3],
        [4, 1, 2, 1, 2, 4],
        [10, 11, 2, 13, 12, 3, 40],
        [15, 7, 6, 6, 5],
        [8, 1, 34, 2, 21, 1, 5, 13, 3],
    ]
    for counts in cases:
        _try_path_lengths(answer, counts)
    return f"path_lengths finds a tree with the fewest turns for {len(cases)} sets of counts."


def _try_path_lengths(answer: Answer, counts: list[int]) -> None:
    """Ties allow several trees, so any full tree that is as short as the library's will do."""
    trial = Trial("path_lengths", counts=counts)
    got = trial.numbers("the result", trial.call(answer), (len(counts),))
    best = np.count_nonzero(HuffmanTree(np.array(counts)).turns, axis=1)

    # Each turn halves what is left of the tree, so the leaves' shares add up to the whole.
    filled = np.sum(0.5**got)
    if filled != 1 or np.any(got != got.round()):
        hint = "Each join adds one turn to every word under both of the joined nodes."
        if filled in (0.5, 2):
            hint = "Every length is off by one. Count the turns: two words have one each."
        what = "no tree in which every fork has two branches has these path lengths."
        raise trial.fault(what, hint, got=got, expected=best)

    turns = int(got @ counts)
    fewest = int(best @ counts)
    if turns > fewest:
        hint = "Always join the two lightest nodes. A joined node weighs as much as both."
        if sorted(got) == sorted(best):
            hint = "The lengths are right but not their order, which is that of the counts."
        what = f"with this tree the text takes {turns} turns, and the best tree takes {fewest}."
        raise trial.fault(what, hint, got=got, expected=best)
