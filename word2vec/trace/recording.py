"""Train a tiny model on one sentence, and keep what its layers and its optimizer computed."""

from dataclasses import dataclass, replace

import numpy as np

from nplayers import Adagrad, InputError, NegativeSamplingLoss, merge_shared
from nplayers.contract import Floats, Ids
from nplayers.losses.negative_sampling import NegativeSampling
from nplayers.tools.tracing import Call, trace
from word2vec.batches import band
from word2vec.text.corpus import read_corpus
from word2vec.trace.answers import Answer, read_answers
from word2vec.training.run import Run
from word2vec.training.settings import Settings

# A sampled loss depends on its candidates, so the whole sentence's is a mean over this many draws.
DRAWS = 20

# A step moves a weight by about the rate. This keeps every score far inside float32's range.
HIGHEST_RATE = 100


@dataclass
class Example:
    """One prediction: from the `given` words, whose vectors make `h`, to the `target`."""

    given: list[int]
    target: int
    h: Floats
    answers: list[Answer]
    loss: float
    dh: Floats


@dataclass
class Update:
    """What Adagrad did to one table. Each array has all the table's rows."""

    before: Floats
    gradient: Floats
    sums_before: Floats
    sums_after: Floats
    after: Floats


@dataclass
class Step:
    candidates: Ids | None
    passes: Call  # the model's, with those of its layers inside
    examples: list[Example]
    updates: dict[str, Update]  # of "W_in" and "W_out"
    loss_before: float  # the mean of the examples
    loss_after: float


class Recorder:
    """A model for one sentence. Each call of `step` trains it, and returns the numbers."""

    def __init__(self, tokens: list[str], settings: Settings) -> None:
        corpus = read_corpus([tokens], min_count=1)
        self.ids = corpus.ids[corpus.ids >= 0]  # a negative id marks the end of a line
        self.words = list(corpus.vocabulary.words)
        self.run = Run(replace(settings, sample=0), corpus.vocabulary)
        self.settings = self.run.settings
        if self.settings.lr > HIGHEST_RATE:
            raise InputError(f"a trace takes an `lr` of at most {HIGHEST_RATE}")
        if isinstance(self.run.loss, NegativeSamplingLoss):
            # Each candidate then counts once, as in the paper's formula.
            self.run.loss.rule = NegativeSampling(negatives=self.settings.candidates)

        self.optimizer = Adagrad(self.settings.lr, initial=1, per_row=True)
        self.rng = np.random.default_rng(self.settings.seed)
        self.tables = {"W_in": self.run.W_in, "W_out": self.run.W_out}
        for table in self.tables.values():
            table[...] = self.rng.uniform(-1, 1, table.shape).round(1)  # easy to multiply by hand

        self.row_names = {"W_in": self.words, "W_out": self.words}
        self.has_tree = self.settings.loss == "hierarchical"
        if self.has_tree:
            self.row_names["W_out"] = [f"node {i}" for i in range(len(self.run.W_out))]

    def step(self, contexts: Ids, centres: Ids, summed: bool = False) -> Step:
        """Learn from these windows. contexts: (N, C)   centres: (N,)

        The gradients are those of the examples' mean loss, or of their total if `summed`.
        """
        model = self.run.model
        candidates = self.run.sampler.draw(rng=self.rng) if self.run.sampler else None
        if self.settings.model == "cbow":
            given = contexts
        else:
            given = centres.repeat(contexts.shape[1])[:, None]

        dout = len(given) if summed else None
        passes = trace(model, contexts, centres, candidates, dout=dout)
        examples = self._examples(given, passes.inner[-1], candidates)
        updates = self._update()
        loss_after = model.forward(contexts, centres, candidates)
        return Step(candidates, passes, examples, updates, passes.output, loss_after)

    def sentence_loss(self) -> float:
        """The mean loss of all the sentence's examples, with the same candidates at every call."""
        rng = np.random.default_rng([self.settings.seed, DRAWS])
        candidates = self.run.sampler.draw(DRAWS, rng=rng) if self.run.sampler else None
        # The whole sentence is one tile, with a copy for each draw.
        tiles = np.tile(self.ids, (DRAWS, 1))
        in_window = band(len(self.ids), self.settings.window, margin=0) > 0
        weights = np.tile(in_window.astype(np.float32), (DRAWS, 1, 1))
        return float(self.run.model.forward(tiles, tiles, candidates, weights))

    def _examples(self, given: Ids, loss: Call, candidates: Ids | None) -> list[Example]:
        answers = read_answers(loss)
        h, targets, *_ = loss.arguments
        h = h.reshape(len(given), -1)
        dh = loss.dinput.reshape(h.shape)
        examples = []
        for i, target in enumerate(targets.ravel().tolist()):
            # A loss layer returns only a mean, so it is asked again about this example alone.
            own_loss = loss.layer.forward(h[[i]], np.array([target]), candidates)
            examples.append(Example(given[i].tolist(), target, h[i], answers[i], own_loss, dh[i]))
        return examples

    def _update(self) -> dict[str, Update]:
        params, grads = merge_shared(self.run.model.params, self.run.model.grads)
        updates = {}
        for name, param, grad in zip(self.tables, params, grads, strict=True):
            [sums] = self.optimizer.memory_of(param).state
            before = param.copy()
            sums_before = sums.flatten()
            self.optimizer.update_one(param, grad)
            updates[name] = Update(
                before, np.array(grad), sums_before, sums.flatten(), param.copy()
            )
        return updates
