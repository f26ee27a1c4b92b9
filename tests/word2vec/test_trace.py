import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nplayers import HuffmanTree

SENTENCE = "the king rules the land the queen rules the land"
LOSSES = ["sampled-softmax", "negative", "hierarchical", "softmax"]
every_model = pytest.mark.parametrize("model", ["skip-gram", "cbow"])
every_loss = pytest.mark.parametrize("loss", LOSSES)


class Page(HTMLParser):
    """A page as a browser would cut it up."""

    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.tags and self.tags[-1][1].get("id") == "recording" and text.strip():
            self.data = json.loads(text)


@pytest.fixture
def page(cli):
    def write(*arguments):
        result = cli("trace", *arguments, "--out", "step.html")
        assert result.status == 0, result.err
        return Page("step.html")

    return write


def numbers(*texts):
    joined = " ".join(texts).replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", joined)]


def assert_shows(texts, *expected):
    assert_allclose(numbers(*texts), np.hstack(expected), atol=7e-4)


def naive_example(loss, h, W_out, target, candidates, tree):
    """The rows scored, their ideal probabilities, scores and probabilities, and the loss."""
    if loss == "softmax":
        rows = list(range(len(W_out)))
        ideal = [int(row == target) for row in rows]
    elif loss == "hierarchical":
        on_path = tree.turns[target] != 0
        rows = tree.nodes[target][on_path][::-1].tolist()
        ideal = [int(turn == 1) for turn in tree.turns[target][on_path][::-1]]
    else:
        rows = [target, *candidates]
        ideal = [1] + [0] * len(candidates)
    scores = np.array([h @ W_out[row] for row in rows])
    if "softmax" in loss:
        p = np.exp(scores) / np.exp(scores).sum()
        value = -np.log(p[ideal.index(1)])
    else:
        p = 1 / (1 + np.exp(-scores))
        value = -np.log(np.where(ideal, p, 1 - p)).sum()
    return rows, ideal, scores, p, value


def naive_window(model, ids, centre, window):
    """The context's places, the given ids, and the ids to guess."""
    places = [i for i in range(len(ids)) if 0 < abs(i - centre) <= window]
    context = [ids[i] for i in places]
    if model == "cbow":
        return places, context, [ids[centre]]
    return places, [ids[centre]], context


def tables_of(state):
    return {name: np.array([row["at"] for row in state[name]]) for name in ("W_in", "W_out")}


@every_model
@every_loss
@pytest.mark.parametrize("window", [1, 5])
def test_the_page_holds_the_numbers_of_a_naive_loop(page, model, loss, window):
    options = ("--model", model, "--loss", loss, "--window", window, "--lr", 0.3, "--steps", 13)
    data = page(SENTENCE, *options).data
    words = data["names"]["W_in"]
    ids = [words.index(word) for word in SENTENCE.split()]
    tree = HuffmanTree(np.bincount(ids))
    W = tables_of(data["states"][0])
    sums = {name: np.ones(len(table)) for name, table in W.items()}
    assert len(data["steps"]) == 13

    for count, step in enumerate(data["steps"]):
        examples, look_up, predict, gradients, adagrad, move = step["tables"]
        centre = count % len(ids)
        places, given, targets = naive_window(model, ids, centre, window)
        assert (step["centre"], step["context"]) == (centre, places)
        for row, target in zip(examples[0]["rows"], targets, strict=True):
            assert row["name"][::2] == [words[i] for i in (*given, target)]
            assert_shows(row["cells"], given, target)

        h = W["W_in"][given].mean(axis=0)
        assert_allclose(step["h"], h, atol=1e-4)
        looked_up = [row["cells"][1] for row in look_up[0]["rows"]]
        assert_shows(looked_up, *W["W_in"][given], h)

        drawn = [row["name"][0] for row in predict[0]["rows"] if "drawn" in row["tag"]]
        candidates = [words.index(word) for word in drawn]
        assert len(candidates) == (3 if loss in ("sampled-softmax", "negative") else 0)
        g = {name: np.zeros_like(table) for name, table in W.items()}
        errors = np.zeros(len(W["W_out"]))
        used = {"W_in": set(given), "W_out": set()}
        losses = []
        for i, target in enumerate(targets):
            rows, ideal, s, p, value = naive_example(loss, h, W["W_out"], target, candidates, tree)
            assert len(predict[i]["rows"]) == len(rows)
            dh = np.zeros(2)
            for j, row in enumerate(rows):
                shown = predict[i]["rows"][j]
                assert shown["name"] == [data["names"]["W_out"][row]]
                if loss == "hierarchical":
                    side = "right" if ideal[j] else "left"
                    assert shown["tag"] == f"should go {side}"
                    [path] = predict[-1]["rows"][target]["cells"]
                    assert path.split(", ")[j] == f"node {row} {side}"
                else:
                    assert shown["wanted"] == ideal[j]
                assert_shows(
                    [*shown["cells"], str(shown["bar"])], W["W_out"][row], s[j], p[j], p[j]
                )
                error = p[j] - ideal[j]
                assert_shows(gradients[i]["rows"][j]["cells"], p[j], ideal[j], error)
                dh += error * W["W_out"][row]
                g["W_out"][row] += error * h
                errors[row] += error
            assert_shows(predict[i]["notes"], h, value)
            assert ("drawn too" in predict[i]["notes"][-1]) == (target in candidates)
            assert_shows(gradients[i]["notes"], dh)
            for row in given:
                g["W_in"][row] += dh / len(given)
            used["W_out"].update(rows)
            losses.append(value)
        assert sorted(step["pulled"]) == np.flatnonzero(errors < 0).tolist()

        for i, name in enumerate(W):
            assert step["used"][name] == sorted(used[name])
            for j, row in enumerate(sorted(used[name])):
                old_sum = sums[name][row]
                sums[name][row] += np.mean(g[name][row] ** 2)
                change = -0.3 * g[name][row] / np.sqrt(sums[name][row])
                assert_shows(gradients[len(targets) + i]["rows"][j]["cells"], g[name][row])
                cells = adagrad[i]["rows"][j]["cells"]
                assert_shows(cells, g[name][row], old_sum, sums[name][row], change)
                assert_shows(move[i]["rows"][j]["cells"], W[name][row], W[name][row] + change)
                W[name][row] += change
            state = data["states"][count + 1]
            assert_allclose(tables_of(state)[name], W[name], atol=1e-4)
            assert_shows([row["text"] for row in state[name]], *W[name])

        h = W["W_in"][given].mean(axis=0)
        after = [naive_example(loss, h, W["W_out"], t, candidates, tree)[-1] for t in targets]
        assert_shows(move[-1]["rows"][0]["cells"], np.mean(losses), np.mean(after))


@every_model
@every_loss
def test_the_curve_is_the_whole_sentences_loss_and_it_falls(page, model, loss):
    data = page(SENTENCE, "--model", model, "--loss", loss).data
    ids = [data["names"]["W_in"].index(word) for word in SENTENCE.split()]
    tree = HuffmanTree(np.bincount(ids))
    q = np.bincount(ids) ** 0.75
    draws = np.searchsorted(np.cumsum(q / q.sum()), np.random.default_rng([1, 20]).random((20, 3)))
    first, *_, last = data["states"]
    for state in (first, last):
        W = tables_of(state)
        losses = []
        for centre in range(len(ids)):
            _, given, targets = naive_window(model, ids, centre, window=1)
            h = W["W_in"][given].mean(axis=0)
            for target in targets:
                losses += [naive_example(loss, h, W["W_out"], target, c, tree)[-1] for c in draws]
        assert_shows([state["lossText"], str(state["loss"])], np.mean(losses), np.mean(losses))
    assert last["loss"] < 0.85 * first["loss"]


def test_by_default_words_with_the_same_neighbours_come_together(page):
    data = page(SENTENCE).data
    rows = [data["names"]["W_in"].index(word) for word in ("king", "queen")]
    cosines = []
    for state in (data["states"][0], data["states"][-1]):
        king, queen = tables_of(state)["W_in"][rows]
        cosines.append(king @ queen / np.linalg.norm(king) / np.linalg.norm(queen))
    assert_allclose(cosines, [0.38, 0.97], atol=0.005)  # as docs/commands.md says


def test_words_stay_text_and_the_page_needs_no_other_file(page):
    plain = page("a b c", "--steps", 2)
    words = ["</script><b>", "<!--", "<script>", "&amp;", "\"'\\", "$data", "שלום", "猫", "w" * 80]
    odd = page(*(f" {word}" for word in words), "--tokenizer", "whitespace", "--steps", 9)
    assert odd.data["sentence"] == words
    assert odd.tags == plain.tags
    links = [value for _, each in odd.tags for key, value in each.items() if key in ("src", "href")]
    assert links == ["data:,"]
    assert not re.search(r"innerHTML|https?:|url\(|@import", Path("step.html").read_text("utf-8"))


def test_only_a_trace_is_replaced_without_overwrite(cli, page):
    Path("step.html").write_text("<p>my own page</p>")
    assert "add --overwrite" in cli.refuses("trace", "a b c", "--out", "step.html")
    assert Path("step.html").read_text() == "<p>my own page</p>"
    assert page("a b c", "--overwrite", "--steps", 1).data["sentence"] == ["a", "b", "c"]
    assert page("d e", "--steps", 1).data["sentence"] == ["d", "e"]
    assert [path.name for path in Path().iterdir()] == ["step.html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a b c", "--dim", 3], "needs --dim 2"),
        (["a b c", "--steps", 0], "--steps from 1 to 300"),
        (["a b c", "--steps", 301], "--steps from 1 to 300"),
        (["a b c", "--window", 6], "--window of at most 5"),
        (["a b c", "--candidates", 11], "--candidates up to 10"),
        (["a b c", "--lr", 1e30], "--lr of at most 100"),
        (["a b " * 21], "at most 40 words"),
        (["a a a"], "two different words"),
        (["..."], "two different words"),
    ],
)
def test_a_page_that_cannot_be_drawn_is_refused(cli, arguments, message):
    assert message in cli.refuses("trace", *arguments, "--out", "step.html")
    assert not list(Path().iterdir())


def test_steps_need_a_page(cli):
    assert "add --out" in cli.refuses("trace", "a b c", "--steps", 5)


def text_table(lines, title):
    """The line of column labels, and the numbers of each row."""
    start = next(i for i, line in enumerate(lines) if line.startswith(f"  {title}: "))
    count = int(lines[start].split(": ")[1].split()[0])
    rows = [re.findall(r"-?\d+\.\d+", line) for line in lines[start + 2 : start + 2 + count]]
    return lines[start + 1].split(), [[float(cell) for cell in row] for row in rows]


@every_model
@every_loss
def test_the_numbers_of_the_text_follow_from_its_weights(cli, model, loss):
    out = cli("trace", "A b, c d e.", "--model", model, "--loss", loss).out
    lines = out.splitlines()
    assert ("  a + c -> b" if model == "cbow" else "  b -> c") in lines
    W = {name: np.array(text_table(lines, name)[1]) for name in ("W_in", "W_out")}
    assert text_table(lines, "W_in")[0] == ["dim", "0", "dim", "1", "dim", "2"]
    drawn = re.search("wrong answers: (.*)", out)
    drawn = drawn[1].split(", ") if drawn else []
    candidates = ["abcde".index(word) for word in drawn]
    tree = HuffmanTree(np.ones(5, int))
    labels = {"softmax": list("abcde"), "hierarchical": ["turn", "1", "turn", "2", "turn", "3"]}
    assert text_table(lines, "probabilities")[0] == labels.get(loss, ["(right)", *drawn])

    examples = []
    for centre in (1, 2, 3):
        _, given, targets = naive_window(model, range(5), centre, window=1)
        examples += [(given, target) for target in targets]
    g = {name: np.zeros_like(table) for name, table in W.items()}
    before = []
    for i, (given, target) in enumerate(examples):
        h = W["W_in"][given].mean(axis=0)
        rows, ideal, scores, p, value = naive_example(loss, h, W["W_out"], target, candidates, tree)
        ds = (p - ideal) / len(examples)
        shown = {"scores": scores, "probabilities": p, "each example's loss": value}
        for title, expected in {**shown, "at the scores": ds}.items():
            assert_allclose(text_table(lines, title)[1][i], expected, atol=7e-4)
        np.add.at(g["W_out"], rows, np.outer(ds, h))
        g["W_in"][given] += ds @ W["W_out"][rows] / len(given)
        before.append(value)

    for name in W:
        sums = 1 + np.mean(g[name] ** 2, axis=1, keepdims=True)
        W[name] -= 0.5 * g[name] / np.sqrt(sums)
        shown_sums = np.array(text_table(lines, f"Adagrad's sums for {name}")[1])
        assert_allclose(shown_sums[:, 1:], sums, atol=7e-4)
        assert_allclose(text_table(lines, f"gradient of {name}")[1], g[name], atol=7e-4)
        assert_allclose(text_table(lines, f"new {name}")[1], W[name], atol=7e-4)
    after = [
        naive_example(loss, W["W_in"][given].mean(axis=0), W["W_out"], target, candidates, tree)[-1]
        for given, target in examples
    ]
    assert_shows(lines[-1:], np.mean(before), np.mean(after))
    assert np.mean(after) < np.mean(before)
