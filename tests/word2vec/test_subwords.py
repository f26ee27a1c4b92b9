"""A word's vector is its own plus its n-grams', and so an unseen word has one too."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nplayers as nl
from nplayers import InputError
from word2vec import CBOW, Run, SkipGram, WordVectors, train
from word2vec.batches import Tiles
from word2vec.subwords.layer import NO_NGRAM, SubwordEmbedding
from word2vec.subwords.table import Subwords
from word2vec.text.corpus import BREAK
from word2vec.text.ngrams import ngrams_of

# Words 0, 1 and 3 share n-grams, word 2 has none, and no word has n-gram 4.
NGRAMS_OF_WORDS = [[0, 1, 2], [1], [], [3, 0], [2, 3]]
NGRAM_IDS = np.array([own + [NO_NGRAM] * (3 - len(own)) for own in NGRAMS_OF_WORDS])
V, H = 5, 3
IDS = np.array([[0, 2, 0], [3, 1, 0]])

STEMS = ("walk", "cook", "sing")
ENDINGS = ("", "s", "ed", "ing", "er")
QUICK = {"subwords": True, "dim": 8, "epochs": 3, "sample": 0, "batch": 256}


@pytest.fixture
def layer(rng):
    return SubwordEmbedding(rng.normal(size=(V, H)), rng.normal(size=(5, H)), NGRAM_IDS)


@pytest.fixture(scope="module")
def families():
    """Each line keeps to the forms of one stem."""
    rng = np.random.default_rng(0)
    return [[STEMS[i % 3] + ending for ending in rng.choice(ENDINGS, 6)] for i in range(300)]


@pytest.fixture(scope="module")
def folder(families, tmp_path_factory):
    path = tmp_path_factory.mktemp("subwords") / "run"
    train(families, path, **QUICK)
    return path


def stems_near(vectors, word):
    return {near[:4] for near, _ in vectors.most_similar(word, topn=4)}


def test_the_layer_does_what_a_naive_loop_does(layer, rng):
    G, W = layer.params
    dy = rng.normal(size=(*IDS.shape, H))
    y, dG, dW = np.zeros_like(dy), np.zeros_like(G), np.zeros_like(W)
    for place, word in np.ndenumerate(IDS):
        y[place] = W[word]
        dW[word] += dy[place]
        own = NGRAMS_OF_WORDS[word]
        for ngram in own:
            y[place] += G[ngram] / len(own) ** 0.5
            dG[ngram] += dy[place] / len(own) ** 0.5

    assert_allclose(layer.forward(IDS), y)
    layer.backward(dy)
    assert_allclose(layer.grads[0].to_array(), dG)
    assert_allclose(layer.grads[1].to_array(), dW)


@pytest.mark.parametrize("ids", [IDS, np.array([2, 2]), np.array(3)], ids=["mixed", "none", "one"])
def test_the_layers_gradients(layer, ids):
    assert len(nl.check_gradients(layer, ids)) == 2


@pytest.mark.parametrize("kind", [SkipGram, CBOW])
@pytest.mark.parametrize("tiled", [False, True])
def test_the_gradients_inside_a_model(layer, kind, tiled, make_loss, rng):
    model = kind(layer.words.W, make_loss(V, H, rng), embedding=layer)
    contexts, target, weights = IDS, np.array([2, 0]), None
    if tiled:
        text = np.array([0, 2, 0, 3, BREAK, 1, 4, 0], np.int32)
        tiles = Tiles(text, np.ones(V), 2, one_example_a_centre=kind is CBOW, centres=3)
        [batch] = tiles(0)
        contexts, target, _, weights = batch.inputs
    errors = nl.check_gradients(model, contexts, target, np.array([0, 0, 3, 4]), weights)
    assert len(errors) >= 3  # G, W and the loss's own


@pytest.mark.parametrize("word_id", [-1, V])
def test_the_layer_refuses_an_id_that_is_no_word(layer, word_id):
    with pytest.raises((InputError, IndexError)):
        layer.forward(np.array([word_id]))


def test_only_ngrams_of_three_words_get_a_row():
    subwords = Subwords(["walk", "walks", "wall", "talks", "ox"], np.zeros((5, H), np.float32))
    assert subwords.ngrams == ["<wa", "<wal"]
    assert subwords.ngram_ids[:, :2].tolist() == [[0, 1]] * 3 + [[NO_NGRAM] * 2] * 2


def test_words_with_nothing_in_common_are_refused(lines):
    with pytest.raises(InputError, match="nothing to learn"):
        train(lines, "run", **QUICK)
    assert not Path("run").exists()


def test_the_vector_file_holds_the_composed_vectors(folder):
    run = Run.load(folder)
    composed = run.W_in.copy()
    for word_id, word in enumerate(run.vocabulary.words):
        own = [i for i, ngram in enumerate(run.subwords.ngrams) if ngram in ngrams_of(word)]
        composed[word_id] += run.subwords.G[own].sum(axis=0) / len(own) ** 0.5
    assert not np.allclose(composed, run.W_in, atol=0.1)
    assert_allclose(run.table("input").matrix, composed, atol=1e-5)

    exported = composed + run.recipe.output_weight * run.W_out
    in_file = WordVectors.load(folder / "vectors.bin")
    assert_allclose(in_file.matrix, exported - exported.mean(axis=0), atol=1e-5)


@pytest.mark.parametrize("model", ["skip-gram", "cbow"])
@pytest.mark.parametrize("loss", ["sampled-softmax", "negative", "hierarchical", "softmax"])
def test_an_unseen_word_joins_its_family_with_any_number_of_workers(families, model, loss):
    one, two = (train(families, model=model, loss=loss, workers=n, **QUICK) for n in (1, 2))
    for stem in STEMS:
        assert stems_near(one.vectors, stem + "able") == {stem}
    assert_allclose(one.subwords.G, two.subwords.G, atol=1e-3)
    assert_allclose(one.vectors.matrix, two.vectors.matrix, atol=1e-3)


def test_a_loaded_folder_answers_as_the_run_did(folder):
    vectors = WordVectors.load(folder)
    assert "walkable" not in vectors and stems_near(vectors, "walkable") == {"walk"}
    assert_array_equal(vectors["walkable"], Run.load(folder).vectors["walkable"])
    assert_allclose(vectors.embed(["Walkable!"], pre_normalize=False)[0], vectors["walkable"])
    with pytest.raises(InputError, match="not in the vocabulary"):
        vectors["zzz"]


def test_the_commands_answer_for_an_unseen_word(cli, folder):
    result = cli("similar", folder, "Walkable", "--top", 4, "--json")
    assert {answer["word"][:4] for answer in json.loads(result.out)} == {"walk"}
    assert "n-grams of 'walkable'" in result.err
    assert float(cli("similarity", folder, "walkable", "walks").out) > 0.8
    assert cli("odd-one-out", folder, "walkable", "cookery", "cooks").out == "walkable\n"
    assert cli("analogy", folder, "cook", "cooks", "walkable", "--top", 1).out.startswith("walk")
    assert "not in the vocabulary" in cli.refuses("similar", folder, "zzz")
    assert "not in the vocabulary" in cli.refuses("predict", folder, "walkable")


def test_tests_count_unseen_words_only_when_asked(cli, families):
    pairs = ["walk walks 9", "walk cook 1", "sing cooks 2", "walkable walker 8", "cookery sing 0"]
    Path("pairs.txt").write_text("\n".join(pairs))
    run = train(families, "run", evaluate="pairs.txt", **QUICK)
    assert any("pairs" in column for column in run.history[-1])
    assert "on 3 of 5" in cli("evaluate", "run", "pairs.txt").out
    assert "on 5 of 5" in cli("evaluate", "run", "pairs.txt", "--unseen").out


def test_exports_hold_the_composed_vectors(cli, families):
    pytest.importorskip("tensorboardX")
    matrix = train(families, "run", tensorboard=True, **QUICK).vectors.matrix
    assert_allclose(np.loadtxt("run/tensorboard/vectors.tsv"), matrix, rtol=1e-4)
    assert cli("convert", "run", "out.npy").status == 0
    assert_array_equal(np.load("out.npy"), matrix)


@pytest.mark.parametrize(
    ("picture", "options", "label"),
    [
        ("model", [], "SubwordEmbedding"),
        ("model", ["--tiles"], "SubwordEmbedding"),
        ("words", ["walk", "cook", "walkable"], "walkable"),
    ],
)
def test_pictures(cli, folder, picture, options, label):
    assert cli("plot", picture, folder, *options, "--out", "picture.svg").status == 0
    assert label in Path("picture.svg").read_text("utf-8")


def test_a_stored_run_opens_whole(root):
    """Its checkpoint has G but no list of n-grams, so today's rule must give the same list."""
    stored = root / "tests/fixtures/phrases_and_subwords_format_2"
    in_files = WordVectors.load(stored)
    rebuilt = Run.load(stored).vectors
    assert rebuilt.lexicon.ngrams.words == in_files.lexicon.ngrams.words
    assert rebuilt.lexicon.phrases == in_files.lexicon.phrases
    assert_allclose(rebuilt.matrix, in_files.matrix, atol=1e-5)
    assert_allclose(rebuilt["walkable"], in_files["walkable"], atol=1e-5)
    for vectors in (in_files, rebuilt):
        assert vectors.words[vectors.id_of("new york")] == "new_york"
        assert stems_near(vectors, "walkable") == {"walk"}
        assert vectors.most_similar("먹었다", topn=1)[0][0].startswith("먹")


def test_a_stored_run_trains_on(root):
    shutil.copytree(root / "tests/fixtures/phrases_and_subwords_format_2", "run")
    run = train("run/text.txt", "run", resume=True, epochs=9)
    assert run.history[-1]["epoch"] == 9 and stems_near(run.vectors, "cookery") == {"cook"}
