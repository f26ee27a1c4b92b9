"""Time loading, saving and querying vectors beside gensim, and check that the answers agree.

    python scripts/benchmarks/vectors.py VECTORS.bin QUESTIONS [PAIRS]
    python scripts/benchmarks/vectors.py VECTORS.bin QUESTIONS --words 1000000 --dim 300

`--words` and `--dim` cut the vectors down, or fill them up with random ones.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from word2vec import WordVectors, evaluate

MOST_NUMBERS_AS_TEXT = 20_000_000  # gensim needs minutes for many more

# This runs in a process of its own, so that the peak counts the loading and nothing else.
PEAK_MEMORY_PROGRAM = r"""
import re, sys, word2vec
matrix_bytes = word2vec.WordVectors.load(sys.argv[1]).matrix.nbytes
status = open("/proc/self/status").read()
peak_bytes = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status).group(1))
print(f"peak memory of a process that loads them: {peak_bytes / matrix_bytes:.2f}x the matrix")
"""


def best_time(job: Callable[[], Any]) -> tuple[float, Any]:
    """The best of up to five tries, as many as fit in two seconds, and the job's result."""
    tries: list[float] = []
    while len(tries) < 5 and sum(tries) < 2:
        start = time.perf_counter()
        result = job()
        tries.append(time.perf_counter() - start)
    return min(tries), result


def compare(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> tuple[Any, Any]:
    """Print the times of our job and gensim's, and return their results."""
    our_seconds, our_result = best_time(ours)
    their_seconds, their_result = best_time(theirs)
    ratio = their_seconds / our_seconds
    print(f"{name}: {our_seconds:.4f} s, gensim {their_seconds:.4f} s, {ratio:.2f}x", flush=True)
    return our_result, their_result


def resized(vectors: WordVectors, size: int, dim: int) -> WordVectors:
    """The vectors, cut down or filled up with small random numbers."""
    matrix = np.random.default_rng(0).standard_normal((size, dim), np.float32)
    matrix *= 0.02
    kept = vectors.matrix[:size, :dim]
    kept_rows, kept_columns = kept.shape
    matrix[:kept_rows, :kept_columns] = kept
    added_words = [f"word#{i}" for i in range(kept_rows, size)]
    return WordVectors(vectors.words[:size] + added_words, matrix)


def run_python(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], text=True)


def compare_binary_files(binary_file: str) -> tuple[WordVectors, KeyedVectors]:
    """Returns the vectors as each side loaded them."""
    ours, theirs = compare(
        "load binary",
        lambda: WordVectors.load(binary_file),
        lambda: KeyedVectors.load_word2vec_format(binary_file, binary=True),
    )
    compare(
        "save binary",
        lambda: ours.save(binary_file),
        lambda: theirs.save_word2vec_format(binary_file, binary=True),
    )
    return ours, theirs


def compare_text_files(binary_file: str, text_file: str, most_rows: int) -> None:
    ours = WordVectors.load(binary_file, most_rows)
    theirs = KeyedVectors.load_word2vec_format(binary_file, binary=True, limit=most_rows)
    compare(
        f"save text, {len(ours):,} rows",
        lambda: ours.save(text_file),
        lambda: theirs.save_word2vec_format(text_file),
    )
    compare(
        f"load text, {len(ours):,} rows",
        lambda: WordVectors.load(text_file),
        lambda: KeyedVectors.load_word2vec_format(text_file),
    )


def compare_neighbours(ours: WordVectors, theirs: KeyedVectors) -> None:
    query_count = 1000 if len(ours) < 200_000 else 100  # Each query reads the whole matrix.
    words = ours.words[:query_count]
    compare(
        f"{len(words):,} neighbour queries at once",
        lambda: ours.neighbours(words),
        lambda: [theirs.most_similar(word) for word in words],
    )
    our_rankings, their_rankings = compare(
        f"{len(words):,} neighbour queries one by one",
        lambda: [ours.most_similar(word) for word in words],
        lambda: [theirs.most_similar(word) for word in words],
    )
    agreements = 0
    for our_ranking, their_ranking in zip(our_rankings, their_rankings, strict=True):
        if [word for word, _ in our_ranking] == [word for word, _ in their_ranking]:
            agreements += 1
    print(f"  the same ten neighbours in the same order for {agreements:,}")


def compare_analogies(ours: WordVectors, theirs: KeyedVectors, questions: str) -> None:
    our_result, (their_score, _) = compare(
        "analogy test",
        lambda: evaluate(ours, questions, 30_000),
        lambda: theirs.evaluate_word_analogies(questions, 30_000),
    )
    print(f"  scores {our_result['score']} and {their_score}")


def compare_word_pairs(ours: WordVectors, theirs: KeyedVectors, pairs: str) -> None:
    our_score = evaluate(ours, pairs)["score"]
    _, their_spearman, _ = theirs.evaluate_word_pairs(pairs)
    print(f"Spearman {our_score:.6f} and {their_spearman.statistic:.6f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("vectors")
    parser.add_argument("questions")
    parser.add_argument("pairs", nargs="?")
    parser.add_argument("--words", type=int)
    parser.add_argument("--dim", type=int)
    args = parser.parse_args()

    source = WordVectors.load(args.vectors)
    size = args.words or len(source)
    dim = args.dim or source.matrix.shape[1]
    print(f"{size:,} x {dim}")

    with tempfile.TemporaryDirectory() as scratch:
        binary_file = f"{scratch}/vectors.bin"
        resized(source, size, dim).save(binary_file)
        ours, theirs = compare_binary_files(binary_file)
        compare_text_files(binary_file, f"{scratch}/vectors.txt", MOST_NUMBERS_AS_TEXT // dim)
        compare_neighbours(ours, theirs)
        compare_analogies(ours, theirs, args.questions)
        if args.pairs:
            compare_word_pairs(ours, theirs, args.pairs)
        compare(
            "`word2vec similar` against `import gensim`",
            lambda: run_python("-m", "word2vec", "similar", binary_file, ours.words[0]),
            lambda: run_python("-c", "import gensim"),
        )
        if sys.platform == "linux":  # Only Linux has /proc.
            print(run_python("-c", PEAK_MEMORY_PROGRAM, binary_file), end="")


if __name__ == "__main__":
    main()
