import json
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from nplayers import InputError
from word2vec import Run, WordVectors, evaluate
from word2vec.cli import main

PAIRS = "w1\tw2\t1.5\nw3\tw4\t7\nW5\tw6\t7\nw7\tw8\t3.25\nw1\tunknown\t2\n"
ANALOGIES = ": capitals\nw1 w2 w3 w4\n: gram1-plural\nw5 w6 w7 w8\nw1 w2 w3 unknown\n"
RATED = [
    ("cat", "dog", 9),
    ("car", "bus", 8),
    ("dog", "car", 4),
    ("cat", "car", 2),
    ("cat", "sky", 1),
]
THINGS = WordVectors(
    ["cat", "dog", "car", "bus", "sky", "s", "t"],
    [[9, 0], [9, 1], [4, 9], [2, 9], [-9, 1], [1, 2], [-5, 1]],
)
ROYALS = WordVectors(
    ["man", "king", "woman", "queen", "apple"],
    [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, -1, 0]],
)


def score(vectors, text, **options):
    Path("test").write_bytes(text.encode())
    return evaluate(vectors, "test", **options)


def figures(result):
    return {key: value for key, value in result.items() if key not in ("columns", "missing")}


def rows(template, header=""):
    """The pairs of RATED in a layout of columns, in which only `score` follows the cosines."""
    lines = [
        template.format(
            a=a, b=b, score=score, other=10 - score, half=score / 2, i=i, tag="st"[i % 2]
        )
        for i, (a, b, score) in enumerate(RATED)
    ]
    return "\n".join([header, *lines]) + "\n"


@pytest.mark.parametrize("restrict", [40, 300])
def test_scores_equal_gensims(restrict, gensims):
    theirs = gensims("scores")
    expected = theirs.scores[str(restrict)]
    analogies = score(theirs.our_vectors, theirs.analogies, restrict=restrict)
    assert 0.2 < analogies["score"] == expected["analogies"]
    pairs = score(theirs.our_vectors, theirs.pairs, restrict=restrict)
    assert pairs["score"] == pytest.approx(expected["pairs"], abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        PAIRS.replace("\t", ","),
        PAIRS.replace("\t", ", "),
        PAIRS.replace("\t", "  "),
        PAIRS.replace("\t", ";").replace(".", ","),
        "\ufeff" + PAIRS.replace("\n", "\r\n"),
        PAIRS.replace("\n", "\t\t\r\r"),
        "# a comment\nMy ratings, 2024\n\nWord 1\tWord 2\tHuman (mean)\n" + PAIRS,
        "Word 1 Word 2 Score\n" + PAIRS.replace("\t", " "),
        "word1\tword2\tPOS\tSimLex999\tconc\n"
        + PAIRS.replace("\t", " ")
        .replace(" w", "\tw")
        .replace(" u", "\tu")
        .replace(" ", "\tN\t")
        .replace("\n", "\t9\n"),
        "a b raters score\n" + re.sub(r"\t(\d)", r" 13 \1", PAIRS).replace("\t", " "),
        "".join(f"p{i}\t{line}\n" for i, line in enumerate(PAIRS.splitlines(), 1)),
        "".join(f"{i}\t{line}\n" for i, line in enumerate(PAIRS.splitlines())),
        "".join('"' + line.replace("\t", '","') + '"\n' for line in PAIRS.splitlines()),
    ],
)
def test_word_pairs_as_people_save_them(vectors, text):
    assert figures(score(vectors, text)) == figures(score(vectors, PAIRS))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ANALOGIES.replace("\n", " \r\n\r\n"),
        "These are my own\n"
        + ANALOGIES.upper()
        .replace(": CAPITALS", ": capitals")
        .replace("GRAM1-PLURAL", "gram1-plural"),
        ANALOGIES.replace(" w", ",w").replace(" u", ",u").replace("s\n", "s,,,\n"),
    ],
)
def test_analogies_as_people_save_them(vectors, text):
    assert figures(score(vectors, text)) == figures(score(vectors, ANALOGIES))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIRS.replace("3.25", "high"), "line 4"),
        (PAIRS.replace("1.5", "1.5x"), "line 1"),
        (PAIRS.replace("1.5", "#N/A"), "line 1"),
        (PAIRS.replace("1.5", "NaN"), "line 1"),
        (PAIRS.replace("1.5", "about 1.5"), "line 1"),
        ("a\tb\tscore\n" + PAIRS.replace("1.5", "high"), "line 2"),
        ("score,a,b\n1,w1,w2\n#N/A,w3,w4\n2,w5,w6\n3,w7,w8\n", "line 3"),
        (PAIRS.replace("\t1.5", "\t"), "line 1"),
        (PAIRS.replace("\tw4", ""), "line 2"),
        (PAIRS.replace("\t", ",").replace(".", ","), "line [12]|cannot tell"),
        (ANALOGIES.replace(" w8", ""), "line 4"),
        ("7 3 9 2\n5 4 8 1\n", "analogies or word pairs"),
        ("\n", "no questions"),
    ],
)
def test_faulty_tests_name_the_line(vectors, text, message):
    with pytest.raises(InputError, match=message):
        score(vectors, text)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (rows("{a},{b},{score},{other},3", "First,Second,Mean,1,2"), ["First", "Second", "Mean"]),
        (rows("{a},{b},{other},{score}", "x,y,rating1,mean rating"), ["x", "y", "mean rating"]),
        (rows("{a},{b},{other},{score}", "x,y,SD(score),score"), ["x", "y", "score"]),
        (rows("{i},{score},{a},{b}", ",similarity,word1,word2"), ["word1", "word2", "similarity"]),
        (rows("{b},{score},{a},{i}", "Word 2,Note,Word 1,id"), ["Word 1", "Word 2", "Note"]),
        (rows("{i},{a},{b},{score}", ",x,y,z") + "5,,,\n", ["x", "y", "z"]),
        (rows("{a};{b};{score}", "Wort;Partner;Nähe"), ["Wort", "Partner", "Nähe"]),
        (rows("{a}\t{b}\t{other}\t{score}", "#word1\tword2\tn\tsim"), ["word1", "word2", "sim"]),
        (rows("{a} {b} {score}", "Word similarity ratings\nw1 w2 score"), ["w1", "w2", "score"]),
        (rows('{a},{b},{score},"so,\nso"', "a,b,score,remark"), ["a", "b", "score"]),
        (rows("{a},{b},{score}", "0,1,2"), ["0", "1", "2"]),
        (rows('"{i}" "{a}" "{b}" {score}', '"word1" "word2" "score"'), [2, 3, 4]),
        (rows("{tag}\t{a}\t{b}\t{score}", "#Word 1\tWord 2\tMean"), [2, 3, 4]),
        (rows("{a}\t{b}\t{tag}\t{score}"), [1, 2, 4]),
        (rows("{score},{a},{b}").replace("9", "9.5"), [2, 3, 1]),
        (rows("{a} {b} {score} 0 {other} 10").replace("1 10", "10", 1), [1, 2, 3]),
        (rows('{a}\t{b}\t" some words\t{score}').replace('" some words', 'so "', 1), [1, 2, 4]),
        (
            rows("{a}\t{b}\tno more\t{score}").replace("no", '"no', 1).replace("e\t4", 'e"\t4'),
            [1, 2, 4],
        ),
    ],
)
def test_the_columns_come_from_the_header_or_the_one_layout_that_fits(text, columns):
    result = score(THINGS, text)
    assert result["columns"] == columns
    assert (result["score"], result["answered"], result["total"]) == (pytest.approx(1), 5, 5)


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        (rows("{a} {b} {other} {score}"), [1, 2, 4]),
        (rows("{a} {b} {other} {half} {score}"), "1,2,5"),
        (rows("{b},{a},{b},{score}"), "2, 3, 4"),
        (rows("{a},{b},{other},{score}", "a,b,relatedness,similarity"), ["a", "b", "Similarity"]),
        (rows("{a},{b},{other},{score}", "x,y,1,2"), "x,y,2"),
        (rows("{a},{b},{other},{score}", "x,y,Anna,Ben"), "1,2,Ben"),
    ],
)
def test_in_doubt_the_user_names_the_columns(text, choice):
    with pytest.raises(InputError, match="cannot tell .* `columns`"):
        score(THINGS, text)
    result = score(THINGS, text, columns=choice)
    assert (result["score"], result["total"]) == (pytest.approx(1), 5)


def test_the_command_takes_columns(cli):
    THINGS.save("v.bin")
    Path("p").write_text(rows("{a},{b},{score},{other}", "x,y,Anna,Ben"))
    assert " --columns" in cli.refuses("evaluate", "v.bin", "p")
    out = cli("evaluate", "v.bin", "p", "--columns", "x,y,Ben").out
    assert out.split()[3:9] == ["(columns", "x,", "y,", "Ben)", "Spearman", "-1.000"]
    assert "has x, y, Anna, Ben" in cli.refuses("evaluate", "v.bin", "p", "--columns", "x,y,9")
    assert "two words and a score" in cli.refuses("evaluate", "v.bin", "p", "--columns", "x,y")


@pytest.mark.parametrize(
    ("text", "section"),
    [
        (",type,word1,word2,word3,target\n0,royal,man  , king,woman,queen\n1,,,,,\n", "royal"),
        ("target,word3,word2,word1,\nqueen,woman,king,man,0\n", "questions"),
        ("d b a c\n: royal\nqueen king man woman\n", "royal"),
        ("1 man king woman queen\n", "questions"),
    ],
)
def test_analogies_in_a_table(text, section):
    expected = {"score": 1, "correct": 1, "answered": 1, "total": 1}
    assert score(ROYALS, text)["sections"] == {section: expected}


@pytest.mark.parametrize(
    ("first", "second", "totals"),
    [
        ("family", "gram1-plural", [1, 0]),
        ("syn1_case", "SEM1_people", [0, 1]),
        ("family", "plurals", []),
        ("family", "synonyms", []),
        ("plurals", "syn1_case", []),
        ("gram1", "gram2", []),
    ],
)
def test_semantic_and_syntactic_totals_need_sections_of_both_kinds(first, second, totals):
    result = score(ROYALS, f": {first}\nman king woman queen\n: {second}\nman king woman apple\n")
    assert [result[kind]["score"] for kind in ("semantic", "syntactic") if kind in result] == totals


def test_an_exact_match_comes_before_another_case():
    vectors = WordVectors(["bill", "Bill", "law", "Anna"], [[1, 0], [0, 1], [9, 1], [1, 9]])
    assert score(vectors, "Bill anna 9\nBill law 1\n")["score"] == pytest.approx(1)
    assert score(vectors, "BILL anna 9\nBILL law 1\n")["score"] == pytest.approx(-1)
    turkish = WordVectors(["sinir", "sınır", "hudut", "öfke"], [[1, 0], [0, 1], [1, 9], [9, 1]])
    assert score(turkish, "sınır hudut 9\nsınır öfke 1\n")["score"] == pytest.approx(1)


def test_nothing_answered_is_a_failure_with_a_cause(capsys):
    THINGS.save("v.bin")
    Path("tagged").write_text(rows("{a}-n {b}-n {score}"))
    Path("plain").write_text(rows("{a} {b} {score}"))
    assert main(["evaluate", "v.bin", "tagged", "plain", "--restrict", "3"]) == 1
    out, err = capsys.readouterr()
    assert [" ".join(line.split()) for line in out.splitlines()[1::2]] == [
        "Spearman none on 0 of 5 (0% covered)",
        "Spearman 1.000 on 3 of 5 (60% covered)",
    ]
    assert err.splitlines() == [
        "tagged: the vectors lack words such as 'cat-n', 'dog-n', 'car-n', 'bus-n', 'sky-n'",
        "plain: only the first 3 vectors count, which leaves out 2 of its words: raise --restrict",
        "error: too few questions were answered to score tagged",
    ]


def test_sentences_and_answers_go_by_their_headers():
    Path("questions.csv").write_text(
        "c),b),a),question,id\nsky,dog,,cat ___,7\ncar,sky,cat,___ bus,8\n"
    )
    Path("answers.csv").write_text("answer,id\nC,8\nb),7\n")
    result = evaluate(THINGS, "questions.csv")
    assert (result["correct"], result["columns"]) == (2, ["id", "question", "a)", "b)", "c)"])
    Path("answers.csv").write_text("7,b\n8,c\n7,c\n")
    with pytest.raises(InputError, match="line 3: expected one answer"):
        evaluate(THINGS, "questions.csv")
    Path("answers.csv").write_text("7,b\n8,c\n")
    Path("questions.csv").write_text(
        "id,question,a,b,c\n7,cat,sky,dog,bus\n8,___ bus,cat,sky,car\n"
    )
    with pytest.raises(InputError, match="line 2: expected an id, a sentence with ___"):
        evaluate(THINGS, "questions.csv")


def test_words_that_look_like_numbers_or_comments():
    vectors = WordVectors(["101", "205", "7", "#a", "#b"], [[1, 0], [1, 1], [0, 1], [1, 2], [2, 1]])
    result = score(vectors, ",word1,word2,score\n0,101,205,9\n1,101,7,1\n")
    assert (result["answered"], result["score"]) == (2, pytest.approx(1))
    result = score(vectors, "# a comment\n#a #b 1\n101 7 3\n")
    assert (result["answered"], result["score"]) == (2, pytest.approx(-1))
    assert score(vectors, "a b c d\n" * 9 + "one 1 two 2\n")["kind"] == "analogies"


def test_tests_ignore_case_and_how_a_word_is_typed():
    vectors = WordVectors(["a", "café", "don't"], [[1, 0], [1, 1], [0, 1]])
    result = score(vectors, "A CAFE\u0301 9\na Don’t 1\n")
    assert (result["answered"], result["score"]) == (2, pytest.approx(1))


def test_coverage_stands_beside_the_score(cli):
    ROYALS.save("v.bin")
    # The cosines rank 4, 3, 2, 1 and the ratings 3, 4, 2, 1: Spearman's is 1 - 6 * 2 / 60.
    Path("p").write_text("man king 7\nking queen 9\nman woman 5\nman apple 1\nman pear 2\n")
    Path("a").write_text(
        ": royal\nman king woman queen\n: gram1\nman king woman apple\nman king woman pear\n"
    )
    out = cli("evaluate", "v.bin", "p", "a").out
    assert [" ".join(line.split()) for line in out.splitlines()] == [
        "p: word pairs (columns 1, 2, 3)",
        "Spearman 0.800 on 4 of 5 (80% covered)",
        "a: analogies (columns 1, 2, 3, 4)",
        "royal 100.0% on 1 of 1 (100% covered)",
        "gram1 0.0% on 1 of 2 (50% covered)",
        "semantic 100.0% on 1 of 1 (100% covered)",
        "syntactic 0.0% on 1 of 2 (50% covered)",
        "total 50.0% on 2 of 3 (67% covered)",
    ]
    results = json.loads(cli("evaluate", "v.bin", "p", "a", "--json").out)
    assert [(x["file"], x["score"], x["answered"], x["total"]) for x in results] == [
        ("p", pytest.approx(0.8), 4, 5),
        ("a", 0.5, 2, 3),
    ]


def test_a_tests_encoding_is_named_as_the_caller_knows_it(cli, vectors):
    vectors.save("v.bin")
    Path("test").write_bytes((PAIRS + "café\tw1\t3\n").encode("latin-1"))
    with pytest.raises(InputError, match="line 6: .* `encoding`"):
        evaluate(vectors, "test")
    assert " --test-encoding" in cli.refuses("evaluate", "v.bin", "test")
    out = cli("evaluate", "v.bin", "test", "--test-encoding", "latin-1", "--json").out
    assert json.loads(out) == [evaluate(vectors, "test", encoding="latin-1")]


@pytest.mark.parametrize(("keep_the", "correct"), [(1.0, 0), (0.1, 1)])
def test_a_prediction_counts_each_word_by_its_chance_of_being_kept(keep_the, correct):
    Path("questions.csv").write_text("1,the ___ purrs,cat,dog\n")
    Path("answers.csv").write_text("1,a\n")
    # "cat" predicts "purrs" better than "dog" does, but "the" far worse.
    log_p = np.log([[0.25] * 4, [0.25] * 4, [0.01, 0.6, 0.2, 0.19], [0.7, 0.1, 0.1, 0.1]])
    run = SimpleNamespace(
        vectors=WordVectors(["the", "purrs", "cat", "dog"], np.eye(4)),
        keep=np.array([keep_the, 1, 1, 1]),
        log_probabilities=lambda word_ids: log_p[word_ids],
    )
    result = evaluate(run, "questions.csv")
    assert (result["correct"], result["answered"]) == (correct, 1)


def test_sentence_completion(run_folder, cli):
    Path("questions.csv").write_text(
        "id,question,a),b),c)\n"
        '1,"Cat, dog and _____.",red,cow,unheard\n'
        "2,_____ one two,Three-four,blue,goat\n"
        "3,red _____ blue,cat,one,pink\n"
        "4,nothing _____ known,x,y,z\n"
    )
    assert "answers" in cli.refuses("evaluate", run_folder, "questions.csv")
    Path("answers.csv").write_text("id,answer\n1,b\n2,a\n3,a\n4,a\n")
    run = Run.load(run_folder)
    for subject, rule in ((run, "prediction"), (run.vectors, "cosine")):
        result = evaluate(subject, "questions.csv")
        assert [result[key] for key in ("correct", "answered", "total", "rule")] == [2, 3, 4, rule]
    out = cli("evaluate", run_folder, "questions.csv").out
    expected = "questions.csv: sentence completion by prediction (columns id, question, a), b), c))"
    assert " ".join(out.split()) == expected + " total 66.7% on 3 of 4 (75% covered)"
