"""`word2vec trace`: one training step on a sentence, with every number shown."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nplayers import Adagrad, InputError, merge_shared
from nplayers.contract import Floats, Ids
from nplayers.tools.tracing import Call, shape_of, trace
from word2vec import Run, Settings, create_contexts_target, read_corpus
from word2vec.cli.console import Args, Commands, add_command, show
from word2vec.cli.options import add_settings, given_settings
from word2vec.text import tokenizers

MOST_WORDS = 100  # of the sentence
MOST_ROWS = 12  # that are printed of one array
MOST_COLUMNS = 8
Names = Sequence[str] | NDArray[np.str_]


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "trace", trace_step)
    parser.add_argument("sentence", nargs="+", metavar="SENTENCE")
    parser.set_defaults(dim=3, window=1, candidates=3, lr=0.5)
    add_settings(parser, ("model", "loss", "dim", "window", "candidates", "lr", "seed"))


def trace_step(args: Args) -> None:
    """Print one training step on a sentence: examples, outputs, gradients and the update."""
    settings = Settings(**given_settings(args))
    tokens = tokenizers.words(" ".join(args.sentence))
    if len(tokens) > MOST_WORDS:
        raise InputError(f"a trace takes a sentence of at most {MOST_WORDS} words")
    corpus = read_corpus([tokens], min_count=1)
    word_ids = corpus.ids[corpus.ids >= 0]  # a negative id marks the end of a line
    contexts, target = create_contexts_target(word_ids, settings.window)

    run = Run(replace(settings, sample=0), corpus.vocabulary)
    rng = np.random.default_rng(settings.seed)
    for table in (run.W_in, run.W_out):
        table[...] = rng.uniform(-1, 1, table.shape).round(1)  # easy to multiply by hand
    candidates = run.sampler.draw(rng=rng) if run.sampler else None

    words = np.array(corpus.vocabulary.words)
    examples = _examples(settings.model, words[contexts], words[target])
    _show_examples(words, examples, candidates)
    _show_weights(run)

    step = trace(run.model, contexts, target, candidates)
    names_by_rows: dict[int, Names] = {contexts.size: words[contexts.ravel()]}
    names_by_rows[len(examples)] = examples
    _show_passes(step, names_by_rows)

    _show_update(run)
    loss_after = run.model.forward(contexts, target, candidates)
    _say(f"The loss on these examples goes from {step.output:.4f} to {loss_after:.4f}.")


def _examples(model: str, contexts: Names, centres: Names) -> list[str]:
    windows = zip(contexts, centres, strict=True)
    if model == "cbow":
        return [f"{' + '.join(context)} -> {centre}" for context, centre in windows]
    return [f"{centre} -> {word}" for context, centre in windows for word in context]


def _show_examples(words: NDArray[np.str_], examples: list[str], candidates: Ids | None) -> None:
    _heading("1. Words and examples")
    _say("ids: " + ", ".join(f"{word} {i}" for i, word in enumerate(words)))
    for example in examples:
        show(f"  {example}")
    if candidates is not None:
        _say(f"candidates, drawn as wrong answers: {', '.join(words[candidates])}")
        _say("(one that happens to be the right answer stays in, and counts as a wrong one too)")


def _show_weights(run: Run) -> None:
    _heading("2. Weights (random here; a real run starts W_out at zero)")
    row_names = _row_names(run)
    _table("W_in", run.W_in, row_names["W_in"])
    _table("W_out", run.W_out, row_names["W_out"])


def _show_passes(step: Call, names_by_rows: dict[int, Names]) -> None:
    """Both passes, layer by layer. An array's number of rows says which names are its own."""
    calls = [call for layer in step.inner for call in _leaves(layer)]

    def show_array(title: str, array: Floats) -> None:
        rows = array.size // array.shape[-1]
        _table(title, array, names_by_rows.get(rows, []))

    _heading("3. Forward")
    for call in calls:
        if isinstance(call.output, np.ndarray):
            show_array(f"{call.name} ({call.kind}) gives", call.output)
        elif call.inputs:
            show_array(f"{call.name} ({call.kind}) is given the scores", call.inputs[0])
    _say(f"loss ({step.inner[-1].kind}) gives {step.output:.4f}, the mean of the examples")

    _heading("4. Backward: the loss's gradient with respect to each output")
    for call in reversed(calls):
        # A layer that ends in the loss is given only a 1, so show what it hands back.
        gradient = call.dout if isinstance(call.dout, np.ndarray) else call.dinput
        show_array(f"at {call.name}", gradient)


def _show_update(run: Run) -> None:
    """Update the weights, and show them beside the gradients that moved them."""
    lr = run.settings.lr
    _heading(f"5. Update: Adagrad with learning rate {lr}; a word's gradients add up")
    params, grads = merge_shared(run.model.params, run.model.grads)
    Adagrad(lr, initial=1, per_row=True).update(params, grads)
    row_names = _row_names(run)
    for name, param, grad in zip(("W_in", "W_out"), params, grads, strict=True):
        _table(f"gradient of {name}", np.asarray(grad), row_names[name])
        _table(f"new {name}", param, row_names[name])


def _row_names(run: Run) -> dict[str, Names]:
    """What each row of the two tables stands for: a word, or a node of the Huffman tree."""
    words = run.vocabulary.words
    if run.settings.loss == "hierarchical":
        return {"W_in": words, "W_out": [f"node {i}" for i in range(len(run.W_out))]}
    return {"W_in": words, "W_out": words}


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


def _table(title: str, array: Floats, names: Names) -> None:
    """An array's top left corner, with `names` beside the rows if there are any."""
    shape = shape_of(array).replace("×", "x")  # not every terminal has that sign
    _say(f"{title}: {shape}")
    rows = array.reshape(-1, array.shape[-1])
    width = max(map(len, names[:MOST_ROWS]), default=0)
    for i, row in enumerate(rows[:MOST_ROWS]):
        name = names[i] if len(names) else ""
        cells = "".join(f"{x:z8.3f}" for x in row[:MOST_COLUMNS])
        more = " ..." if len(row) > MOST_COLUMNS else ""
        show(f"    {name:<{width}}{cells}{more}")
    if len(rows) > MOST_ROWS:
        show(f"    ... and {len(rows) - MOST_ROWS} more rows")
