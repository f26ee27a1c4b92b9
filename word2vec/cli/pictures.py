"""`word2vec plot`. matplotlib is slow to import, so that waits until a picture is asked for."""

from collections.abc import Callable
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from nplayers import InputError
from word2vec import Corpus, HiddenLayerCBOW, Run, Settings, SimpleCBOW, SimpleSkipGram, Vocabulary
from word2vec.cli.console import Args, Commands, Parser, add_command, show
from word2vec.cli.options import add_settings, given_settings
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.training.assembly import example_inputs
from word2vec.training.parts import MODELS
lazy from nplayers.tools.figures import format_of, save_figure
lazy from word2vec.plots import plot_loss, plot_model, plot_words

SIMPLE: dict[str, Any] = {"simple-skip-gram": SimpleSkipGram, "simple-cbow": SimpleCBOW}

# A diagram needs shapes, and these stand in where no run and no option gives them.
EXAMPLE_VOCABULARY = 5000
EXAMPLE_BATCH = 32


def add_commands(commands: Commands) -> None:
    plot = commands.add_parser("plot", help="Draw loss curves, a word map or a model's layers.")
    pictures = plot.add_subparsers(title="pictures", metavar="PICTURE", required=True)
    _add_loss_options(_add_picture(pictures, "loss", draw_loss))
    _add_words_options(_add_picture(pictures, "words", draw_words))
    _add_model_options(_add_picture(pictures, "model", draw_model))


def _add_loss_options(parser: Parser) -> None:
    parser.add_argument("runs", nargs="+", metavar="DIR", help="a run's folder or a loss.csv")
    parser.add_argument("--x", choices=("steps", "epochs", "seconds"), default="steps")
    parser.add_argument(
        "--smooth",
        type=float,
        default=0.05,
        metavar="X",
        help="share of the run to average over (default: 0.05)",
    )
    parser.add_argument("--encoding", default="utf-8", help="of the CSV files (default: utf-8)")
    parser.add_argument("--font", help="a font's name or file, for other scripts")


def _add_words_options(parser: Parser) -> None:
    add_vectors(parser)
    parser.add_argument("words", nargs="*", metavar="WORD", help="none: the most frequent words")
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--around", metavar="WORD", help="a word and its neighbours", **repeatable)
    parser.add_argument("--group", metavar="NAME=A,B,C", help="words in one colour", **repeatable)
    parser.add_argument(
        "--pair", nargs=2, metavar=("A", "B"), help="an arrow from A to B", **repeatable
    )
    parser.add_argument(
        "--top", type=int, metavar="N", help="neighbours (12), or frequent words (150)"
    )
    parser.add_argument("--method", choices=("auto", "pca", "tsne"), default="auto")
    parser.add_argument("--font", help="a font's name or file, for other scripts")


def _add_model_options(parser: Parser) -> None:
    parser.add_argument("run", nargs="?", metavar="DIR", help="a run's folder, or use the options")
    parser.add_argument("--model", dest="kind", choices=(*MODELS, "hidden-layer", *SIMPLE))
    add_settings(parser, ("loss", "dim", "window"))
    parser.add_argument("--tiles", action="store_true", help="feed it tiles, not a plain batch")


def _add_picture(pictures: Commands, name: str, draw: Callable[[Args], Figure]) -> Parser:
    """A subcommand that saves what `draw` returns, and that its docstring describes."""

    def action(args: Args) -> None:
        format_of(args.out)  # a wrong name is refused before the slow drawing
        save_figure(draw(args), args.out)
        show(args.out)

    action.__doc__ = draw.__doc__
    parser = add_command(pictures, name, action)
    parser.add_argument("--out", required=True, metavar="FILE", help="a .png, .svg or .pdf file")
    return parser


def draw_loss(args: Args) -> Figure:
    """The loss curves of one or more runs, finished or not."""
    return plot_loss(args.runs, args.x, args.smooth, args.font, args.encoding)


def draw_words(args: Args) -> Figure:
    """A map of words by PCA or t-SNE."""
    groups = _parse_groups(args.group)
    return plot_words(
        load_vectors(args),
        args.words,
        around=args.around,
        groups=groups,
        pairs=args.pair,
        top=args.top,
        method=args.method,
        font=args.font,
    )


def _parse_groups(texts: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text in texts:
        if "=" not in text:
            raise InputError(f"a group looks like colours=red,green,blue, not {text}")
        name, members = text.split("=", maxsplit=1)
        words = [word.strip() for word in members.split(",") if word.strip()]
        groups.setdefault(name, []).extend(words)
    return groups


def draw_model(args: Args) -> Figure:
    """A model's layers and shapes, forward and backward, traced from the real model."""
    options = given_settings(args)
    kind = args.kind or "skip-gram"
    if args.run and (options or args.kind):
        raise InputError("give a run's folder or options that describe a model, not both")
    if args.tiles and kind not in MODELS:
        raise InputError(f"the {kind} model takes plain batches only")
    run = Run.load(args.run) if args.run else _untrained_run(kind, options)

    if args.tiles:
        # The rarest word is the likeliest to survive subsampling.
        ids = np.full(2 * run.settings.batch, len(run.vocabulary) - 1, np.int32)
        corpus = Corpus(ids, run.vocabulary, len(ids), 1)
        return plot_model(run.model, *example_inputs(run, corpus))

    V, H = run.W_in.shape
    N = EXAMPLE_BATCH
    C = 2 * run.settings.window
    if kind in SIMPLE:
        return plot_model(SIMPLE[kind](V, H), np.zeros((N, C, V)), np.zeros((N, V)))

    contexts = np.zeros((N, C), int)
    target = np.zeros(N, int)
    candidates = run.sampler.draw() if run.sampler else None
    if kind == "hidden-layer":
        W = np.zeros((C * H, H), np.float32)
        b = np.zeros(H, np.float32)
        model = HiddenLayerCBOW(run.W_in, W, b, run.model.loss)
        return plot_model(model, contexts, target, candidates)
    return plot_model(run.model, contexts, target, candidates)


def _untrained_run(kind: str, options: dict[str, Any]) -> Run:
    """Weights of the size that the options ask for. Other kinds of model borrow CBOW's."""
    words = [str(i) for i in range(EXAMPLE_VOCABULARY)]
    vocabulary = Vocabulary(words, np.full(len(words), 5))
    if kind in SIMPLE:
        # These models have a layer for each position, so a wide window makes a wide picture.
        options = {"window": 1} | options
    settings = Settings(model=kind if kind in MODELS else "cbow", **options)
    return Run(settings, vocabulary)
