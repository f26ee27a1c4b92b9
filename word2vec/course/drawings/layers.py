"""The layers with weights, forward and backward: the matrix product, the lookup and subwords."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nplayers.contract import Floats, Ids, InputError
from nplayers.layers import Embedding
from nplayers.tools.figures import Picture
from word2vec.course.drawings.sheet import Grid, Point, Sheet
from word2vec.course.drawings.style import (
    BLUE,
    GREY,
    ORANGE,
    PLAIN,
    RED,
    SMALL,
    Colour,
    id_of,
    number,
)
from word2vec.subwords.layer import SubwordEmbedding
from word2vec.text.ngrams import ngrams_of

CELL = 0.8


class Matrix(NamedTuple):
    name: str
    rows: str  # the letter of the size
    columns: str
    colour: Colour


class Product(NamedTuple):
    direction: str
    result: Matrix
    left: Matrix
    right: Matrix


DY = Matrix("dy", "N", "H", RED)
PRODUCTS = [
    Product(
        "forward",
        Matrix("y", "N", "H", ORANGE),
        Matrix("x", "N", "D", BLUE),
        Matrix("W", "D", "H", GREY),
    ),
    Product("backward", Matrix("dW", "D", "H", RED), Matrix("xᵀ", "D", "N", BLUE), DY),
    Product("backward", Matrix("dx", "N", "D", RED), DY, Matrix("Wᵀ", "H", "D", GREY)),
]


def draw_matmul(N: int, D: int, H: int) -> Picture:
    """y = x W and its gradients. In each, one cell is marked, with the row and column behind it."""
    if min(N, D, H) < 1:
        raise InputError("`N`, `D` and `H` must be at least 1")
    sizes = {"N": N, "D": D, "H": H}
    sheet = Sheet()
    pitch = CELL * max(N, D, H) + 3.6
    top = 0.0
    for product in PRODUCTS:
        matrices = [product.result, product.left, product.right]
        height = CELL * max(sizes[matrix.rows] for matrix in matrices)
        y = top + height / 2
        grids = []
        for place, matrix in enumerate(matrices):
            rows = sizes[matrix.rows]
            grid = Grid(place * pitch, y - CELL * rows / 2, rows, sizes[matrix.columns], CELL, CELL)
            sheet.grid(grid)
            sheet.heading(grid, matrix.name, f"{matrix.columns} = {grid.columns}", matrix.colour)
            sheet.text(grid.left - 0.2, y, f"{matrix.rows} = {rows}", GREY, "right", SMALL)
            grids.append(grid)
        result, left, right = grids
        row = min(1, result.rows - 1)
        sheet.cell(result, row, 0, product.result.colour)
        sheet.row(left, row, product.left.colour)
        sheet.column(right, 0, product.right.colour)
        sheet.text((result.right + left.left - 1.7) / 2, y, "=", size=14)
        sheet.text((left.right + right.left - 1.7) / 2, y, "@", size=12)
        formula = f"{product.result.name} = {product.left.name} {product.right.name}"
        sheet.text(-6.3, y - 0.4, product.direction, GREY, "left", SMALL)
        sheet.text(-6.3, y + 0.4, formula, align="left", bold=True)
        top += height + 2.5
    return sheet.finish()


def draw_lookup(words: Sequence[str], W: Floats, ids: Ids | Sequence[int], dy: Floats) -> Picture:
    """An Embedding copies the rows `ids` of W to y, and adds the rows of dy back into dW."""
    W = np.asarray(W, float)
    ids = np.asarray(ids)
    dy = np.asarray(dy, float)
    if W.ndim != 2 or len(W) != len(words):
        raise InputError(f"`W` must have a row for each of the {len(words)} words")
    V, H = W.shape
    N = ids.size
    if ids.ndim != 1 or dy.shape != (N, H):
        raise InputError(f"`ids` must be a flat list, and `dy` must be {(N, H)}: a row for each id")
    layer = Embedding(W)
    y = layer.forward(ids)
    layer.backward(dy)
    dW = np.asarray(layer.dW)

    sheet = Sheet(words)
    width = sheet.width_of(number(value) for value in np.concatenate([W, dW, dy]).flat) + 0.6
    width = max(width, 1.5)
    table = Grid(0, max(0, N - V) / 2, V, H, width, cell_height=1)
    batch = Grid(table.right + 5, max(0, V - N) / 2, N, H, width, cell_height=1)
    drop = max(V, N) + 3.2
    table_back = replace(table, top=table.top + drop)
    batch_back = replace(batch, top=batch.top + drop)

    _draw_numbers(sheet, table, W, ids.tolist(), BLUE)
    _draw_numbers(sheet, batch, y, range(N), BLUE)
    _draw_numbers(sheet, table_back, dW, ids.tolist(), RED)
    _draw_numbers(sheet, batch_back, dy, range(N), RED)
    table_shape = f"V = {V} by H = {H}"
    batch_shape = f"N = {N} by H = {H}"
    sheet.heading(table, "W", table_shape)
    sheet.heading(batch, "y = W[ids]", batch_shape)
    sheet.heading(table_back, "dW", table_shape, RED)
    sheet.heading(batch_back, "dy", batch_shape, RED)
    for grid in (table, table_back):
        sheet.row_labels(grid, [f"{word}  {row}" for row, word in enumerate(words)])
    between = (table.right + batch.left) / 2
    sheet.text(between, -0.5, "forward", BLUE)
    sheet.text(between, drop - 0.5, "backward", RED)

    for place, row in enumerate(ids):
        sheet.arrow(Point(table.right, table.y(row)), Point(batch.left, batch.y(place)), BLUE)
        start = Point(batch.left, batch_back.y(place))
        sheet.arrow(start, Point(table.right, table_back.y(row)), RED)
        sheet.text(batch.right + 0.25, batch.y(place), f"W[{row}]", align="left")
        sheet.text(batch.right + 0.25, batch_back.y(place), f"dy[{place}]", align="left")

    line = drop + max(V, N) + 0.8
    for row in range(V):
        terms = [f"dy[{place}]" for place in np.flatnonzero(ids == row)]
        if len(terms) > 1:
            sheet.text(0, line, f"dW[{row}] = {' + '.join(terms)}", RED, align="left")
            line += 0.8
    return sheet.finish()


def draw_subwords(
    word: str,
    words: Sequence[str],
    ngrams: Sequence[str],
    W: Floats,
    G: Floats,
    dy: Floats | Sequence[float],
) -> Picture:
    """A word's row of W and its n-grams' rows of G make y, and dy flows back to the same rows."""
    W = np.asarray(W, float)
    G = np.asarray(G, float)
    dy = np.asarray(dy, float)
    if dy.ndim != 1 or W.shape != (len(words), dy.size) or G.shape != (len(ngrams), dy.size):
        raise InputError(
            "`dy` must be one row, `W` such a row for each word, and `G` one for each n-gram"
        )
    word_id = id_of(word, words)
    own = [row for row, ngram in enumerate(ngrams) if ngram in ngrams_of(word)]
    if not own:
        raise InputError(f"{word!r} has none of the n-grams in `ngrams`")
    layer = SubwordEmbedding(W, G, np.array([own] * len(words)))  # only one word is looked up
    y = layer.forward(np.array([word_id]))
    layer.backward(dy[None])
    dG, dW = (np.asarray(gradient) for gradient in layer.grads)

    sheet = Sheet([*words, *ngrams])
    numbers = np.concatenate([W, G, y, dW, dG])
    width = max(sheet.width_of(number(value) for value in numbers.flat) + 0.5, 1.2)
    label_width = sheet.width_of([*words, *ngrams])

    def draw_pass(left: float, tables: Sequence[Floats], row: Floats, backward: bool) -> float:
        """One of the two halves, and where it ends."""
        d, colour = ("d", RED) if backward else ("", BLUE)
        upper = Grid(left, 0, len(words), dy.size, width, cell_height=1)
        lower = replace(upper, top=upper.bottom + 2.2, rows=len(ngrams))
        result = replace(upper, left=upper.right + 4, top=word_id, rows=1)
        for grid, values, marked, name, labels, kind in [
            (upper, tables[0], [word_id], "W", words, "words"),
            (lower, tables[1], own, "G", ngrams, "n-grams"),
            (result, row, [0], "y", [], word),
        ]:
            _draw_numbers(sheet, grid, values, marked, colour)
            sheet.heading(grid, d + name, kind, RED if backward else PLAIN)
            sheet.row_labels(grid, labels)
        sheet.text((left + result.right) / 2, -2.4, "backward" if backward else "forward", colour)

        # The n-grams' rows meet at the divisor, which lies under y.
        divisor = Point(result.middle.x, (lower.y(own[0]) + lower.y(own[-1])) / 2)
        sheet.box(divisor.x, divisor.y, 3, 1.1, GREY)
        divided = "dy" if backward else "sum"
        sheet.text(divisor.x, divisor.y, f"{divided} / √{len(own)}")
        paths = [(Point(upper.right, upper.y(word_id)), Point(result.left, result.y(0)))]
        meeting = Point(divisor.x - 1.5, divisor.y)
        paths += [(Point(lower.right, lower.y(g)), meeting) for g in own]
        paths += [(Point(divisor.x, divisor.y - 0.55), Point(divisor.x, result.bottom))]
        for start, end in paths:
            if backward:
                start, end = end, start
            sheet.arrow(start, end, colour)
        return result.right

    right = draw_pass(0, [W, G], y, backward=False)
    draw_pass(right + label_width + 1.6, [dW, dG], dy[None], backward=True)
    return sheet.finish()


def _draw_numbers(
    sheet: Sheet, grid: Grid, values: Floats, marked: Sequence[int], colour: Colour
) -> None:
    for row in range(grid.rows):
        sheet.row(grid, row, colour if row in marked else PLAIN)
        for column, value in enumerate(values[row]):
            sheet.text(grid.x(column), grid.y(row), number(value), PLAIN if row in marked else GREY)
