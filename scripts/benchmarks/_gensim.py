"""The three child processes of training.py. The timed one imports nothing of ours."""

import json
import os
import sys
from ast import literal_eval
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec


def prepare(source: str, text: str, encoding: str, join: str, *tests: str) -> None:
    from word2vec import read_corpus
    from word2vec.evaluation import load_test

    for test in tests:
        load_test(test)  # fail now, not after the training
    corpus = read_corpus(source, min_count=1, encoding=encoding, join_lines=bool(join))
    words = np.array(corpus.vocabulary.words, object)
    with open(text, "w", encoding="utf-8") as file:
        for line in np.split(corpus.ids, np.flatnonzero(corpus.ids < 0) + 1):
            for start in range(0, len(line) - 1, 1000):
                file.write(" ".join(words[line[:-1][start : start + 1000]]) + "\n")


def train(text: str, out: str, seed: str, options: str) -> None:
    pairs = (option.split("=") for option in options.replace(",", " ").split())
    settings = {name: literal_eval(value) for name, value in pairs}
    model = Word2Vec(corpus_file=text, workers=os.cpu_count(), seed=int(seed), **settings)
    os.makedirs(out, exist_ok=True)
    model.wv.save_word2vec_format(f"{out}/vectors.bin", binary=True)
    shares = model.wv.expandos["count"] * (model.wv.expandos["sample_int"] / 2**32)
    extra = {"output": model.syn1 if model.hs else model.syn1neg, "shares": shares}
    if model.hs and model.sg:
        extra["output"] = 0
    elif model.hs:
        nodes, codes = model.wv.expandos["point"], model.wv.expandos["code"]
        extra |= {"nodes": np.concatenate(nodes), "codes": np.concatenate(codes)}
        extra["lengths"] = [len(path) for path in nodes]
    np.savez(f"{out}/extra.npz", **extra)


def score(out: str, questions: str, *pairs: str) -> None:
    from word2vec.text.datasets import locate

    def scores(vectors: KeyedVectors) -> dict[str, float]:
        found = {"analogies": vectors.evaluate_word_analogies(str(locate(questions)), 30_000)[0]}
        return found | {
            Path(p).stem: vectors.evaluate_word_pairs(str(locate(p)))[1][0] for p in pairs
        }

    vectors = KeyedVectors.load_word2vec_format(f"{out}/vectors.bin", binary=True)
    results = {"": scores(vectors)}
    if (extra := Path(out, "extra.npz")).exists():  # gensim's vectors, treated as we treat ours
        with np.load(extra) as saved:
            output = saved["output"]
            if "nodes" in saved:  # half the signed sum along each word's path
                signed = output[saved["nodes"]] * (0.5 - saved["codes"].astype(np.float32))[:, None]
                output = np.add.reduceat(signed, saved["lengths"].cumsum() - saved["lengths"])
            vectors.vectors += output
            vectors.vectors -= np.average(vectors.vectors, 0, saved["shares"]).astype(np.float32)
        vectors.fill_norms(force=True)
        results[" (exported as ours are)"] = scores(vectors)
        extra.unlink()
    print(json.dumps(results))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
