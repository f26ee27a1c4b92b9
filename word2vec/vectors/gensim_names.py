"""Errors that give our name for one of gensim's. docs/gensim.md has the same names in tables.

They are not aliases, because few of them mean quite the same: a rate that suits gensim's SGD
would be far too small for Adagrad.
"""

from collections.abc import Iterable

from nplayers import InputError

# What to do in place of each argument of gensim's Word2Vec, FastText and Phrases.
ARGUMENTS = {
    "sentences": "give the corpus first, with no name",
    "corpus_file": "give the corpus first, with no name",
    "vector_size": "use `dim`",
    "size": "use `dim`",
    "iter": "use `epochs`",
    "sg": 'use `model="skip-gram"` or `model="cbow"`',
    "hs": 'use `loss="hierarchical"`',
    "negative": 'use `loss="negative"`',
    "alpha": "use `lr` or leave it out (the rate is Adagrad's, about ten times gensim's)",
    "max_final_vocab": "use `max_vocab`",
    "max_vocab_size": "use `max_vocab`",
    "batch_words": "use `batch`",
    "callbacks": "give train a Callback as watch=",
    "min_n": "use `subwords=True` (the n-grams' lengths are fixed)",
    "max_n": "use `subwords=True` (the n-grams' lengths are fixed)",
    "threshold": "use `phrases=True`, and maybe `phrase_threshold` (on another scale)",
    "update": "use `start`",
    "min_alpha": "we have none (the rate falls to 0)",
    "ns_exponent": "we have none (the power is 0.75)",
    "cbow_mean": "we have none (CBOW takes the mean)",
    "shrink_windows": "we have none (nearer words always weigh more)",
    "compute_loss": "we have none (the loss is always recorded)",
    "sorted_vocab": "we have none (frequent words always come first)",
    "bucket": "we have none (n-grams are not hashed)",
    "hashfxn": "we have none (the seed alone decides the first weights)",
    "scoring": "we have none (phrases have word2phrase's score)",
    "connector_words": "we have none",
    "word_ngrams": "we have none",
    "trim_rule": "we have none",
    "null_word": "we have none",
    "comment": "we have none",
}

# What to write in place of each attribute of gensim's KeyedVectors.
VECTORS_ATTRIBUTES = {
    "key_to_index": "vectors.ids",
    "vocab": "vectors.ids",
    "index_to_key": "vectors.words",
    "index2word": "vectors.words",
    "vectors": "vectors.matrix",
    "vector_size": "vectors.matrix.shape[1]",
    "get_index": "vectors.id_of(word)",
    "has_index_for": "word in vectors",
    "get_vector": "vectors[word]",
    "get_mean_vector": "vectors.embed(texts)",
    "similar_by_word": "vectors.most_similar(word)",
    "similar_by_key": "vectors.most_similar(word)",
    "similar_by_vector": "vectors.most_similar(vector)",
    "most_similar_cosmul": 'vectors.most_similar(positive, negative, method="mul")',
    "most_similar_to_given": "vectors.most_similar(word, among=words)",
    "doesnt_match": "vectors.odd_one_out(words)",
    "distance": "1 - vectors.similarity(a, b)",
    "n_similarity": "vectors.similarity(*vectors.embed(two_texts, pre_normalize=False))",
    "evaluate_word_analogies": "evaluate(vectors, path)",
    "evaluate_word_pairs": "evaluate(vectors, path)",
    "save_word2vec_format": "vectors.save(path)",
    "load_word2vec_format": "WordVectors.load(path)",
}

# And of gensim's Word2Vec.
RUN_ATTRIBUTES = {
    "wv": "run.vectors",
    "vector_size": "run.settings.dim",
    "build_vocab": "train(text), or train(more_text, start=run)",
    "train": "train(text), or train(more_text, start=run)",
    "predict_output_word": "run.predict(words)",
    "get_latest_training_loss": 'run.history[-1]["running"]',
    "syn1neg": 'run.table("output").matrix',
    "get_vecattr": "run.vocabulary.counts",
}


class GensimArgumentError(InputError, TypeError):
    """It is also a TypeError, as Python's own error for an unknown argument is."""


def check_arguments(names: Iterable[str]) -> None:
    """Refuse those of these arguments that are gensim's, all in one line."""
    advice = [f"for `{name}`, {ARGUMENTS[name]}" for name in names if name in ARGUMENTS]
    if advice:
        raise GensimArgumentError(f"gensim's names differ from ours: {'; '.join(advice)}")


def no_attribute(owner: object, name: str) -> AttributeError:
    """The error for `__getattr__` of a Run or a WordVectors to raise."""
    message = f"{type(owner).__name__!r} object has no attribute {name!r}"
    # Both classes import this module, so it can know them only by name.
    is_run = any(each.__name__ == "Run" for each in type(owner).__mro__)
    ours = _for_run(name) if is_run else _for_vectors(name)
    if ours:
        message += f", which is gensim's name: use {ours}"
    return AttributeError(message)


def _for_run(name: str) -> str | None:
    """Before its release 4, gensim's model also answered for its vectors."""
    if name in RUN_ATTRIBUTES:
        return RUN_ATTRIBUTES[name]
    if name in ("most_similar", "similarity"):
        return f"run.vectors.{name}"
    if name in VECTORS_ATTRIBUTES:
        return f"{VECTORS_ATTRIBUTES[name]}, where vectors is run.vectors"
    return None


def _for_vectors(name: str) -> str | None:
    if name == "wv":
        return "the vectors themselves"
    if name in VECTORS_ATTRIBUTES:
        return VECTORS_ATTRIBUTES[name]
    if name in RUN_ATTRIBUTES:
        return f"{RUN_ATTRIBUTES[name]}, where run is what train returns"
    return None
