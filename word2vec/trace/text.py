"""One step on all of a sentence's full windows, as lines of text."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from nplayers.contract import Floats
from nplayers.tools.tracing import Call, shape_of
from word2vec.textbook import create_contexts_target
from word2vec.trace.answers import Answer
from word2vec.trace.explanations import PROBABILITIES
from word2vec.trace.recording import Example, Recorder, Step

MOST_ROWS = 12  # that are printed of one array
MOST_COLUMNS = 8
CELL_WIDTH = 8

Lines = Iterator[str]
Names = Sequence[str]


def step_as_text(recorder: Recorder) -> Lines:
    contexts, centres = create_contexts_target(recorder.ids, recorder.settings.window)
    step = recorder.step(contexts, centres)
    report = _Report(recorder, step)
    yield from report.examples()
    yield from report.weights()
    yield from report.forward()
    yield from report.backward()
    yield from report.update()


class _Report:
    """A method for each part of the text."""

    def __init__(self, recorder: Recorder, step: Step) -> None:
        self.recorder = recorder
        self.step = step
        self.words = recorder.words
        self.example_names = [self._name_of(example) for example in step.examples]
        self.dimensions = [f"dim {i}" for i in range(recorder.settings.dim)]
        *self.calls, self.loss_call = step.passes.inner

    def examples(self) -> Lines:
        yield from _heading("1. Words and examples")
        yield from _say("ids: " + ", ".join(f"{word} {i}" for i, word in enumerate(self.words)))
        for name in self.example_names:
            yield f"  {name}"
        if self.step.candidates is not None:
            drawn = ", ".join(self.words[i] for i in self.step.candidates)
            yield from _say(f"candidates, drawn as wrong answers: {drawn}")
            yield from _say(
                "(one that happens to be the right answer stays in, and counts as a wrong one too)"
            )

    def weights(self) -> Lines:
        yield from _heading("2. Weights (random here; a real run starts W_out at zero)")
        for name, update in self.step.updates.items():
            yield from self._weight_table(name, name, update.before)

    def forward(self) -> Lines:
        yield from _heading("3. Forward")
        for call in self.calls:
            yield from self._layer_table(f"{call.name} ({call.kind}) gives", call, call.output)
        yield from self._answer_table("scores", "score")
        yield from _say(PROBABILITIES[self.recorder.settings.loss])
        yield from self._answer_table("probabilities", "probability")
        losses = np.array([[example.loss] for example in self.step.examples])
        yield from _table("each example's loss", losses, self.example_names, ["loss"])
        kind = self.loss_call.kind
        yield from _say(
            f"loss ({kind}) gives {self.step.loss_before:.4f}, the mean of the examples"
        )

    def backward(self) -> Lines:
        yield from _heading("4. Backward: the loss's gradient with respect to each output")
        count = len(self.step.examples)
        yield from _say(f"A score's is (its probability - the ideal one) / {count} examples.")
        yield from self._answer_table("at the scores", "gradient")
        for call in reversed(self.calls):
            yield from self._layer_table(f"at {call.name}", call, call.dout)

    def update(self) -> Lines:
        lr = self.recorder.settings.lr
        yield from _heading(
            f"5. Update: Adagrad with learning rate {lr}; a word's gradients add up"
        )
        for name, update in self.step.updates.items():
            yield from self._weight_table(f"gradient of {name}", name, update.gradient)
            sums = np.column_stack([update.sums_before, update.sums_after])
            rows = self.recorder.row_names[name]
            yield from _table(f"Adagrad's sums for {name}", sums, rows, ["before", "after"])
            yield from self._weight_table(f"new {name}", name, update.after)
        before = self.step.loss_before
        after = self.step.loss_after
        yield from _say(f"The loss on these examples goes from {before:.4f} to {after:.4f}.")

    def _name_of(self, example: Example) -> str:
        given = " + ".join(self.words[i] for i in example.given)
        return f"{given} -> {self.words[example.target]}"

    def _weight_table(self, title: str, table: str, array: Floats) -> Lines:
        return _table(title, array, self.recorder.row_names[table], self.dimensions)

    def _layer_table(self, title: str, call: Call, array: Floats) -> Lines:
        """An Embedding has a row for each word that it is given; a mean, one for each example."""
        rows = self.example_names
        if call.kind == "Embedding":
            rows = [self.words[i] for i in call.inputs[0].ravel()]
        return _table(title, array, rows, self.dimensions)

    def _answer_table(self, title: str, field: str) -> Lines:
        """One field of every answer, with a row for each example."""
        examples = self.step.examples
        if self.recorder.has_tree:
            # The paths differ, so a column is a depth, and each cell names its own node and turn.
            depth = max(len(example.answers) for example in examples)
            columns = [f"turn {i + 1}" for i in range(depth)]
        else:
            columns = [self.words[answer.row] for answer in examples[0].answers]
            if self.step.candidates is not None:
                columns[0] = "(right)"
        cells = [[self._cell(answer, field) for answer in each.answers] for each in examples]
        yield from _say(f"{title}: {len(examples)} x {len(columns)}")
        yield from _grid(cells, self.example_names, columns)

    def _cell(self, answer: Answer, field: str) -> str:
        number = _number(getattr(answer, field))
        if self.recorder.has_tree:
            turn = "R" if answer.wanted else "L"
            return f" node {answer.row} {turn} {number:>6}"
        return number


def _heading(text: str) -> Lines:
    yield ""
    yield text


def _say(text: str) -> Lines:
    yield from textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="    ")


def _number(x: float) -> str:
    return f"{x:z.3f}"


def _table(title: str, array: Floats, rows: Names, columns: Names) -> Lines:
    shape = shape_of(array).replace("×", "x")  # not every terminal has that sign
    yield from _say(f"{title}: {shape}")
    first_rows = array.reshape(-1, array.shape[-1])[:MOST_ROWS]
    yield from _grid([[_number(x) for x in row] for row in first_rows], rows, columns)


def _grid(cells: list[list[str]], rows: Names, columns: Names) -> Lines:
    """The first rows and columns of a table, with their names."""
    names = ["", *rows[:MOST_ROWS]]
    lines = [list(columns), *cells[:MOST_ROWS]]
    name_width = max(map(_width, names))
    widest = max(_width(cell) for line in lines for cell in line[:MOST_COLUMNS])
    cell_width = max(CELL_WIDTH, widest + 1)
    for name, line in zip(names, lines, strict=True):
        shown = "".join(_padding(cell, cell_width) + cell for cell in line[:MOST_COLUMNS])
        more = " ..." if len(line) > MOST_COLUMNS else ""
        yield f"    {name}{_padding(name, name_width)}{shown}{more}"
    if len(rows) > MOST_ROWS:
        yield f"    ... and {len(rows) - MOST_ROWS} more rows"


def _padding(text: str, width: int) -> str:
    return " " * (width - _width(text))


def _width(text: str) -> int:
    """A terminal gives two cells to a Chinese, Japanese or Korean character."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
