"""The settings of a run, their limits, and the values chosen when the user gives none."""

import math
import os
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

from nplayers import InputError
from word2vec.text.reading import checked_encoding
from word2vec.text.tokenizers import TOKENIZERS
from word2vec.text.vocabulary import Vocabulary

MODELS = ("skip-gram", "cbow")
LOSSES = ("sampled-softmax", "negative", "hierarchical", "softmax")
READING = ("min_count", "max_vocab", "tokenizer", "encoding", "join_lines")
AUTO: Any = None  # chosen by `fitted_to`, once the corpus is known
MOST_SCORES = 10**10  # words × vocabulary, for a full softmax


class Tuning(NamedTuple):
    """What trains one model with one loss well. The loss is summed over a step."""

    lr: float
    output_rate: float  # the output table's share of the learning rate
    accumulator: float  # where Adagrad's starts
    epochs: int  # on 17 million words
    candidates: int = 0
    centres: int = 30  # in a tile
    group: int = 4  # tiles that share their candidates
    batch: int = 8192  # at most
    share: int = 2048  # the fewest centres of a step that repay another worker
    both_tables: bool = True  # whether adding the output vectors improves the exported ones


TUNINGS = {
    ("skip-gram", "sampled-softmax"): Tuning(0.25, 1.0, 1.0, 2, candidates=48),
    ("skip-gram", "negative"): Tuning(0.25, 1.0, 1.0, 4, candidates=48),
    ("skip-gram", "hierarchical"): Tuning(
        0.3, 1.0, 1.0, 2, group=1, batch=2048, share=512, both_tables=False
    ),
    ("skip-gram", "softmax"): Tuning(0.25, 1.0, 1.0, 2, group=1, batch=1024, share=256),
    ("cbow", "sampled-softmax"): Tuning(0.5, 0.7, 0.5, 2, candidates=48),
    ("cbow", "negative"): Tuning(0.6, 0.4, 0.3, 3, candidates=48),
    ("cbow", "hierarchical"): Tuning(0.7, 0.8, 0.3, 2, group=1, batch=4096, share=512),
    ("cbow", "softmax"): Tuning(0.5, 0.4, 0.3, 2, group=1, batch=1024, share=256),
}


def _setting(default: Any, kind: type, help: str, span: Any = None, choices: Any = None) -> Any:
    about = {"type": kind, "help": help, "span": span, "choices": choices}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Settings:
    """Each is an argument of `train` and an option of `word2vec train`."""

    model: str = _setting(MODELS[0], str, "what predicts what", choices=MODELS)
    loss: str = _setting(LOSSES[0], str, "how a prediction is scored", choices=LOSSES)
    dim: int = _setting(100, int, "numbers in a vector", (1, 10_000))
    window: int = _setting(5, int, "context words on each side", (1, 100))
    epochs: int = _setting(AUTO, int, "passes over the text", (1, 1_000_000))
    sample: float = _setting(AUTO, float, "thin out words above this share; 0 keeps all", (0, 1))
    lr: float = _setting(
        AUTO, float, "the learning rate, which falls to 0 from half way", (1e-12, math.inf)
    )
    candidates: int = _setting(AUTO, int, "wrong answers for a sampled loss", (1, 10_000))
    batch: int = _setting(AUTO, int, "centre words in a step", (1, 1 << 17))
    workers: int = _setting(AUTO, int, "threads that share a step", (1, 256))
    seed: int = _setting(1, int, "for all random draws", (0, 2**63))
    min_count: int = _setting(5, int, "drop words that occur less often", (1, math.inf))
    max_vocab: int | None = _setting(None, int, "keep only the most frequent words", (2, math.inf))
    tokenizer: str = _setting("words", str, "whitespace changes nothing", choices=(*TOKENIZERS,))
    encoding: str = _setting("utf-8", str, "of the corpus's files")
    join_lines: bool = _setting(False, bool, "windows cross line ends, and stop at blank lines")

    def __post_init__(self) -> None:
        for each in fields(self):
            value, about = getattr(self, each.name), each.metadata
            option = "--" + each.name.replace("_", "-")
            if about["choices"] and value not in about["choices"]:
                raise InputError(f"{option} is one of {', '.join(about['choices'])}, not {value!r}")
            if about["span"] and not (value is None and each.default is None):
                (low, high), whole = about["span"], about["type"] is int
                fits = isinstance(value, Integral if whole else Real) and low <= value <= high
                if not fits or value == math.inf:
                    top = "up" if high == math.inf else f"to {high:,}"
                    kind = "whole number" if whole else "number"
                    raise InputError(f"{option} must be a {kind} from {low} {top}, not {value!r}")
                object.__setattr__(self, each.name, about["type"](value))  # not NumPy's kind
        checked_encoding(self.encoding)

    @property
    def tuning(self) -> Tuning:
        return TUNINGS[self.model, self.loss]

    def for_reading(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in READING}

    def fitted_to(self, vocabulary: Vocabulary) -> Self:
        """These settings with every automatic value filled in.

        A smaller text gets more epochs, smaller steps and milder subsampling.
        """
        words, tuning = int(vocabulary.counts.sum()), self.tuning
        batch = min(tuning.batch, max(32, 2 ** int(math.log2(words / 100))))
        sample = max(2e-5, 0.09 * words**-0.5, 0.5 / len(vocabulary))
        chosen = {
            "epochs": max(tuning.epochs, round(2 * (3e6 / words) ** 0.4)),
            "sample": float(f"{sample:.1g}") if words > 1000 else 0.0,
            "lr": tuning.lr,
            "candidates": tuning.candidates or 1,
            "batch": batch,
            "workers": max(1, min(_cores(), (self.batch or batch) // tuning.share)),
        }
        return replace(self, **{k: v for k, v in chosen.items() if getattr(self, k) is AUTO})

    def check_size(self, vocabulary: Vocabulary) -> None:
        """Refuse a job that is too small to train, or too large for this loss or machine."""
        V, words = len(vocabulary), int(vocabulary.counts.sum())
        if V < 2:
            raise InputError(
                f"only one word occurs {self.min_count} times or more, and vectors need two: "
                "lower --min-count, or add text"
            )
        if self.loss == "softmax" and V * words > MOST_SCORES:
            raise InputError(
                f"a full softmax would score all {V:,} words for each of {words:,}: use --loss "
                f"sampled-softmax, or a --max-vocab of at most {MOST_SCORES // words:,}"
            )
        # Two tables and the exported vectors, and a few copies of what one step touches.
        scored = {"softmax": V, "hierarchical": 25 * (30 + 2 * self.window)}.get(self.loss)
        step = self.batch * (scored or self.candidates + 2 * self.window) * 8
        step += self.batch * self.dim * (150 if self.loss == "hierarchical" else 20)
        if (needed := 4 * (3 * V * self.dim + step)) > (memory := _memory()):
            raise InputError(
                f"{V:,} words of {self.dim:,} dimensions need about {needed / 1e9:.1f} GB, and "
                f"there are {memory / 1e9:.1f}: lower --dim, --max-vocab or --batch"
            )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _memory() -> float:
    """The machine's memory in bytes, where Python can tell."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
