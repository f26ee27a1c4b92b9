"""Several runs side by side: how their settings differ, and how they score on the same words."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.comparison.entries import Entry, Source, read_entry
from word2vec.comparison.losses import why_incomparable
from word2vec.comparison.shared_words import narrowed, shared_words
from word2vec.comparison.table import Comparison
from word2vec.evaluation import SentenceCompletion, Test, load_test
from word2vec.evaluation.columns import Choice
from word2vec.evaluation.common import RESTRICT
from word2vec.evaluation.lookup import Lookup, check_restrict
from word2vec.vectors.word_vectors import WordVectors

__all__ = ["Comparison", "compare"]


def compare(
    runs: Source | Iterable[Source] | Mapping[Any, Source],
    tests: PathLike | Iterable[PathLike] = (),
    restrict: int = RESTRICT,
    *,
    columns: Choice | None = None,
    test_encoding: str = "utf-8",
    encoding: str = "utf-8",
    errors: str = "strict",
    report: Callable[[str], None] = lambda name: None,
) -> Comparison:
    """One table for runs' folders, vector files, Runs and WordVectors. A dict gives them names.

    The tests use only the words that are among the first `restrict` of every run, both as
    questions and as answers. `encoding` and `errors` are for vector files. `report` is given
    each run's name as its scoring begins.
    """
    check_restrict(restrict)
    named_tests = _load_tests(tests, test_encoding, columns)
    entries = [read_entry(name, source, encoding, errors) for name, source in _named(runs)]
    if not entries:
        raise InputError("give at least one run to compare")

    caution = _why_losses_differ(entries)
    comparison = Comparison(
        runs=list(map(_row, entries, _differing_settings(entries), strict=True)),
        tests=[],
        shared_words=None,
        losses_comparable=caution is None,
        notes=[_unfinished(entry) for entry in entries if not entry.finished],
    )
    if caution:
        comparison.notes.append(f"no loss is shown, as {caution}")
    if any("corpus" in row["settings"] for row in comparison.runs):
        comparison.notes.append("runs with one corpus number had the same text and vocabulary")
    if named_tests:
        _add_scores(comparison, entries, named_tests, restrict, report)
        _add_means(comparison)
    return comparison


def _named(runs: Any) -> list[tuple[str, Source]]:
    if isinstance(runs, Mapping):
        return [(str(name), source) for name, source in runs.items()]
    is_one = isinstance(runs, str | WordVectors) or not isinstance(runs, Iterable)
    named = []
    for number, source in enumerate([runs] if is_one else runs, start=1):
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else f"run {number}"
        named.append((name, source))
    return named


def _load_tests(
    paths: PathLike | Iterable[PathLike], encoding: str, columns: Choice | None
) -> dict[str, Test]:
    """Each test under its file's name, or under its whole path where names are alike."""
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    stems = [Path(file).stem for file in files]
    tests = {}
    for file, stem in zip(files, stems, strict=True):
        name = stem if stems.count(stem) == 1 else os.fspath(file)
        tests[name] = load_test(file, encoding, columns)
    return tests


def _differing_settings(entries: list[Entry]) -> list[dict[str, Any]]:
    """Each entry's values of the settings that have more than one. Some entries record few."""
    corpus_numbers: dict[str, int] = {}
    all_settings = []
    for entry in entries:
        settings = dict(entry.settings)
        if entry.corpus is not None:
            settings["corpus"] = corpus_numbers.setdefault(entry.corpus, len(corpus_numbers) + 1)
        all_settings.append(settings)

    def differs(name: str, value: Any) -> bool:
        return any(other.get(name, value) != value for other in all_settings)

    return [
        {name: value for name, value in settings.items() if differs(name, value)}
        for settings in all_settings
    ]


def _row(entry: Entry, settings: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": entry.name,
        "settings": settings,
        "words": entry.words,
        "finished": entry.finished,
        "seconds": entry.last("seconds"),
        "loss": entry.last("running"),  # the last epoch's mean, as one row's is mostly noise
        "holdout": entry.last("holdout"),
        "scores": {},
        "mean": None,
    }


def _unfinished(entry: Entry) -> str:
    progress = entry.last("progress") or 0
    note = f"{entry.name} is unfinished, at {progress:.2f} of {entry.settings['epochs']} epochs"
    return note if entry.load_vectors else f"{note}, and has no vectors to score yet"


def _why_losses_differ(entries: list[Entry]) -> str | None:
    trained = [entry.trained for entry in entries if entry.trained and entry.history]
    if len(trained) < 2:
        return None
    return why_incomparable(trained)


def _add_scores(
    comparison: Comparison,
    entries: list[Entry],
    tests: dict[str, Test],
    restrict: int,
    report: Callable[[str], None],
) -> None:
    loaders = [entry.load_vectors for entry in entries if entry.load_vectors]
    if not loaders:
        raise InputError("no run is finished, so there are no vectors for the tests to score")
    shared = shared_words((load() for load in loaders), restrict)
    if not shared:
        raise InputError(f"the runs have no word in common among their first {restrict:,}")

    for entry, row in zip(entries, comparison.runs, strict=True):
        row["scores"] = dict.fromkeys(tests)
        if entry.load_vectors:
            report(entry.name)
            ids = Lookup(narrowed(entry.load_vectors(), shared, restrict), restrict)
            results = {name: test.score_in(ids) for name, test in tests.items()}
            row["scores"] = {name: result["score"] for name, result in results.items()}

    # Every run has answered the same questions, so the last one's counts are those of all.
    for name, result in results.items():
        about = {key: result[key] for key in ("file", "kind", "answered", "total")}
        comparison.tests.append({"name": name} | about)
    comparison.shared_words = len(shared)
    comparison.notes.append(
        f"scores are out of 100, on the {len(shared):,} words that all the runs have "
        f"among their first {restrict:,}"
    )
    if any(isinstance(test, SentenceCompletion) for test in tests.values()):
        comparison.notes.append("sentences are completed by cosine, which needs no model")


def _add_means(comparison: Comparison) -> None:
    """All the means are over the same tests: those that some run has a score for."""
    names = []
    for test in comparison.tests:
        name = test["name"]
        if any(row["scores"][name] is not None for row in comparison.runs):
            names.append(name)
        else:
            comparison.notes.append(f"{name} has too few answers for a score, and is in no mean")
    for row in comparison.runs:
        scores = [row["scores"][name] for name in names]
        if scores and None not in scores:
            row["mean"] = fmean(scores)
