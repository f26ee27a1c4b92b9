"""Time any settings of ours and of gensim's on a corpus, and score the vectors that they write.

    python scripts/benchmarks/training.py CORPUS TEST ... --ours="--model cbow" --gensim "sg=0"

Needs Linux or macOS, and gensim as docs/performance.md describes. targets.py has the project's
own comparisons.
"""

import argparse
import shlex
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from word2vec import read_corpus
from word2vec.evaluation import load_test

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks._processes import train_gensim, train_ours, write_tokenized
from benchmarks._quality import percent


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("tests", nargs="+", help="analogies or word pairs")
    parser.add_argument("--ours", action="append", help='options of `word2vec train`, or "none"')
    parser.add_argument("--gensim", action="append", help='arguments of Word2Vec, or "none"')
    parser.add_argument("--seeds", nargs="+", type=int, default=[1], help="to take the median of")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--join-lines", action="store_true", default=None)
    return parser.parse_args()


def main(args: argparse.Namespace, tokenized: Path) -> None:
    tests = [load_test(path) for path in args.tests]
    corpus = read_corpus(
        args.corpus, min_count=1, encoding=args.encoding, join_lines=args.join_lines
    )
    write_tokenized(corpus, tokenized)
    reading = f"--encoding {shlex.quote(args.encoding)}"
    if args.join_lines:
        reading += " --join-lines"
    jobs = [("ours", options) for options in args.ours or [""] if options != "none"]
    jobs += [("gensim", options) for options in args.gensim or ["sg=1"] if options != "none"]

    results = defaultdict(list)
    for seed in args.seeds:
        for tool, options in jobs:
            if tool == "ours":
                trained = train_ours(args.corpus, f"{reading} {options}", seed)
            else:
                trained = train_gensim(tokenized, options.replace(",", " "), seed)
            scores = {test.column: percent(test, trained.vectors) for test in tests}
            figures = {"seconds": trained.seconds, "MB": trained.megabytes}
            figures |= {"mean": sum(scores.values()) / len(scores), **scores}
            name = f"{tool} {options or 'defaults'}"
            results[name].append(figures)
            print(f"seed {seed}, {name}: {line(figures)}", file=sys.stderr)

    for name, runs in results.items():
        medians = {key: median(run[key] for run in runs) for key in runs[0]}
        print(f"{name}: {line(medians)}")


def line(figures: dict[str, float]) -> str:
    return ", ".join(f"{key} {value:.1f}" for key, value in figures.items())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(parse_options(), Path(scratch, "text.txt"))
