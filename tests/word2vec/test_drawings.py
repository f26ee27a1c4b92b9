"""The course's drawings: what is drawn, and where, is compared with the arguments."""

import io
import math
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.patches import FancyArrowPatch, Rectangle

from nplayers import InputError
from word2vec.batches import band
from word2vec.course import drawings
from word2vec.course.drawings.style import BLUE, GREY, ORANGE, RED

WORDS = ["you", "say", "goodbye", "and", "i", "hello", "$x^$"]
COUNTS = [40, 21, 13, 11, 8, 6, 3]
STEPS = {"u": ("w * x", ["w", "x"]), "v": ("w * w", ["w"]), "L": ("u + v", ["u", "v"])}
VALUES = {"w": 2, "x": 3, "u": 6, "v": 4, "L": 10}
GRADIENTS = {"w": 7, "x": 2, "u": 1, "v": 1, "L": 1}
HANDED_BACK = {("u", "w"): 3.5, ("v", "w"): -4}
TABLE = np.arange(14).reshape(7, 2)
FRAMES = [TABLE / 20, np.array([[3, 1]] * 4 + [[-2, 2]] * 3)]
GROUPS = [WORDS[:4], WORDS[4:]]
NGRAMS = ["<he", "<hel", "ye>", "lo>", "llo>"]
SUBWORDS = (WORDS, NGRAMS, TABLE, TABLE[:5] * 2)

PICTURES = {
    "window": lambda: drawings.draw_window(WORDS, 2),
    "band": lambda: drawings.draw_band(WORDS, band(3, 2)),
    "graph": lambda: drawings.draw_graph(STEPS, VALUES, GRADIENTS, HANDED_BACK),
    "matmul": lambda: drawings.draw_matmul(4, 3, 2),
    "softmax": lambda: drawings.draw_softmax(WORDS, np.arange(7), 6),
    "lookup": lambda: drawings.draw_lookup(WORDS, TABLE, [3, 0, 3], [[1, 2], [3, 4], [5, 7]]),
    "subwords": lambda: drawings.draw_subwords("hello", *SUBWORDS, [6, -2]),
    "cbow": lambda: drawings.draw_cbow(WORDS, ["you", "goodbye"], "say", 3),
    "skip-gram": lambda: drawings.draw_skip_gram(WORDS, ["you", "goodbye"], "say", 3),
    "tree": lambda: drawings.draw_tree(WORDS, COUNTS, "i"),
    "arrows": lambda: drawings.draw_arrows([3, 0], [[6, 0], [3, 4], [0, 2], [-1, 0]]),
    "trails": lambda: drawings.draw_trails(FRAMES, WORDS, GROUPS),
}


def texts(picture):
    return [text for axes in picture.axes for text in axes.texts if text.get_text()]


def strings(picture):
    return [text.get_text() for text in texts(picture)]


def position(picture, string):
    (text,) = [text for text in texts(picture) if text.get_text() == string]
    return np.array(text.get_position())


def boxes(picture, colour):
    rectangles = [patch for patch in picture.axes[0].patches if isinstance(patch, Rectangle)]
    return [box for box in rectangles if to_hex(box.get_facecolor()) == colour.fill]


def inside(picture, box):
    area = box.get_bbox()
    return [text.get_text() for text in texts(picture) if area.contains(*text.get_position())]


def written_on(picture, colour):
    return [string for box in boxes(picture, colour) for string in inside(picture, box)]


def arrows(picture, colour):
    """The start and the end of each arrow of this colour."""
    ends = []
    for patch in picture.axes[0].patches:
        if isinstance(patch, FancyArrowPatch) and to_hex(patch.get_edgecolor()) == colour.ink:
            ends.append(patch._posA_posB)
    return ends


@pytest.mark.parametrize("name", PICTURES)
def test_texts_are_inside_the_picture_and_apart(name):
    picture = PICTURES[name]()
    FigureCanvasAgg(picture)
    picture.savefig(io.BytesIO(), format="png")  # as maths, "$x^$" would fail here
    assert picture.bbox.width <= 800
    for text in texts(picture):
        assert picture.bbox.count_contains(text.get_window_extent().corners()) == 4, text
    for one, other in combinations(texts(picture), 2):
        assert not one.get_window_extent().overlaps(other.get_window_extent()), (one, other)


def test_the_window_is_cut_short_at_the_edges():
    picture = drawings.draw_window(list("abcd"), 2)
    assert written_on(picture, BLUE) == list("abcd")
    assert written_on(picture, ORANGE) == list("bc" + "acd" + "abd" + "bc")


def test_the_band_shows_each_weight_by_its_centre_and_word():
    picture = drawings.draw_band(list("abcd"), [[1, 0, 0.5, 0], [0, 0.25, 0, 2]])
    assert written_on(picture, ORANGE) == ["1", "0.5", "0.25", "2"]
    x, y = position(picture, "2")
    assert x == position(picture, "d")[0]
    level = [text.get_text() for text in texts(picture) if text.get_position()[1] == y]
    assert level == ["0", "0.25", "0", "2", "c"]


def test_the_graph_joins_each_value_to_its_uses_in_both_directions():
    picture = PICTURES["graph"]()
    nodes = boxes(picture, BLUE) + boxes(picture, ORANGE)
    assert written_on(picture, BLUE) == ["w", "2", "x", "3"]
    assert written_on(picture, ORANGE) == ["u = w * x", "6", "v = w * w", "4", "L = u + v", "10"]

    def name_at(point):
        (node,) = [node for node in nodes if node.get_bbox().padded(0.01).contains(*point)]
        return inside(picture, node)[0][0]

    forward = {name_at(start) + name_at(end) for start, end in arrows(picture, GREY)}
    backward = {name_at(start) + name_at(end) for start, end in arrows(picture, RED)}
    assert forward == {"wu", "xu", "wv", "uL", "vL"}
    assert backward == {"uw", "ux", "vw", "Lu", "Lv"}
    assert position(picture, "dw = 7") - position(picture, "w") == pytest.approx([0, 1.8])
    assert arrows(drawings.draw_graph(STEPS, VALUES), RED) == []


def test_what_is_handed_back_is_written_by_its_own_edge():
    picture = PICTURES["graph"]()
    for label, result in [("3.5", "u = w * x"), ("-4", "v = w * w")]:
        place = position(picture, label)
        nearest = min(arrows(picture, RED), key=lambda ends: math.dist(np.mean(ends, 0), place))
        for end, name in zip(nearest, [result, "w"], strict=True):
            all_boxes = boxes(picture, BLUE) + boxes(picture, ORANGE)
            (box,) = [box for box in all_boxes if box.get_bbox().padded(0.01).contains(*end)]
            assert inside(picture, box)[0] == name


def test_a_long_edge_of_the_graph_goes_round_the_boxes():
    steps = {"u": ("w * w", ["w"]), "L": ("u + w", ["u", "w"])}
    picture = drawings.draw_graph(steps, VALUES, GRADIENTS)
    middle_box = boxes(picture, ORANGE)[0].get_bbox().padded(-0.01)
    for start, end in arrows(picture, GREY) + arrows(picture, RED):
        assert middle_box.count_contains(np.linspace(start, end)) == 0


def test_the_matmul_marks_rows_and_columns_of_the_right_lengths():
    N, D, H = 5, 3, 2
    picture = drawings.draw_matmul(N, D, H)
    assert len(boxes(picture, BLUE)) == D + N  # a row of x, and a row of xᵀ
    assert len(boxes(picture, GREY)) == D + H  # a column of W, and a column of Wᵀ
    assert len(boxes(picture, RED)) == (1 + N) + (1 + H)
    sizes = "".join(
        string[-1] for string in strings(picture) if string[:3] in ("N =", "D =", "H =")
    )
    assert sizes == "253523" + "235325" + "352532"  # each matrix's columns, and then its rows


def test_the_softmax_bars_are_the_scores_the_probabilities_and_the_gradient():
    scores = np.log([1, 3, 4])
    picture = drawings.draw_softmax(list("abc"), scores, 1)
    lengths = [[bar.get_width() for bar in axes.patches] for axes in picture.axes]
    np.testing.assert_allclose(lengths, [scores, [1 / 8, 3 / 8, 4 / 8], [1 / 8, -5 / 8, 4 / 8]])
    assert strings(picture)[:3] == ["0.00", "1.10", "1.39"]
    assert picture.get_supxlabel() == 'The right word is "b", so L = -log 0.375 = 0.98'


def test_the_lookup_copies_rows_and_adds_up_a_repeated_one():
    picture = PICTURES["lookup"]()
    assert " ".join(written_on(picture, BLUE)) == "0 1 6 7" + " 6 7 0 1 6 7"
    assert " ".join(written_on(picture, RED)) == "3 4 6 9" + " 1 2 3 4 5 7"
    assert "dW[3] = dy[0] + dy[2]" in strings(picture)
    assert [int(start.y) for start, _ in arrows(picture, BLUE)] == [3, 0, 3]


def test_subwords_adds_a_words_rows_and_hands_the_gradient_back_to_them():
    picture = PICTURES["subwords"]()
    assert " ".join(written_on(picture, BLUE)) == "10 11" + " 0 2 4 6 12 14 16 18" + " 26 31"
    assert " ".join(written_on(picture, RED)) == "6 -2" + " 3 -1" * 4 + " 6 -2"
    assert written_on(picture, GREY) == ["sum / √4", "dy / √4"]
    forward = [(start.y, end.y) for start, end in arrows(picture, BLUE)]
    assert [(end.y, start.y) for start, end in arrows(picture, RED)] == forward


@pytest.mark.parametrize(
    ("name", "given", "guessed"),
    [("cbow", ["you", "goodbye"], ["say"]), ("skip-gram", ["say"], ["you", "goodbye"])],
)
def test_a_model_marks_the_rows_looked_up_and_the_words_to_guess(name, given, guessed):
    picture = PICTURES[name]()
    word_at = {
        round(text.get_position()[1], 3): text.get_text()
        for text in texts(picture)
        if text.get_text() in WORDS
    }
    looked_up = [word_at[round(start.y, 3)] for start, _ in arrows(picture, BLUE) if start.x < 3]
    assert looked_up == given
    marked = [word_at[round(box.get_center()[1], 3)] for box in boxes(picture, ORANGE)]
    assert marked == np.repeat(guessed, 3 + 1).tolist()  # a row of W_out, and its score
    assert ("mean" in strings(picture)) == (name == "cbow")


def test_the_tree_marks_the_path_and_draws_each_turn_on_its_side():
    # c and b join first, and then a. The lighter of two goes to the right.
    picture = drawings.draw_tree(list("abc"), [9, 3, 2], "b")
    assert written_on(picture, ORANGE) == ["W[1]", "14", "W[0]", "5", "b", "3"]
    names = ["a", "W[1]", "b", "W[0]", "c"]
    assert sorted(names, key=lambda name: position(picture, name)[0]) == names
    downwards = ["W[1]", "σ(s)", "W[0]", "1 - σ(s)", "b"]
    assert sorted(downwards, key=lambda name: position(picture, name)[1]) == downwards
    assert position(picture, "σ(s)")[0] > position(picture, "W[1]")[0]
    assert position(picture, "1 - σ(s)")[0] < position(picture, "W[0]")[0]


def test_arrows_carry_their_cosines_and_keep_their_angles():
    picture = PICTURES["arrows"]()
    assert strings(picture) == [
        "(3, 0)",
        "(6, 0)\ncos = 1.00",
        "(3, 4)\ncos = 0.60",
        "(0, 2)\ncos = 0.00",
        "(-1, 0)\ncos = -1.00",
    ]
    origin, diagonal = picture.axes[0].transData.transform([[0, 0], [1, 1]])
    across, up = diagonal - origin
    assert across == pytest.approx(up)


def test_trails_follow_the_frames_with_a_colour_for_each_group():
    picture = drawings.draw_trails(FRAMES, WORDS, [["say", "you"], ["i"]])
    trails = [line for line in picture.axes[0].lines if line.get_alpha()]
    expected = np.array(FRAMES)[:, [1, 0, 4]].swapaxes(0, 1)
    np.testing.assert_allclose([line.get_xydata() for line in trails], expected)
    assert trails[0].get_color() == trails[1].get_color() != trails[2].get_color()
    for word, trail in zip(["say", "you", "i"], expected, strict=True):
        assert np.linalg.norm(position(picture, word) - trail[-1]) < 0.7


def test_lines_keep_their_points_labels_and_scales():
    curves = {"_few": ([1, 2], [5, 3]), "$x^$": (range(1, 50), range(2, 51))}
    picture = drawings.draw_lines(curves, "step", "loss", log="y")
    picture.savefig(io.BytesIO(), format="png")
    (axes,) = picture.axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 5], [2, 3]]
    assert [line.get_marker() for line in axes.lines] == ["o", "None"]
    assert [line.get_linestyle() for line in axes.lines] == ["-", "--"]
    assert [text.get_text() for text in picture.legends[0].get_texts()] == list(curves)
    assert (axes.get_xlabel(), axes.get_xscale()) == ("step", "linear")
    assert (axes.get_ylabel(), axes.get_yscale()) == ("loss", "log")


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (drawings.draw_window, ("you say", 1), "a list of words"),
        (drawings.draw_band, (WORDS, band(2, 2)), "M = 7 words"),
        (drawings.draw_graph, (STEPS, {"u": 1}), "`values` has no 'v'"),
        (drawings.draw_graph, ({"u": ("u", ["u"])}, VALUES), "'u' before it is computed"),
        (drawings.draw_graph, (STEPS, VALUES, GRADIENTS, {("w", "u"): 3}), "no result and its"),
        (drawings.draw_matmul, (0, 1, 1), "at least 1"),
        (drawings.draw_softmax, (WORDS, [1, 2], 0), "each of the 7 words"),
        (drawings.draw_lookup, (WORDS, TABLE, [1], TABLE), r"`dy` must be \(1, 2\)"),
        (drawings.draw_subwords, ("hello", *SUBWORDS, [1]), "such a row for each word"),
        (drawings.draw_subwords, ("you", *SUBWORDS, [1, 2]), "none of the n-grams"),
        (drawings.draw_cbow, (WORDS, ["we"], "say", 3), "'we' is not in `words`"),
        (drawings.draw_tree, (WORDS, [1, 2], "say"), "each of the 7 words"),
        (drawings.draw_arrows, ([1, 0], [[0, 0]]), "no direction"),
        (drawings.draw_trails, ([TABLE * np.nan], WORDS, GROUPS), "inf or nan"),
        (drawings.draw_lines, ({"a": ([1], [1, 2])}, "x", "y"), "as many x as y"),
    ],
)
def test_arguments_that_do_not_fit_get_one_clear_line(draw, arguments, message):
    with pytest.raises(InputError, match=message):
        draw(*arguments)
