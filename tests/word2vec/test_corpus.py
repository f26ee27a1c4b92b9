import bz2
import gzip
import lzma
import tarfile
import tracemalloc
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nplayers import InputError
from word2vec import read_corpus
from word2vec.text import tokenizers
from word2vec.text.numbers import parse_number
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


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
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
    saved("no", "folder/run/vocabulary.txt"), saved("", "folder/run/checkpoint.npz")
    for source in ("folder", "all.zip", "all.tar.xz"):
        with pytest.warns(UserWarning, match="left out 1 file.*photo.jpg"):
            assert lines_of(source, join_lines=True) == EXPECTED


def test_other_encodings_are_named_not_guessed():
    path = saved(b"fine\r\n" * 20_000 + CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match="text.txt, line 20001: .*--encoding"):
        read_corpus(path)
    assert lines_of(path, encoding="cp1252")[-2:] == EXPECTED
    for source in (saved(CLEAN.encode("utf-16"), "in/wide.txt"), "in"):
        with pytest.raises(InputError, match="wide.txt.*--encoding"):
            read_corpus(source)
        assert lines_of(source, encoding="utf-16") == EXPECTED


def test_ted_xml_gives_only_its_content():
    talk = "<file><head><content-type>no</content-type></head><content>{}</content></file>"
    xml = f"<xml>{talk.format('the caf&#233; isn&apos;t open')}{talk.format('the end')}</xml>"
    assert lines_of(saved(xml, "talks.xml")) == EXPECTED
    for bad, message in ((xml[:-3], "not well-formed"), ("<a>text</a>", "no <content>")):
        with pytest.raises(InputError, match=message):
            read_corpus(saved(bad, "talks.xml"))


def test_unsegmented_text():
    with pytest.warns(UserWarning, match="segment"):
        read_corpus(saved("今天的天气非常好我们去公园。" * 9))
    with pytest.raises(InputError, match="without a space"):
        read_corpus(saved("a" * 1_200_000))


def test_order_limits_and_the_unknown_word():
    text = [list("cbbaaddd") + ["UNK"] * 5]
    assert read_corpus(text, min_count=2).vocabulary.words == ["UNK", "d", "b", "a"]
    corpus = read_corpus(text, min_count=1, max_vocab=3, unknown="UNK")
    assert corpus.vocabulary.words == ["UNK", "d", "b"]
    assert corpus.vocabulary.counts.tolist() == [8, 3, 2]
    again = read_corpus(text, unknown="UNK", words=corpus.vocabulary.words)
    assert again.fingerprint() == corpus.fingerprint()


def test_joined_lines_stop_at_blank_ones():
    assert lines_of(saved("a b\nrare\na\n\nb\na b\n"), join_lines=True, min_count=2) == [
        ["a", "b", "a"],
        ["b", "a", "b"],
    ]


@pytest.mark.parametrize(
    "wrong", ["the cat sat", ["the cat", "a dog"], [["a"], "b c"], [[1, 2]], ["the", "cat"]]
)
def test_the_wrong_shape_shows_the_right_one(wrong):
    with pytest.raises(InputError, match=r"\[\['the', 'cat'\]"):
        read_corpus(wrong)


def test_vocabulary_files():
    words = ["a", "10", "new\xa0york", "#"]
    save_words("vocabulary.txt", words)
    assert load_words("vocabulary.txt") == words
    assert load_words(saved("\ufeff" + " \r\n".join(words) + "\r\n\r\n")) == words
    assert load_words(saved("a\t9\nb\t3\n")) == ["a", "b"]
    with pytest.raises(InputError, match="line 2"):
        load_words(saved("a\n\nb\n"))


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
