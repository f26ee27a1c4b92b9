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
from functools import partial
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from word2vec import WordVectors, evaluate

MOST_TEXT = 20_000_000  # numbers in the text file; gensim needs minutes for many more
PEAK = """import re, sys, word2vec
size = word2vec.WordVectors.load(sys.argv[1]).matrix.nbytes
peak = 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(f"peak memory of a process that loads them: {peak / size:.2f}x the matrix")"""


def compare(name: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> list[Any]:
    """The best of up to five tries each, as many as fit in two seconds."""
    results, seconds = [], []
    for job in (ours, theirs):
        tries: list[float] = []
        while len(tries) < 5 and sum(tries) < 2:
            start = time.perf_counter()
            result = job()
            tries.append(time.perf_counter() - start)
        results.append(result)
        seconds.append(min(tries))
    print(
        f"{name}: {seconds[0]:.4f} s, gensim {seconds[1]:.4f} s, {seconds[1] / seconds[0]:.2f}x",
        flush=True,
    )
    return results


def resized(vectors: WordVectors, size: int, dim: int) -> WordVectors:
    matrix = np.random.default_rng(0).standard_normal((size, dim), np.float32)
    matrix *= 0.02
    real = vectors.matrix[:size, :dim]
    matrix[: len(real), : real.shape[1]] = real
    return WordVectors(vectors.words[:size] + [f"word#{i}" for i in range(len(real), size)], matrix)


def python(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], text=True)


def main(args: argparse.Namespace, folder: str) -> None:
    source, load = WordVectors.load(args.vectors), KeyedVectors.load_word2vec_format
    source = resized(source, args.words or len(source), args.dim or source.matrix.shape[1])
    binary, text, rows = f"{folder}/v.bin", f"{folder}/v.txt", MOST_TEXT // source.matrix.shape[1]
    source.save(binary)
    print(f"{len(source):,} x {source.matrix.shape[1]}")

    ours, theirs = compare(
        "load binary", lambda: WordVectors.load(binary), lambda: load(binary, binary=True)
    )
    compare(
        "save binary",
        lambda: ours.save(binary),
        lambda: theirs.save_word2vec_format(binary, binary=True),
    )
    a, b = WordVectors.load(binary, rows), load(binary, binary=True, limit=rows)
    compare(
        f"save text, {len(a):,} rows", lambda: a.save(text), lambda: b.save_word2vec_format(text)
    )
    compare(f"load text, {len(a):,} rows", lambda: WordVectors.load(text), lambda: load(text))

    words = ours.words[: 1000 if len(ours) < 200_000 else 100]
    for name, job in (
        ("at once", ours.neighbours),
        ("one by one", lambda x: [*map(ours.most_similar, x)]),
    ):
        found = compare(
            f"{len(words):,} neighbour queries {name}",
            partial(job, words),
            lambda: [theirs.most_similar(word) for word in words],
        )
    same = sum([w for w, _ in x] == [w for w, _ in y] for x, y in zip(*found, strict=True))
    print(f"  the same ten neighbours in the same order for {same:,}")
    scores = compare(
        "analogy test",
        lambda: evaluate(ours, args.questions, 30_000)["score"],
        lambda: theirs.evaluate_word_analogies(args.questions, 30_000)[0],
    )
    print(f"  scores {scores[0]} and {scores[1]}")
    if args.pairs:
        theirs_score = theirs.evaluate_word_pairs(args.pairs)[1][0]
        print(f"Spearman {evaluate(ours, args.pairs)['score']:.6f} and {theirs_score:.6f}")
    compare(
        "`word2vec similar` against `import gensim`",
        lambda: python("-m", "word2vec", "similar", binary, words[0]),
        lambda: python("-c", "import gensim"),
    )
    if sys.platform == "linux":
        print(python("-c", PEAK, binary), end="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("vectors")
    parser.add_argument("questions")
    parser.add_argument("pairs", nargs="?")
    parser.add_argument("--words", type=int)
    parser.add_argument("--dim", type=int)
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), scratch)
