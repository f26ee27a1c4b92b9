"""A map of words, on which near means alike."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from nplayers import InputError
from nplayers.tools.figures import Picture, add_legend, text_style
from nplayers.tools.projection import pca, tsne
from word2vec.plots.labels import place_labels
from word2vec.text.warning import warn
from word2vec.vectors.word_vectors import WordVectors, unit_length

MOST_WORDS = 2000
PLAIN = "0.15"


def plot_words(
    vectors: WordVectors,
    words: Sequence[str] = (),
    *,
    around: Sequence[str] = (),
    groups: Mapping[str, Sequence[str]] | None = None,
    pairs: Sequence[tuple[str, str]] = (),
    top: int | None = None,
    method: str = "auto",
    font: str | None = None,
) -> Figure:
    """Draw `words`, the `top` neighbours `around` some words, coloured `groups`, and `pairs`
    with arrows. With none of these, the `top` most frequent words.

    "auto" uses PCA, which keeps directions, for arrows and up to 30 words, and else "tsne",
    which keeps neighbourhoods. Unknown words are named in a warning and left out.
    """
    if method not in ("auto", "pca", "tsne") or not 0 < (1 if top is None else top) <= MOST_WORDS:
        raise InputError(f"the method is auto, pca or tsne, and --top is from 1 to {MOST_WORDS:,}")
    words, around = ([x] if isinstance(x, str) else list(x) for x in (words, around))
    groups = dict(groups or {})
    for word in around:
        groups[word] = [word, *(near for near, _ in vectors.most_similar(word, topn=top or 12))]
    words += [word for pair in pairs for word in pair]
    if not words and not groups:
        words = vectors.words[: top or 150]

    asked = [(word, f"C{i % 10}") for i, group in enumerate(groups.values()) for word in group]
    asked += [(word, PLAIN) for word in words]
    colours: dict[int, str] = {}
    for word, colour in asked:
        if (found := vectors.find(word)) is not None:
            colours.setdefault(found, colour)
    unknown = ", ".join(repr(word) for word in dict(asked) if word not in vectors)
    if not 2 <= len(colours) <= MOST_WORDS:
        missing = f" (not in the vocabulary: {unknown:.200})" if unknown else ""
        raise InputError(f"a map needs 2 to {MOST_WORDS:,} words, not {len(colours):,}{missing}")
    if unknown:
        warn(f"left off the map, not in the vocabulary: {unknown}")

    ids, labels = list(colours), [vectors.words[i] for i in colours]
    style = text_style([*labels, *groups], font)
    linear = method == "pca" or (method == "auto" and (bool(pairs) or len(ids) <= 30))
    points = (pca if linear else tsne)(unit_length(vectors.matrix[ids]))

    width = max(7.0, 0.7 * len(ids) ** 0.5)  # the same room for each label, however many
    figure = Picture(figsize=(width, 0.72 * width))
    above = (0.2 + 0.25 * -(-len(groups) // 4)) / figure.get_figheight()
    axes = figure.add_axes((0.01, 0.045, 0.98, 0.955 - above), xticks=[], yticks=[])
    axes.spines[:].set_color("0.85")
    axes.set_xlabel("PCA" if linear else "t-SNE", color="0.5", loc="right", size=8)
    axes.scatter(points[:, 0], points[:, 1], s=12, c=list(colours.values()), zorder=3)
    margin = np.ptp(points, axis=0) * 0.09 + 0.02
    (left, bottom), (right, upper) = points.min(axis=0) - margin, points.max(axis=0) + margin
    axes.set(xlim=(left, right), ylim=(bottom, upper))

    place = dict(zip(ids, points.tolist(), strict=True))
    for a, b in pairs:
        if a in vectors and b in vectors:
            arrow = {"arrowstyle": "-|>", "color": "C0", "alpha": 0.45}
            axes.annotate("", place[vectors.id_of(b)], place[vectors.id_of(a)], arrowprops=arrow)
    size = 10 if len(ids) <= 60 else 8
    place_labels(axes, points, labels, list(colours.values()), style | {"size": size})
    if groups:
        dots = [axes.plot([], [], "o", color=f"C{i % 10}")[0] for i in range(len(groups))]
        add_legend(figure, list(zip(dots, groups, strict=True)), style)
    return figure
