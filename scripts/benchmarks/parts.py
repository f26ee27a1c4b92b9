"""Time the parts: reading, workers, a large vocabulary, the matmul rate and the pictures.

    python scripts/benchmarks/parts.py CORPUS VECTORS

Needs `pip install ".[peers]"`, and gensim as docs/performance.md describes.
"""

import argparse
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from sklearn.manifold import TSNE, trustworthiness

from nplayers.tools.projection import tsne
from word2vec import Corpus, Run, Settings, WordVectors, read_corpus
from word2vec.plots import plot_loss, save_figure
from word2vec.vectors.word_vectors import unit_length

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks._processes import ask_gensim, write_tokenized
from benchmarks._steps import seconds_a_word, zipf_corpus
from benchmarks._timing import best_time


def median_seconds(job: Callable[[], object], tries: int = 3) -> float:
    return median(timeit.repeat(job, number=1, repeat=tries))


def time_reading(path: str, scratch: Path) -> None:
    tokenized = str(scratch / "text.txt")
    write_tokenized(read_corpus(path, min_count=1), Path(tokenized))
    ours = best_time(lambda: read_corpus(path), patience=10).seconds
    theirs = ask_gensim("count_words", text=tokenized)
    print(
        f"count and encode: {ours:.2f} s, gensim's vocabulary {theirs:.2f} s, {theirs / ours:.2f}x"
    )


def time_workers(corpus: Corpus) -> float:
    """Returns the seconds for each word with two workers."""
    tries_alone = []
    tries_with_two = []
    for _ in range(3):  # They take turns, because a machine's speed drifts.
        tries_alone.append(seconds_a_word(corpus, workers=1))
        tries_with_two.append(seconds_a_word(corpus, workers=2))
    alone = median(tries_alone)
    with_two = median(tries_with_two)
    print(
        f"a word: {alone * 1e6:.2f} µs alone, {with_two * 1e6:.2f} with two workers, "
        f"{alone / with_two:.2f}x"
    )
    return with_two


def time_products(corpus: Corpus, seconds_for_a_word: float) -> None:
    """How near training comes to the machine's rate on one large matrix product."""
    side = 2048
    square = np.ones((side, side), np.float32)
    peak_rate = 2 * side**3 / median_seconds(lambda: square @ square, tries=9)

    run = Run(Settings(), corpus.vocabulary)
    margin = run.recipe.margin or run.settings.window
    scores_a_word = run.recipe.centres + 2 * margin + run.settings.candidates
    # A score is in three products, one forward and two backward, each multiplying and adding.
    operations_a_word = scores_a_word * 3 * 2 * run.settings.dim
    rate = operations_a_word / seconds_for_a_word
    print(
        f"products: {rate / 1e9:.0f} GFLOP/s of the machine's {peak_rate / 1e9:.0f}, "
        f"{rate / peak_rate:.0%}"
    )


def time_large_vocabulary() -> None:
    small = seconds_a_word(zipf_corpus(70_000, length=10_000_000), sample=2e-5)
    large = seconds_a_word(zipf_corpus(1_000_000, length=10_000_000), sample=2e-5)
    print(f"a step at 1,000,000 words costs {large / small:.2f}x one at 70,000")


def time_loss_plot(scratch: Path) -> None:
    steps = np.arange(1, 1_000_001)
    epochs = np.ones_like(steps)
    other_columns = np.random.default_rng(0).random((4, len(steps)))
    rows = np.column_stack([steps, epochs, *other_columns])
    header = "step,epoch,loss,running,progress,seconds"
    np.savetxt(scratch / "loss.csv", rows, fmt="%.8g", delimiter=",", header=header, comments="")
    seconds = median_seconds(lambda: save_figure(plot_loss(scratch), scratch / "loss.png"))
    print(f"read and plot a million rows of loss: {seconds:.2f} s")


def time_tsne(vectors: WordVectors) -> None:
    points = unit_length(vectors.matrix[200:700])
    for name, project in (("ours", tsne), ("scikit-learn", TSNE(random_state=0).fit_transform)):
        start = time.perf_counter()
        projected = project(points)
        seconds = time.perf_counter() - start
        trust = trustworthiness(points, projected)
        print(f"500-word t-SNE, {name}: {seconds:.2f} s, trust {trust:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("vectors", help="for t-SNE")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_reading(args.corpus, Path(scratch))
        corpus = read_corpus(args.corpus)
        time_products(corpus, time_workers(corpus))
        time_large_vocabulary()
        time_loss_plot(Path(scratch))
        time_tsne(WordVectors.load(args.vectors))


if __name__ == "__main__":
    main()
