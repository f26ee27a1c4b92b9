"""CBOW and skip-gram. In both, what is given is blue and what is guessed is orange."""

from collections.abc import Sequence
from typing import NamedTuple

from nplayers.contract import InputError
from nplayers.tools.figures import Picture
from word2vec.course.drawings.sheet import Grid, Point, Sheet
from word2vec.course.drawings.style import BLUE, GREY, ORANGE, PLAIN, SMALL, Colour, id_of

CELL = 0.85


class Role(NamedTuple):
    name: str
    words: Sequence[str]
    colour: Colour


def draw_cbow(words: Sequence[str], context: Sequence[str], centre: str, H: int) -> Picture:
    """The mean of the context's rows guesses the centre. `words` is the vocabulary."""
    given = Role("context", context, BLUE)
    guessed = Role("centre", [centre], ORANGE)
    return _draw_model("CBOW", words, given, guessed, H, with_mean=True)


def draw_skip_gram(words: Sequence[str], context: Sequence[str], centre: str, H: int) -> Picture:
    """The centre's row guesses each word of the context. `words` is the vocabulary."""
    given = Role("centre", [centre], BLUE)
    guessed = Role("context", context, ORANGE)
    return _draw_model("Skip-gram", words, given, guessed, H, with_mean=False)


def _draw_model(
    title: str, words: Sequence[str], given: Role, guessed: Role, H: int, with_mean: bool
) -> Picture:
    given_ids = [id_of(word, words) for word in given.words]
    guessed_ids = [id_of(word, words) for word in guessed.words]
    if not given_ids or not guessed_ids or H < 1:
        raise InputError("`context` needs a word, and `H` must be at least 1")
    V = len(words)
    sheet = Sheet(words)
    W_in = Grid(0, 0, V, H, CELL, CELL)
    y = W_in.middle.y
    h = Grid(W_in.right + 4.8, y - CELL / 2, 1, H, CELL, CELL)
    W_out = Grid(h.right + 2, 0, V, H, CELL, CELL)
    scores = Grid(W_out.right + 2.6, 0, V, 1, CELL, CELL)

    for table, name in ((W_in, "W_in"), (W_out, "W_out")):
        sheet.grid(table)
        sheet.heading(table, name, f"V = {V} by H = {H}")
    sheet.grid(h, given.colour)
    sheet.heading(h, "h", f"H = {H}")
    sheet.grid(scores)
    sheet.heading(scores, "scores", f"V = {V}")

    rows_meet = Point(h.left, y)
    if with_mean:
        rows_meet = Point(W_in.right + 1.8, y)
        sheet.box(rows_meet.x + 1, y, 2, 1.1, GREY)
        sheet.text(rows_meet.x + 1, y, "mean")
        sheet.arrow(Point(rows_meet.x + 2, y), Point(h.left, y), given.colour)
    for row in given_ids:
        sheet.row(W_in, row, given.colour)
        sheet.arrow(Point(W_in.right, W_in.y(row)), rows_meet, given.colour)
    for row in guessed_ids:
        sheet.row(W_out, row, guessed.colour)
        sheet.row(scores, row, guessed.colour)

    for row, word in enumerate(words):
        level = W_in.y(row)
        colour = given.colour if row in given_ids else PLAIN
        sheet.text(-0.25, level, word, colour, "right", bold=row in given_ids)
        sheet.arrow(Point(h.right, y), Point(W_out.left, level), head=False)
        sheet.arrow(Point(W_out.right, level), Point(scores.left, level))
        colour = guessed.colour if row in guessed_ids else PLAIN
        sheet.text(scores.right + 0.25, level, word, colour, "left", bold=row in guessed_ids)

    below = W_in.bottom + 0.7
    sheet.text(W_in.middle.x, below, "looked up:", given.colour, size=SMALL)
    sheet.text(W_in.middle.x, below + 0.65, f"the {given.name}", given.colour, size=SMALL)
    sheet.text(W_out.middle.x - 0.5, below, "a dot product of h", GREY, size=SMALL)
    sheet.text(W_out.middle.x - 0.5, below + 0.65, "with every row", GREY, size=SMALL)
    sheet.text(scores.right + 0.5, below, "to be guessed:", guessed.colour, size=SMALL)
    sheet.text(scores.right + 0.5, below + 0.65, f"the {guessed.name}", guessed.colour, size=SMALL)
    sheet.text(scores.right / 2, -2.5, f"{title}: the {given.name} guesses the {guessed.name}")
    return sheet.finish()
