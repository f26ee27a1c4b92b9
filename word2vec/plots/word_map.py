"""A map of words, on which near means alike."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.figures import Picture, add_legend, nth_colour, text_style
from nplayers.tools.projection import pca, tsne
from word2vec.plots.labels import place_labels
from word2vec.text.warning import warn
from word2vec.vectors.lookup import Word, as_words
from word2vec.vectors.word_vectors import WordVectors, unit_length

MOST_WORDS = 2000
MOST_FOR_PCA = 30  # more words than this crowd together in two linear directions
DEFAULT_NEIGHBOURS = 12
DEFAULT_FREQUENT = 150
PLAIN = "0.15"  # the dark grey of a word in no group


def plot_words(
    vectors: WordVectors,
    words: Sequence[Word] = (),
    *,
    around: Sequence[Word] = (),
    groups: Mapping[str, Sequence[Word]] | None = None,
    pairs: Sequence[tuple[Word, Word]] = (),
    top: int | None = None,
    method: str = "auto",
    font: str | None = None,
) -> Figure:
    """Draw `words`, the `top` neighbours `around` some words, coloured `groups`, and `pairs`
    with arrows. With none of these, the `top` most frequent words.

    "auto" uses PCA, which keeps directions, for arrows and up to 30 words, and else "tsne",
    which keeps neighbourhoods. A warning names each word that is respelled or left out.
    """
    if method not in ("auto", "pca", "tsne"):
        raise InputError(f"`method` must be auto, pca or tsne, not {method}")
    if top is not None and not 1 <= top <= MOST_WORDS:
        raise InputError(f"`top` must be from 1 to {MOST_WORDS:,}, not {top}")

    members = {name: _respelled(vectors, group) for name, group in (groups or {}).items()}
    for word in _respelled(vectors, around):
        ranking = vectors.most_similar(word, topn=top or DEFAULT_NEIGHBOURS)
        members[word] = [word] + [neighbour for neighbour, _ in ranking]
    arrows = [_respelled(vectors, pair) for pair in pairs]
    plain_words = _respelled(vectors, words) + [word for pair in arrows for word in pair]
    if not plain_words and not members:
        plain_words = vectors.words[: top or DEFAULT_FREQUENT]

    colour_by_label = _colour_known_words(vectors, plain_words, members)
    labels = list(colour_by_label)
    colours = list(colour_by_label.values())
    style = text_style([*labels, *members], font)

    if method == "auto":
        method = "pca" if pairs or len(labels) <= MOST_FOR_PCA else "tsne"
    project = pca if method == "pca" else tsne
    points = project(unit_length(vectors[labels]))

    figure, axes = _empty_map(points, len(members))
    axes.set_xlabel("PCA" if method == "pca" else "t-SNE", color="0.5", loc="right", size=8)
    axes.scatter(points[:, 0], points[:, 1], s=12, c=colours, zorder=3)
    point_by_label = dict(zip(labels, points.tolist(), strict=True))
    for a, b in arrows:
        if a in point_by_label and b in point_by_label:
            tail = point_by_label[a]
            head = point_by_label[b]
            arrow = {"arrowstyle": "-|>", "color": "C0", "alpha": 0.45}
            axes.annotate("", head, tail, arrowprops=arrow)
    font_size = 10 if len(labels) <= 60 else 8
    place_labels(axes, points, labels, colours, style | {"size": font_size})
    if members:
        dots = [axes.plot([], [], "o", color=nth_colour(i))[0] for i in range(len(members))]
        add_legend(figure, list(zip(dots, members, strict=True)), style)
    return figure


def _respelled(vectors: WordVectors, words: Any) -> list[str]:
    """The words as the map's labels will spell them. A lone string is one word."""
    labels = []
    for word in as_words(words):
        label = vectors.respell(word)
        if label in vectors:
            label = vectors.words[vectors.id_of(label)]  # Two spellings may be one word.
            if word not in vectors:
                warn(f"{word!r} is not in the vocabulary, so the map shows {label!r}")
        elif vectors.can_answer(label):
            warn(f"{word!r} is not in the vocabulary, so its place comes from its n-grams")
        labels.append(label)
    return labels


def _colour_known_words(
    vectors: WordVectors, words: Sequence[str], groups: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Each word to draw, and the colour of the first group that has it."""
    asked: dict[str, str] = {}
    for number, group in enumerate(groups.values()):
        for word in group:
            asked.setdefault(word, nth_colour(number))
    for word in words:
        asked.setdefault(word, PLAIN)

    drawn = {word: colour for word, colour in asked.items() if vectors.can_answer(word)}
    unknown = ", ".join(repr(word) for word in asked if word not in drawn)
    if not 2 <= len(drawn) <= MOST_WORDS:
        message = f"a map needs 2 to {MOST_WORDS:,} words, not {len(drawn):,}"
        if unknown:
            message += f" (not in the vocabulary: {unknown:.200})"
        raise InputError(message)
    if unknown:
        warn(f"left off the map, not in the vocabulary: {unknown}")
    return drawn


def _empty_map(points: Floats, legend_entries: int) -> tuple[Figure, Axes]:
    """A frame that fits these points. Its limits are fixed now, as labels are placed in pixels."""
    width = max(7.0, 0.7 * math.sqrt(len(points)))  # the same room for each label, however many
    height = 0.72 * width
    figure = Picture(figsize=(width, height))

    legend_rows = math.ceil(legend_entries / 4)
    legend_share = (0.2 + 0.25 * legend_rows) / height
    axes = figure.add_axes((0.01, 0.045, 0.98, 0.955 - legend_share), xticks=[], yticks=[])
    axes.spines[:].set_color("0.85")

    margin = np.ptp(points, axis=0) * 0.09 + 0.02
    left, bottom = points.min(axis=0) - margin
    right, top = points.max(axis=0) + margin
    axes.set(xlim=(left, right), ylim=(bottom, top))
    return figure, axes
