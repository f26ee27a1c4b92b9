"""Time loading, saving and querying vectors beside gensim, and check that the answers agree.

    python scripts/benchmarks/vectors.py VECTORS.bin QUESTIONS [PAIRS]
    python scripts/benchmarks/vectors.py VECTORS.bin QUESTIONS --words 1000000 --dim 300

`--words` and `--dim` cut the vectors down, or fill them up with random ones. Needs gensim as
docs/performance.md describes.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from subprocess import check_output

import numpy as np

from word2vec import WordVectors, evaluate

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks._processes import ask_gensim, peer_python
from benchmarks._quality import ANALOGY_WORDS
from benchmarks._timing import Timed, best_time

MOST_NUMBERS_AS_TEXT = 20_000_000  # gensim needs minutes for many more

# This runs in a process of its own, so that the peak counts the loading and nothing else.
PEAK_MEMORY_PROGRAM = r"""
import re, sys, word2vec
matrix_bytes = word2vec.WordVectors.load(sys.argv[1]).matrix.nbytes
status = open("/proc/self/status").read()
peak_bytes = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status).group(1))
print(f"peak memory of a process that loads them: {peak_bytes / matrix_bytes:.2f}x the matrix")
"""


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name}: {ours:.4f} s, gensim {theirs:.4f} s, {theirs / ours:.2f}x", flush=True)


def resized(vectors: WordVectors, size: int, dim: int) -> WordVectors:
    """The vectors, cut down or filled up with small random numbers."""
    matrix = np.random.default_rng(0).standard_normal((size, dim), np.float32)
    matrix *= 0.02
    kept = vectors.matrix[:size, :dim]
    kept_rows, kept_columns = kept.shape
    matrix[:kept_rows, :kept_columns] = kept
    added_words = [f"word#{i}" for i in range(kept_rows, size)]
    return WordVectors(vectors.words[:size] + added_words, matrix)


def compare_files(vectors: WordVectors, binary_file: str, scratch: str) -> None:
    text_rows = MOST_NUMBERS_AS_TEXT // vectors.matrix.shape[1]
    first_rows = WordVectors.load(binary_file, text_rows)
    jobs = {
        "load binary": lambda: WordVectors.load(binary_file),
        "save binary": lambda: vectors.save(f"{scratch}/copy.bin"),
        "save text": lambda: first_rows.save(f"{scratch}/copy.txt"),
        "load text": lambda: WordVectors.load(f"{scratch}/copy.txt"),
    }
    theirs = ask_gensim("files", vectors=binary_file, scratch=scratch, text_rows=text_rows)
    for name, job in jobs.items():
        report(name, best_time(job).seconds, theirs[name])
    print(f"  text files have {len(first_rows):,} rows")


def compare_neighbours(vectors: WordVectors, binary_file: str) -> None:
    query_count = 1000 if len(vectors) < 200_000 else 100  # Each query reads the whole matrix.
    words = vectors.words[:query_count]
    at_once = best_time(lambda: vectors.neighbours(words))
    one_by_one = best_time(lambda: [vectors.most_similar(word) for word in words])
    theirs = Timed(*ask_gensim("neighbours", vectors=binary_file, words=words))
    report(f"{len(words):,} neighbour queries at once", at_once.seconds, theirs.seconds)
    report(f"{len(words):,} neighbour queries one by one", one_by_one.seconds, theirs.seconds)
    agreements = 0
    for our_ranking, their_ranking in zip(one_by_one.result, theirs.result, strict=True):
        if [word for word, _ in our_ranking] == [word for word, _ in their_ranking]:
            agreements += 1
    print(f"  the same ten neighbours in the same order for {agreements:,}")


def compare_analogies(vectors: WordVectors, binary_file: str, questions: str) -> None:
    ours = best_time(lambda: evaluate(vectors, questions, ANALOGY_WORDS))
    arguments = {"vectors": binary_file, "questions": questions, "restrict": ANALOGY_WORDS}
    theirs = Timed(*ask_gensim("analogies", **arguments))
    report("analogy test", ours.seconds, theirs.seconds)
    print(f"  scores {ours.result['score']} and {theirs.result}")


def compare_word_pairs(vectors: WordVectors, binary_file: str, pairs: str) -> None:
    ours = evaluate(vectors, pairs)["score"]
    theirs = ask_gensim("word_pairs", vectors=binary_file, pairs=pairs)
    print(f"Spearman {ours:.6f} and {theirs:.6f}")


def compare_starts(binary_file: str, word: str) -> None:
    our_command = [sys.executable, "-m", "word2vec", "similar", binary_file, word]
    ours = best_time(lambda: check_output(our_command))
    theirs = best_time(lambda: check_output([peer_python("gensim"), "-c", "import gensim"]))
    report("`word2vec similar` against `import gensim`", ours.seconds, theirs.seconds)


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
        vectors = resized(source, size, dim)
        vectors.save(binary_file)
        compare_files(vectors, binary_file, scratch)
        compare_neighbours(vectors, binary_file)
        compare_analogies(vectors, binary_file, args.questions)
        if args.pairs:
            compare_word_pairs(vectors, binary_file, args.pairs)
        compare_starts(binary_file, vectors.words[0])
        if sys.platform == "linux":  # Only Linux has /proc.
            command = [sys.executable, "-c", PEAK_MEMORY_PROGRAM, binary_file]
            print(check_output(command, text=True), end="")


if __name__ == "__main__":
    main()
