import csv
import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from nplayers import InputError
from word2vec.text.corpus import BREAK, read_corpus
from word2vec.text.phrases import Phrases

NEW_YORK = Phrases([{("new", "york"): 700.0}, {("new_york", "city"): 150.5}])


def lines_of(corpus):
    lines = [[]]
    for word_id in corpus.ids:
        if word_id == BREAK:
            lines.append([])
        else:
            lines[-1].append(corpus.vocabulary.words[word_id])
    return lines[:-1]


def random_lines(rng, count=300):
    """Common and rare words, among which stand phrases, runs and a word spelt as a phrase is."""
    pieces = [f"w{rank}" for rank in range(200)]
    pieces[5:10] = ["new york", "new york city", "ha ha ha", "ha ha", "big apple pie"]
    pieces[40:44] = ["new_york", "york", "ha", "apple"]
    weights = 1 / np.arange(1, len(pieces) + 1)
    drawn = [
        rng.choice(pieces, rng.integers(12), p=weights / weights.sum()).tolist()
        for _ in range(count)
    ]
    return [" ".join(line).split() for line in drawn]


def naive_round(lines, min_count, threshold):
    counts = Counter(word for line in lines for word in line)
    together = Counter(pair for line in lines for pair in pairwise(line))
    scores = {
        (a, b): (count - min_count) * counts.total() / (counts[a] * counts[b])
        for (a, b), count in together.items()
    }
    pairs = {pair: score for pair, score in scores.items() if score > threshold}
    joined_lines = []
    for line in lines:
        joined = []
        place = 0
        while place < len(line):
            length = 2 if tuple(line[place : place + 2]) in pairs else 1
            joined.append("_".join(line[place : place + length]))
            place += length
        joined_lines.append(joined)
    return pairs, joined_lines


@pytest.mark.parametrize(
    ("block", "min_count", "threshold"), [(1, 3, 4), (2, 1, 0.5), (7, 5, 2), (1 << 18, 2, 8)]
)
def test_rounds_equal_a_naive_loop(block, min_count, threshold, rng, monkeypatch):
    monkeypatch.setattr("word2vec.text.numbered.BLOCK", block)
    lines = random_lines(rng, 150)
    limits = {"min_count": min_count, "max_vocab": 30}
    corpus = read_corpus(lines, phrases=True, phrase_rounds=2, phrase_threshold=threshold, **limits)

    joined = lines
    assert len(corpus.phrases.rounds) == 2
    for found in corpus.phrases.rounds:
        expected, joined = naive_round(joined, min_count, threshold)
        assert found == pytest.approx(expected, rel=1e-4)
    assert [corpus.phrases.join(line) for line in lines] == joined

    # The ids are those of a text that was joined beforehand, ties and all.
    again = read_corpus(lines, known_phrases=corpus.phrases, **limits)
    plain = read_corpus(joined, **limits)
    for each in (corpus, again):
        assert each.fingerprint() == plain.fingerprint()
        assert each.vocabulary.counts.tolist() == plain.vocabulary.counts.tolist()
        assert (each.words_read, each.distinct_read) == (plain.words_read, plain.distinct_read)


def test_pairs_and_joined_text_equal_gensims(gensims):
    theirs = gensims("phrases")
    lines = [line.split() for line in theirs.lines]
    options = {"min_count": theirs.min_count, "phrase_threshold": theirs.threshold}
    ours = read_corpus(lines, phrases=True, **options).phrases

    scores = {"_".join(pair): score for pair, score in ours.rounds[0].items()}
    assert {"new_york", "york_city", "ha_ha"} <= set(scores)
    assert scores == pytest.approx(theirs.scores, rel=1e-4)
    corpus = read_corpus(lines, min_count=1, known_phrases=ours)
    assert lines_of(corpus) == [line.split() for line in theirs.joined]


@pytest.mark.parametrize("block", [1, 2, 3, 100])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a a a", "a_a a"),
        ("a a a a", "a_a a_a"),
        ("c a a a b c", "c a_a a_b c"),
        ("b c a b c", "b_c a_b c"),
        ("a|b|a||a", "a|b|a||a"),
        ("a_b a b", "a_b a_b"),
    ],
)
def test_joining_is_greedy_from_the_left_and_within_lines(text, expected, block, monkeypatch):
    monkeypatch.setattr("word2vec.text.numbered.BLOCK", block)
    phrases = Phrases([{("a", "a"): 1.0, ("a", "b"): 1.0, ("b", "c"): 9.0, ("x", "y"): 1.0}])
    lines = [line.split() for line in text.split("|")]
    joined = [line.split() for line in expected.split("|")]
    corpus = read_corpus(lines, min_count=1, known_phrases=phrases)
    assert lines_of(corpus) == joined == [phrases.join(line) for line in lines]
    assert sorted(corpus.vocabulary.words) == sorted({word for line in joined for word in line})


@pytest.mark.parametrize("between", ["rare{}", "\n"])
def test_words_that_a_rare_word_or_a_line_end_parts_are_no_pair(between):
    text = "".join(f"salt {between.format(n)} pepper\n" for n in range(20))
    corpus = read_corpus([line.split() for line in text.splitlines()], phrases=True)
    assert corpus.phrases.rounds == [] and corpus.vocabulary.words == ["salt", "pepper"]
    assert "no phrases" in corpus.notes[-1] and "`phrase_threshold`" in corpus.notes[-1]


def test_a_score_must_be_above_the_threshold():
    lines = [["a", "b"]] * 10  # The score is (10 - 5) · 20 / (10 · 10).
    assert read_corpus(lines, phrases=True, phrase_threshold=1).phrases.rounds == []
    corpus = read_corpus(lines, phrases=True, phrase_threshold=0.99, phrase_rounds=1000)
    assert corpus.phrases.rounds == [{("a", "b"): 1.0}] and corpus.vocabulary.words == ["a_b"]


@pytest.mark.parametrize("size", [2_000, 50_000])
def test_the_default_threshold_joins_names_and_leaves_common_pairs(size, rng):
    # These are about the shares that the words have in English.
    shares = {"the": 0.05, "of": 0.02, "of the": 0.01, "new": 0.002, "new york": 0.008}
    pieces = [piece for piece, share in shares.items() for _ in range(round(share * size))]
    pieces += [f"w{n % 500}" for n in range(size - len(pieces))]
    corpus = read_corpus(texts=" ".join(rng.permutation(pieces)), phrases=True)
    assert list(corpus.phrases.rounds[0]) == [("new", "york")]
    assert "1 phrase(s)" in corpus.notes[-1] and "new_york" in corpus.notes[-1]


def test_new_rounds_follow_the_known_ones():
    known = Phrases(NEW_YORK.rounds[:1])
    lines = [["new", "york", "city"]] * 10
    corpus = read_corpus(lines, known_phrases=known, phrases=True, phrase_threshold=0.5)
    assert corpus.phrases.rounds == [*known.rounds, {("new_york", "city"): 1.0}]
    assert corpus.vocabulary.words == ["new_york_city"] and len(known.rounds) == 1
    assert read_corpus(lines).phrases is None


def test_known_words_are_kept_however_rare_and_outside_max_vocab():
    lines = [list("aaaaabbbbcccddeef"), ["new", "york"]]
    options = {"known_words": {"a", "f", "new_york", "absent"}, "known_phrases": NEW_YORK}
    corpus = read_corpus(lines, min_count=3, **options)
    assert corpus.vocabulary.words == ["a", "b", "c", "f", "new_york"]
    assert corpus.vocabulary.counts.tolist() == [5, 4, 3, 1, 1]
    corpus = read_corpus(lines, min_count=1, max_vocab=2, unknown="?", **options)
    assert corpus.vocabulary.words == ["?", "a", "b", "f", "new_york"]
    assert read_corpus(lines, min_count=9, **options).vocabulary.words == ["a", "f", "new_york"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"phrase_rounds": 2}, "`phrase_rounds` .* add `phrases=True`"),
        ({"phrase_threshold": 10}, "`phrase_threshold` .* add `phrases=True`"),
        ({"phrases": 2}, "`phrases` is True or False"),
        ({"known_phrases": "phrases.tsv"}, "`known_phrases` is a Phrases"),
        ({"known_words": "king"}, "`known_words` is a list"),
        *(
            ({"phrases": True, "phrase_rounds": bad}, "`phrase_rounds` must be a whole number")
            for bad in (0, 1.5, "2", True)
        ),
        *(
            ({"phrases": True, "phrase_threshold": bad}, "`phrase_threshold` must be a number")
            for bad in (0, -1, np.nan, np.inf, "10")
        ),
    ],
)
def test_bad_options_are_refused_before_the_text_is_read(options, message):
    with pytest.raises(InputError, match=message):
        read_corpus("no-such-file.txt", **options)


def test_join_refuses_a_string():
    with pytest.raises(InputError, match="is a list"):
        NEW_YORK.join("new york")


def test_the_file_is_a_plain_table(tmp_path):
    NEW_YORK.save(tmp_path / "phrases.tsv")
    assert (tmp_path / "phrases.tsv").read_bytes() == (
        b"round\tfirst\tsecond\tscore\n1\tnew\tyork\t700.0\n2\tnew_york\tcity\t150.5\n"
    )
    Phrases([]).save(tmp_path / "phrases.tsv")
    assert Phrases.load(tmp_path / "phrases.tsv").rounds == []


def test_any_word_comes_back_and_stays_text_in_a_spreadsheet(tmp_path):
    words = ["=SUM(1)", "+1", "-1", "@a", "007", " =1", "\t=1", "'", "'tis", '"', 'a "b"', "a\\n"]
    words += [
        "'\\n",
        "whole milk",
        "a ",
        "a\tb",
        "a\r\nb",
        "a\0",
        "\ufeffa",
        "a\ud83d",
        "영화",
        "😀",
    ]
    words += ["a,=SUM(1)", "a;=SUM(1)"]
    phrases = Phrases([{(word, word): 1.5 for word in words}])
    path = tmp_path / "phrases.tsv"
    phrases.save(path)
    assert Phrases.load(path) == phrases
    assert Phrases.from_json(json.loads(json.dumps(phrases.as_json()))) == phrases

    lines = path.read_text(encoding="utf-8").splitlines()
    assert len(lines) == 1 + len(words)
    for row in csv.reader(lines, "excel-tab"):
        assert row[1][0].isalpha() or row[1][0] == "'"
    # Some spreadsheets cut a line at commas and semicolons too.
    assert not any(",=" in line or ";=" in line for line in lines)


def test_a_file_that_a_spreadsheet_sorted_and_saved_is_read(tmp_path):
    text = (
        'round\tfirst\tsecond\tscore\r\n2\t"new_york"\tcity\t150,5\r\n1\tnew\tyork\t700\r\n\t\t\t'
    )
    (tmp_path / "phrases.tsv").write_bytes(text.encode("utf-8-sig"))
    assert Phrases.load(tmp_path / "phrases.tsv") == NEW_YORK


@pytest.mark.parametrize(
    "line",
    ["1\tnew\tyo", "x\ta\tb\t1", "1\ta\t\t1", "1\ta\tb\tnan", "1\t'\\x\tb\t1", '1\t"a\tb\t1'],
)
def test_a_damaged_file_is_refused_in_one_line(line, tmp_path):
    path = tmp_path / "phrases.tsv"
    path.write_text(f"round\tfirst\tsecond\tscore\n1\ta\tb\t2\n{line}\n")
    with pytest.raises(InputError, match=r"phrases.tsv, line 3: expected a round"):
        Phrases.load(path)
    path.write_text(line)
    with pytest.raises(InputError, match="must begin with the header"):
        Phrases.load(path)


@pytest.mark.parametrize("value", [None, [[["a", "b"]]], [[["a", "b", "x"]]], [[[1, 2, 3]]]])
def test_damaged_json_is_refused(value):
    with pytest.raises(InputError, match="damaged"):
        Phrases.from_json(value)
