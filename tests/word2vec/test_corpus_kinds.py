import textwrap
from pathlib import Path

import numpy as np
import pytest

from nplayers import InputError
from word2vec import read_corpus, tokenize, train
from word2vec.text.vocabulary import load_words

BASKETS = [["oat milk", "Rye bread"], ["Rye bread", "jam", "oat milk"], ["salt, coarse"]]
BASKETS_CSV = 'oat milk,Rye bread\nRye bread, jam ,oat milk\n"salt, coarse"\n'
WORDS = ["a", "an", "of", "the", "river", "boat", "old", "green", "harbour", "remembered"]


def sequences(corpus):
    text = "|".join([*corpus.vocabulary.words, "\n"][i] for i in corpus.ids)
    return [line.strip("|").split("|") for line in text.split("\n") if line.strip("|")]


def read(text, name="text.txt", **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_corpus(name, min_count=1, **options)


def lines_of(rng, shortest, longest, words=WORDS, count=60):
    return [" ".join(rng.choice(words, rng.integers(shortest, longest + 1))) for _ in range(count)]


def sentences(rng, count=60):
    return [line.capitalize() + "." for line in lines_of(rng, 5, 25, count=count)]


def wrapped(paragraphs, width=70):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs) + "\n"


@pytest.mark.parametrize("width", [40, 70, 100])
def test_hard_wrapped_prose_is_joined(rng, width):
    paragraphs = [" ".join(sentences(rng, 8)) for _ in range(5)]
    text = wrapped(paragraphs, width)
    corpus = read(text)
    assert sequences(corpus) == [tokenize(paragraph) for paragraph in paragraphs]
    assert corpus.notes == [
        "joined the hard-wrapped lines of text.txt; `join_lines=False` keeps them apart"
    ]
    apart = read(text, join_lines=False)
    assert sequences(apart) == [tokenize(line) for line in text.split("\n") if line]
    assert apart.notes == []


def test_prose_without_punctuation_is_joined_if_it_keeps_its_margin(rng):
    text = " ".join(lines_of(rng, 10, 10))
    assert sequences(read(wrapped([text]))) == [text.split()]


@pytest.mark.parametrize(
    "make",
    [
        sentences,
        lambda rng: [line.lower() for line in sentences(rng)],
        lambda rng: [line.capitalize() for line in lines_of(rng, 9, 11)],
        lambda rng: lines_of(rng, 5, 15),
        lambda rng: lines_of(rng, 10, 10),
        lambda rng: lines_of(rng, 10, 10, words=[str(i) for i in range(1000, 1100)]),
        lambda rng: lines_of(rng, 9, 12, words=[str(i**3) for i in range(100)]),
        lambda rng: [f"{start}. {rest}" for start in WORDS for rest in lines_of(rng, 1, 20)],
    ],
)
def test_a_sequence_a_line_is_never_joined(rng, make):
    lines = make(rng)
    corpus = read("\n".join(lines))
    assert sequences(corpus) == [tokenize(line) for line in lines]
    assert corpus.notes == []


def test_joining_is_decided_for_each_file(rng, cli, monkeypatch):
    monkeypatch.setattr("word2vec.text.wrapping._BLOCK", 7)
    lines = sentences(rng)
    read("\n".join(lines), "in/a.txt")
    read(wrapped([" ".join(lines)]), "in/b.txt")
    read("\n".join(lines), "in/c.txt")
    apart = [tokenize(line) for line in lines]
    assert sequences(read_corpus("in")) == [*apart, tokenize(" ".join(lines)), *apart]
    said = f"note: joined the hard-wrapped lines of {Path('in/b.txt')}; --no-join-lines keeps them"
    assert said in cli("train", "in", "--epochs", 1).err
    result = cli("train", "in", "--epochs", 1, "--no-join-lines")
    assert result.status == 0 and said not in result.err


CONLLU = "# sent_id = 1\n1\tCats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
SRT = "1\r\n00:00:01,000 --> 00:00:02,500\r\nGood day.\r\n"
WIKI = '<mediawiki xmlns="urn:wiki"><page><text>Owls hunt.</text></page></mediawiki>'
HTML = "\ufeff<!DOCTYPE html>\n<html><p>Owls hunt.</p></html>"
TMX = '<?xml version="1.0"?>\n<tmx version="1.4"><seg>Owls hunt.</seg></tmx>'


@pytest.mark.parametrize(
    ("text", "suffix", "kind"),
    [
        (CONLLU, ".conllu", "a CoNLL-U treebank"),
        (SRT, ".srt", "a subtitle file"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n", ".vtt", "a subtitle file"),
        (WIKI, ".xml", "a MediaWiki dump"),
        (WIKI, ".xml-p1p9", "a MediaWiki dump"),
        (HTML, ".html", "an HTML page"),
        (TMX, ".tmx", "a TMX translation memory"),
        (TMX, ".xml", "a TMX translation memory"),
    ],
)
def test_markup_is_refused_by_name_in_a_folder_too(text, suffix, kind):
    read("plain words", "in/a.txt")
    for name in ("b.txt", f"in/b{suffix}"):
        with pytest.raises(InputError, match=f"^{name} is {kind}.*, not plain text: "):
            read(text, name)
    with pytest.raises(InputError, match=f"b{suffix} is {kind}"):
        read_corpus("in")


@pytest.mark.parametrize(
    "text",
    ["<unk> is a word\n", "1\n2\n3\n", "[1] see below\n", "{braces} too\n", "\tIt began\n" * 9],
)
def test_text_that_only_resembles_markup_or_a_table(text):
    assert sequences(read(text)) == [tokenize(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("baskets.csv", BASKETS_CSV),
        ("baskets.txt", "\ufeff" + BASKETS_CSV.replace("\n", "\r\n")),
        ("padded.csv", 'sep=;\noat milk;Rye bread;\nRye bread;jam;oat milk\n"salt, coarse";;\n'),
        ("lists.jsonl", "\n".join(str({"id": 1, "of": b}).replace("'", '"') for b in BASKETS)),
    ],
)
def test_baskets_keep_their_items_whole(name, text):
    corpus = read(text, name, tokenizer="commas", column="of" if "json" in name else None)
    assert sequences(corpus) == BASKETS
    assert corpus.items and corpus.notes == []


def test_baskets_in_a_column_are_not_trained_with_their_keys():
    text = 'order,items\nA1,"oat milk, jam"\nA2,"jam,tea"\n'
    with pytest.raises(InputError, match="name the `column`.*'order', 'items'"):
        read(text, "orders.csv", tokenizer="commas")
    corpus = read(text, "orders.csv", tokenizer="commas", column="items")
    assert sequences(corpus) == [["oat milk", "jam"], ["jam", "tea"]]


def test_listed_items_load_as_a_vocabulary(cli):
    read(BASKETS_CSV, "baskets.csv")
    listed = cli("vocab", "baskets.csv", "--tokenizer", "commas", "--min-count", 1).out
    Path("listed.txt").write_text(listed)
    assert load_words("listed.txt") == ["oat milk", "Rye bread", "jam", "salt, coarse"]
    Path("rooms.txt").write_text("room 12\nroom 7\n")
    assert load_words("rooms.txt") == ["room 12", "room 7"]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        (
            "a.txt",
            "SKU-1 SKU-2\nSKU-2 SKU-3\n",
            "'SKU-1' is read as 'sku 1': --tokenizer whitespace",
        ),
        ("a.txt", "The/DT cat/NN ./.\n", "'The/DT' is read as 'the dt': --tokenizer whitespace"),
        ("a.txt", BASKETS_CSV, "the lines look like baskets: --tokenizer commas"),
        ("a.csv", BASKETS_CSV, "the lines look like baskets: --tokenizer commas"),
    ],
)
def test_the_summary_points_to_the_option_that_keeps_items_whole(cli, name, text, advice):
    Path(name).write_text(text)
    assert cli("vocab", name, "--min-count", 1).err.splitlines()[1].startswith(f"note: {advice} ")
    assert read(text, name, tokenizer=advice.split()[-1]).notes == []


def test_prose_gets_no_advice():
    assert read("A well-known man, it's said, came at 9:30 to see us.\nHe left, alas.").notes == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["c", "guarda", "chuva", "new", "york"]),
        ({"tokenizer": "whitespace"}, ["C++,", "guarda-chuva,", "New", "York"]),
        ({"tokenizer": "commas"}, ["C++", "guarda-chuva", "New York"]),
        ({"tokenizer": lambda piece: [piece[0]]}, ["C", "g", "N", "Y"]),
        ({"token_pattern": r"\w+(-\w+|\++)?"}, ["c++", "guarda-chuva", "new", "york"]),
        ({"token_pattern": r"New York|[a-z]{6}"}, ["guarda", "new york"]),
        ({"token_pattern": r"[A-Z]\w*", "tokenizer": "whitespace"}, ["C", "New", "York"]),
    ],
)
def test_files_texts_and_tokenize_agree(options, expected):
    text = "C++, guarda-chuva, New York"
    assert tokenize(text, **options) == expected
    assert sequences(read(f"{text}\n{text}", **options)) == [expected] * 2
    assert sequences(read_corpus(texts=[text] * 2, min_count=1, **options)) == [expected] * 2


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "commas", lambda piece: [piece]])
def test_joined_files_read_as_the_clean_text(tokenizer):
    clean = read("a b\nb a\n", tokenizer=tokenizer).fingerprint()
    assert read("\ufeffa b\n\ufeffb a\n\ufeff", tokenizer=tokenizer).fingerprint() == clean


def test_bad_bytes_are_replaced_on_request():
    data = "não p".encode() + b"\xe1 ra\n"
    with pytest.raises(InputError, match="line 1: .*`errors='replace'`"):
        read(data)
    assert sequences(read(data, errors="replace")) == [["não", "p", "ra"]]


def test_missing_texts_are_empty():
    missing_in_pandas = type("NAType", (), {})()
    texts = np.array(["The cat\nsat.", None, np.nan, missing_in_pandas, 42, "A dog"], object)
    corpus = read_corpus(texts=iter(texts), min_count=1)
    assert sequences(corpus) == [["the", "cat", "sat"], ["42"], ["a", "dog"]]


def test_texts_train_as_their_token_lists_do(lines):
    from_texts = train(texts=[" ".join(line).upper() for line in lines], dim=4, epochs=1)
    assert np.array_equal(from_texts.W_in, train(lines, dim=4, epochs=1).W_in)


def test_integer_ids_become_their_decimal_strings():
    for lists in ([[7, 0], [-1, 7]], np.array([[7, 0], [-1, 7]]), [[7, "0"], [-1, "7"]]):
        corpus = read_corpus(lists, min_count=1)
        assert corpus.vocabulary.words == ["7", "0", "-1"]
        assert corpus.ids.tolist() == [0, 1, -1, 2, 0, -1]
    assert read_corpus([[7, 0]], min_count=1).items
    assert not read_corpus([["born", 1984]], min_count=1).items
    assert not read("7 0", tokenizer="whitespace").items


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "a.txt", "texts": ["a"]}, "give either a `source` or `texts`"),
        ({"texts": {"text": ["a b"]}}, "give one column of this table"),
        ({"texts": [{"text": "a b"}]}, "a text is a string, not a whole row"),
        ({"texts": [b"a b"]}, "a text is a string, not b'a b'"),
        ({"texts": ["a"], "column": "text"}, "`column` and `group_by` are for files"),
        ({"token_pattern": "(a"}, "`token_pattern` is no regular expression"),
        ({"token_pattern": "a", "tokenizer": "commas"}, "`token_pattern` finds the words itself"),
        ({"errors": "ignore"}, "`errors` is one of strict, replace"),
    ],
)
def test_arguments_that_are_refused(arguments, message):
    with pytest.raises(InputError) as refusal:
        train(**arguments)
    assert str(refusal.value).startswith(message)
