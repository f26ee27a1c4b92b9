"""The settings of a run, and the values that each may take."""

import inspect
import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

from nplayers import InputError
from word2vec.text.options import ReadingOptions
from word2vec.text.phrase_learning import PhraseOptions
from word2vec.text.reading import checked_encoding
from word2vec.text.tokenizers import TOKENIZERS
from word2vec.training.parts import LOSSES, MODELS, model_maker
from word2vec.vectors.gensim_names import check_arguments

AUTO: Any = None  # the recipe chooses, once the corpus is known
PHRASING = ("phrases", "phrase_rounds", "phrase_threshold")
READING = ("min_count", "max_vocab", *PHRASING, *(each.name for each in fields(ReadingOptions)))
PARTS = ("model", "loss", "optimizer", "tokenizer")  # each may be the user's own
HOW_TO_GIVE = {
    "model": "your own `model` is a class or function that is called as model(W_in, loss)",
    "loss": "your own `loss` is a function like lambda W, sampler: SampledLoss(W, sampler, rule)",
}


class Range(NamedTuple):
    low: float
    high: float = math.inf


def _setting(default: Any, kind: type | None, help: str, allowed: Any = None) -> Any:
    """`allowed` is a Range of numbers, or else names. A `kind` of None is no option."""
    choices = tuple(allowed) if isinstance(allowed, dict | list) else None
    limits = allowed if isinstance(allowed, Range) else None
    about = {"type": kind, "help": help, "range": limits, "choices": choices}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Settings:
    """Each is an argument of `train`, and all but `optimizer` are options of `word2vec train`.

    Wherever a name goes, the thing itself may go: a `model(W_in, loss)`, a `loss(W, sampler)`,
    or a `tokenizer(text)`.
    """

    model: Any = _setting("skip-gram", str, "what predicts what", MODELS)
    loss: Any = _setting("sampled-softmax", str, "how a prediction is scored", LOSSES)
    dim: int = _setting(100, int, "numbers in a vector", Range(1, 10_000))
    window: int = _setting(5, int, "context words on each side", Range(1, 100))
    epochs: int = _setting(AUTO, int, "passes over the text", Range(1, 1_000_000))
    sample: float = _setting(AUTO, float, "thin out words above this share; 0 is off", Range(0, 1))
    lr: float = _setting(AUTO, float, "the learning rate, before it falls to 0", Range(1e-12))
    candidates: int = _setting(AUTO, int, "wrong answers for a sampled loss", Range(1, 10_000))
    batch: int = _setting(AUTO, int, "centre words in a step", Range(1, 1 << 17))
    workers: int = _setting(AUTO, int, "threads that share a step", Range(1, 256))
    seed: int = _setting(1, int, "for all random draws", Range(0, 2**63))
    holdout: float | None = _setting(
        None, float, "share of the text to measure the loss on, and never train on", Range(0, 0.5)
    )
    min_count: int = _setting(5, int, "drop words that occur less often", Range(1))
    max_vocab: int | None = _setting(None, int, "keep only the most frequent words", Range(2))
    tokenizer: Any = _setting("words", str, "the other two keep items exactly", TOKENIZERS)
    token_pattern: str | None = _setting(None, str, "a regular expression that matches a word")
    encoding: str = _setting("utf-8", str, "of the corpus's files")
    errors: str = _setting("strict", str, "for bad bytes in them", ["strict", "replace"])
    join_lines: bool | None = _setting(
        None, bool, "windows cross line ends, and stop at blank lines (default: in wrapped prose)"
    )
    column: str | None = _setting(None, str, "of a table (default: the one with running text)")
    group_by: str | None = _setting(None, str, "rows that agree in this column are one sequence")
    order_by: str | None = _setting(None, str, "the column that sorts each such sequence")
    optimizer: Any = _setting(None, None, "an optimizer, such as Adam(0.02), in place of Adagrad")
    phrases: bool = _setting(False, bool, "pairs that keep together become one word: new_york")
    phrase_rounds: int | None = _setting(
        None, int, "2 gives longer phrases, such as new_york_city (default: 1)", Range(1, 10)
    )
    phrase_threshold: float | None = _setting(
        None, float, "the score that a pair must pass (default: by the text's size)", Range(1e-12)
    )
    subwords: bool = _setting(False, bool, "learn n-grams too, and so answer for unseen words")
    start: str | None = _setting(None, str, "a run or a vector file to begin from, with its words")

    def __new__(cls, *_: Any, **names: Any) -> Settings:
        check_arguments(names)  # before __init__ can refuse one of gensim's with no advice
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is None and each.default is None:
                continue
            if each.metadata["choices"]:
                _check_choice(each.name, value, each.metadata["choices"])
            if each.metadata["range"]:
                _check_number(each.name, value, each.metadata["type"], each.metadata["range"])
                # A checkpoint's JSON takes Python's numbers, and not NumPy's.
                object.__setattr__(self, each.name, each.metadata["type"](value))
        if self.holdout == 0:
            object.__setattr__(self, "holdout", None)  # so that there is one way to store "off"
        checked_encoding(self.encoding)
        self.reading_options()  # This refuses those that do not go together.
        PhraseOptions(self.phrases, self.phrase_rounds, self.phrase_threshold)  # And so does this.
        _check_subwords(self.subwords, self.model)
        if self.optimizer is not None:
            _check_optimizer(self.optimizer)

    def for_reading(self) -> dict[str, Any]:
        """The arguments of `read_corpus`."""
        return {name: getattr(self, name) for name in READING}

    def reading_options(self) -> ReadingOptions:
        names = [each.name for each in fields(ReadingOptions)]
        return ReadingOptions(**{name: getattr(self, name) for name in names})


def _check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value in choices or (name in PARTS and callable(value)):
        return
    message = f"`{name}` is one of {', '.join(choices)}, not {value!r:.60}"
    if name in HOW_TO_GIVE and not isinstance(value, str):
        message = HOW_TO_GIVE[name]
    raise InputError(message)


def _check_number(name: str, value: Any, kind: type, limits: Range) -> None:
    right_kind = isinstance(value, Integral if kind is int else Real)
    if right_kind and limits.low <= value <= limits.high and value != math.inf:
        return
    noun = "whole number" if kind is int else "number"
    upper = "up" if limits.high == math.inf else f"to {limits.high:,}"
    raise InputError(f"`{name}` must be a {noun} from {limits.low} {upper}, not {value!r}")


def _check_subwords(subwords: Any, model: Any) -> None:
    if not isinstance(subwords, bool):
        raise InputError(f"`subwords` is True or False, not {subwords!r:.40}")
    if subwords and "embedding" not in inspect.signature(model_maker(model)).parameters:
        raise InputError(
            "with `subwords`, your own `model` is called as model(W_in, loss, embedding=layer), "
            "and must look its words up through that layer"
        )


def _check_optimizer(optimizer: Any) -> None:
    is_one = hasattr(optimizer, "update") and hasattr(optimizer, "lr")
    if not is_one or isinstance(optimizer, type):
        raise InputError(
            "`optimizer` is an object with `.lr` and `.update(params, grads)`, such as Adam(0.02)"
        )
