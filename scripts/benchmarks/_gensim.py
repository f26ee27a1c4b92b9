"""gensim's side of each benchmark, as a process that imports nothing of the product.

    python _gensim.py JOB ARGUMENTS.json

gensim has no build for our Python, so this runs under an older one. It prints its result as JSON.
"""

import json
import os
import sys
from ast import literal_eval
from pathlib import Path
from typing import Any

from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.phrases import Phrases

sys.path.append(str(Path(__file__).resolve().parent.parent))  # to import from scripts/

from benchmarks._timing import Timed, best_time


def train(text: str, out: str, seed: int, options: str) -> None:
    _save(_trained(Word2Vec, text, seed, options).wv, Path(out, "vectors.bin"))


def train_subwords(text: str, out: str, seed: int, options: str, asked: list[str]) -> None:
    """Also writes the vectors of those `asked` words that the vocabulary lacks."""
    wv = _trained(FastText, text, seed, options).wv
    _save(wv, Path(out, "vectors.bin"))
    unseen = [word for word in asked if word not in wv.key_to_index]
    if unseen:
        composed = KeyedVectors(wv.vector_size)
        composed.add_vectors(unseen, wv[unseen])
        _save(composed, Path(out, "unseen.bin"))


def update(first: str, more: str, out: str, seed: int, options: str) -> float:
    """Writes the vectors before and after more text, and returns the seconds of the update."""
    model = _trained(Word2Vec, first, seed, options)
    _save(model.wv, Path(out, "before.bin"))

    def train_on() -> None:
        model.build_vocab(corpus_file=more, update=True)
        model.train(corpus_file=more, total_words=model.corpus_total_words, epochs=model.epochs)
        _save(model.wv, Path(out, "after.bin"))

    return best_time(train_on, patience=0).seconds


def count_words(text: str) -> float:
    return best_time(lambda: Word2Vec().build_vocab(corpus_file=text), patience=10).seconds


def phrases(text: str, min_count: int, threshold: float) -> Timed:
    """Reads the text, learns its phrases and joins them. The result is the phrases."""

    def learn_and_join() -> list[str]:
        with open(text, encoding="utf-8") as file:
            lines = [line.split() for line in file]
        frozen = Phrases(lines, min_count, threshold, scoring=_word2phrase_score).freeze()
        for line in lines:
            frozen[line]
        return list(frozen.phrasegrams)

    return best_time(learn_and_join)


def _word2phrase_score(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """gensim's "default" score has the size of its table in place of the number of words."""
    return (bigram_count - min_count) * corpus_word_count / (worda_count * wordb_count)


def embed(vectors: str, texts: str) -> Timed:
    """The result is the first few rows."""
    wv = KeyedVectors.load_word2vec_format(vectors, binary=True)
    lines = Path(texts).read_text("utf-8").splitlines()
    timed = best_time(lambda: [wv.get_mean_vector(line.split()) for line in lines], patience=10)
    return Timed(timed.seconds, [row.tolist() for row in timed.result[:100]])


def files(vectors: str, scratch: str, text_rows: int) -> dict[str, float]:
    load = KeyedVectors.load_word2vec_format
    loading = best_time(lambda: load(vectors, binary=True))
    first_rows = load(vectors, binary=True, limit=text_rows)
    copy = str(Path(scratch, "copy"))
    return {
        "load binary": loading.seconds,
        "save binary": best_time(lambda: _save(loading.result, Path(copy))).seconds,
        "save text": best_time(lambda: first_rows.save_word2vec_format(copy)).seconds,
        "load text": best_time(lambda: load(copy)).seconds,
    }


def neighbours(vectors: str, words: list[str]) -> Timed:
    wv = KeyedVectors.load_word2vec_format(vectors, binary=True)
    return best_time(lambda: [wv.most_similar(word) for word in words])


def analogies(vectors: str, questions: str, restrict: int) -> Timed:
    wv = KeyedVectors.load_word2vec_format(vectors, binary=True)
    return best_time(lambda: wv.evaluate_word_analogies(questions, restrict)[0])


def word_pairs(vectors: str, pairs: str) -> float:
    wv = KeyedVectors.load_word2vec_format(vectors, binary=True)
    _, spearman, _ = wv.evaluate_word_pairs(pairs)
    return float(spearman.statistic)


def _trained(kind: Any, text: str, seed: int, options: str) -> Any:
    """`options` reads as "sg=0 alpha=0.05"."""
    settings = {}
    for option in options.split():
        name, value = option.split("=")
        settings[name] = literal_eval(value)
    return kind(corpus_file=text, workers=os.cpu_count(), seed=seed, **settings)


def _save(wv: KeyedVectors, path: Path) -> None:
    wv.save_word2vec_format(str(path), binary=True)


if __name__ == "__main__":
    job, arguments = sys.argv[1:]
    print(json.dumps(globals()[job](**json.loads(Path(arguments).read_text()))))
