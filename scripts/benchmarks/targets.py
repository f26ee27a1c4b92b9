"""The project's targets for speed and quality, measured beside gensim and printed as tables.

    python scripts/benchmarks/targets.py wiki17m.txt --novels Holmes_Training_Data \\
        --ratings ratings.csv --tests questions-words.txt msr-analogies.txt wordsim353.tsv \\
        men.txt rare-words.txt simlex999.txt

Needs Linux or macOS, and about an hour and a half of a quiet machine. docs/performance.md has
the method, and says how to install gensim.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from word2vec import WordVectors, read_corpus
from word2vec.evaluation import load_test

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks import _quality
from benchmarks._processes import train_gensim, train_ours, write_tokenized

QUICK = "--sample 2.5e-5 --candidates 48 --batch 16384 --lr 0.3"
TUNED = "sg=0 alpha=0.05 sample=1e-4"
SKIP_GRAM = "sg=1"
TREE = "hs=1 negative=0"
NOVELS_ENCODING = "latin-1"  # a few of them are not UTF-8


class Job(NamedTuple):
    text: str
    tool: str
    options: str = ""


class Target(NamedTuple):
    """Our job must be `speed` times as fast as gensim's, with a mean `lead` points above it."""

    name: str
    text: str
    our_options: str
    gensim_options: str
    speed: float
    lead: float
    most_behind: float = np.inf  # on any one test

    @property
    def jobs(self) -> tuple[Job, Job]:
        return Job(self.text, "ours", self.our_options), Job(
            self.text, "gensim", self.gensim_options
        )


TARGETS = [
    Target("defaults, against tuned CBOW", "wiki", "", TUNED, 2.5, 2.5, most_behind=3),
    Target("the quick setting", "wiki", QUICK, TUNED, 3.5, 1.2),
    Target("CBOW", "wiki", "--model cbow", TUNED, 2, 0),
    Target("defaults, against skip-gram", "wiki", "", SKIP_GRAM, 1, 1.5, most_behind=3),
    Target("skip-gram, negative", "wiki", "--loss negative", SKIP_GRAM, 1, 0),
    Target("CBOW, negative", "wiki", "--model cbow --loss negative", "sg=0", 1, 0),
    Target("CBOW, tree", "wiki", "--model cbow --loss hierarchical", f"sg=0 {TREE}", 1, 0),
    Target("skip-gram, tree", "wiki", "--loss hierarchical", f"sg=1 {TREE}", 1, 0),
    Target("1M words", "1M words", "", SKIP_GRAM, 5, 0),
    Target("short lines", "short lines", "", SKIP_GRAM, 5, 0),
    Target("the novels", "novels", f"--encoding {NOVELS_ENCODING}", SKIP_GRAM, 5, 0),
]
LEAST_SCORES = {"films": 17.5, "roles": 0.99}
MOST_MEGABYTES = 300


class Bench:
    """Makes each text when it is first needed, and measures jobs on them."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.tests = [load_test(path) for path in args.tests]
        self.text = cache(self._make_text)
        self.tokenized = cache(self._make_tokenized)

    def measure(self, job: Job, seed: int) -> dict[str, Any]:
        if job.tool == "ours":
            trained = train_ours(self.text(job.text), job.options, seed)
        else:
            trained = train_gensim(self.tokenized(job.text), job.options, seed)
        scores = self._scores(job.text, trained.vectors)
        figures = {"seconds": trained.seconds, "MB": trained.megabytes, "scores": scores}
        return {"job": job, "seed": seed, "mean": sum(scores) / len(scores), **figures}

    def _scores(self, text: str, vectors: WordVectors) -> list[float]:
        if text == "films":
            return [_quality.films_found(_quality.film_histories(self.args.ratings), vectors)]
        if text == "roles":
            return [_quality.roles_right(vectors)]
        return [_quality.percent(test, vectors) for test in self.tests]

    def _make_text(self, name: str) -> Path:
        if name in ("wiki", "novels"):
            return Path(getattr(self.args, name))
        path = self.scratch / f"{name}.txt"
        with path.open("w", encoding="utf-8") as file:
            for line in self._lines_of(name):
                file.write(" ".join(line) + "\n")
        return path

    def _lines_of(self, name: str) -> Iterable[list[str]]:
        if name == "roles":
            return _quality.role_lines()
        if name == "films":
            histories = _quality.film_histories(self.args.ratings)
            return [films[: -_quality.HELD_OUT_FILMS] for films in histories]
        words = self.args.wiki.read_text("utf-8").split()
        if name == "1M words":
            return [words[:1_000_000]]
        ends = np.random.default_rng(0).integers(5, 16, len(words) // 5).cumsum().tolist()
        spans = zip([0, *ends], ends, strict=False)
        return (words[start:end] for start, end in spans if start < len(words))

    def _make_tokenized(self, name: str) -> Path:
        path = self.scratch / f"{name} for gensim.txt"
        encoding = NOVELS_ENCODING if name == "novels" else "utf-8"
        write_tokenized(read_corpus(self.text(name), min_count=1, encoding=encoding), path)
        return path


class Summary(NamedTuple):
    """A job's medians over its seeds."""

    seeds: int
    seconds: float
    megabytes: float
    mean: float
    scores: list[float]


def summarise(records: list[dict[str, Any]]) -> dict[Job, Summary]:
    by_job = defaultdict(list)
    for record in records:
        by_job[Job(*record["job"])].append(record)
    summaries = {}
    for job, runs in by_job.items():
        seconds, megabytes, mean = (
            median(r[key] for r in runs) for key in ("seconds", "MB", "mean")
        )
        scores = np.median([run["scores"] for run in runs], axis=0).tolist()
        summaries[job] = Summary(len(runs), seconds, megabytes, mean, scores)
    return summaries


def print_row(*cells: object, header: bool = False) -> None:
    if header:
        print()
    print("| " + " | ".join(map(str, cells)) + " |")
    if header:
        print("|---" * len(cells) + "|")


def print_jobs(results: dict[Job, Summary], tests: list[str]) -> None:
    print_row("Text", "Tool", "Seeds", "Seconds", "MB", *tests, "Mean", header=True)
    for job, result in results.items():
        if job.text not in LEAST_SCORES:
            tool = f"{job.tool} `{job.options}`" if job.options else job.tool
            cost = f"{result.seconds:.1f}", f"{result.megabytes:.0f}"
            scores = [f"{score:.1f}" for score in (*result.scores, result.mean)]
            print_row(job.text, tool, result.seeds, *cost, *scores)


def print_targets(results: dict[Job, Summary]) -> None:
    print_row("", "Target", "Measured", "Met", header=True)
    for target in TARGETS:
        if all(job in results for job in target.jobs):
            print_row(target.name, *compare(target, *(results[job] for job in target.jobs)))
    for text, least in LEAST_SCORES.items():
        if Job(text, "ours") in results:
            score = results[Job(text, "ours")].mean
            print_row(text, f"at least {least}", f"{score:.3g}", verdict(score >= least))
    if Job("wiki", "ours") in results:
        peak = results[Job("wiki", "ours")].megabytes
        wanted = f"at most {MOST_MEGABYTES} MB"
        print_row("peak memory", wanted, f"{peak:.0f} MB", verdict(peak <= MOST_MEGABYTES))


def compare(target: Target, ours: Summary, theirs: Summary) -> tuple[str, str, str]:
    """What was wanted, what was measured, and whether that is enough."""
    speed = theirs.seconds / ours.seconds
    lead = ours.mean - theirs.mean
    worst = min(np.subtract(ours.scores, theirs.scores))
    wanted = f"{target.speed:g}x, mean {target.lead:+g}"
    if target.most_behind < np.inf:
        wanted += f", worst test {-target.most_behind:+g}"
    measured = f"{speed:.2f}x, mean {lead:+.2f}, worst test {worst:+.1f}"
    met = speed >= target.speed and lead >= target.lead and worst >= -target.most_behind
    return wanted, measured, verdict(met)


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("wiki", type=Path, help="about 17 million words on one line")
    parser.add_argument("--tests", nargs="+", required=True, help="the six tests")
    parser.add_argument("--novels", type=Path, help="a folder; without it, that row is left out")
    parser.add_argument("--ratings", type=Path, help="MovieLens's ratings.csv; likewise")
    parser.add_argument("--seeds", nargs="*", type=int, default=[1, 2, 3])
    parser.add_argument("--only", nargs="+", metavar="NAME", help="measure only these targets")
    parser.add_argument("--log", type=Path, help="keep each result here, and skip those it holds")
    return parser.parse_args()


def jobs_for(args: argparse.Namespace) -> list[Job]:
    by_name = {target.name: list(target.jobs) for target in TARGETS}
    by_name |= {text: [Job(text, "ours")] for text in LEAST_SCORES}
    missing = {"novels": not args.novels, "films": not args.ratings}
    jobs = [job for name in args.only or by_name for job in by_name[name]]
    return [job for job in dict.fromkeys(jobs) if not missing.get(job.text)]


def main(args: argparse.Namespace, scratch: Path) -> None:
    bench = Bench(args, scratch)
    log = args.log or scratch / "log"
    log.touch()
    records = [json.loads(line) for line in log.read_text().splitlines()]
    done = {(Job(*record["job"]), record["seed"]) for record in records}
    for seed in args.seeds:
        for job in jobs_for(args):
            if (job, seed) not in done:
                records.append(bench.measure(job, seed))
                print(records[-1], file=sys.stderr)
                with log.open("a") as file:
                    print(json.dumps(records[-1]), file=file)

    results = summarise(records)
    print_targets(results)
    print_jobs(results, [Path(path).stem for path in args.tests])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(parse_options(), Path(folder))
