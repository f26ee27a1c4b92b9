"""Time whole processes, ours and gensim's, one after the other, and score what they write.

    python scripts/benchmarks/training.py CORPUS QUESTIONS --ours "--model cbow" --gensim "sg=0"

Needs `pip install ".[peers]"`, and Linux or macOS. gensim gets its best: a worker a core, and
the text already tokenised in a file with lines of at most 1,000 words. It also does all the
scoring, from the `vectors.bin` that each process wrote.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

# Everything heavy runs in a child, because a child's peak memory counts its parent's.
HELPER = [sys.executable, str(Path(__file__).with_name("_gensim.py"))]


def measure(command: list[str]) -> dict[str, float]:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        if status:
            log.seek(0)
            sys.exit(log.read().strip().rpartition("\n")[2])
    return {
        "seconds": seconds,
        "MB": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("questions", help="analogies, scored within the 30,000 most frequent words")
    parser.add_argument("pairs", nargs="*", help="word pairs with tabs")
    parser.add_argument("--ours", action="append", help='options of `word2vec train`: --ours="..."')
    parser.add_argument("--gensim", action="append", help="arguments of Word2Vec (default: sg=1)")
    parser.add_argument("--seeds", nargs="+", default=["1"], help="report the median over these")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--join-lines", action="store_true")
    args = parser.parse_args()
    reading = ["--encoding", args.encoding, *["--join-lines"] * args.join_lines]
    jobs = [("ours", x) for x in args.ours or [""]] + [
        ("gensim", x) for x in args.gensim or ["sg=1"]
    ]
    jobs = [(tool, options) for tool, options in jobs if options != "none"]

    with tempfile.TemporaryDirectory() as scratch:
        text, out = f"{scratch}/text.txt", f"{scratch}/run"
        tests = [args.questions, *args.pairs]
        measure(
            [*HELPER, "prepare", args.corpus, text, args.encoding, "join" * args.join_lines, *tests]
        )
        results: dict[str, list[dict[str, float]]] = {}
        for seed in args.seeds:
            for tool, options in jobs:
                ours = [sys.executable, "-m", "word2vec", "train", args.corpus, "--out", out]
                ours += ["--overwrite", "--seed", seed, *reading, *shlex.split(options)]
                cost = measure(
                    ours if tool == "ours" else [*HELPER, "train", text, out, seed, options]
                )
                scores = json.loads(subprocess.check_output([*HELPER, "score", out, *tests]))
                for treatment, values in scores.items():
                    name = f"{tool} {options or 'defaults'}{treatment}"
                    results.setdefault(name, []).append(cost | values)
                    print(
                        f"seed {seed}, {name}: {line(cost | values)}", file=sys.stderr, flush=True
                    )

    medians = {
        name: {key: median(run[key] for run in runs) for key in runs[0]}
        for name, runs in results.items()
    }
    first = next(iter(medians.values()))["seconds"]
    for name, values in medians.items():
        print(f"{name}: {line(values)}, {values['seconds'] / first:.2f}x the first row's time")


def line(values: dict[str, float]) -> str:
    digits = {"seconds": 1, "MB": 0}
    return ", ".join(f"{key} {value:.{digits.get(key, 3)}f}" for key, value in values.items())


if __name__ == "__main__":
    main()
