"""Training that begins from earlier vectors keeps their words, and adds the new text's."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nplayers import Adam, InputError
from word2vec import Run, WordVectors, read_corpus, train

ANIMALS = ["cat", "dog", "horse", "cow", "llama"]
COLOURS = ["red", "blue", "green", "pink", "mauve"]
LACKED = ["sheep", "white", "one", "six"]


@pytest.fixture(scope="module")
def more():
    """Two of the three topics, each with one new word and without some old ones."""
    rng = np.random.default_rng(1)
    return [rng.choice([ANIMALS, COLOURS][i % 2], 6).tolist() for i in range(80)]


@pytest.fixture(scope="module")
def old(run_folder):
    return WordVectors.load(run_folder)


def as_texts(lines):
    return [" ".join(line) for line in lines]


def unread():
    pytest.fail("the corpus was read")
    yield


def assert_goes_on(vectors, old, topics):
    assert vectors.words[: len(old)] == old.words
    assert sorted(vectors.words[len(old) :]) == ["llama", "mauve"]
    assert_array_equal(vectors[LACKED], old[LACKED])
    assert not np.array_equal(vectors["cat"], old["cat"])
    for word, topic in (("llama", topics[0]), ("mauve", topics[1])):
        assert {near for near, _ in vectors.most_similar(word, topn=6)} == set(topic)


@pytest.mark.parametrize("load", [Run.load, WordVectors.load])
def test_a_start_in_memory_is_kept_and_not_changed(load, run_folder, more, old, topics):
    start = load(run_folder)
    assert_goes_on(train(more, start=start).vectors, old, topics)
    vectors = start.export() if load == Run.load else start
    assert vectors.words == old.words
    assert_array_equal(vectors.matrix, old.matrix)


def test_the_command_starts_from_a_folder_and_leaves_it_alone(cli, run_folder, more, old, topics):
    before = {path: path.read_bytes() for path in run_folder.iterdir()}
    Path("more.txt").write_text("\n".join(as_texts(more)))
    result = cli("train", "more.txt", "--start", run_folder, "--out", "new")
    assert "8 of the 18 earlier words occur" in result.err and "2 words are new" in result.err
    assert_goes_on(WordVectors.load("new"), old, topics)
    assert_array_equal(Run.load("new").vectors.matrix, WordVectors.load("new").matrix)
    assert {path: path.read_bytes() for path in run_folder.iterdir()} == before


@pytest.mark.parametrize(("name", "scale"), [("a.txt", 1), ("a.bin", 100), ("a.npy", 0.01)])
def test_a_bare_file_keeps_its_cased_words_and_its_scale(name, scale, more, old, topics):
    start = WordVectors([*old.words, "Cat"], np.vstack([old.matrix, old["one"]]) * scale)
    start.save(name)
    vectors = train(more, start=name).vectors
    assert_array_equal(vectors["Cat"], start["Cat"])
    assert_goes_on(vectors, start, topics)


def test_a_few_lines_place_a_new_word_among_english():
    texts = ["The zork is a king, and the queen and prince of his kingdom obey the zork."] * 3
    vectors = train(texts=texts, start="english").vectors
    assert {"king", "queen", "prince"} & {word for word, _ in vectors.most_similar("zork", topn=3)}
    assert_array_equal(vectors["water"], WordVectors.load("english")["water"])


@pytest.mark.parametrize(
    "options",
    [
        {"model": "cbow"},
        {"loss": "negative"},
        {"loss": "hierarchical"},
        {"loss": "softmax"},
        {"model": "cbow", "loss": "hierarchical", "workers": 2},
        {"holdout": 0.2, "sample": 0},
        {"optimizer": Adam(0.01)},
    ],
    ids=lambda options: "-".join(options),
)
def test_other_settings(options, more, old, topics):
    assert_goes_on(train(more, start=old, **options).vectors, old, topics)


def test_a_corpus_is_left_as_it_was(more, old, topics):
    corpus = read_corpus(more)
    fingerprint = corpus.fingerprint()
    assert_goes_on(train(corpus, start=old).vectors, old, topics)
    assert corpus.fingerprint() == fingerprint


def test_an_old_word_counts_however_rare_and_a_new_one_needs_min_count(more, old):
    run = train([*more, ["goat", "yak", "cat"]], start=old, max_vocab=2)
    assert run.vocabulary.counts[run.vocabulary.ids["goat"]] == 1
    assert len(run.vectors) == len(old) + 2 and "yak" not in run.vectors


def test_words_that_the_text_lacks_are_not_predicted(more, old):
    assert {word for word, _ in train(more, start=old).predict("cat", 10)} == {*ANIMALS, *COLOURS}


def test_phrases_are_inherited_and_new_ones_added(lines, more):
    first = train([[*line, "new", "york"] for line in lines[:60]], dim=4, epochs=1, phrases=True)
    text = [*more, ["new", "york"], *[["cat", "los", "angeles"]] * 30]
    kept = train(text, start=first)
    assert kept.lexicon.phrases == first.lexicon.phrases and "new" not in kept.vectors
    assert kept.vocabulary.counts[kept.vectors.id_of("new york")] == 1
    added = train(text, start=first, phrases=True, phrase_threshold=10).vectors
    assert "new york" in added and "los angeles" in added

    with pytest.raises(InputError, match="without the phrases of `start`"):
        train(read_corpus(text), start=first)
    corpus = read_corpus(text, known_phrases=first.lexicon.phrases)
    assert "new york" in train(corpus, start=first).vectors


def test_subwords_can_be_taken_up_inherited_and_dropped(more, old, topics):
    text = [*more, *[["cat", "cats", "catty", "dog"]] * 10]
    taken_up = train(text, start=old, subwords=True)
    assert_allclose(taken_up.vectors[LACKED], old[LACKED], atol=1e-6)  # They share no n-gram.
    assert taken_up.vectors.most_similar("catlike", topn=1, among=old.words)[0][0] in topics[0]
    assert train(more, start=taken_up).vectors.can_answer("catlike")
    assert not train(more, start=taken_up, subwords=False).vectors.can_answer("catlike")


def test_the_tokenizer_is_inherited(lines, more):
    def shouted(lines):
        return [text.upper() for text in as_texts(lines)]

    first = train(texts=shouted(lines[:60]), tokenizer="whitespace", dim=4, epochs=1)
    assert "LLAMA" in train(texts=shouted(more), start=first, token_pattern=None).vectors


def test_an_own_tokenizer_must_be_given_again_unless_it_is_at_hand(lines, more):
    def shout(text):
        return text.upper().split()

    first = train(texts=as_texts(lines[:60]), out="first", tokenizer=shout, dim=4, epochs=1)
    texts = as_texts(more)
    with pytest.raises(InputError, match="your own tokenizer, shout"):
        train(unread(), start="first")
    assert "LLAMA" in train(texts=texts, start=first).vectors
    assert "LLAMA" in train(texts=texts, start="first", tokenizer=shout).vectors
    assert "LLAMA" in train(read_corpus(texts=texts, tokenizer=shout), start="first").vectors


def test_items_stay_exact(cli, lines, more):
    def write_events(name, baskets):
        rows = [f"{user},SKU-{item}\n" for user, basket in enumerate(baskets) for item in basket]
        Path(name).write_text("user,item\n" + "".join(rows))

    write_events("first.csv", lines[:60])
    write_events("more.csv", more)
    first = train("first.csv", group_by="user", column="item", dim=4, epochs=1)
    second = train("more.csv", start=first, group_by="user", column="item")
    assert sorted(second.vectors.words[18:]) == ["SKU-llama", "SKU-mauve"]

    baskets = [[f"SKU-{item}" for item in basket] for basket in more]
    from_lists = train(iter(baskets), start=first)
    assert from_lists.lexicon.items
    assert_array_equal(from_lists.vectors.matrix, second.vectors.matrix)

    Path("more.txt").write_text("\n".join(as_texts(baskets)))
    for text in ({"source": "more.txt"}, {"source": ["more.txt"]}, {"texts": as_texts(baskets)}):
        with pytest.raises(InputError, match="exact items"):
            train(start=first, **text)
    assert "SKU-llama" in train("more.txt", start=first, tokenizer="whitespace").vectors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": WordVectors(["a", "b"], np.eye(2)), "dim": 3}, "2 dimensions, not 3"),
        ({"start": WordVectors(["a", "b"], np.zeros((2, 2)))}, "are zeros"),
        ({"start": WordVectors(["a", "b"], np.full((2, 2), np.nan))}, "not finite"),
        ({"start": WordVectors(["a", "b\tc"], np.eye(2))}, "cannot be saved"),
        ({"start": np.eye(2)}, "a path, a Run or a WordVectors"),
        ({"start": "."}, "not a finished run"),
        ({"start": "corpus.txt"}, "not a vector file"),
        ({"start": "missing.bin"}, "missing.bin"),
    ],
)
def test_what_cannot_work_is_refused_before_the_corpus_is_read(options, message, corpus):
    with pytest.raises((InputError, FileNotFoundError), match=message):
        train(unread(), "new", **options)
    assert not Path("new").exists()


def test_a_text_with_none_of_the_old_words_is_refused(old):
    with pytest.raises(InputError, match="none of the words of `start`"):
        train([["x", "y"]] * 9, start=old)


@pytest.mark.parametrize("start", ["run", "./run/", "run/vectors.bin"])
@pytest.mark.parametrize("flag", ["--overwrite", "--resume"])
def test_the_start_cannot_be_the_out(cli, run_folder, corpus, start, flag):
    shutil.copytree(run_folder, "run")
    assert "never changed" in cli.refuses("train", corpus, "--start", start, "--out", "run", flag)


def test_the_out_cannot_hide_english(cli, corpus):
    assert "never changed" in cli.refuses("train", corpus, "--start", "english", "--out", "english")
