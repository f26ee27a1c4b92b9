"""Time the parts: reading, workers, a large vocabulary, the matmul rate and the pictures.

Needs `pip install ".[peers]"`.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec
from sklearn.manifold import TSNE, trustworthiness

from nplayers.tools.projection import tsne
from word2vec import WordVectors, read_corpus
from word2vec.plots import plot_loss, save_figure
from word2vec.training.settings import TUNINGS
from word2vec.vectors.word_vectors import unit_length

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks import _gensim
from benchmarks._steps import seconds_a_word, zipf_corpus


def timed(job: Callable[[], Any], tries: int = 3) -> tuple[float, Any]:
    """The median time, and the result."""
    seconds = []
    for _ in range(tries):
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds)), result


def main(args: argparse.Namespace, folder: str) -> None:
    _gensim.prepare(args.corpus, f"{folder}/text.txt", "utf-8", "")
    ours, corpus = timed(partial(read_corpus, args.corpus))
    theirs, _ = timed(lambda: Word2Vec().build_vocab(corpus_file=f"{folder}/text.txt"))
    print(
        f"count and encode: {ours:.2f} s, gensim's vocabulary {theirs:.2f} s, {theirs / ours:.2f}x"
    )

    one, two = np.median(
        [[seconds_a_word(corpus, workers=n) for n in (1, 2)] for _ in range(3)], axis=0
    )
    print(f"a word: {one * 1e6:.2f} µs alone, {two * 1e6:.2f} with two workers, {one / two:.2f}x")

    square = np.ones((2048, 2048), np.float32)
    peak = 2 * 2048**3 / timed(lambda: square @ square, 9)[0]
    tuning = TUNINGS["skip-gram", "sampled-softmax"]
    rate = 3 * 2 * 100 * (tuning.centres + 10 + tuning.candidates) / two  # three products a step
    print(
        f"products: {rate / 1e9:.0f} GFLOP/s of the machine's {peak / 1e9:.0f}, {rate / peak:.0%}"
    )

    small, large = (
        seconds_a_word(zipf_corpus(V, 10_000_000), sample=2e-5) for V in (70_000, 1_000_000)
    )
    print(f"a step at 1,000,000 words costs {large / small:.2f}x one at 70,000")

    steps = np.arange(1, 1_000_001)
    rows = np.column_stack(
        [steps, steps * 0 + 1, *np.random.default_rng(0).random((4, len(steps)))]
    )
    header = "step,epoch,loss,running,progress,seconds"
    np.savetxt(f"{folder}/loss.csv", rows, "%.8g", ",", header=header, comments="")
    seconds, _ = timed(lambda: save_figure(plot_loss(folder), f"{folder}/loss.png"))
    print(f"read and plot a million rows of loss: {seconds:.2f} s")

    x = unit_length(WordVectors.load(args.vectors).matrix[200:700])
    for name, project in (("ours", tsne), ("scikit-learn", TSNE(random_state=0).fit_transform)):
        seconds, y = timed(partial(project, x), 1)
        print(f"500-word t-SNE, {name}: {seconds:.2f} s, trust {trustworthiness(x, y):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("vectors", help="for t-SNE")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), scratch)
