"""Which words are paired with which: the sliding window, and the band of a tile."""

from collections.abc import Sequence

import numpy as np

from nplayers.contract import Floats, InputError
from nplayers.tools.figures import Picture
from word2vec.course.drawings.sheet import Grid, Sheet
from word2vec.course.drawings.style import BLUE, GREY, ORANGE, PLAIN, SMALL


def draw_window(words: Sequence[str], window: int) -> Picture:
    """The sentence once for each centre word, with up to `window` context words on each side."""
    if isinstance(words, str) or len(words) == 0:
        raise InputError("`words` must be a list of words, such as text.split()")
    if window < 1:
        raise InputError("`window` must be at least 1")
    sheet = Sheet(words)
    widths = [sheet.width_of([word]) + 0.7 for word in words]
    for centre in range(len(words)):
        y = 1.15 * centre
        left = 0.0
        for place, word in enumerate(words):
            x = left + widths[place] / 2
            in_window = abs(place - centre) <= window
            if in_window:
                sheet.box(x, y, widths[place], 0.9, BLUE if place == centre else ORANGE)
            sheet.text(x, y, word, PLAIN if in_window else GREY)
            left += widths[place] + 0.12
    sheet.text(0, -1.3, "■ centre", BLUE, align="left")
    sheet.text(3, -1.3, f"■ context, with window = {window}", ORANGE, align="left")
    return sheet.finish()


def draw_band(words: Sequence[str], weights: Floats) -> Picture:
    """A tile's (T, M) weights. `words` are the M words of the span; its middle T are centres."""
    weights = np.asarray(weights)
    if weights.ndim != 2 or weights.shape[1] != len(words) or len(weights) > len(words):
        raise InputError(
            f"`weights` must be (T, M), with M = {len(words)} words and T at most M, "
            f"not {weights.shape}"
        )
    T, M = weights.shape
    margin = (M - T) // 2
    sheet = Sheet(words)
    grid = Grid(0, 0, T, M, cell_width=sheet.width_of([*words, "0.33"]) + 0.3, cell_height=1.2)
    for row, column in np.ndindex(T, M):
        weight = weights[row, column]
        if weight:
            colour = ORANGE
        elif column == row + margin:
            colour = BLUE
        else:
            colour = PLAIN
        sheet.cell(grid, row, column, colour)
        sheet.text(grid.x(column), grid.y(row), f"{weight:.2g}", PLAIN if weight else GREY)
    for column, word in enumerate(words):
        sheet.text(grid.x(column), -0.5, word, ORANGE)
    for row in range(T):
        sheet.text(-0.25, grid.y(row), words[row + margin], BLUE, align="right")
    sheet.text(grid.middle.x, -1.5, f"the M = {M} words of the span", ORANGE, bold=True)
    sheet.text(-0.25, -1.2, f"T = {T}", BLUE, align="right", bold=True)
    sheet.text(-0.25, -0.5, "centres", BLUE, align="right", bold=True)
    pairs = f"{np.count_nonzero(weights)} of the {T * M} cells are pairs"
    sheet.text(grid.middle.x, grid.bottom + 0.7, pairs, GREY, size=SMALL)
    return sheet.finish()
