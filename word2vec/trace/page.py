"""Many steps, one window each, as a web page that needs no other file.

The page is given every number, and its scripts only show them.
"""

import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from nplayers.tools.files import PathLike, replacing
from word2vec.trace.explanations import explanations
from word2vec.trace.phases import Phases, number, vector
from word2vec.trace.recording import Recorder

# Beyond these, the map and the tables are too crowded to read.
MOST_WORDS = 40
MOST_STEPS = 300
WIDEST_WINDOW = 5
MOST_CANDIDATES = 10

SIGNATURE = b'<meta name="generator" content="word2vec trace">'  # near the top of page.html
SCRIPTS = ("drawing.js", "page.js")

Json = dict[str, Any]


def write_page(recorder: Recorder, path: PathLike, steps: int, overwrite: bool = False) -> None:
    _check_limits(recorder, steps)
    if not overwrite and _holds_something_else(Path(path)):
        raise InputError(
            f"{path} exists and is not a trace: name another file, or add `overwrite=True`"
        )
    html = _html(_record(recorder, steps))
    with replacing(path) as file:
        file.write(html.encode("utf-8"))


def _check_limits(recorder: Recorder, steps: int) -> None:
    settings = recorder.settings
    if settings.dim != 2:
        raise InputError("a page draws the vectors as they are, so it needs `dim=2`")
    if len(recorder.ids) > MOST_WORDS:
        raise InputError(f"a page takes a sentence of at most {MOST_WORDS} words")
    if not 1 <= steps <= MOST_STEPS:
        raise InputError(f"a page takes `steps` from 1 to {MOST_STEPS}")
    if settings.window > WIDEST_WINDOW:
        raise InputError(f"a page takes a `window` of at most {WIDEST_WINDOW}")
    if settings.candidates > MOST_CANDIDATES:
        raise InputError(f"a page takes `candidates` up to {MOST_CANDIDATES}")


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(256)
    return bool(opening) and SIGNATURE not in opening


def _record(recorder: Recorder, steps: int) -> Json:
    """Train, and return the page's data. State i is the model before step i, and after i - 1."""
    states = [_state(recorder)]
    recorded_steps = []
    for count in range(steps):
        recorded_steps.append(_step(recorder, centre=count % len(recorder.ids)))
        states.append(_state(recorder))

    settings = recorder.settings
    losses = [state["loss"] for state in states]
    return {
        "about": f"{settings.model} · {settings.loss} loss · window {settings.window} · "
        f"learning rate {settings.lr:g} · seed {settings.seed}",
        "sentence": [recorder.words[i] for i in recorder.ids],
        "names": recorder.row_names,
        "centreIsGiven": settings.model == "skip-gram",
        "phases": explanations(settings),
        "lossRange": [{"value": loss, "text": number(loss)} for loss in (min(losses), max(losses))],
        "states": states,
        "steps": recorded_steps,
    }


def _state(recorder: Recorder) -> Json:
    loss = recorder.sentence_loss()
    state: Json = {"loss": round(loss, 5), "lossText": number(loss)}
    for name, table in recorder.tables.items():
        state[name] = [{"at": _point(row), "text": vector(row)} for row in table]
    return state


def _step(recorder: Recorder, centre: int) -> Json:
    """Learn from the window at this place in the sentence. Near an end, it holds fewer words."""
    window = recorder.settings.window
    places = range(max(0, centre - window), min(len(recorder.ids), centre + window + 1))
    context = [place for place in places if place != centre]
    # With the total loss, as `train` uses it, a score's gradient is just its error.
    step = recorder.step(recorder.ids[None, context], recorder.ids[[centre]], summed=True)

    errors: dict[int, float] = {}
    for example in step.examples:
        for answer in example.answers:
            errors[answer.row] = errors.get(answer.row, 0) + answer.gradient
    phases = Phases(recorder, step)
    return {
        "centre": centre,
        "context": context,
        "h": _point(step.examples[0].h),
        "used": phases.used_rows,
        "pulled": [row for row, error in errors.items() if error < 0],
        "tables": [[asdict(table) for table in tables] for tables in phases.in_order()],
    }


def _point(row: Floats) -> list[float]:
    return [round(x, 5) for x in np.asarray(row).tolist()]


def _html(data: Json) -> str:
    def source(name: str) -> str:
        return files("word2vec.trace").joinpath(name).read_text("utf-8")

    # Without a "<", no word can end the element that holds the data, or start a comment in it.
    as_json = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = "\n".join(source(name) for name in SCRIPTS)
    page = Template(source("page.html"))
    return page.substitute(style=source("page.css"), data=as_json, script=script)
