"""Time the text8 experiments beside TensorFlow and the TED model's step beside PyTorch.

Needs `pip install tensorflow-cpu torch`. Only the training loops are timed. Ours include
making the batches and drawing candidates; TensorFlow's batches are made beforehand.
"""

import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np

from nplayers import SGD, Adagrad, Trainer
from nplayers.team import one_blas_thread
from word2vec import CBOW, SkipGram, create_contexts_target, read_corpus
from word2vec.cli.console import Args
from word2vec.text.reading import read_text

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

import _text8
import train_cbow
import train_skip_gram
from train_ted_cbow import clean, make_model

from benchmarks._peers import pytorch_ted, tensorflow_text8


def text8(args: Args) -> None:
    corpus = _text8.read_text(args)
    for kind, examples in ((CBOW, train_cbow.examples), (SkipGram, train_skip_gram.examples)):
        W_in, loss, sampler = _text8.make_layers(args, len(corpus.vocabulary))
        step, _ = tensorflow_text8(W_in, loss.params[0], loss.params[1], kind is CBOW)
        stream = islice(_text8.batches(args, corpus.ids, examples, sampler, 0), args.steps)
        ready = [batch.inputs[:2] for batch in stream]
        start = time.perf_counter()
        losses = [step(*batch) for batch in ready]
        theirs = time.perf_counter() - start

        trainer = Trainer(kind(W_in, loss), Adagrad(args.lr, initial=0.1))
        stream = islice(_text8.batches(args, corpus.ids, examples, sampler, 0), args.steps)
        with one_blas_thread():
            trainer.fit_stream(stream, eval_interval=10_000)
        ours = trainer.position.seconds
        print(
            f"{kind.__name__}, {len(ready):,} steps: {ours:.1f} s, "
            f"TensorFlow {theirs:.1f} s, {theirs / ours:.2f}x"
        )
        for row in trainer.history[1:]:
            mean = np.mean(losses[: int(row["step"])], dtype=np.float64)
            print(
                f"  running loss at {row['step']:>7,}: {row['running']:.3f}, TensorFlow {mean:.3f}"
            )


def ted(args: Args) -> None:
    corpus = read_corpus([clean(read_text(args.corpus)[:1_000_000], 10_000)], min_count=1)
    contexts, target = (x[:2000] for x in create_contexts_target(corpus.ids[corpus.ids >= 0], 4))
    model = make_model(len(corpus.vocabulary), 8, 300, 512, np.random.default_rng(1))
    step, _ = pytorch_ted(model.params)
    trainer = Trainer(model, SGD(0.01))
    with one_blas_thread():
        trainer.fit(contexts, target, 1, batch_size=1, shuffle=False)
    start = time.perf_counter()
    for i in range(len(target)):
        step(contexts[i : i + 1], target[i : i + 1])
    ours, theirs = (
        1000 * s / len(target) for s in (trainer.position.seconds, time.perf_counter() - start)
    )
    print(f"TED model: {ours:.2f} ms a step, PyTorch {theirs:.2f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    parser = _text8.make_parser(__doc__)
    parser.add_argument("--steps", type=int, help="stop the text8 runs early (default: an epoch)")
    arguments = parser.parse_args()
    ted(arguments)
    text8(arguments)
