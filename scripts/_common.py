"""What all the training scripts need and none is about: options, and the run's folder."""

from typing import Any, NamedTuple

from nplayers import Trainer
from word2vec.cli.console import Args, Parser
from word2vec.cli.options import add_folder_options, positive, seed
from word2vec.training.folder import RunFolder


class Setting(NamedTuple):
    """A positive number that shapes a run. Its option takes numbers of the default's type."""

    name: str
    default: float
    help: str


def parser_for(settings: list[Setting], description: str | None) -> Parser:
    """An option for each setting, and those that every script has."""
    parser = Parser(description=description)
    for setting in settings:
        parser.add_argument(
            "--" + setting.name.replace("_", "-"),
            type=positive(type(setting.default)),
            default=setting.default,
            help=f"{setting.help} (default: %(default)s)",
        )
    parser.add_argument("--seed", type=seed, default=1, help="for all random draws (default: 1)")
    parser.add_argument("--encoding", default="utf-8", help="of the text (default: utf-8)")
    add_folder_options(parser)
    return parser


def chosen(settings: list[Setting], args: Args, **others: Any) -> dict[str, Any]:
    """The values that this run has for its settings, its seed, and any `others`."""
    values = {setting.name: getattr(args, setting.name) for setting in settings}
    return {**values, "seed": args.seed, **others}


def begin_or_resume(
    folder: RunFolder,
    trainer: Trainer,
    *,
    words: list[str],
    fingerprint: str | int,
    settings: dict[str, Any],
    example: tuple[Any, ...],
) -> int:
    """Have the trainer keep checkpoints and its loss in the folder. Returns the epochs left.

    A checkpoint resumes only with the same `settings`, and a text with the same `fingerprint`.
    `example` is one batch, from which TensorBoard draws the model's graph.
    """
    about = {"corpus": fingerprint, "words": words, "settings": settings}
    folder.begin(trainer, about, example)
    epochs: int = settings["epochs"]
    return epochs - trainer.position.epoch
