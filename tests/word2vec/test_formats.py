import gzip
import io
import pickle
import struct
import tracemalloc
import zipfile
from compression import zstd
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nplayers import InputError
from word2vec import WordVectors, read_corpus, train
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


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile("v.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "v.zip"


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
    assert_same(load(zstd.compress(Path("v").read_bytes()), "v.zst"))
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


@pytest.mark.parametrize("format", ["binary", "text", "glove"])
@pytest.mark.parametrize("word", ["", "\f", "\fa", "a\v", "a\fb"])
@pytest.mark.parametrize("place", range(3))
def test_empty_words_and_form_feeds(format, word, place):
    words = [*WORDS[:place], word, *WORDS[place + 1 :]]
    WordVectors(words, MATRIX).save("v", format)
    assert_same(WordVectors.load("v"), words)


def test_an_empty_word_in_gensims_binary():
    assert_same(load(binary(["cat", "", "dog"], end=b"")), ["cat", "", "dog"])


def test_gloves_header_does_not_count_its_unknown_word():
    data = TEXT.replace("3 2", "2 2").replace("10 ", "<unk> ")
    assert_same(load(data), ["cat", "café", "<unk>"])
    assert_same(load(data, limit=3), ["cat", "café", "<unk>"])
    assert_same(load(data, limit=2), WORDS[:2], MATRIX[:2])


def test_a_last_line_may_end_in_a_short_number_and_no_line_feed():
    expected = np.float32([[0.12345678, -0.87654321, 0.5]])
    assert_same(load("cat 0.12345678 -0.87654321 0.5"), ["cat"], expected)


@pytest.mark.parametrize("rows", [[[1, 2], [0, 4]], [[0, 1], [1, 0]], [[1, 2, 3], [4, 5, 6]]])
def test_whole_numbers_are_values_with_words_or_without(rows):
    lines = [" ".join(map(str, row)) for row in rows]
    assert_same(load(f"a {lines[0]}\nb {lines[1]}\n"), ["a", "b"], np.float32(rows))
    with pytest.raises(InputError, match="vocabulary.txt is missing"):
        load("\n".join(lines))
    Path("vocabulary.txt").write_text("a\nb\n")
    assert_same(WordVectors.load("v"), ["a", "b"], np.float32(rows))


def test_ids_are_words_unless_a_vocabulary_has_others_for_their_rows():
    data = "0 0.5 -1.0\n1 2e-3 4.0\n2 0.0 1.5\n"
    assert_same(load(data), ["0", "1", "2"])
    Path("vocabulary.txt").write_text("2\n1\n0\n")
    assert_same(load(data), ["0", "1", "2"])
    with pytest.raises(InputError, match="a list of words"):
        WordVectors.load("vocabulary.txt")
    Path("vocabulary.txt").write_text("a\nb\nc\n")
    with pytest.raises(InputError, match="delete that column if it numbers the rows"):
        load(data)


@pytest.mark.parametrize("data", [TEXT, binary()])
def test_a_zip_of_one_vector_file(data):
    notes = dict.fromkeys(["README", "meta.json", "__MACOSX/a/._model"], "notes")
    assert_same(WordVectors.load(zipped({"a/model": data} | notes)))


def test_a_zip_of_several_has_one_named():
    zipped({"1d.txt": "cat 0.5\n", "2d.txt": TEXT})
    for path in ("v.zip", "v.zip/3d.txt"):
        with pytest.raises(InputError, match="1d.txt, 2d.txt: name one, as in v.zip/1d.txt"):
            WordVectors.load(path)
    assert_same(WordVectors.load("v.zip/2d.txt"))


def test_a_damaged_zip_gives_our_error_or_the_same_vectors():
    good = Path(zipped({"model.txt": TEXT})).read_bytes()
    for place in range(len(good)):
        damaged = bytearray(good)
        damaged[place] ^= 0x10
        with suppress(InputError):
            assert_same(load(bytes(damaged), "v.zip"))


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


@pytest.mark.parametrize("suffix", ["bin", "txt", "txt.gz"])
def test_we_write_the_file_that_gensim_read(suffix, gensims, root):
    theirs = gensims("files")
    theirs.our_vectors.save(f"v.{suffix}")
    written = Path(f"v.{suffix}").read_bytes()
    read_by_gensim = (root / "tests" / "gensim_answers" / f"ours.{suffix}").read_bytes()
    if suffix == "txt.gz":  # Another zlib may pack the same text into other bytes.
        written, read_by_gensim = gzip.decompress(written), gzip.decompress(read_by_gensim)
    assert written == read_by_gensim
    assert theirs.words[1:3] == ["whole milk", "a b c"]
    assert theirs.words_read[suffix] == [word.replace(" ", "␣") for word in theirs.words]


@pytest.mark.parametrize("suffix", ["bin", "txt", "txt.gz"])
def test_we_read_the_file_that_gensim_wrote(suffix, gensims, root):
    theirs = gensims("files")
    path = root / "tests" / "gensim_answers" / f"theirs.{suffix}"
    assert_same(WordVectors.load(path), theirs.words, theirs.matrix)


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
        (TEXT.replace(".", ","), "decimal commas"),
        ("2 2\ncat 0.1 abc\ndog 0.3 0.4\n", "record 1"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (binary(promised=10**12), "promises 1,000,000,000,000 words, but it holds 3"),
        (binary(promised=2), "promises 2 words, but it holds 3"),
        (binary()[:-4], "promises 3 words, and it holds 2"),
        ("3 1000000000000\ncat 1\n", "1 to 100,000 numbers"),
        ("<!DOCTYPE html>\n<title>Error 404</title>\n", "is a web page"),
        ("the\t90\nof\t41\n", "not a vector file"),
        ("x 3\na ", "not a vector file"),
        ("", "is empty"),
        (TEXT[:-1].replace("cat ", ""), "record 1 of the 3 promised: it is not a word and then 2"),
        (TEXT.replace("3 2", "2 2").replace("café", "<unk>"), "promises 2 words, but it holds 3"),
        ("cat " + "0.250000 " * 19 + "0.2", "cut off"),
        ("cat\tdog\t7.5\ncar\tbus\t6.5\n", "not a vector file"),
        # Tables that would otherwise load, with wrong words or values
        ("word\t0\t1\t2\nthe\t0.5\t0.1\t0.2\n", "begins with a title or column names"),
        ("word\t0\t1\t2\nthe\t5\t1\t2\n", "column names"),
        ("\t0\t1\t2\nthe\t0.5\t0.1\t1.0\nof\t0.2\t0.3\t1.0\n", "column names"),
        ("word 1 2\nthe 0.5 0.1\n", "column names"),
        ('"V1" "V2"\n"the" 0.5 0.1\n"of" 0.2 0.3\n', "column names"),
        ("0\tthe\t0.5\t0.1\n1\tof\t0.2\t0.3\n", "row numbers before its words"),
        ("2 2\n1 the 0.5 0.1\n2 of 0.2 0.3\n", "row numbers before its words"),
        ("the 90 0.5 0.1\nof 41 0.2 0.3\n", "a column of counts or ids"),
        ("0 4711 0.5 0.1\n1 815 0.2 0.3\n", "a column of counts or ids"),
        ("the\tDET\t0.5\t0.1\n", "record 1: it has more than one word and 2 numbers"),
        ('"the" 0.5 0.1\n"of" 0.2 0.3\n', "quotes round its words"),
        # Other formats
        ('"cat"\t"1.0"\t"0.5"\t"0.2"\n', "quotes round its numbers"),
        ('"","V1","V2"\n"cat",1.0,0.5\n', r"with commas or semicolons: .*WordVectors\(words"),
        ("cat, 1.0, 0.5\ndog, 0.5, 1.0\n", "a table with commas"),
        ("cat;1,0;0,5\n", "a table with commas or semicolons"),
        ("cat 1:0.5 7:0.25\n", "sparse index:value rows"),
        ("1 100\ncat 1:0.5 7:0.25\n", "sparse index:value rows"),
        ('{"cat": [1.0, 0.5]}', "is JSON"),
        (gzip.compress(binary(), mtime=0), "add .gz to its name"),
        (zstd.compress(binary()), "add .zst to its name"),
        (struct.pack("<14i", 793712314, 12, *[5] * 12), "a fastText model: use the .vec"),
        (struct.pack("<12i", 100, *[5] * 11), "a fastText model"),
        (b"\x80\x02cgensim.models.word2vec\nWord2Vec\n", "gensim model.*save_word2vec_format"),
        (pickle.dumps({"cat": MATRIX}), "is a pickle"),
        (npy(MATRIX), "a NumPy array, which holds no words"),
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
    assert "or give a --format: binary" in cli.refuses("convert", "v", "v.h5")
    assert "--overwrite" in cli.refuses("convert", "b.vec", "b.vec", "--limit", 1)
    assert_same(WordVectors.load("b.vec"))
    assert cli("convert", "b.vec", "b.vec", "--limit", 1, "--overwrite").status == 0
    assert_same(WordVectors.load("b.vec"), WORDS[:1], MATRIX[:1])


def test_the_manuals_commands_make_their_folders(cli, run_folder):
    vectors = WordVectors.load(run_folder)
    assert cli("convert", run_folder, "export/embeddings.txt", "--format", "matrix").status == 0
    assert_same(WordVectors.load("export/embeddings.txt"), vectors.words, vectors.matrix)
    assert cli("plot", "words", run_folder, "--out", "figs/a.png").status == 0
    assert Path("figs/a.png").read_bytes().startswith(b"\x89PNG")


def test_npy_goes_out_and_comes_back(cli):
    load(TEXT)
    assert "vocabulary.txt" in cli("convert", "v", "out/a.npy").err
    assert_array_equal(np.load("out/a.npy"), MATRIX, strict=True)
    assert_same(WordVectors.load("out/a.npy"))
    np.save("out/b.npy", np.asfortranarray(MATRIX, ">f8"))
    assert_same(WordVectors.load("out/b.npy", limit=2), WORDS[:2], MATRIX[:2])
    for arguments in (["a.npy.gz"], ["a.npy", "--format", "text"], ["a.txt", "--format", "npy"]):
        assert "ends in .npy" in cli.refuses("convert", "v", *arguments)

    Path("out/text.txt").write_text("some text")
    with pytest.warns(UserWarning, match="left out"):
        assert read_corpus("out", min_count=1).vocabulary.words == ["some", "text"]


def test_npy_never_changes_a_vocabulary_that_is_there(cli):
    load(TEXT)
    with_counts = "cat\t9\ncafé\t8\n10\t7\n".encode()
    Path("vocabulary.txt").write_bytes(with_counts)
    assert "another folder" in cli.refuses("convert", "v", "a.npy", "--limit", 2, "--overwrite")
    assert not Path("a.npy").exists()
    assert cli("convert", "v", "a.npy").status == 0
    assert Path("vocabulary.txt").read_bytes() == with_counts


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy(MATRIX)[:-1], "damaged"),
        (npy(MATRIX).replace(b"(3, 2)", b"(3, 2 "), "damaged"),
        (b"", "damaged"),
        (npy(np.array([[{}]])), "not a NumPy array of numbers"),
        (npy(MATRIX[0]), r"shape \(2,\)"),
        (npy(np.array([WORDS])), "not a row of numbers"),
        (npy(np.full((3, 2), 1e300)), "not a finite number"),
        (npy(MATRIX[:2]), "2 rows, but vocabulary.txt lists 3"),
    ],
)
def test_a_bad_npy_is_refused(data, message):
    Path("vocabulary.txt").write_text("a\nb\nc\n")
    with pytest.raises(InputError, match=message):
        load(data, "v.npy")


def test_the_projectors_pair(cli):
    words = ["whole milk", "café", "=1+1"]
    WordVectors(words, MATRIX).save("v.bin")
    Path("a.labels.tsv").write_text("mine")
    assert "a.labels.tsv exists" in cli.refuses("convert", "v.bin", "a.tsv")
    assert cli("convert", "v.bin", "a.tsv", "--overwrite").status == 0
    assert_array_equal(np.loadtxt("a.tsv", np.float32, delimiter="\t"), MATRIX)
    assert Path("a.labels.tsv").read_text("utf-8") == "whole milk\ncafé\n =1+1\n"
    assert_same(WordVectors.load("a.tsv"), words)
    WordVectors(["\xa0", "b"], MATRIX[:2]).save("a.tsv")
    assert Path("a.labels.tsv").read_text() == "'\\xa0'\nb\n"
