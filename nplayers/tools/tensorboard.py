"""The loss, the model's graph and labelled embeddings, for `tensorboard --logdir`."""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from nplayers.callbacks import Callback
from nplayers.contract import Floats, InputError
from nplayers.tools.dataflow import Node, dataflow
from nplayers.tools.files import PathLike, replacing
from nplayers.tools.tracing import Call, parameter_name, trace
from nplayers.trainer import Trainer

try:
    from tensorboardX.event_file_writer import EventsWriter
    from tensorboardX.proto.event_pb2 import Event
    from tensorboardX.proto.graph_pb2 import GraphDef
    from tensorboardX.proto.summary_pb2 import Summary
except ImportError:
    raise InputError(
        'TensorBoard is an optional extra: in the checkout, run pip install ".[tensorboard]"'
    ) from None

MOST_EMBEDDINGS = 100_000  # the projector loads no more
SUFFIX = ".nplayers"  # This tells our event files from another program's, which are left alone.
OUR_EVENTS = f"events.out.tfevents.*{SUFFIX}"
CLOCKS = {"step", "epoch", "progress", "seconds"}  # columns that say when, and are no curves


class TensorBoard(Callback):
    """Logs a Trainer's history in `folder`. `inputs` is one batch, to trace the graph with."""

    def __init__(self, folder: PathLike, inputs: tuple[Any, ...] = ()) -> None:
        self.folder = Path(folder).absolute()
        self.inputs = inputs

    def on_start(self, trainer: Trainer) -> None:
        """Start the log afresh from the history, so a resumed run shows no step twice."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for old in self.folder.glob(OUR_EVENTS):
            old.unlink()
        self.writer = EventsWriter(str(self.folder / "events"), SUFFIX)
        self.rows_written = 0
        if self.inputs:
            graph = _graph(trace(trainer.model, *self.inputs))
            self.writer.write_event(Event(graph_def=graph.SerializeToString()))
        self.on_step(trainer)

    def on_step(self, trainer: Trainer) -> None:
        new_rows = trainer.history[self.rows_written :]
        if not new_rows:
            return
        began = time.time() - trainer.position.seconds
        for row in new_rows:
            when = began + row["seconds"]
            for name in row.keys() - CLOCKS:
                summary = Summary(value=[Summary.Value(tag=name, simple_value=row[name])])
                self.writer.write_event(Event(wall_time=when, step=row["step"], summary=summary))
        self.rows_written = len(trainer.history)
        self.writer.flush()

    on_epoch = on_step

    def on_end(self, trainer: Trainer) -> None:
        self.writer.close()

    def add_embeddings(self, labels: Sequence[str], matrix: Floats) -> None:
        """Write the projector's three files. tensorboardX would list a resumed run's twice."""
        with replacing(self.folder / "vectors.tsv") as file:
            np.savetxt(file, matrix[:MOST_EMBEDDINGS], "%.5g", "\t")
        with replacing(self.folder / "labels.tsv") as file:
            for label in labels[:MOST_EMBEDDINGS]:
                # The projector skips a blank label, and takes a tab to begin a second column.
                line = " ".join(label.split()) or repr(label)
                file.write(f"{line}\n".encode())
        # A running TensorBoard keeps a tensor by its name, so new vectors need a new name.
        with open(self.folder / "vectors.tsv", "rb") as file:
            name = "embeddings-" + hashlib.file_digest(file, "sha256").hexdigest()[:8]
        (self.folder / "projector_config.pbtxt").write_text(
            f'embeddings {{ tensor_name: "{name}" tensor_path: "vectors.tsv" '
            'metadata_path: "labels.tsv" }\n'
        )
        self._announce(name)

    def _announce(self, name: str) -> None:
        """TensorBoard reads that name only when its list of runs changes: add an empty run."""
        for old in list(self.folder.glob(f"embeddings-*/{OUR_EVENTS}")):
            old.unlink()
            with suppress(OSError):  # Something else was put there.
                old.parent.rmdir()
        (self.folder / name).mkdir(exist_ok=True)
        EventsWriter(str(self.folder / name / "events"), SUFFIX).close()


def _graph(model: Call) -> Any:
    """A node for each input, weight and layer call, with the shapes that pass between them."""
    graph = _Graph()
    weight_names: dict[int, str] = {}  # by id, so that shared weights are one node
    for param in model.layer.params:
        if id(param) not in weight_names:
            name = parameter_name(model.layer, param)
            weight_names[id(param)] = graph.add(name, "Weights", param)

    node_names: dict[Node, str] = {}
    for node in dataflow(model):
        if node.call is None:
            node_names[node] = graph.add(node.name, "Input", node.value)
        else:
            kind = node.call.kind
            sources = [node_names[source] for source in node.sources]
            weights = dict.fromkeys(weight_names[id(param)] for param in node.call.layer.params)
            node_names[node] = graph.add(kind, kind, node.value, [*sources, *weights])
    return graph.definition


class _Graph:
    """TensorBoard's description of a graph, in which nodes refer to each other by name."""

    def __init__(self) -> None:
        self.definition = GraphDef()
        self.times_used = Counter[str]()

    def add(self, name: str, kind: str, value: Any, inputs: Sequence[str] = ()) -> str:
        """Add a node, and return its name: one that TensorBoard accepts and no other node has."""
        name = re.sub(r"\W+", "_", name).strip("_")
        self.times_used[name] += 1
        if self.times_used[name] > 1:
            name = f"{name}_{self.times_used[name]}"
        node = self.definition.node.add(name=name, op=kind, input=inputs)
        shape = node.attr["_output_shapes"].list.shape.add()
        for size in np.shape(value):
            shape.dim.add(size=size)
        return name
