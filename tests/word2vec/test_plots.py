from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import Callback, InputError, MatMul, SoftmaxWithLoss
from nplayers.tools import plotting
from nplayers.tools.dataflow import dataflow
from nplayers.tools.projection import pca, tsne
from nplayers.tools.tracing import trace
from word2vec import Run, SimpleSkipGram, WordVectors, train
from word2vec.cli import make_parser
from word2vec.cli.pictures import draw_model
from word2vec.plots import plot_loss, plot_model, plot_words, save_figure
from word2vec.plots.loss_files import read_loss
from word2vec.vectors.word_vectors import unit_length

CSV = "step,epoch,loss,my test\n1,1,3.5,\n900,1,2.25,0.5\n1800,2,2,\n"


def texts(figure):
    return {text.get_text(): text for text in figure.axes[0].texts if text.get_text()}


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.rstrip(),
        CSV + "2700,2",
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t"),
        CSV.replace("2.25", '"2,25"'),
        CSV.replace("1800", "1 800").replace("3.5,", "3.5,nan"),
        CSV.replace("\n", ",7\n").replace("test,7", "test,"),
        CSV.replace("\n", ',"fine; ""so"",\nfar"\n').replace('test,"fine; ""so"",\nfar"', "test,x"),
        CSV.replace("\n", ",looks fine\n").replace("test,looks fine", "test,remark"),
        "My loss by step, run 2,,\n,,,\n" + CSV.replace("step", "Step") + ",,,\n",
    ],
)
def test_loss_files_as_spreadsheets_save_them(text):
    Path("loss.csv").write_bytes(text.encode())
    columns = read_loss(".")
    assert list(columns) == ["step", "epoch", "loss", "my test"]
    assert_array_equal(
        list(columns.values()), [[1, 900, 1800], [1, 1, 2], [3.5, 2.25, 2], [np.nan, 0.5, np.nan]]
    )


BAD_STEPS = ": each row needs a loss, and a step above the last with no thousands marks"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", " has no header row with the columns step and loss"),
        (CSV[:24], " holds no loss yet"),
        (CSV.replace("1800", '"1,800"'), BAD_STEPS),
        (CSV.replace("2.25", ""), BAD_STEPS),
        (CSV.replace("2.25", "x"), ", line 3: expected a number in the column loss"),
        ("A title\n" + CSV.replace("2.25", "2,25"), ", line 4: expected 4 numbers"),
        (CSV + "2700,2\n", ", line 5: expected 4 numbers"),
    ],
)
def test_faulty_loss_files_get_one_line(text, fault, cli):
    Path("loss.csv").write_text(text)
    assert cli.refuses("plot", "loss", "loss.csv", "--out", "a.png") == f"error: loss.csv{fault}\n"


def test_the_loss_plot_has_its_parts_and_keeps_spikes():
    loss = np.ones(100_000)
    loss[[0, 54_321]] = 4, 9
    run = {"step": np.arange(1, 100_001), "loss": loss, "test": np.where(loss == 9, 0.5, np.nan)}
    above, below = plotting.plot_loss({"run": run}).axes
    raw, smooth, untrained = (line.get_ydata() for line in above.lines[:3])
    assert len(raw) <= 2000 and max(raw) == 9 and max(smooth[1:]) < 1.01 and untrained[0] == 4
    assert below.lines[0].get_xydata().tolist() == [[54_322, 0.5]]


@pytest.mark.parametrize(
    ("x", "column"), [("steps", "step"), ("epochs", "progress"), ("seconds", "seconds")]
)
def test_the_curves_are_the_loss_and_its_moving_mean(x, column):
    steps = np.arange(1.0, 6)
    loss = np.array([9.0, 6, 3, 6, 0])
    run = {"step": steps, "progress": steps / 5, "seconds": steps * 7, "loss": loss}
    [panel] = plotting.plot_loss({"run": run}, x, smooth=0.4).axes
    raw, smooth, _ = panel.lines
    assert_array_equal(raw.get_data(), [run[column], loss])
    assert_array_equal(smooth.get_data(), [run[column], [9, 6, 5, 3, 3]])
    assert panel.get_xlabel() == x


def test_a_run_that_is_still_going_and_runs_that_do_not_compare(lines, run_folder):
    drawn = []

    class Look(Callback):
        def on_step(self, trainer):
            if trainer.position.step == 9:
                drawn.extend(plot_loss("cbow", "epochs").axes[0].lines[0].get_xydata())

    run = train(lines, "cbow", model="cbow", epochs=1, sample=0, watch=lambda *_: Look())
    recorded = [[row["progress"], row["loss"]] for row in run.history]
    assert 1 < len(drawn) <= 9
    assert_allclose(drawn, recorded[: len(drawn)])
    with pytest.warns(UserWarning, match="differ in model$"):
        plot_loss([run_folder, "cbow"], "seconds")


def test_labels_are_drawn_as_typed(rng):
    words = ["$a$", "$\\frac{", "<b>&", "_x", "\x07"]
    figure = plot_words(WordVectors(words, rng.normal(size=(5, 4))), groups={"_$g^$": words})
    curve = plotting.plot_loss({word: {"step": np.ones(1), "loss": np.ones(1)} for word in words})
    for picture, extra in ((figure, "_$g^$"), (curve, "untrained")):
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            save_figure(picture, "a.svg")
        assert {*words[:4], extra} <= set(ElementTree.parse("a.svg").getroot().itertext())


def test_a_script_without_a_font_warns_once(rng):
    vectors = WordVectors(["한국어", "中文", "a"], rng.normal(size=(3, 4)))
    with pytest.warns(UserWarning, match="2 label.*`font`") as caught:
        save_figure(plot_words(vectors), "a.png")
    assert len(caught) == 1
    with pytest.raises(InputError, match="No Such Font"):
        plot_words(vectors, font="No Such Font")


def test_a_named_font_is_used():
    vectors = WordVectors(["ℊ", "a"], np.eye(2))  # in matplotlib's STIX, but not in DejaVu Sans
    with pytest.warns(UserWarning, match="`font`"):
        plot_words(vectors)
    for font in ("STIXGeneral", f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneral.ttf"):
        assert texts(plot_words(vectors, font=font))["ℊ"].get_fontname() == "STIXGeneral"


def test_colours_stay_with_their_words_past_an_unknown_one(vectors):
    with pytest.warns(UserWarning, match="'nope'|'W2'"):
        figure = plot_words(
            vectors, groups={"a": ["w1", "nope"], "b": ["W2", "w3"]}, pairs=[("w1", "nope")]
        )
    assert {word: text.get_color() for word, text in texts(figure).items()} == {
        "w1": "C0",
        "w2": "C1",
        "w3": "C1",
    }


@pytest.mark.parametrize("method", ["pca", "tsne"])
@pytest.mark.parametrize("size", [2, 3, 120])
def test_maps_of_any_size_have_labels_that_do_not_overlap(vectors, size, method):
    figure = plot_words(vectors, top=size, method=method)
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent() for text in texts(figure).values()]
    assert list(texts(figure)) == vectors.words[:size]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(("size", "project"), [(30, pca), (31, tsne)])
def test_a_map_projects_unit_vectors_by_the_method_that_suits_its_size(vectors, size, project):
    [dots] = plot_words(vectors, top=size).axes[0].collections
    assert_array_equal(dots.get_offsets(), project(unit_length(vectors.matrix[:size])))


def test_a_map_has_a_words_neighbours_and_an_arrow_for_a_pair(vectors):
    figure = plot_words(vectors, around="w7", top=3, pairs=[("w1", "w2")])
    neighbours = [word for word, _ in vectors.most_similar("w7", topn=3)]
    assert list(texts(figure)) == ["w7", *neighbours, "w1", "w2"]
    [dots] = figure.axes[0].collections
    [arrow] = [text for text in figure.axes[0].texts if not text.get_text()]
    assert_array_equal([arrow.xyann, arrow.xy], dots.get_offsets()[-2:])


class TwoBranches:
    """Adds two layers' outputs itself, so that no array leads from them to the loss."""

    def __init__(self, W):
        self.left = MatMul(W)
        self.right = MatMul(2 * W)
        self.loss = SoftmaxWithLoss()

    def forward(self, x, t):
        return self.loss.forward(self.left.forward(x[0]) + self.right.forward(x[1]), t)

    def backward(self):
        dscores = self.loss.backward()
        self.right.backward(dscores)
        self.left.backward(dscores)


def test_a_trace_records_both_passes_and_what_feeds_each_layer(rng):
    W = rng.normal(size=(3, 4))
    x = rng.normal(size=(2, 1, 3))
    step = trace(TwoBranches(W), x, np.array([2]))

    exponentials = np.exp(x[0] @ W + 2 * x[1] @ W)
    p = exponentials / exponentials.sum()
    dscores = p - [0, 0, 1, 0]
    left, right, _ = step.inner
    assert step.output == pytest.approx(-np.log(p[0, 2]), rel=1e-5)
    assert_allclose(left.output, x[0] @ W)
    assert_allclose(left.dout, dscores)
    assert_allclose(right.dinput, 2 * dscores @ W.T)

    feeds = {node.name: [source.name for source in node.sources] for node in dataflow(step)}
    assert feeds == {
        "x": [],
        "t": [],
        "left": ["x"],
        "right": ["x"],
        "loss": ["left", "right", "t"],
    }


def test_the_diagram_is_traced_from_the_model(run_folder):
    model = Run.load(run_folder).model
    figure = plot_model(model, np.zeros((5, 2), int), np.zeros(5, int))
    assert {"embedding: Embedding\nweights 18 × 8", "contexts\n5 × 2", "5 × 2 × 8"} <= set(
        texts(figure)
    )
    assert "forward" not in vars(model)


def test_the_diagram_has_the_layers_that_a_model_makes_for_its_inputs():
    figure = plot_model(SimpleSkipGram(7, 3), np.ones((5, 4, 7)), np.ones((5, 7)))
    assert sum("SoftmaxWithLoss" in text.get_text() for text in figure.axes[0].texts) == 4


def test_plot_commands_write_the_librarys_pictures(cli, run_folder):
    def assert_draws(figure, picture, options):
        save_figure(figure, "expected.png")
        result = cli("plot", picture, run_folder, *options.split(), "--out", "a.png")
        assert (result.status, result.out) == (0, "a.png\n")
        assert Path("a.png").read_bytes() == Path("expected.png").read_bytes()

    assert_draws(plot_loss(run_folder, "epochs", 0.5), "loss", "--x epochs --smooth 0.5")
    word_map = plot_words(
        WordVectors.load(run_folder),
        ["goat"],
        around=["red"],
        groups={"n": ["one", "two", "six"]},
        pairs=[("cat", "dog")],
        top=2,
        method="tsne",
    )
    options = "goat --around red --group n=one,two --group n=six --pair cat dog --top 2"
    assert_draws(word_map, "words", f"{options} --method tsne")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--dim 7 --window 2", {"SkipGram", "contexts\n32 × 4", "target\n32"}),
        ("--model cbow --dim 7 --window 2", {"CBOW", "32 × 4 × 7", "32 × 7"}),
        (
            "--model hidden-layer --loss softmax --dim 7 --window 3",
            {"HiddenLayerCBOW", "32 × 6 × 7"},
        ),
        ("--model simple-skip-gram", {"SimpleSkipGram", "contexts\n32 × 2 × 5000"}),
    ],
)
def test_the_model_command_draws_the_model_that_its_options_describe(options, expected):
    args = make_parser().parse_args(["plot", "model", *options.split(), "--out", "a.png"])
    assert expected <= set(texts(draw_model(args)))


def test_the_model_command_feeds_a_run_its_own_tiles(run_folder):
    args = make_parser().parse_args(["plot", "model", str(run_folder), "--tiles", "--out", "a.png"])
    assert {"1 × 1 × 32 × 8", "weights\n1 × 1 × 32 × 42"} <= set(texts(draw_model(args)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("loss --out a.doc", "a.doc: a picture's name must end in .png, .svg or .pdf"),
        ("loss --smooth 2 --out a.png", "--smooth must be from 0 to 1, not 2.0"),
        ("words --top 0 --out a.png", "--top must be from 1 to 2,000, not 0"),
        ("words --group a --out a.png", "a group looks like colours=red,green,blue, not a"),
    ],
)
def test_wrong_plot_options_are_named(cli, run_folder, arguments, message):
    picture, *options = arguments.split()
    assert cli.refuses("plot", picture, run_folder, *options) == f"error: {message}\n"
    assert list(Path().iterdir()) == []


def test_the_model_is_saved_before_any_plot(lines, monkeypatch):
    monkeypatch.setattr("word2vec.training.folder.plot_loss", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(lines, "run", epochs=1)
    assert WordVectors.load("run").words == Run.load("run").vocabulary.words


def test_tensorboard_gets_each_step_once_the_graph_and_the_labels(lines):
    events = pytest.importorskip("tensorboardX.proto.event_pb2")
    train(lines, "run", epochs=1, tensorboard=True)
    run = train(lines, "run", epochs=2, tensorboard=True, resume=True)
    [log] = Path("run/tensorboard").glob("events.*")
    data, found = log.read_bytes(), []
    while data:
        size = int.from_bytes(data[:8], "little")
        found.append(events.Event.FromString(data[12 : 12 + size]))
        data = data[16 + size :]
    losses = [(e.step, v.simple_value) for e in found for v in e.summary.value if v.tag == "loss"]
    assert losses == [(row["step"], np.float32(row["loss"])) for row in run.history]
    graph = pytest.importorskip("tensorboardX.proto.graph_pb2").GraphDef.FromString(
        found[1].graph_def
    )
    feeds = {node.name: list(node.input) for node in graph.node}
    assert feeds["Embedding"] == ["target", "word_vecs"]
    assert feeds["SampledSoftmaxWithLoss"][:2] == ["Embedding", "contexts"]
    assert Path("run/tensorboard/labels.tsv").read_text().split() == run.vectors.words
    assert_allclose(np.loadtxt("run/tensorboard/vectors.tsv"), run.vectors.matrix, rtol=1e-4)


def test_tensorboard_leaves_another_programs_events(lines):
    pytest.importorskip("tensorboardX")
    train(lines, "run", epochs=1, tensorboard=True)
    theirs = Path("run/tensorboard/events.out.tfevents.1.laptop")
    theirs.write_text("theirs")
    train(lines, "run", epochs=2, tensorboard=True, resume=True)
    assert theirs.read_text() == "theirs"
    [ours] = set(theirs.parent.glob("events.*")) - {theirs}
    assert ours.suffix == ".nplayers"


def test_new_vectors_get_a_new_name_and_a_new_run_in_tensorboard(lines):
    """A running TensorBoard needs both before it reads them."""
    pytest.importorskip("tensorboardX")
    names = set()
    for options in ({"epochs": 1}, {"epochs": 2, "resume": True}, {"dim": 3, "overwrite": True}):
        train(lines, "run", tensorboard=True, **options)
        [folder] = [path for path in Path("run/tensorboard").iterdir() if path.is_dir()]
        assert [path.suffix for path in folder.iterdir()] == [".nplayers"]
        config = Path("run/tensorboard/projector_config.pbtxt").read_text()
        assert config.split('"')[1] == folder.name
        names.add(folder.name)
    assert len(names) == 3
    assert not Path("run/new-run").exists()
