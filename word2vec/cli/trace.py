"""`word2vec trace`: one training step on a sentence, with every number shown."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nplayers import Adagrad, InputError, merge_shared
from nplayers.contract import Floats
from nplayers.tracing import Call, shape_of, trace
from word2vec import Run, Settings, create_contexts_target, read_corpus, tokenizers
from word2vec.cli.console import Args, Commands, add_command, show
from word2vec.cli.options import add_settings, given_settings

MOST_WORDS, MOST_ROWS, MOST_COLUMNS = 100, 12, 8


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "trace", trace_step)
    parser.add_argument("sentence", nargs="+", metavar="SENTENCE")
    parser.set_defaults(dim=3, window=1, candidates=3, lr=0.5)
    add_settings(parser, ("model", "loss", "dim", "window", "candidates", "lr", "seed"))


def trace_step(args: Args) -> None:
    """Print one training step on a sentence: examples, outputs, gradients and the update."""
    settings, tokens = Settings(**given_settings(args)), tokenizers.words(" ".join(args.sentence))
    if len(tokens) > MOST_WORDS:
        raise InputError(f"a trace takes a sentence of at most {MOST_WORDS} words")
    corpus = read_corpus([tokens], min_count=1)
    contexts, target = create_contexts_target(corpus.ids[corpus.ids >= 0], settings.window)
    run = Run(replace(settings, sample=0).fitted_to(corpus.vocabulary), corpus.vocabulary)
    run.settings.check_size(corpus.vocabulary)
    rng, words = np.random.default_rng(settings.seed), np.array(corpus.vocabulary.words)
    for table in (run.W_in, run.W_out):
        table[...] = rng.uniform(-1, 1, table.shape).round(1)
    candidates = run.sampler.draw(rng=rng) if run.sampler else None

    _heading("1. Words and examples")
    _say("ids: " + ", ".join(f"{word} {i}" for i, word in enumerate(words)))
    examples = [(" + ".join(words[c]), words[t]) for c, t in zip(contexts, target, strict=True)]
    if settings.model == "skip-gram":
        examples = [
            (words[t], words[c]) for row, t in zip(contexts, target, strict=True) for c in row
        ]
    labels = [f"{given} -> {wanted}" for given, wanted in examples]
    for label in labels:
        show(f"  {label}")
    if candidates is not None:
        _say(f"candidates, drawn as wrong answers: {', '.join(words[candidates])}")
        _say("(where one is the right answer, its gradient is taken back through the true score)")

    _heading("2. Weights (random here; a real run starts W_out at zero)")
    rows = [
        words,
        [f"node {i}" for i in range(len(run.W_out))] if len(run.W_out) < len(words) else words,
    ]
    for name, table, names in zip(("W_in", "W_out"), (run.W_in, run.W_out), rows, strict=True):
        _table(name, table, names)

    step = trace(run.model, contexts, target, candidates)
    calls = [call for layer in step.inner for call in _leaves(layer)]
    by_rows = (
        {len(labels): labels} | {contexts.size: words[contexts.ravel()]}
        if settings.model == "cbow"
        else {len(labels): labels}
    )

    def numbers(title: str, array: Floats) -> None:
        _table(title, array, by_rows.get(array.size // array.shape[-1], []))

    _heading("3. Forward")
    for call in calls:
        if isinstance(call.output, np.ndarray):
            numbers(f"{call.name} ({call.kind}) gives", call.output)
        elif call.inputs:
            numbers(f"{call.name} ({call.kind}) is given the scores", call.inputs[0])
    _say(f"loss ({step.inner[-1].kind}) gives {step.output:.4f}, the mean of the examples")

    _heading("4. Backward: the loss's gradient with respect to each output")
    for call in reversed(calls):
        gradient = call.dout if isinstance(call.dout, np.ndarray) else call.dinput
        numbers(f"at {call.name}", gradient)

    _heading(f"5. Update: Adagrad with learning rate {settings.lr}; a word's gradients add up")
    params, grads = merge_shared(run.model.params, run.model.grads)
    Adagrad(settings.lr, initial=1, per_row=True).update(params, grads)
    for name, param, grad, names in zip(("W_in", "W_out"), params, grads, rows, strict=True):
        _table(f"gradient of {name}", np.asarray(grad), names)
        _table(f"new {name}", param, names)
    after = run.model.forward(contexts, target, candidates)
    _say(f"The loss on these examples goes from {step.output:.4f} to {after:.4f}.")


def _leaves(call: Call) -> list[Call]:
    """A layer, or for a loss the layers inside it that make its scores."""
    if isinstance(call.output, np.ndarray) or not call.inner:
        return [call]
    return [leaf for inner in call.inner for leaf in _leaves(inner)]


def _heading(text: str) -> None:
    show()
    show(text)


def _say(text: str) -> None:
    for line in textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="    "):
        show(line)


def _table(title: str, array: Floats, names: Sequence[str] | Floats) -> None:
    _say(f"{title}: {shape_of(array)}".replace("×", "x"))
    rows = array.reshape(-1, array.shape[-1])
    width = max(map(len, names[:MOST_ROWS]), default=0)
    for i, row in enumerate(rows[:MOST_ROWS]):
        cells = "".join(f"{x:z8.3f}" for x in row[:MOST_COLUMNS]) + " ..." * (
            len(row) > MOST_COLUMNS
        )
        show(f"    {names[i] if len(names) else '':<{width}}{cells}")
    if len(rows) > MOST_ROWS:
        show(f"    ... and {len(rows) - MOST_ROWS} more rows")
