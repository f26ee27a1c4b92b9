"""`word2vec plot`. matplotlib is slow to import, so that waits until a picture is asked for."""

from typing import TYPE_CHECKING, Any

import numpy as np

from nplayers import InputError
from word2vec import HiddenLayerCBOW, Run, Settings, SimpleCBOW, SimpleSkipGram, Vocabulary
from word2vec.cli.console import Args, Commands, Parser, add_command, show
from word2vec.cli.options import add_settings, given_settings
from word2vec.cli.queries import add_vectors, load_vectors
from word2vec.training.settings import MODELS
from word2vec.training.train import make_tiles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIMPLE: dict[str, Any] = {"simple-skip-gram": SimpleSkipGram, "simple-cbow": SimpleCBOW}


def add_commands(commands: Commands) -> None:
    plot = commands.add_parser("plot", help="Draw loss curves, a word map or a model's layers.")
    pictures = plot.add_subparsers(title="pictures", metavar="PICTURE", required=True)

    parser = _add_picture(pictures, "loss", loss)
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

    parser = _add_picture(pictures, "words", words)
    add_vectors(parser)
    parser.add_argument("words", nargs="*", metavar="WORD", help="none: the most frequent words")
    several: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--around", metavar="WORD", help="a word and its neighbours", **several)
    parser.add_argument("--group", metavar="NAME=A,B,C", help="words in one colour", **several)
    parser.add_argument(
        "--pair", nargs=2, metavar=("A", "B"), help="an arrow from A to B", **several
    )
    parser.add_argument(
        "--top", type=int, metavar="N", help="neighbours (12), or frequent words (150)"
    )
    parser.add_argument("--method", choices=("auto", "pca", "tsne"), default="auto")
    parser.add_argument("--font", help="a font's name or file, for other scripts")

    parser = _add_picture(pictures, "model", model)
    parser.add_argument("run", nargs="?", metavar="DIR", help="a run's folder, or use the options")
    parser.add_argument("--model", dest="kind", choices=(*MODELS, "hidden-layer", *SIMPLE))
    add_settings(parser, ("loss", "dim", "window"))
    parser.add_argument("--tiles", action="store_true", help="feed it tiles, not a plain batch")


def _add_picture(pictures: Commands, name: str, draw: Any) -> Parser:
    def action(args: Args) -> None:
        from nplayers.tools.figures import format_of, save_figure

        format_of(args.out)
        save_figure(draw(args), args.out)
        show(args.out)

    action.__doc__ = draw.__doc__
    parser = add_command(pictures, name, action)
    parser.add_argument("--out", required=True, metavar="FILE", help="a .png, .svg or .pdf file")
    return parser


def loss(args: Args) -> "Figure":
    """The loss curves of one or more runs, finished or not."""
    from word2vec.plots import plot_loss

    return plot_loss(args.runs, args.x, args.smooth, args.font, args.encoding)


def words(args: Args) -> "Figure":
    """A map of words by PCA or t-SNE."""
    from word2vec.plots import plot_words

    groups: dict[str, list[str]] = {}
    for text in args.group:
        name, equals, members = text.partition("=")
        if not equals:
            raise InputError(f"a group looks like colours=red,green,blue, not {text}")
        groups.setdefault(name, []).extend(w.strip() for w in members.split(",") if w.strip())
    chosen = {"around": args.around, "groups": groups, "pairs": args.pair, "top": args.top}
    return plot_words(load_vectors(args), args.words, method=args.method, font=args.font, **chosen)


def model(args: Args) -> "Figure":
    """A model's layers and shapes, forward and backward, traced from the real model."""
    from word2vec.plots import plot_model

    options, kind = given_settings(args), args.kind or MODELS[0]
    if args.run and (options or args.kind):
        raise InputError("give a run's folder or options that describe a model, not both")
    if args.tiles and kind not in MODELS:
        raise InputError(f"the {kind} model takes plain batches only")
    if args.run:
        run = Run.load(args.run)
    else:
        vocabulary = Vocabulary([str(i) for i in range(5000)], np.full(5000, 5))
        options = {"window": 1} | options if kind in SIMPLE else options  # a box for each position
        settings = Settings(model=kind if kind in MODELS else "cbow", **options)
        run = Run(settings.fitted_to(vocabulary), vocabulary)

    (V, H), C, N = run.W_in.shape, 2 * run.settings.window, 32
    if args.tiles:
        tiles = make_tiles(run, np.zeros(run.settings.batch, np.int32), subsample=False)
        return plot_model(run.model, *tiles.example())
    if kind in SIMPLE:
        return plot_model(SIMPLE[kind](V, H), np.zeros((N, C, V)), np.zeros((N, V)))
    inputs = np.zeros((N, C), int), np.zeros(N, int), run.sampler and run.sampler.draw()
    if kind == "hidden-layer":
        W, b = np.zeros((C * H, H), np.float32), np.zeros(H, np.float32)
        return plot_model(HiddenLayerCBOW(run.W_in, W, b, run.model.loss), *inputs)
    return plot_model(run.model, *inputs)
