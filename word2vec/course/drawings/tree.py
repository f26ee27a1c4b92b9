"""The Huffman tree of hierarchical softmax, and one word's path through it."""

from collections.abc import Sequence

import numpy as np

from nplayers.contract import Ids, InputError
from nplayers.losses.huffman import LEFT, RIGHT, HuffmanTree
from nplayers.tools.figures import Picture
from word2vec.course.drawings.sheet import Point, Sheet
from word2vec.course.drawings.style import GREY, ORANGE, PLAIN, SMALL, id_of, number

BOX_HEIGHT = 1.5
LEVEL_HEIGHT = 3.0


def draw_tree(words: Sequence[str], counts: Ids | Sequence[int], word: str) -> Picture:
    """Inner nodes show their row of W, and leaves their word. Under each is its total count."""
    counts = np.asarray(counts)
    if counts.shape != (len(words),):
        raise InputError(f"`counts` must have a number for each of the {len(words)} words")
    chosen = id_of(word, words)
    tree = HuffmanTree(counts)

    # A node is known by the turns that lead to it, so the root is ().
    paths = []
    names = {}
    totals: dict[tuple[int, ...], float] = {}
    for leaf, count in enumerate(counts):
        on_path = tree.turns[leaf] != 0
        path = tuple(tree.turns[leaf][on_path][::-1].tolist())
        paths.append(path)
        rows = tree.nodes[leaf][on_path][::-1]
        names_on_path = [f"W[{row}]" for row in rows] + [words[leaf]]
        for depth, name in enumerate(names_on_path):
            node = path[:depth]
            names[node] = name
            totals[node] = totals.get(node, 0) + count

    sheet = Sheet(words)
    width = sheet.width_of([*names.values(), number(totals[()])]) + 0.9
    # LEFT is less than RIGHT, so sorting the paths puts the leaves in order from left to right.
    leaf_xs = {path: place * max(width + 0.2, 3.2) for place, path in enumerate(sorted(paths))}

    def x_of(node: tuple[int, ...]) -> float:
        if node in leaf_xs:
            return leaf_xs[node]
        return (x_of((*node, LEFT)) + x_of((*node, RIGHT))) / 2

    for node, name in names.items():
        x = x_of(node)
        y = len(node) * LEVEL_HEIGHT
        marked = node == paths[chosen][: len(node)]
        is_leaf = node in leaf_xs
        unmarked_colour = PLAIN if is_leaf else GREY
        sheet.box(x, y, width, BOX_HEIGHT, ORANGE if marked else unmarked_colour)
        sheet.text(x, y - 0.3, name, bold=is_leaf)
        sheet.text(x, y + 0.38, number(totals[node]), size=SMALL)
        if not node:
            continue
        start = Point(x_of(node[:-1]), y - LEVEL_HEIGHT + BOX_HEIGHT / 2)
        end = Point(x, y - BOX_HEIGHT / 2)
        sheet.arrow(start, end, ORANGE if marked else GREY, head=marked)
        if marked:
            _label_turn(sheet, start, end, node[-1])

    legend = "s = W[node] · h at each inner node; the numbers are counts"
    middle = max(leaf_xs.values()) / 2
    lowest = max(len(path) for path in paths) * LEVEL_HEIGHT
    sheet.text(middle, lowest + 1.7, legend, GREY, size=SMALL)
    return sheet.finish()


def _label_turn(sheet: Sheet, start: Point, end: Point, turn: int) -> None:
    """The turn's probability, on the outer side of its branch."""
    x = start.x + 0.7 * (end.x - start.x)
    y = (start.y + end.y) / 2 - 0.2
    if turn == RIGHT:
        sheet.text(x + 0.2, y, "σ(s)", ORANGE, "left", bold=True)
    else:
        sheet.text(x - 0.2, y, "1 - σ(s)", ORANGE, "right", bold=True)
