"""What `word2vec train` shows of the vectors that it has made."""

from word2vec import Run
from word2vec.cli.console import show

# After training, a few words' neighbours are shown. These are easy to judge, if a corpus has them.
FAMILIAR = ("red", "row", "width", "three", "king", "france", "water", "monday", "small", "error")


def show_neighbours(run: Run) -> None:
    """Five words and their neighbours, as a first look at what was learnt."""
    words = run.vocabulary.words
    familiar = [word for word in FAMILIAR if word in run.vocabulary.ids]
    # These are frequent enough to be learnt well, and rarer than "the" and "of".
    frequent = [words[len(words) * percent // 100] for percent in (2, 4, 6, 8, 10)]
    examples = list(dict.fromkeys(familiar + frequent))[:5]
    for word, ranking in zip(examples, run.vectors.neighbours(examples, 5), strict=True):
        neighbours = ", ".join(neighbour for neighbour, _ in ranking)
        show(f"{word} -> {neighbours}")
