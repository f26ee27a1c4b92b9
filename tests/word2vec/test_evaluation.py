import json
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from nplayers import InputError
from word2vec import Run, WordVectors, evaluate

PAIRS = "w1\tw2\t1.5\nw3\tw4\t7\nW5\tw6\t7\nw7\tw8\t3.25\nw1\tunknown\t2\n"
ANALOGIES = ": capitals\nw1 w2 w3 w4\n: gram1-plural\nw5 w6 w7 w8\nw1 w2 w3 unknown\n"


def score(vectors, text):
    Path("test").write_bytes(text.encode())
    return evaluate(vectors, "test")


@pytest.mark.parametrize("restrict", [40, 300])
def test_scores_equal_gensims(restrict, rng):
    words = [f"{'wW'[i % 7 == 6]}{i - (i % 7 == 6)}" for i in range(60)]  # some in two cases
    ours = WordVectors(words, rng.normal(size=(60, 5)))
    theirs = pytest.importorskip("gensim.models").KeyedVectors(5)
    theirs.add_vectors(ours.words, ours.matrix)
    lines = [": all"]
    for i in range(300):
        a, b, c = rng.choice([word for word in words if word.islower()], 3, replace=False)
        lines.append(f"{a} {b} {c} {ours.analogy(a, b, c)[i % 2][0]}")
    Path("analogies").write_text("\n".join(lines))
    expected = theirs.evaluate_word_analogies("analogies", restrict)[0]
    assert 0.2 < evaluate(ours, "analogies", restrict)["score"] == expected

    pairs = [(*rng.choice(words, 2, replace=False), rng.integers(5)) for _ in range(99)]
    Path("pairs").write_text(
        "".join(f"{a}\t{b}\t{x}\n" for a, b, x in pairs if a.lower() != b.lower())
    )
    expected = theirs.evaluate_word_pairs("pairs", restrict_vocab=restrict)[1][0]
    assert evaluate(ours, "pairs", restrict)["score"] == pytest.approx(expected, abs=1e-6)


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
    assert score(vectors, text) == score(vectors, PAIRS)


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
    assert score(vectors, text) == score(vectors, ANALOGIES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIRS.replace("3.25", "high"), "line 4"),
        (PAIRS.replace("1.5", "1.5x"), "line 1"),
        (PAIRS.replace("1.5", "#N/A"), "line 1"),
        (PAIRS.replace("1.5", "NaN"), "line 1"),
        (PAIRS.replace("\t1.5", "\t"), "line 1"),
        (PAIRS.replace("\tw4", ""), "line 2"),
        (PAIRS.replace("\t", ",").replace(".", ","), "line [12]"),
        (ANALOGIES.replace(" w8", ""), "line 4"),
        ("7 3 9 2\n5 4 8 1\n", "analogies or word pairs"),
        ("\n", "no questions"),
    ],
)
def test_faulty_tests_name_the_line(vectors, text, message):
    with pytest.raises(InputError, match=message):
        score(vectors, text)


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
    words = ["man", "king", "woman", "queen", "apple"]
    WordVectors(words, [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, -1, 0]]).save("v.bin")
    # The cosines rank 4, 3, 2, 1 and the ratings 3, 4, 2, 1: Spearman's is 1 - 6 * 2 / 60.
    Path("p").write_text("man king 7\nking queen 9\nman woman 5\nman apple 1\nman pear 2\n")
    Path("a").write_text(
        ": royal\nman king woman queen\n: gram1\nman king woman apple\nman king woman pear\n"
    )
    Path("none").write_text("x y 1\ny z 2\n")
    out = cli("evaluate", "v.bin", "p", "a", "none").out
    assert [" ".join(line.split()) for line in out.splitlines()] == [
        "p: word pairs",
        "Spearman 0.800 on 4 of 5 (80% covered)",
        "a: analogies",
        "royal 100.0% on 1 of 1 (100% covered)",
        "gram1 0.0% on 1 of 2 (50% covered)",
        "semantic 100.0% on 1 of 1 (100% covered)",
        "syntactic 0.0% on 1 of 2 (50% covered)",
        "total 50.0% on 2 of 3 (67% covered)",
        "none: word pairs",
        "Spearman none on 0 of 2 (0% covered)",
    ]
    results = json.loads(cli("evaluate", "v.bin", "p", "a", "none", "--json").out)
    assert [(x["file"], x["score"], x["answered"], x["total"]) for x in results] == [
        ("p", pytest.approx(0.8), 4, 5),
        ("a", 0.5, 2, 3),
        ("none", None, 0, 2),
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
    expected = "questions.csv: sentence completion by prediction total 66.7% on 3 of 4"
    assert " ".join(out.split()) == expected + " (75% covered)"
