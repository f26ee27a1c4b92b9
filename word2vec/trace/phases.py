"""A recorded step as the tables of its six phases, with every number already written as text."""

from dataclasses import dataclass, field

import numpy as np

from nplayers.contract import Floats
from nplayers.losses.huffman import RIGHT
from word2vec.trace.answers import Answer
from word2vec.trace.recording import Example, Recorder, Step

# The page keeps these pieces apart, so that a right-to-left word cannot reorder its neighbours.
Phrase = list[str]


@dataclass
class Row:
    name: Phrase
    cells: list[str]
    tag: str = ""  # a few words after the name
    wanted: bool = False  # whether this is a right answer
    bar: float | None = None  # a probability, to draw behind the last cell


@dataclass
class Table:
    title: Phrase
    columns: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)


def number(x: float) -> str:
    return f"{x:z.3f}".replace("-", "−")


def vector(xs: Floats) -> str:
    return f"({', '.join(map(number, xs))})"


class Phases:
    """A method for each phase, which returns its tables."""

    def __init__(self, recorder: Recorder, step: Step) -> None:
        self.recorder = recorder
        self.step = step
        self.words = recorder.words
        self.output_kind = "node" if recorder.has_tree else "word"
        examples = step.examples
        self.used_rows = {
            "W_in": sorted({row for example in examples for row in example.given}),
            "W_out": sorted({answer.row for example in examples for answer in example.answers}),
        }

    def in_order(self) -> list[list[Table]]:
        return [
            self.window(),
            self.look_up(),
            self.predict(),
            self.gradients(),
            self.adagrad(),
            self.move(),
        ]

    def window(self) -> list[Table]:
        rows = []
        for example in self.step.examples:
            given_ids = ", ".join(map(str, example.given))
            rows.append(Row(self._name_of(example), [given_ids, str(example.target)]))
        table = Table(["Examples"], ["given → to guess", "given id", "id to guess"], rows)
        table.notes.append("A word's id is the number of its row in a table.")
        return [table]

    def look_up(self) -> list[Table]:
        example = self.step.examples[0]  # all of a window's examples have the same h
        W_in = self.step.updates["W_in"].before
        rows = [Row([self.words[i]], [str(i), vector(W_in[i])]) for i in example.given]
        rows.append(Row(["h"], ["", vector(example.h)], tag="the hidden vector"))
        return [Table(["Rows of W_in"], ["word", "id", "input vector"], rows)]

    def predict(self) -> list[Table]:
        W_out = self.step.updates["W_out"].before
        tables = []
        for example in self.step.examples:
            rows = []
            for answer in example.answers:
                cells = [vector(W_out[answer.row]), number(answer.score)]
                row = self._answer_row(answer, [*cells, number(answer.probability)])
                row.bar = round(answer.probability, 3)
                rows.append(row)
            p = "p(right turn)" if self.recorder.has_tree else "p"
            columns = [self.output_kind, "u", "score", p]
            notes = [f"h = {vector(example.h)}", f"loss = {number(example.loss)}"]
            if self.step.candidates is not None and example.target in self.step.candidates:
                notes.append("The right word was drawn too, so it also counts as a wrong one.")
            tables.append(Table(self._name_of(example), columns, rows, notes))
        if self.recorder.has_tree:
            tables.append(self._tree())
        return tables

    def gradients(self) -> list[Table]:
        tables = []
        for example in self.step.examples:
            rows = []
            for answer in example.answers:
                cells = [number(answer.probability), str(answer.wanted), number(answer.gradient)]
                rows.append(self._answer_row(answer, cells))
            columns = [self.output_kind, "p", "ideal", "error"]
            notes = [f"gradient of h = {vector(example.dh)}"]
            tables.append(Table(self._name_of(example), columns, rows, notes))
        for name, update in self.step.updates.items():
            cells_of = {i: [vector(update.gradient[i])] for i in self.used_rows[name]}
            tables.append(self._table_of_rows(name, ["gradient g"], cells_of))
        return tables

    def adagrad(self) -> list[Table]:
        tables = []
        for name, update in self.step.updates.items():
            moves = np.subtract(update.after, update.before)
            cells_of = {}
            for i in self.used_rows[name]:
                sums = f"{number(update.sums_before[i])} → {number(update.sums_after[i])}"
                cells_of[i] = [vector(update.gradient[i]), sums, vector(moves[i])]
            tables.append(self._table_of_rows(name, ["g", "sum", "move"], cells_of))
        return tables

    def move(self) -> list[Table]:
        tables = []
        for name, update in self.step.updates.items():
            cells_of = {
                i: [vector(update.before[i]), vector(update.after[i])] for i in self.used_rows[name]
            }
            tables.append(self._table_of_rows(name, ["before", "after"], cells_of))
        losses = Row(["mean loss"], [number(self.step.loss_before), number(self.step.loss_after)])
        tables.append(Table(["This window's examples"], ["", "before", "after"], [losses]))
        return tables

    def _tree(self) -> Table:
        rows = []
        tree = self.recorder.run.loss.tree
        for word, nodes, turns in zip(self.words, tree.nodes, tree.turns, strict=True):
            upwards = [
                f"node {node} {'right' if turn == RIGHT else 'left'}"
                for node, turn in zip(nodes, turns, strict=True)
                if turn != 0
            ]
            rows.append(Row([word], [", ".join(reversed(upwards))]))
        return Table(["The tree"], ["word", "nodes and turns, from the root"], rows)

    def _name_of(self, example: Example) -> Phrase:
        phrase = []
        for i in example.given:
            phrase += [self.words[i], " + "]
        phrase[-1] = " → "
        return [*phrase, self.words[example.target]]

    def _answer_row(self, answer: Answer, cells: list[str]) -> Row:
        name = [self.recorder.row_names["W_out"][answer.row]]
        if self.recorder.has_tree:
            return Row(name, cells, "should go right" if answer.wanted else "should go left")
        if answer.wanted:
            tag = "✓ right word"
        elif self.step.candidates is None:
            tag = ""
        else:
            tag = "drawn"
        return Row(name, cells, tag, wanted=bool(answer.wanted))

    def _table_of_rows(self, name: str, columns: list[str], cells: dict[int, list[str]]) -> Table:
        """Some rows of W_in or W_out. `cells` has what to show for each row's id."""
        rows = [Row([self.recorder.row_names[name][i]], cells[i]) for i in cells]
        kind = "word" if name == "W_in" else self.output_kind
        return Table([f"Rows of {name}"], [kind, *columns], rows)
