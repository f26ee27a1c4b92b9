"""How good vectors are: on tests of words, on films, and on made-up lines with known roles."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from word2vec import WordVectors
from word2vec.evaluation import Analogies, Test, WordPairs
from word2vec.evaluation.word_pairs import spearman

ANALOGY_WORDS = 30_000  # analogies are asked and answered within the most frequent words
HELD_OUT_FILMS = 3
ROLES = ("subject", "verb", "object")
TOPICS = 20
WORDS_A_ROLE = 10  # in each topic


def percent(test: Test, vectors: WordVectors) -> float:
    """The percentage of analogies right, or Spearman's correlation times 100."""
    if test.kind == "analogies":
        result = test.score(vectors, ANALOGY_WORDS)
    else:
        result = test.score(vectors)
    return 100 * float(result["score"] or 0)


def words_of(test: Test) -> set[str]:
    if isinstance(test, WordPairs):
        return {word for pair in test.pairs for word in (pair.a, pair.b)}
    assert isinstance(test, Analogies)
    return {word for part in test.sections.values() for question in part for word in question}


def percent_with_unseen(test: Test, vectors: WordVectors) -> float:
    """As `percent`, but a word without a vector counts against the score.

    Its pairs get a cosine of 0, and its analogies are wrong. Answers come from the vocabulary,
    so only an analogy whose fourth word is not there is left out.
    """
    if isinstance(test, WordPairs):
        cosines = []
        for a, b, _ in test.pairs:
            has_both = vectors.can_answer(a) and vectors.can_answer(b)
            cosines.append(vectors.similarity(a, b) if has_both else 0.0)
        ratings = [pair.rating for pair in test.pairs]
        return 100 * (spearman(np.array(cosines), np.array(ratings)) or 0)
    assert isinstance(test, Analogies)
    result = test.score(vectors, len(vectors), unseen=vectors.lexicon.ngrams is not None)
    asked = sum(question.d in vectors for part in test.sections.values() for question in part)
    return 100 * int(result["correct"]) / asked


def film_histories(ratings: Path) -> list[list[str]]:
    """Each user's films in order of time, from MovieLens's ratings.csv."""
    rated = defaultdict(list)
    with ratings.open(newline="") as file:
        for row in csv.DictReader(file):
            rated[row["userId"]].append(row)
    histories = []
    for rows in rated.values():
        rows.sort(key=lambda row: int(row["timestamp"]))
        histories.append([row["movieId"] for row in rows])
    return histories


def films_found(histories: list[list[str]], vectors: WordVectors) -> float:
    """The percentage of users' last films that are among the 20 nearest to the 5 before.

    As in the tests of words, a film that is too rare to have a vector is left out.
    """
    found = 0
    asked = 0
    for films in histories:
        before = [film for film in films[:-HELD_OUT_FILMS][-5:] if film in vectors]
        last = [film for film in films[-HELD_OUT_FILMS:] if film in vectors]
        if before:
            nearest = dict(vectors.most_similar(before, topn=20))
            found += sum(film in nearest for film in last)
            asked += len(last)
    return 100 * found / asked


def role_lines(count: int = 100_000) -> list[list[str]]:
    """Lines such as "subject_4_1 verb_4_7 object_4_2", each from one topic."""
    rng = np.random.default_rng(0)
    lines = []
    for topic in rng.integers(TOPICS, size=count):
        lines.append([f"{role}_{topic}_{rng.integers(WORDS_A_ROLE)}" for role in ROLES])
    return lines


def roles_right(vectors: WordVectors) -> float:
    """The share of each word's nearest words that have its role and its topic."""
    right = []
    rankings = vectors.neighbours(vectors.words, WORDS_A_ROLE - 1)
    for word, ranking in zip(vectors.words, rankings, strict=True):
        role_and_topic = word.rpartition("_")[0]
        right += [other.rpartition("_")[0] == role_and_topic for other, _ in ranking]
    return float(np.mean(right))
