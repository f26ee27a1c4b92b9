"""`word2vec trace`: training on one sentence, with every number shown."""

from typing import Any

from nplayers import InputError
from word2vec import Settings
from word2vec.cli.console import Args, Commands, add_command, note, show
from word2vec.cli.options import add_settings, given_settings
from word2vec.text.tokenizers import TOKENIZERS
from word2vec.trace.page import MOST_STEPS, write_page
from word2vec.trace.recording import Recorder
from word2vec.trace.text import step_as_text
from word2vec.training.parts import LOSSES

MOST_WORDS = 100  # of the sentence
PAGE_STEPS = 60
TEXT_DEFAULTS = {"dim": 3}
# Among a sentence's few words, a drawn candidate is often the right answer, which blurs a first
# look at what is pulled and what is pushed. The full softmax draws none.
PAGE_DEFAULTS = {"dim": 2, "loss": "softmax"}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "trace", trace)
    parser.add_argument("sentence", nargs="+", metavar="SENTENCE")
    parser.add_argument("--out", metavar="FILE", help="write a web page, such as step.html")
    parser.add_argument(
        "--steps",
        type=int,
        metavar="N",
        help=f"on the page, up to {MOST_STEPS} (default: {PAGE_STEPS})",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace FILE even if it is not a trace"
    )
    parser.add_argument(
        "--dim",
        type=int,
        metavar="N",
        help="numbers in a vector (default: 3; a page always has 2)",
    )
    parser.add_argument(
        "--loss",
        choices=LOSSES,
        help="how a prediction is scored (default: sampled-softmax; on a page, softmax)",
    )
    parser.set_defaults(window=1, candidates=3, lr=0.5)
    add_settings(parser, ("model", "window", "candidates", "lr", "seed", "tokenizer"))


def trace(args: Args) -> None:
    """Print one training step on a sentence, or write a page that steps through many."""
    if args.out is None:
        _print_step(args)
    else:
        _write_steps(args)


def _print_step(args: Args) -> None:
    if args.steps is not None:
        raise InputError("--steps is for a page: add --out step.html")
    for line in step_as_text(_recorder(args, TEXT_DEFAULTS)):
        show(line)


def _write_steps(args: Args) -> None:
    if not args.out:
        raise InputError("--out needs a file's name, such as step.html")
    steps = PAGE_STEPS if args.steps is None else args.steps
    write_page(_recorder(args, PAGE_DEFAULTS), args.out, steps, args.overwrite)
    note(f"wrote {args.out}: open it in a browser")


def _recorder(args: Args, defaults: dict[str, Any]) -> Recorder:
    settings = Settings(**(defaults | given_settings(args)))
    tokens = TOKENIZERS[settings.tokenizer](" ".join(args.sentence))
    if len(tokens) > MOST_WORDS:
        raise InputError(f"a trace takes a sentence of at most {MOST_WORDS} words")
    if len(set(tokens)) < 2:
        raise InputError("a trace needs a sentence with at least two different words")
    return Recorder(tokens, settings)
