"""What `word2vec train` shows of the vectors that it has made."""

import shutil
import sys

from word2vec import Run, Vocabulary
from word2vec.cli.console import note, show

EXAMPLES = 5
NEIGHBOURS = 5
# A word that was seen only a few times has a vector of little more than those few sentences.
EXAMPLE_MIN_COUNT = 100
NEIGHBOUR_MIN_COUNT = 30
# These are easy to judge, if a corpus has enough of them.
FAMILIAR = ("king", "france", "water", "red", "row", "width", "three", "error", "before", "music")


def show_neighbours(run: Run) -> None:
    """A few frequent words, each with its nearest among the words that are not rare."""
    frequent = _at_least(run.vocabulary, EXAMPLE_MIN_COUNT)
    not_rare = _at_least(run.vocabulary, NEIGHBOUR_MIN_COUNT)
    if not frequent or len(not_rare) <= NEIGHBOURS:
        note("note: no neighbours are shown, as too few words occur often enough to be learnt well")
        return
    examples = _choose_examples(frequent)
    rankings = run.vectors.neighbours(examples, NEIGHBOURS, among=not_rare)
    for word, ranking in zip(examples, rankings, strict=True):
        neighbours = ", ".join(neighbour for neighbour, _ in ranking)
        show(f"{word} -> {neighbours}")


def _at_least(vocabulary: Vocabulary, least: int) -> list[str]:
    counted = zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)
    return [word for word, count in counted if count >= least]


def _choose_examples(frequent: list[str]) -> list[str]:
    familiar = [word for word in FAMILIAR if word in frequent]
    # The most frequent of all, such as "the" and "of", have too little meaning to judge.
    others = [frequent[len(frequent) * percent // 100] for percent in (20, 30, 40, 50, 60)]
    return list(dict.fromkeys(familiar + others))[:EXAMPLES]


def suggest_english() -> None:
    """The built-in text is about programming, so the best-known analogy needs other vectors."""
    # scripts/demo runs the command from an environment that the user has not activated.
    command = "word2vec" if shutil.which("word2vec") else f"{sys.executable} -m word2vec"
    note(f"next, try vectors from Wikipedia: {command} analogy english man woman king")
