import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import unicodedata
import zipfile
from compression import zstd
from pathlib import Path

import numpy as np
import pytest

from nplayers import InputError
from word2vec import Vocabulary, read_corpus
from word2vec.text import tokenizers
from word2vec.text.numbers import parse_number
from word2vec.text.reading import read_text
from word2vec.text.tables import read_table
from word2vec.text.vocabulary import load_words, save_words

CLEAN = "the café isn't open\nthe end\n"
EXPECTED = [["the", "café", "isn't", "open"], ["the", "end"]]


def lines_of(source, **options):
    corpus = read_corpus(source, **{"min_count": 1} | options)
    text = " ".join([*corpus.vocabulary.words, "\n"][i] for i in corpus.ids)
    return [line.split() for line in text.split("\n") if line.strip()]


def saved(data, name="text.txt"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return name


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("'", "’"),
        CLEAN.replace("\n", "\n \n\n").rstrip(),
        CLEAN.upper(),
        unicodedata.normalize("NFD", CLEAN),
        "“The café”—isn't o\xadpen!\n_The_ 'end'.",
    ],
)
def test_files_as_people_save_them(text):
    assert lines_of(saved(text)) == EXPECTED


def test_marks_stay_on_their_words():
    assert lines_of(saved("हिन्दी भाषा। Привет, می\u200cخواهم ﬁn")) == [
        ["हिन्दी", "भाषा", "привет", "می\u200cخواهم", "fin"]
    ]


def test_ids_and_token_lists_are_kept_as_given():
    ids = ["SKU-001", "sku-001", "a.b"]
    assert lines_of(saved(" ".join(ids)), tokenizer="whitespace") == lines_of([ids]) == [ids]


@pytest.mark.parametrize("seed", range(20))
def test_chunk_boundaries_change_nothing(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    text = "a " + "".join(rng.choice([*"abÉe\u0301हि😀’'_-.Σ\t  \xa0\n\r", "\r\n"], 300))
    monkeypatch.setattr("word2vec.text.reading.CHUNK", seed + 1)
    naive = [tokenizers.words(line) for line in text.replace("\r", "\n").split("\n")]
    assert lines_of(saved(text)) == [line for line in naive if line]


def test_one_long_line_is_read_in_bounded_memory():
    path = saved("several thousand characters " * 600_000 + "last")
    tracemalloc.start()
    corpus = read_corpus(path, min_count=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corpus.vocabulary.counts.tolist() == [600_000] * 3 + [1]
    assert peak < 4 * 1_800_000 + 25e6  # the ids, and what any text needs


@pytest.mark.parametrize(
    ("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_compressed_files(suffix, module):
    packed = module.compress(CLEAN.encode())
    assert lines_of(saved(packed, f"é b.txt.{suffix}")) == EXPECTED
    for damaged in (packed[:-9], b"plain text, after all"):
        with pytest.raises(InputError, match=f"bad.{suffix} cannot be"):
            read_corpus(saved(damaged, f"bad.{suffix}"))


def test_folders_and_archives():
    files = {"b/2.txt": "the end", "a.txt": "the café isn't open", ".hidden": "no"}
    files |= {"__MACOSX/x": "no", "b/photo.jpg": b"\xff\xd8\xff\xe0\0\x10JFIF"}
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name, data in files.items():
            archive.write(saved(data, f"folder/{name}"), name)
    with tarfile.open("all.tar.xz", "w:xz") as archive:
        archive.add("folder", ".")
    saved("no", "folder/run/vocabulary.txt")
    saved("", "folder/run/checkpoint.npz")
    for source in ("folder", "all.zip", "all.tar.xz"):
        with pytest.warns(UserWarning, match="left out 1 file.*photo.jpg"):
            assert lines_of(source, join_lines=True) == EXPECTED


def test_other_encodings_are_named_not_guessed():
    path = saved(b"fine\r\n" * 20_000 + CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match="text.txt, line 20001: .* `encoding`"):
        read_corpus(path)
    assert lines_of(path, encoding="cp1252")[-2:] == EXPECTED
    for source in (saved(CLEAN.encode("utf-16"), "in/wide.txt"), "in"):
        with pytest.raises(InputError, match="wide.txt, line 1: .* `encoding`"):
            read_corpus(source)
        assert lines_of(source, encoding="utf-16") == EXPECTED


@pytest.mark.parametrize("chunk", [1, 7, 1000])
@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (b"a\r\nb\rc\nd \xe9 e\nf\n", "utf-8"),
        (b"a\nb\nc\r\xc3", "utf-8"),
        (b"a\nb\nc\n\x81\n", "cp1252"),
        ("a\nb\nc\n\udc00\n".encode("utf-16", "surrogatepass"), "utf-16"),
    ],
)
def test_a_bad_byte_is_placed_on_its_line(data, encoding, chunk, monkeypatch):
    monkeypatch.setattr("word2vec.text.reading.CHUNK", chunk)
    with pytest.raises(InputError, match=f"^text.txt, line 4: not {encoding} text"):
        read_text(saved(data), encoding)


def test_a_picture_is_left_out_in_any_encoding():
    saved(b"\xff\xd8\xff\xe0\0\x10JFIF", "in/photo.jpg")
    for encoding in ("utf-8", "cp1252", "utf-16"):
        saved(CLEAN.encode(encoding), "in/text.txt")
        with pytest.warns(UserWarning, match="left out 1 file.*photo.jpg"):
            assert lines_of("in", encoding=encoding) == EXPECTED


def test_standard_input_is_read_and_left_open(monkeypatch):
    stdin = io.TextIOWrapper(io.BytesIO(CLEAN.encode()))
    monkeypatch.setattr("sys.stdin", stdin)
    assert lines_of("-") == EXPECTED
    assert not stdin.closed


def test_a_small_file_has_a_limit_in_bytes():
    path = saved("é" * 2**19)
    assert read_text(path, limit=2**20) == "é" * 2**19
    with pytest.raises(InputError, match="past the limit"):
        read_text(path, limit=2**20 - 1)


@pytest.mark.parametrize("delimiter", ["\t", ";", ",", " "])
def test_tables_keep_their_line_numbers(delimiter):
    text = "# a comment\n: title\ncat|dog|7||\n\n#sun|#moon|2\n".replace("|", delimiter)
    rows = read_table(saved(text))
    assert [(row.line, row.cells) for row in rows[1:]] == [
        (3, ["cat", "dog", "7"]),
        (5, ["#sun", "#moon", "2"]),
    ]


def test_pieces_that_begin_alike_stay_apart(monkeypatch):
    monkeypatch.setattr("word2vec.text.reading.CHUNK", 50)
    line = ["x" * length + last for length in (0, 7, 8, 15, 16, 17) for last in "ab"]
    assert lines_of(saved((" ".join(line) + "\n") * 3)) == [line] * 3


def test_ted_xml_gives_only_its_content():
    talk = "<file><head><content-type>no</content-type></head><content>{}</content></file>"
    xml = f"<xml>{talk.format('the caf&#233; isn&apos;t open')}{talk.format('the end')}</xml>"
    assert lines_of(saved(xml, "talks.xml")) == EXPECTED
    for bad, message in ((xml[:-3], "not well-formed"), ("<a>text</a>", "no <content>")):
        with pytest.raises(InputError, match=message):
            read_corpus(saved(bad, "talks.xml"))


def test_unsegmented_text():
    with pytest.warns(UserWarning, match="segment"):
        assert lines_of(saved("今天的天气非常好我们去公园。" * 9)) == [
            ["今天的天气非常好我们去公园"] * 9
        ]
    with pytest.raises(InputError, match="without a space"):
        read_corpus(saved("a" * 1_200_000))


def test_order_limits_and_the_unknown_word():
    text = [list("cbbaaddd") + ["UNK"] * 5]
    assert read_corpus(text, min_count=2).vocabulary.words == ["UNK", "d", "b", "a"]
    corpus = read_corpus(text, min_count=1, max_vocab=3, unknown="UNK")
    assert corpus.vocabulary.words == ["UNK", "d", "b"]
    assert corpus.vocabulary.counts.tolist() == [8, 3, 2]
    assert corpus.ids.tolist() == [0, 2, 2, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, -1]
    assert (corpus.words_read, corpus.distinct_read) == (13, 5)
    again = read_corpus(text, unknown="UNK", words=corpus.vocabulary.words)
    assert again.fingerprint() == corpus.fingerprint()


def test_rare_words_are_dropped_and_the_fingerprint_is_stable():
    corpus = read_corpus([["b", "a", "rare", "a"], ["b", "a"]], min_count=2)
    assert corpus.ids.tolist() == [1, 0, 0, -1, 1, 0, -1]
    assert corpus.vocabulary.ids == {"a": 0, "b": 1}
    assert corpus.vocabulary.counts.tolist() == [3, 2]
    # Checkpoints store the fingerprint, so a change to it would keep them from resuming.
    assert corpus.fingerprint() == "7-1e7c0d3c"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no word occurs 5 times (the most is 2): lower `min_count`"),
        ({"words": ["a", "a"]}, "a vocabulary must list each word once, and no more"),
        (
            {"words": ["a"], "unknown": "UNK"},
            "the vocabulary must list UNK, which stands for unknown words",
        ),
        ({"encoding": "base64"}, "Python knows no encoding 'base64': change `encoding`"),
    ],
)
def test_refusals_say_what_to_change(options, message):
    with pytest.raises(InputError) as refusal:
        read_corpus(saved("a b a"), **options)
    assert str(refusal.value) == message


def test_keep_chances_follow_the_formula():
    vocabulary = Vocabulary(["the", "cat", "sat", "absent"], np.array([100, 16, 4, 0]))
    np.testing.assert_allclose(vocabulary.keep_chances(1 / 120), [0.11, 0.3125, 0.75, 1])
    assert vocabulary.keep_chances(0).tolist() == [1, 1, 1, 1]


def test_joined_lines_stop_at_blank_ones():
    assert lines_of(saved("a b\nrare\na\n\nb\na b\n"), join_lines=True, min_count=2) == [
        ["a", "b", "a"],
        ["b", "a", "b"],
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        "the cat sat",
        ["the cat", "a dog"],
        [["a"], "b c"],
        [[1.5, 2]],
        [[True]],
        [b"ab"],
        ["the", "cat"],
    ],
)
def test_the_wrong_shape_shows_the_right_one(wrong):
    with pytest.raises(InputError, match=r"\[\['the', 'cat'\]"):
        read_corpus(wrong)


def test_vocabulary_files():
    words = ["a", "10", "new\xa0york", "#"]
    save_words("vocabulary.txt", words)
    assert Path("vocabulary.txt").read_bytes() == "a\n10\nnew\xa0york\n#\n".encode()
    assert load_words("vocabulary.txt") == words
    assert load_words(saved("\ufeff" + " \r\n".join(words) + "\r\n\r\n")) == words
    assert load_words(saved("a\t9\nb\t3\n")) == ["a", "b"]
    with pytest.raises(InputError, match="line 2"):
        load_words(saved("a\n\nb\n"))


def test_the_builtin_text_is_docstrings_and_comments(monkeypatch):
    saved(
        '"""First\nparagraph.\n\n>>> example\n\nSecond."""\ncode = 1\n# A\n# comment\n', "lib/a.py"
    )
    saved("# left out", "lib/tests/b.py")
    saved("# left out", "lib/c.txt")
    monkeypatch.setattr("sysconfig.get_path", lambda name: "lib")
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert lines_of(None) == [["first", "paragraph"], ["second"], ["a", "comment"]]


def test_the_builtin_text_is_english():
    corpus = read_corpus()
    assert corpus.words_read > 300_000 and corpus.vocabulary.words[0] == "the"


@pytest.mark.parametrize(
    ("cell", "value"),
    [("7", 7), (" 0.25 ", 0.25), ("0,25", 0.25), ("−1,5e−2", -0.015), ("0", 0)]
    + [(cell, None) for cell in ("", "cat", "nan", "-inf", "1e999", "1,234.5")],
)
def test_numbers_as_people_write_them(cell, value):
    assert parse_number(cell) == value
