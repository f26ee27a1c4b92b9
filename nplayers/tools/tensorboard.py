"""The loss, the model's graph and labelled embeddings, for `tensorboard --logdir`."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nplayers.contract import Floats, InputError
from nplayers.tools.files import PathLike, replacing
from nplayers.tools.tracing import Call, input_names, parameter_name, sources, trace
from nplayers.trainer import Callback, Trainer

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


class TensorBoard(Callback):
    """Logs a Trainer's history in `folder`. `inputs` is one batch, to trace the graph with."""

    def __init__(self, folder: PathLike, inputs: tuple[Any, ...] = ()) -> None:
        self.folder, self.inputs = Path(folder).absolute(), inputs

    def on_start(self, trainer: Trainer) -> None:
        """Start the log afresh from the history, so a resumed run shows no step twice."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for old in self.folder.glob("events.out.tfevents.*"):
            old.unlink()
        self.writer, self.written = EventsWriter(str(self.folder / "events")), 0
        if self.inputs:
            graph = _graph(trace(trainer.model, *self.inputs))
            self.writer.write_event(Event(graph_def=graph.SerializeToString()))
        self.on_step(trainer)

    def on_step(self, trainer: Trainer) -> None:
        for row in trainer.history[self.written :]:
            when = time.time() - trainer.position.seconds + row["seconds"]
            for name in row.keys() - {"step", "epoch", "progress", "seconds"}:
                values = Summary(value=[Summary.Value(tag=name, simple_value=row[name])])
                self.writer.write_event(Event(wall_time=when, step=row["step"], summary=values))
        if len(trainer.history) > self.written:
            self.written = len(trainer.history)
            self.writer.flush()

    on_epoch = on_step

    def on_end(self, trainer: Trainer) -> None:
        self.writer.close()

    def add_embeddings(self, labels: Sequence[str], matrix: Floats) -> None:
        """Write the projector's three files. tensorboardX would list a resumed run's twice."""
        with replacing(self.folder / "vectors.tsv") as file:
            np.savetxt(file, matrix[:MOST_EMBEDDINGS], "%.5g", "\t")
        with replacing(self.folder / "labels.tsv") as file:
            # The projector skips a blank label, and takes a tab to begin a second column.
            lines = [" ".join(label.split()) or repr(label) for label in labels[:MOST_EMBEDDINGS]]
            file.write("\n".join([*lines, ""]).encode())
        (self.folder / "projector_config.pbtxt").write_text(
            'embeddings { tensor_name: "embeddings" tensor_path: "vectors.tsv" '
            'metadata_path: "labels.tsv" }\n'
        )


def _graph(model: Call) -> Any:
    """A node for each input, weight and layer call, with the shapes that pass between them."""
    graph, taken = GraphDef(), Counter[str]()

    def add(name: str, kind: str, value: Any, inputs: Sequence[str] = ()) -> str:
        name = re.sub(r"\W+", "_", name).strip("_")
        taken[name] += 1
        name += f"_{taken[name]}" if taken[name] > 1 else ""
        node = graph.node.add(name=name, op=kind, input=inputs)
        shape = node.attr["_output_shapes"].list.shape.add()
        for size in np.shape(value):
            shape.dim.add(size=size)
        return name

    given = zip(input_names(model), model.inputs, strict=True)
    nodes = {-1 - i: add(name, "Input", x) for i, (name, x) in enumerate(given)}
    params = {id(param): param for param in model.layer.params}
    weights = {key: add(parameter_name(model.layer, p), "Weights", p) for key, p in params.items()}
    for i, (call, feeds) in enumerate(zip(model.inner, sources(model), strict=True)):
        used = dict.fromkeys(weights[id(param)] for param in call.layer.params)
        nodes[i] = add(call.kind, call.kind, call.output, [*(nodes[j] for j in feeds), *used])
    return graph
