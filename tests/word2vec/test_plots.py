import struct
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.testing import assert_array_equal

from nplayers import Callback, InputError
from nplayers.tools import plotting
from word2vec import Run, SimpleSkipGram, WordVectors, train
from word2vec.plots import plot_loss, plot_model, plot_words, save_figure
from word2vec.plots.loss_files import read_loss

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


def test_a_run_that_is_still_going_and_runs_that_do_not_compare(lines, run_folder):
    ends = []

    class Look(Callback):
        def on_step(self, trainer):
            if trainer.position.step == 9:
                ends.append(plot_loss("cbow", "epochs").axes[0].lines[0].get_xdata()[-1])

    train(lines, "cbow", model="cbow", epochs=1, sample=0, watch=lambda *_: Look())
    assert 0 < ends[0] < 1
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
    with pytest.warns(UserWarning, match="'nope'"):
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
    assert len(boxes) == size and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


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


def test_plot_commands(cli, run_folder):
    for arguments in (
        ["loss", run_folder],
        [
            "words",
            run_folder,
            "cat",
            "--around",
            "red",
            "--group",
            "n=one,two",
            "--pair",
            "cat",
            "dog",
        ],
        ["model", run_folder, "--tiles"],
        ["model", "--model", "hidden-layer", "--loss", "softmax"],
        ["model", "--model", "simple-skip-gram", "--window", 1],
    ):
        assert cli("plot", *arguments, "--out", "a.png").status == 0
        assert min(struct.unpack(">2I", Path("a.png").read_bytes()[16:24])) > 300
    assert ".svg" in cli.refuses("plot", "loss", run_folder, "--out", "a.doc")


def test_the_model_is_saved_before_any_plot(lines, monkeypatch):
    monkeypatch.setattr(plotting, "plot_loss", lambda _: 1 / 0)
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
    assert b"SampledSoftmaxWithLoss" in found[1].graph_def
    assert Path("run/tensorboard/labels.tsv").read_text().split() == run.vectors.words
    assert np.loadtxt("run/tensorboard/vectors.tsv").shape == run.vectors.matrix.shape
