"""Refusing a job that is too small to train, or too large for its loss or this machine."""

from nplayers import InputError
from word2vec.text.vocabulary import Vocabulary
from word2vec.training import machine
from word2vec.training.parts import loss_kind
from word2vec.training.settings import Settings

MOST_SCORES = 10**10  # words × vocabulary, for a full softmax
LONGEST_PATH = 25  # in a Huffman tree of real counts


def check_vocabulary(settings: Settings, vocabulary: Vocabulary) -> None:
    if len(vocabulary) < 2:
        raise InputError(
            f"only one word occurs {settings.min_count} times or more, and vectors need two: "
            "lower `min_count`, or add text"
        )


def check_work(settings: Settings, vocabulary: Vocabulary) -> None:
    """A full softmax on a real text would take days."""
    V = len(vocabulary)
    words = int(vocabulary.counts.sum())
    kind = loss_kind(settings.loss)
    scores_every_word = not (kind.sampled or kind.tree)
    if scores_every_word and V * words > MOST_SCORES:
        raise InputError(
            f"a full softmax would score all {V:,} words for each of {words:,}: use "
            f"`loss='sampled-softmax'`, or a `max_vocab` of at most {MOST_SCORES // words:,}"
        )


def check_memory(settings: Settings, V: int) -> None:
    """`settings` must have every automatic value filled in."""
    kind = loss_kind(settings.loss)
    # For each centre of a step, about this many scores and rows are alive at once.
    if kind.sampled:
        scores = settings.candidates + 2 * settings.window
    elif kind.tree:
        scores = LONGEST_PATH * (30 + 2 * settings.window)
    else:
        scores = V
    rows = 150 if kind.tree else 20
    step = settings.batch * (8 * scores + rows * settings.dim)
    tables = 3 * V * settings.dim  # the input table, the output table and the exported vectors
    if settings.subwords:
        tables += 2 * V * settings.dim  # the n-grams' table, and the composed vectors
    needed = 4 * (tables + step)
    if needed > machine.memory():
        raise InputError(
            f"{V:,} words of {settings.dim:,} dimensions need about {needed / 1e9:.1f} GB, and "
            f"there are {machine.memory() / 1e9:.1f}: lower `dim`, `max_vocab` or `batch`"
        )
