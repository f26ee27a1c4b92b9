import csv
import gzip
import io
import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from nplayers import InputError
from word2vec import Run, read_corpus, train

TEXTS = ['The café said "never again" to us', "Slow, long; and far too dear", "학교에 간다 또 간다"]
EXPECTED = [
    ["the", "café", "said", "never", "again", "to", "us"],
    ["slow", "long", "and", "far", "too", "dear"],
    ["학교에", "간다", "또", "간다"],
]
ROWS = [
    {"id": 71 + i, "label": "very good", "by": f"Ann Lee{i}", "at": "Jan 5, 2024", "text": text}
    for i, text in enumerate(TEXTS)
]
EVENTS = """user,item,time,day
u1,oat milk,1000,2024-01-20
u2,SKU-1,90,2024-01-09T08:00:00+02:00
u1,SKU-1,999,2024/01/13
u2,oat milk,90,2024-01-09 07:00Z
u1,Jam,5.5,2024-01-02
,Jam,7,2024-01-02
"""


def sequences(corpus):
    text = "|".join([*corpus.vocabulary.words, "\n"][i] for i in corpus.ids)
    return [line.strip("|").split("|") for line in text.split("\n") if line.strip("|")]


def read(name, text=None, **options):
    if text is not None:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())
    return read_corpus(name, min_count=1, **options)


def refusal(name, text=None, **options):
    with pytest.raises(InputError) as error:
        read(name, text, **options)
    return str(error.value)


def as_csv(rows=ROWS, header=True, **dialect):
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0], **dialect)
    if header:
        writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def as_json_lines(rows=ROWS):
    return "".join(json.dumps(row) + "\n" for row in rows)


BROKEN = [row | {"text": row["text"].replace(" ", "\r\n", 1)} for row in ROWS]
TABLES = {
    "plain.csv": as_csv(),
    "quoted.CSV": as_csv(quoting=csv.QUOTE_ALL),
    "spreadsheet.csv": "\ufeffsep=;\r\nReport;;;;\r\n\r\n" + as_csv(BROKEN, delimiter=";") + ";;;;",
    "joined.csv": as_csv(ROWS[:1]) + "\ufeff" + as_csv(ROWS[1:]),
    "quoted.tsv": as_csv(BROKEN, delimiter="\t"),
    "tabs.txt": as_csv(delimiter="\t"),
    "commas.txt": as_csv(),
    "row-numbers.csv": as_csv([{"": i, "text": text} for i, text in enumerate(TEXTS)]),
    "one-column.csv": as_csv([{"text": text} for text in TEXTS]),
    "one-column-unquoted.csv": "\n".join(["text", *TEXTS]),
    "lines.jsonl": as_json_lines(BROKEN),
    "lines.txt": as_json_lines().replace("\n", "\n\n\ufeff"),
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2, ensure_ascii=False),
    "one-after-another.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}),
}


@pytest.mark.parametrize("column", [None, "text", "Text"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_its_text_alone(name, column):
    corpus = read(name, TABLES[name], column=column)
    assert sequences(corpus) == EXPECTED
    note = f"the text is the column 'text' of {name}; `column` names another"
    assert corpus.notes == ([] if column else [note])
    assert not corpus.items


def test_a_table_has_the_ids_of_its_plain_text_packed_or_not(monkeypatch):
    plain = read("plain.txt", "\n".join(TEXTS) + "\n").fingerprint()
    Path("rows.csv.gz").write_bytes(gzip.compress(as_csv().encode()))
    with zipfile.ZipFile("rows.zip", "w") as archive:
        archive.writestr("rows.jsonl", as_json_lines())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(as_csv().encode())))
    assert [read(name).fingerprint() for name in ("rows.csv.gz", "rows.zip", "-")] == [plain] * 3


@pytest.mark.parametrize("chunk", [1, 7, 50, 333])
@pytest.mark.parametrize("write", [as_csv, as_json_lines, json.dumps])
def test_chunk_boundaries_change_nothing(write, chunk, monkeypatch):
    monkeypatch.setattr("word2vec.text.reading.CHUNK", chunk)
    monkeypatch.setattr("word2vec.text.opened.OPENING", 600)
    rows = [row | {"text": row["text"] + " }, ]", "n": 1.5e3} for row in BROKEN] * 20
    name = "rows.csv" if write is as_csv else "rows.json"
    assert sequences(read(name, write(rows))) == EXPECTED * 20


def test_a_table_without_a_header_keeps_its_first_row():
    assert sequences(read("rows.csv", as_csv(header=False))) == EXPECTED
    assert sequences(read("rows.csv", column="1")) == [["71"], ["72"], ["73"]]
    assert sequences(read("sms.tsv", "ham\tsee you\nspam\twin now\nham\tgood night\n")) == [
        ["see", "you"],
        ["win", "now"],
        ["good", "night"],
    ]


def test_a_stray_quotation_mark_between_tabs_swallows_no_rows():
    text = 'id\ttext\tlabel\n1\t"so it begins\tpos\n2\tand goes on\tneg\n3\tto the end"\tpos\n'
    assert sequences(read("rows.tsv", text)) == [
        ["so", "it", "begins"],
        ["and", "goes", "on"],
        ["to", "the", "end"],
    ]


@pytest.mark.parametrize(("name", "delimiter"), [("rows.csv", ","), ("rows.txt", "\t")])
@pytest.mark.parametrize("header", [True, False])
def test_documents_that_are_longer_than_the_opening(name, delimiter, header, monkeypatch):
    monkeypatch.setattr("word2vec.text.reading.CHUNK", 100)
    monkeypatch.setattr("word2vec.text.opened.OPENING", 100)
    rows = [{"text": "on and on,\n" * 90, "label": "pos", "id": i} for i in range(30)]
    corpus = read(name, as_csv(rows, header, delimiter=delimiter))
    assert sequences(corpus) == [["on", "and", "on"] * 90] * 30


def test_a_cell_may_be_a_whole_book():
    corpus = read("rows.csv", as_csv([{"id": 1, "text": "on and on, " * 20_000}]), column="text")
    assert corpus.vocabulary.counts.tolist() == [40_000, 20_000]


@pytest.mark.parametrize(
    "rows",
    [
        [{"meta": {"id": 1}, "post": {"body": text}} for text in TEXTS],
        [{"turns": [{"role": "user", "content": text}]} for text in TEXTS],
        [{"id": 1, "tokens": words} for words in EXPECTED],
        [[1, "pos", text] for text in TEXTS],
        [{"text": None}, {"id": 4}, *ROWS, None],
        TEXTS,
        EXPECTED,
    ],
)
def test_shapes_of_json(rows):
    assert sequences(read("rows.jsonl", as_json_lines(rows))) == EXPECTED
    assert sequences(read("rows.json", json.dumps(rows))) == EXPECTED


def test_json_may_hold_what_no_text_file_does():
    rows = as_json_lines([{"text": "half \ud83d an\0emoji"}, {"text": "a\rb"}])
    assert sequences(read("rows.jsonl", rows)) == [["half", "an", "emoji"], ["a", "b"]]


def test_in_doubt_the_columns_are_listed():
    two = as_csv([{"id": 1, "en": text, "pt": text} for text in TEXTS])
    columns = "its columns are 'id', 'en', 'pt'"
    assert refusal("two.csv", two) == (
        f"two.csv has text in 'en' and 'pt': name the `column` to read; {columns}"
    )
    assert refusal("two.csv", column="de") == f"two.csv has no column 'de': {columns}"
    assert sequences(read("two.csv", column="pt")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("e.csv", EVENTS, {}, "e.csv has no column of running text"),
        ("in/e.txt", EVENTS, {}, "in/e.txt has no column of running text"),
        ("e.csv", EVENTS, {"tokenizer": "commas"}, "e.csv is a table: name the `column`"),
        ("e.csv", EVENTS, {"group_by": "user"}, "name the `column` of e.csv with the items"),
        ("e.csv", EVENTS, {"order_by": "time"}, "`order_by` sorts the rows within each group"),
        ("a.txt", "only prose\n", {"column": "text"}, "`column` is for CSV, TSV and JSON tables"),
        ("a.csv", "id,text\n1,a b\n2,c, d\n3,e f\n", {}, "a.csv, line 3: 3 cell(s), where the"),
        ("a.csv", 'id,text\n1,a b\n2,"c d\n3,e f\n', {}, "a.csv, line 3: unexpected end of data"),
        ("a.jsonl", as_json_lines()[:-9], {}, "a.jsonl, line 3: not valid JSON"),
        ("a.json", json.dumps(ROWS)[:-1], {}, "a.json, line 1: not valid JSON (the file is cut"),
        ("a.json", '{"text": {"0": "a b", "1": "c d"}}', {}, "a.json is one JSON object, not a"),
        ("a.parquet", "PAR1", {}, "a.parquet is a table in a binary format: save it as CSV"),
    ],
)
def test_refusals(name, text, options, message):
    assert refusal(name, text, **options).startswith(message)


def test_in_a_folder_a_table_without_text_is_left_out_with_a_warning():
    refusal("in/events.csv", EVENTS)
    assert "its columns are 'user', 'item'" in refusal("in")
    read("in/rows.csv", as_csv())
    with pytest.warns(UserWarning, match="left out 1 file.*events.csv"):
        assert sequences(read("in")) == EXPECTED


@pytest.mark.parametrize(
    ("order_by", "expected"),
    [
        (None, [["oat milk", "SKU-1", "Jam"], ["SKU-1", "oat milk"]]),
        ("time", [["Jam", "SKU-1", "oat milk"], ["SKU-1", "oat milk"]]),
        ("day", [["Jam", "SKU-1", "oat milk"], ["SKU-1", "oat milk"]]),
    ],
)
def test_events_become_a_sequence_for_each_user(order_by, expected):
    options = {"column": "item", "group_by": "user", "order_by": order_by}
    corpus = read("events.csv", EVENTS, **options)
    assert sequences(corpus) == expected
    assert corpus.items and corpus.notes == ["left out 1 row(s) with no item or no group"]

    rows = list(csv.DictReader(io.StringIO(EVENTS)))
    read("parts/1.jsonl", as_json_lines(rows[:2]), **options)
    read("parts/2.tsv", as_csv(rows[2:], delimiter="\t"), **options)
    assert read("parts", **options).fingerprint() == corpus.fingerprint()


@pytest.mark.parametrize("time", ["01/02/2024", "1.000", "1,000", "", "NaN"])
def test_a_time_in_doubt_is_refused(time):
    text = f"user;item;time\nu;a;999\nu;b;{time}\n"
    message = refusal("e.csv", text, column="item", group_by="user", order_by="time")
    assert message.startswith(f"e.csv: the `order_by` column holds {time!r}, whose place")


def test_whole_numbers_in_json_are_items():
    rows = as_json_lines([{"u": 1, "film": 31}, {"u": 1.0, "film": 7.0}, {"u": 1, "film": "31"}])
    assert sequences(read("e.jsonl", rows, column="film", group_by="u")) == [["31", "7", "31"]]


@pytest.mark.parametrize("write", [as_csv, as_json_lines, json.dumps])
def test_a_table_is_never_held_whole(write):
    name = "rows.csv" if write is as_csv else "rows.json"
    Path(name).write_text(write([{"key": "k" * 1000, "text": "some more words"}] * 40_000))
    tracemalloc.start()
    corpus = read(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corpus.vocabulary.counts.tolist() == [40_000] * 3
    assert peak < 28e6  # The file has 40 MB, and any text needs 17.


def test_a_run_keeps_how_its_table_is_read(cli, lines):
    rows = [{"user": i, "item": f"the {word}"} for i, line in enumerate(lines) for word in line]
    Path("events.csv").write_text(as_csv(rows), newline="")
    flags = ["--column", "item", "--group-by", "user", "--epochs", 1]
    assert cli("train", "events.csv", "--out", "run", *flags).status == 0
    assert Run.load("run").settings.group_by == "user"
    run = train("events.csv", "run", resume=True, epochs=2)
    assert set(run.vectors.words) == {row["item"] for row in rows}


def test_the_command_says_which_column_it_read(cli):
    read("rows.csv", as_csv())
    result = cli("vocab", "rows.csv", "--min-count", 2)
    assert result.out == "간다\t2\n"
    assert result.err.splitlines()[1:] == [
        "note: the text is the column 'text' of rows.csv; --column names another"
    ]
