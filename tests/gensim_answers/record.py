"""Record gensim's own answers beside this file, each with its question, for the tests to compare.

gensim 4.4 has no build for Python 3.14 or later, so this needs an older Python:

    python3.13 -m venv gensim-venv
    gensim-venv/bin/pip install gensim
    gensim-venv/bin/python tests/gensim_answers/record.py

It imports nothing of ours, so no answer can share a fault with the code that it checks.
A topic's arrays go into a .npz file, and the rest into a .json file.
"""

import gzip
import inspect
import json
import tempfile
from pathlib import Path

import gensim
import numpy as np
from gensim.models import FastText, KeyedVectors, Phrases, Word2Vec

HERE = Path(__file__).parent


def save(topic, **values):
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    if arrays:
        np.savez_compressed(HERE / f"{topic}.npz", allow_pickle=False, **arrays)
    rest = {name: value for name, value in values.items() if name not in arrays}
    entries = [
        f"{json.dumps(name)}: {json.dumps(value, default=float)}"
        for name, value in ({"gensim": gensim.__version__} | rest).items()
    ]
    # A line for each entry, so that a diff shows which of them changed.
    (HERE / f"{topic}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n", "utf-8")


def keyed_vectors(matrix, words=None):
    """Unless they are given, the words are w0, w1 and so on."""
    wv = KeyedVectors(matrix.shape[1])
    wv.add_vectors(words or [f"w{i}" for i in range(len(matrix))], matrix.astype(np.float32))
    return wv


def record_queries(rng):
    # Whole numbers keep the file small, with words enough for our way of ranking a long list.
    matrix = np.round(10 * rng.normal(size=(6000, 12))).astype(np.int8)
    wv = keyed_vectors(matrix)
    neighbours = {word: wv.most_similar(word, topn=11) for word in wv.index_to_key[:40]}
    for ranking in neighbours.values():
        gaps = -np.diff([cosine for _, cosine in ranking])
        assert gaps.min() > 1e-6, "rounding could change this order: take another seed"
    question = {"positive": ["w2", "w3"], "negative": ["w1"]}
    save(
        "queries",
        matrix=matrix,
        neighbours={word: ranking[:10] for word, ranking in neighbours.items()},
        question=question,
        by_adding=wv.most_similar(**question),
        by_multiplying=wv.most_similar_cosmul(**question),
        near_vector_of_w5=wv.most_similar([wv["w5"]]),
        near_w99_in_first_50=wv.most_similar("w99", restrict_vocab=50),
        odd_one_of_first_5=wv.doesnt_match(wv.index_to_key[:5]),
        similarity_of_w1_and_w2=wv.similarity("w1", "w2"),
    )


def record_weights(rng):
    wv = keyed_vectors(rng.normal(size=(300, 12)))
    weights = {"w1": 2, "w2": -0.5, "w3": 0}
    unit = wv.get_vector("w9", norm=True)  # gensim scales words to length 1, but not vectors.
    question = ["w1", ("w2", 0.3), (unit, 2)], ["w3", ("w4", -0.7)]
    save(
        "weights",
        matrix=wv.vectors,
        weights=weights,
        by_weights=wv.most_similar(list(weights.items())),
        unit=unit,
        by_mixed_terms=wv.most_similar(*question),
    )


def record_means(rng):
    """Many short texts and a long one. A quarter of their words have no vector."""
    wv = keyed_vectors(rng.normal(size=(300, 4)))
    lengths = [*rng.integers(1, 6, 1100), 2000]
    texts = [[f"w{i}" for i in rng.integers(400, size=length)] for length in lengths]
    save(
        "means",
        matrix=wv.vectors,
        texts=[" ".join(text) for text in texts],
        of_unit_vectors=np.array([wv.get_mean_vector(text, None, True) for text in texts]),
        of_plain_vectors=np.array([wv.get_mean_vector(text, None, False) for text in texts]),
    )


def record_scores(rng):
    # Every seventh word is the one before it with a capital.
    words = [f"W{i - 1}" if i % 7 == 6 else f"w{i}" for i in range(60)]
    wv = keyed_vectors(rng.normal(size=(60, 5)), words)
    # Of two spellings gensim always takes the first, and we do so if neither matches exactly.
    lower_case = [word for word in words if word.islower()]

    analogies = ": all\n"
    for i in range(300):
        a, b, c = rng.choice(lower_case, 3, replace=False)
        answer, _ = wv.most_similar([b, c], [a])[i % 2]  # The second best makes half of them fail.
        analogies += f"{a} {b} {c} {answer}\n"
    pairs = ""
    for _ in range(99):
        a, b = rng.choice(lower_case, 2, replace=False)
        pairs += f"{a}\t{b}\t{rng.integers(5)}\n"

    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "analogies").write_text(analogies)
        Path(folder, "pairs").write_text(pairs)
        for restrict in (40, 300):
            accuracy, _ = wv.evaluate_word_analogies(f"{folder}/analogies", restrict)
            _, spearman, _ = wv.evaluate_word_pairs(f"{folder}/pairs", restrict_vocab=restrict)
            scores[restrict] = {"analogies": accuracy, "pairs": spearman.statistic}
    save("scores", words=words, matrix=wv.vectors, analogies=analogies, pairs=pairs, scores=scores)


def word2phrase_score(
    worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count
):
    """gensim's own "default" has the size of its table in place of the number of words."""
    return (bigram_count - min_count) * corpus_word_count / (worda_count * wordb_count)


def record_phrases(rng):
    """Common and rare words, among which stand phrases and runs of one word."""
    # gensim counts the word new_york and the pair in one place, so no word here has a "_".
    pieces = [f"w{rank}" for rank in range(200)]
    pieces[5:10] = ["new york", "new york city", "ha ha ha", "ha ha", "big apple pie"]
    pieces[40:43] = ["york", "ha", "apple"]
    weights = 1 / np.arange(1, len(pieces) + 1)
    chances = weights / weights.sum()
    lines = [" ".join(rng.choice(pieces, rng.integers(12), p=chances)) for _ in range(600)]

    options = {"min_count": 3, "threshold": 3}
    phrases = Phrases([line.split() for line in lines], scoring=word2phrase_score, **options)
    joined = [" ".join(phrases[line.split()]) for line in lines]
    save("phrases", lines=lines, scores=phrases.export_phrases(), joined=joined, **options)


def our_layout(words, matrix, binary):
    """The bytes that we write. Unlike gensim's, a binary row has a line end, and text 9 digits."""
    data = f"{len(words)} {matrix.shape[1]}\n".encode()
    for word, row in zip(words, matrix, strict=True):
        numbers = row.tobytes() if binary else " ".join(f"{x:.8e}" for x in row).encode()
        data += word.replace(" ", "␣").encode() + b" " + numbers + b"\n"
    return data


def record_files(rng):
    """Files that gensim wrote, and what it reads in files that the tests require us to write."""
    words = ["café", "whole milk", "a b c", "10", *(f"w{i}" for i in range(46))]
    matrix = rng.normal(size=(50, 12)).astype(np.float32)
    matrix[0, :4] = [0, -1, 1e-7, 3e20]  # gensim writes the last two with an exponent

    words_read = {}
    for suffix in ("bin", "txt", "txt.gz"):
        binary = suffix == "bin"
        data = our_layout(words, matrix, binary)
        ours = HERE / f"ours.{suffix}"
        ours.write_bytes(gzip.compress(data, mtime=0) if suffix == "txt.gz" else data)
        wv = KeyedVectors.load_word2vec_format(str(ours), binary=binary)
        assert wv.vectors.tobytes() == matrix.tobytes()
        words_read[suffix] = wv.index_to_key
        wv.save_word2vec_format(str(HERE / f"theirs.{suffix}"), binary=binary)
    save("files", words=words, matrix=matrix, words_read=words_read)


def record_names():
    takers = (Word2Vec, FastText, Phrases, Word2Vec.build_vocab)
    arguments = {name for each in takers for name in inspect.signature(each).parameters}
    model = Word2Vec([["a", "b"]] * 5, epochs=1)
    save(
        "names",
        arguments=sorted(arguments),
        of_model=[name for name in dir(model) if not name.startswith("_")],
        of_vectors=[name for name in dir(model.wv) if not name.startswith("_")],
    )


def record_advice(rng):
    """What each name that docs/gensim.md translates gives in gensim."""
    wv = keyed_vectors(rng.normal(size=(300, 12)))
    words = ["w2", "w3", "w4", "w5"]
    two_texts = [words, ["w6", "w7"]]
    positive, negative = ["w1", "w2"], ["w3"]
    given = {"word": "w1", "a": "w1", "b": "w2", "words": words, "texts": [words]}
    given |= {"two_texts": two_texts, "positive": positive, "negative": negative}
    save(
        "advice",
        matrix=wv.vectors,
        given=given,
        vector=wv["w7"],
        key_to_index=wv.key_to_index,
        index_to_key=wv.index_to_key,
        vector_size=wv.vector_size,
        get_index=wv.get_index("w1"),
        has_index_for=wv.has_index_for("w1"),
        get_vector=wv.get_vector("w1"),
        doesnt_match=wv.doesnt_match(words),
        most_similar_to_given=wv.most_similar_to_given("w1", words),
        get_mean_vector=wv.get_mean_vector(words),
        distance=wv.distance("w1", "w2"),
        n_similarity=wv.n_similarity(*two_texts),
        similar_by_word=wv.similar_by_word("w1"),
        similar_by_vector=wv.similar_by_vector(wv["w7"]),
        most_similar_cosmul=wv.most_similar_cosmul(positive, negative),
    )


if __name__ == "__main__":
    record_names()
    # Each has a generator of its own, so a change to one topic leaves the others as they are.
    record_queries(np.random.default_rng(0))
    record_weights(np.random.default_rng(0))
    record_means(np.random.default_rng(0))
    record_scores(np.random.default_rng(0))
    record_phrases(np.random.default_rng(0))
    record_files(np.random.default_rng(0))
    record_advice(np.random.default_rng(0))
