"""Subwords, phrases, more text and `embed`, measured beside gensim and fastText.

    python scripts/benchmarks/features.py wiki17m.txt --tests questions-words.txt \\
        msr-analogies.txt wordsim353.tsv men.txt rare-words.txt simlex999.txt \\
        --korean reviews.txt --korean-tests korean-analogies.txt korean-wordsim353.csv

Needs Linux or macOS, the `fasttext` program, and about an hour of a quiet machine.
docs/performance.md has the method, and says how to install gensim.
"""

import argparse
import shlex
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from word2vec import WordVectors, read_corpus
from word2vec.evaluation import load_test
from word2vec.text.phrase_learning import usual_threshold
from word2vec.text.phrases import phrase_of

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks import _processes as processes
from benchmarks._quality import percent, percent_with_unseen, words_of
from benchmarks._timing import Timed, best_time
from benchmarks.targets import TUNED, print_row

FASTTEXT = "sg=1 alpha=0.05 sample=1e-4"  # as near to the program's defaults as gensim comes
FIRST_WORDS = 15_000_000
SHORT_TEXTS = 100_000
MIN_COUNT = 5
NEW_WORDS_SHOWN = 12
PARTS = ("subwords", "fasttext", "korean", "phrases", "start", "embed", "tenfold")


class Medians:
    """A table of each job's medians over its seeds."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns
        self.runs: dict[str, list[Sequence[float]]] = defaultdict(list)

    def add(self, job: str, *figures: float) -> None:
        self.runs[job].append(figures)
        print(job, *(f"{figure:.2f}" for figure in figures), file=sys.stderr)

    def show(self) -> None:
        print_row("", "Seeds", *self.columns, header=True)
        for job, runs in self.runs.items():
            print_row(job, len(runs), *(f"{value:.2f}" for value in np.median(runs, axis=0)))


class Bench:
    """Each of PARTS is a method, which prints its own table."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.tests = [load_test(path) for path in args.tests]
        self.test_names = [Path(path).stem for path in args.tests]
        self.words = args.wiki.read_text("utf-8").split()

    def subwords(self) -> None:
        table = Medians("Seconds", "MB", *self.test_names, "Mean")
        for seed in self.args.seeds:
            table.add("ours", *self._figures(self._train(self.args.wiki, "--subwords", seed)))
            theirs = processes.train_gensim_subwords(self._wiki_in_lines, FASTTEXT, seed)
            table.add("gensim's FastText", *self._figures(theirs))
        table.show()

    def fasttext(self) -> None:
        """One seed, as the program needs a quarter of an hour."""
        table = Medians("Seconds", "MB", *self.test_names, "Mean")
        seed = self.args.seeds[0]
        table.add("fasttext", *self._figures(processes.train_fasttext(self._wiki_in_lines, seed)))
        table.show()

    def korean(self) -> None:
        tests = [load_test(path) for path in self.args.korean_tests]
        names = [Path(path).stem for path in self.args.korean_tests]
        asked = sorted(set().union(*map(words_of, tests)))
        tokenized = self._tokenized(self.args.korean)
        table = Medians("Seconds", *names, *(f"{name}, known words" for name in names))
        for seed in self.args.seeds:
            theirs = processes.train_gensim_subwords(tokenized, FASTTEXT, seed, asked)
            jobs = {
                "ours, subwords": self._train(self.args.korean, "--subwords", seed),
                "ours, without": self._train(self.args.korean, "", seed),
                "gensim's FastText": theirs,
            }
            for job, trained in jobs.items():
                with_unseen = [percent_with_unseen(test, trained.vectors) for test in tests]
                known = [percent(test, trained.vectors) for test in tests]
                table.add(job, trained.seconds, *with_unseen, *known)
        table.show()

    def phrases(self) -> None:
        text = self._wiki_in_lines
        ours = best_time(lambda: read_corpus(text, min_count=MIN_COUNT, phrases=True), 10)
        rule = {"min_count": MIN_COUNT, "threshold": usual_threshold(len(self.words))}
        theirs = Timed(*processes.ask_gensim("phrases", text=text, **rule))
        our_phrases = {phrase_of(*pair) for pair in ours.result.phrases.rounds[0]}
        _print_race("read, learn and join", ours.seconds, theirs.seconds)
        differing = our_phrases ^ set(theirs.result)
        print(f"{len(our_phrases):,} phrases, and {len(differing):,} that only one side has")
        trained = self._train(self.args.wiki, "--phrases")
        print(f"train --phrases: {trained.seconds:.1f} s, {trained.megabytes:.0f} MB")

    def start(self) -> None:
        first = self._written("first", [self.words[:FIRST_WORDS]])
        last = self._written("last", [self.words[FIRST_WORDS:]])
        texts = {"first": self._tokenized(first), "more": self._tokenized(last)}
        table = Medians("Seconds", "Mean before", "Mean after", "Change", "Change, old words")
        for seed in self.args.seeds:
            folder = self.scratch / f"first-{seed}"
            before = processes.train_ours(first, "", seed, keep=folder).vectors
            after = self._train(last, f"--start {shlex.quote(str(folder))}", seed)
            table.add("ours", after.seconds, *self._change(before, after.vectors))

            arguments = {"out": self.scratch, "seed": seed, "options": TUNED}
            seconds = processes.ask_gensim("update", **texts, **arguments)
            their_before = WordVectors.load(self.scratch / "before.bin")
            their_after = WordVectors.load(self.scratch / "after.bin")
            table.add("gensim's update", seconds, *self._change(their_before, their_after))
        table.show()
        new_words = after.vectors.words[len(before) :]
        print(f"\n{len(new_words):,} new words. The most frequent, and their nearest old words:")
        for word in new_words[:NEW_WORDS_SHOWN]:
            ours = _nearest(after.vectors, word, before.words)
            print(f"{word}: {ours}; gensim: {_nearest(their_after, word, before.words)}")

    def embed(self) -> None:
        vectors = WordVectors.load(self._wiki_run)
        file = self._written("short texts", self._short_texts)
        texts = file.read_text("utf-8").splitlines()
        ours = best_time(lambda: vectors.embed(texts), patience=10)
        arguments = {"vectors": self._wiki_run / "vectors.bin", "texts": file}
        theirs = Timed(*processes.ask_gensim("embed", **arguments))
        _print_race(f"embed {len(texts):,} texts", ours.seconds, theirs.seconds)
        difference = np.abs(ours.result[: len(theirs.result)] - theirs.result).max()
        print(f"the first rows differ by at most {difference:.1g}")
        print(f"the command: {self._embed_command(file).seconds:.2f} s")

    def tenfold(self) -> None:
        """Each text is repeated, so every word passes `min_count`, as a real text's rarer do."""
        print_row("", "Times the text", "Seconds", "MB", header=True)
        for times in (1, 10):
            wiki = self._written("wiki repeated", [self.words] * times)
            last = self._written("last repeated", [self.words[FIRST_WORDS:]] * times)
            texts = self._written(f"short texts {times}", self._short_texts * times)
            jobs = {
                "--subwords": wiki,
                # Otherwise the repeats would make a phrase of any two rare words that meet once.
                f"--phrases --min-count {times * MIN_COUNT}": wiki,
                f"--start {shlex.quote(str(self._wiki_run))}": last,
            }
            for options, text in jobs.items():
                seconds, megabytes, _ = self._train(text, options)
                print_row(options.split()[0], times, f"{seconds:.1f}", f"{megabytes:.0f}")
            seconds, megabytes = self._embed_command(texts)
            print_row("embed", times, f"{seconds:.1f}", f"{megabytes:.0f}")

    def _train(self, text: Path, options: str, seed: int = 1) -> processes.Trained:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))  # queries may still read the run's files
        return processes.train_ours(text, options, seed, keep=folder)

    def _embed_command(self, texts: Path) -> processes.Cost:
        files = [str(self._wiki_run), str(texts), "--out", f"{texts}.npy"]
        return processes.measure([sys.executable, "-m", "word2vec", "embed", *files])

    def _figures(self, trained: processes.Trained) -> list[float]:
        scores = [percent(test, trained.vectors) for test in self.tests]
        return [trained.seconds, trained.megabytes, *scores, float(np.mean(scores))]

    def _change(self, before: WordVectors, after: WordVectors) -> list[float]:
        """New words add questions, so the change is also given for the old words alone."""
        old_words = WordVectors(before.words, after[before.words])
        first, last, last_of_old = (
            float(np.mean([percent(test, vectors) for test in self.tests]))
            for vectors in (before, after, old_words)
        )
        return [first, last, last - first, last_of_old - first]

    @cached_property
    def _wiki_run(self) -> Path:
        processes.train_ours(self.args.wiki, "", seed=1, keep=self.scratch / "wiki")
        return self.scratch / "wiki"

    @cached_property
    def _wiki_in_lines(self) -> Path:
        return self._tokenized(self.args.wiki)

    @cached_property
    def _short_texts(self) -> list[list[str]]:
        ends = np.random.default_rng(0).integers(5, 26, SHORT_TEXTS).cumsum().tolist()
        return [self.words[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def _tokenized(self, text: Path) -> Path:
        path = self.scratch / f"{text.stem} for the peers.txt"
        processes.write_tokenized(read_corpus(text, min_count=1), path)
        return path

    def _written(self, name: str, lines: Iterable[list[str]]) -> Path:
        path = self.scratch / f"{name}.txt"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(line) + "\n" for line in lines)
        return path


def _nearest(vectors: WordVectors, word: str, among: list[str]) -> str:
    return ", ".join(other for other, _ in vectors.most_similar(word, topn=4, among=among))


def _print_race(job: str, ours: float, theirs: float) -> None:
    print(f"\n{job}: {ours:.2f} s, gensim {theirs:.2f} s, {theirs / ours:.1f}x")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("wiki", type=Path, help="about 17 million words on one line")
    parser.add_argument("--tests", nargs="+", required=True, help="the six tests")
    parser.add_argument("--korean", type=Path, help="a text; without it, that part is left out")
    parser.add_argument("--korean-tests", nargs="+", default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    return parser.parse_args()


def main(args: argparse.Namespace, scratch: Path) -> None:
    bench = Bench(args, scratch)
    for part in args.only:
        if part != "korean" or args.korean:
            getattr(bench, part)()
            sys.stdout.flush()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(parse_options(), Path(folder))
