import gzip
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nplayers import InputError
from word2vec import WordVectors, train
from word2vec.vectors.formats import check_words

TEXT = "3 2\ncat 0.5 -1.0\ncafé 2e-3 4.0\n10 0.0 1.5\n"
WORDS, MATRIX = ["cat", "café", "10"], np.float32([[0.5, -1], [2e-3, 4], [0, 1.5]])


def load(data, name="v", **options):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return WordVectors.load(name, **options)


def binary(words=WORDS, matrix=MATRIX, end=b"\n", promised=None):
    words = [word if isinstance(word, bytes) else word.encode() for word in words]
    records = [w + b" " + row.tobytes() + end for w, row in zip(words, matrix, strict=True)]
    return b"%d %d\n" % (promised or len(words), matrix.shape[1]) + b"".join(records)


def assert_same(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    assert vectors.matrix.tobytes() == matrix.tobytes()


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        TEXT[4:],
        TEXT.replace("\n", " \n"),
        "\ufeff" + TEXT,
        "\ufeff" + TEXT[4:],
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", "  "),
        TEXT + "\n \n",
        TEXT.rstrip(),
        binary(),
        binary(end=b""),
    ],
)
def test_every_dialect_loads_with_no_option(data):
    assert_same(load(data))
    assert_same(load(gzip.compress(Path("v").read_bytes()), "v.gz"))
    assert_same(load(data, limit=2), WORDS[:2], MATRIX[:2])


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("raw", [b" ", b"\n", b" \n", b"\n1 ", b"\r\n "])
def test_float_bytes_that_look_like_separators(raw, end):
    matrix = np.frombuffer((raw * 24)[:20] + b"\0\0\x80?", "<f4").reshape(3, 2)
    assert_same(load(binary(matrix=matrix, end=end)), matrix=matrix)


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize(
    "first", [".\xa0.", "a\u2009b", "\u2028", "new york", "route 66", "1.5", "nan", "#"]
)
def test_odd_words(first, header):
    assert_same(load(header + TEXT[4:].replace("cat", first)), [first, *WORDS[1:]])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("v.bin", None),
        ("v.txt", None),
        ("v.vec.gz", None),
        ("v.BIN.gz", None),
        ("v", "glove"),
        ("m.gz", "matrix"),
    ],
)
def test_round_trips_are_exact(name, format, seed, monkeypatch):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 2, 500]), rng.choice([1, 2, 3, 50])
    matrix = np.nan_to_num(np.frombuffer(rng.bytes(4 * shape[0] * shape[1]), "f4").reshape(shape))
    words = [f"{i}" + "".join(rng.choice([*"aé語#\xa0\x01.-"], seed % 3)) for i in range(shape[0])]
    words = [f"{word}x" for word in words] if seed % 3 else words
    monkeypatch.setattr("word2vec.vectors.formats.read.CHUNK", 4001)
    WordVectors(words, matrix).save(name, format)
    assert_same(WordVectors.load(name), words, matrix)


def test_text_is_exact_around_powers_of_ten():
    tens = (10.0 ** np.arange(-45, 39)).astype("f4")
    matrix = np.stack([tens, np.nextafter(tens, 0), np.nextafter(tens, np.inf), -0.0 * tens])
    WordVectors(list("abcd"), matrix).save("v.txt")
    assert_same(WordVectors.load("v.txt"), list("abcd"), matrix)


@pytest.mark.parametrize(
    ("format", "decimals", "expected"),
    [
        ("binary", None, b"1 2\ncat \xcd\xcc\xcc\x3d\x00\x00\x80\xbf\n"),
        ("text", None, b"1 2\ncat 1.00000001e-01 -1.00000000e+00\n"),
        ("glove", 2, b"cat 0.10 -1.00\n"),
        ("matrix", 1, b"0.1 -1.0\n"),
    ],
)
def test_the_bytes_of_each_format(format, decimals, expected):
    vectors = WordVectors(["cat"], [[0.1, -1]])
    vectors.save("v", format, decimals)
    vectors.save("v.gz", format, decimals)
    assert Path("v").read_bytes() == expected
    assert gzip.decompress(Path("v.gz").read_bytes()) == expected


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.txt.gz"])
def test_gensim_reads_ours_and_we_read_gensims(name, vectors):
    models = pytest.importorskip("gensim.models")
    vectors.save(name)
    theirs = models.KeyedVectors.load_word2vec_format(name, binary="bin" in name)
    assert theirs.index_to_key == vectors.words
    assert_array_equal(theirs.vectors, vectors.matrix)
    theirs.save_word2vec_format(name, binary="bin" in name)
    assert_same(WordVectors.load(name), vectors.words, vectors.matrix)


@pytest.mark.parametrize("word", ["york ", "a\nb", "a\tb", "a␣b", "␣ a", "\ud800"])
def test_a_word_that_does_not_fit_is_refused_before_the_file_is_touched(word):
    Path("v.txt").write_text("old")
    with pytest.raises(InputError) as error:
        WordVectors(["a", word, "b"], MATRIX).save("v.txt")
    assert repr(word) in str(error.value) and Path("v.txt").read_text() == "old"


@pytest.mark.parametrize("format", ["binary", "text", "glove", "matrix"])
def test_names_with_spaces_survive(format):
    words = ["whole milk", "␣", "Windows  3.1", "␣a␣"]
    matrix = np.float32([[1, 2], [3, 4], [5, 6], [7, 8]])
    WordVectors(words, matrix).save("v", format)
    assert_same(WordVectors.load("v"), words, matrix)


@pytest.mark.parametrize("name", ["v.bin", "v.txt"])
def test_gensim_reads_names_with_spaces(name):
    models = pytest.importorskip("gensim.models")
    WordVectors(["whole milk", "tea", "a b c"], MATRIX).save(name)
    theirs = models.KeyedVectors.load_word2vec_format(name, binary="bin" in name)
    assert theirs.index_to_key == ["whole␣milk", "tea", "a␣b␣c"]
    assert_array_equal(theirs.vectors, MATRIX)


def test_a_run_saves_names_with_spaces():
    run = train([["whole milk", "rye bread", "tea"]] * 20, "run", epochs=1)
    assert_same(WordVectors.load("run"), ["whole milk", "rye bread", "tea"], run.vectors.matrix)


@pytest.mark.parametrize("word", ["", " a", "a ", "a\tb", "a\rb", "\ufeffa", "a\ufeff", "a␣b"])
def test_a_word_that_could_not_be_saved_is_refused_before_training(word):
    with pytest.raises(InputError) as error:
        check_words(["whole milk", word])
    assert f"the word {word!r} cannot be saved" in str(error.value)


def test_a_matrix_needs_its_own_vocabulary(vectors):
    with pytest.raises(InputError, match="vocabulary.txt is missing"):
        load("0.5 1.0\n0.25 2.0\n")
    vectors.save("m.txt", "matrix")
    with pytest.raises(InputError, match="2 rows, but .* 300 words"):
        WordVectors.load("v")
    with pytest.raises(InputError, match="another folder"):
        WordVectors(WORDS, MATRIX).save("other.txt", "matrix")
    assert_same(WordVectors.load("m.txt"), vectors.words, vectors.matrix)


def test_a_repeated_word_keeps_its_first_vector():
    with pytest.warns(UserWarning, match="'cat'") as caught:
        assert_same(load(TEXT.replace("3 2", "5 2").replace("café", "cat 8 8\ncat 9 9\ncafé")))
    assert len(caught) == 1


def test_a_word_cut_inside_a_character():
    data = binary(["cat", "café".encode()[:-1], "10"])
    with pytest.raises(InputError, match="record 2.*`errors='replace'`"):
        load(data)
    assert_same(load(data, errors="replace"), ["cat", "caf\ufffd", "10"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.replace("3 2", "4 2"), "promises 4 words, but it holds 3"),
        (TEXT.replace("3 2", "2 2"), "promises 2 words, but it holds 3"),
        (TEXT.replace("3 2", "3 1"), "header says 1"),
        (TEXT.replace("3 2", "3 3"), "record 1"),
        ("1 2\ncat 1.25000000e-02 2.80000000", "cut off"),
        (TEXT[:-5], "record 3 of the 3 promised"),
        (TEXT.replace("4.0", "4.0 5.0"), "record 2"),
        (TEXT.replace("4.0", "nan"), "record 2"),
        (TEXT.replace("4.0", "-inf"), "record 2: a value is not a finite number"),
        ("cat nan nan\ndog nan nan\n", "record 1: a value is not a finite number"),
        (TEXT.replace("4.0", "4,0"), "record 2 of the 3 promised: it does not end in 2 numbers"),
        (TEXT.replace("4.0", "1e99"), "record 2"),
        (TEXT.replace(".", ","), "record 1"),
        ("2 2\ncat 0.1 abc\ndog 0.3 0.4\n", "record 1"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (binary(promised=10**12), "promises 1,000,000,000,000 words, but it holds 3"),
        (binary(promised=2), "promises 2 words, but it holds 3"),
        (binary()[:-4], "promises 3 words, and it holds 2"),
        ("3 1000000000000\ncat 1\n", "1 to 100,000 numbers"),
        ("<!DOCTYPE html>\n<title>Error 404</title>\n", "not a vector file"),
        (pickle.dumps({"cat": MATRIX}), "not a vector file"),
        ("the\t90\nof\t41\n", "not a vector file"),
        ("x 3\na ", "not a vector file"),
        ("", "not a vector file"),
    ],
)
def test_faulty_files_name_their_fault(data, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            load(data)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore:.*repeats")
@pytest.mark.parametrize("good", [TEXT.encode(), TEXT[4:].encode(), binary()])
def test_random_damage_gives_our_error_or_sound_vectors(good, rng):
    for _ in range(300):
        at = rng.integers(len(good))
        try:
            vectors = load(good[:at] + rng.bytes(rng.integers(3)) + good[at + rng.integers(4) :])
        except InputError:
            continue
        assert np.isfinite(vectors.matrix).all() and len(vectors) == len(vectors.matrix) <= 4


def test_loading_holds_the_matrix_only_once(rng):
    words = [f"w{i}" for i in range(2000)]
    matrix = rng.random((2000, 1000), np.float32)
    Path("v").write_bytes(binary(words, matrix))
    tracemalloc.start()
    try:
        vectors = WordVectors.load("v")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert_same(vectors, words, matrix)
    assert peak < 1.5 * matrix.nbytes


def test_convert(cli):
    load(TEXT)
    assert cli("convert", "v", "a.bin.gz").status == 0
    assert gzip.decompress(Path("a.bin.gz").read_bytes()) == binary()
    assert cli("convert", "a.bin.gz", "b.vec").status == 0
    assert "or give a --format: binary" in cli.refuses("convert", "v", "v.npy")
    assert "--overwrite" in cli.refuses("convert", "b.vec", "b.vec", "--limit", 1)
    assert_same(WordVectors.load("b.vec"))
    assert cli("convert", "b.vec", "b.vec", "--limit", 1, "--overwrite").status == 0
    assert_same(WordVectors.load("b.vec"), WORDS[:1], MATRIX[:1])
