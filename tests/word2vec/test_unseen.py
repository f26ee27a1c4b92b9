from pathlib import Path

import pytest

from nplayers import InputError
from word2vec import WordVectors, evaluate
from word2vec.vectors.lexicon import Lexicon

WORDS = {"walk": [1, 0, 0], "walked": [1, 0, 1], "jumped": [0, 1, 1], "sky": [-1, -1, 0]}
NGRAMS = {"<ju": [0, 1, 0], "<wa": [1, 0, 0], "ng>": [0, 0.2, 0]}
COMPOSED = {"jump": [0, 1, 0], "walking": [0.5, 0.1, 0]}
PAIRS = "walk Walking 9\nwalk walked 5\nJump sky 3\njump walking 2\nwalk zzz 1\n"


def vectors_of(rows, lexicon=None):
    return WordVectors(list(rows), list(rows.values()), lexicon=lexicon)


def score(text, vectors=None, **options):
    Path("test.txt").write_text(text)
    subwords = vectors_of(WORDS, Lexicon(ngrams=vectors_of(NGRAMS)))
    return evaluate(vectors or subwords, "test.txt", **options)


def test_pairs_score_as_if_the_composed_vectors_were_listed():
    result = score(PAIRS, unseen=True)
    listed = score(PAIRS, vectors_of(WORDS | COMPOSED))
    assert result == listed | {"unseen": 4}
    assert (result["answered"], result["missing"]) == (4, ["zzz"])
    assert score(PAIRS)["answered"] == 1 and "unseen" not in score(PAIRS)


def test_a_word_past_restrict_keeps_its_own_vector():
    assert score(PAIRS, unseen=True, restrict=1)["score"] == score(PAIRS, unseen=True)["score"]


def test_an_analogy_may_give_unseen_words_but_its_answer_is_in_the_vocabulary():
    questions = "walk walked Jump jumped\nwalk walked jump sky\nwalk walked jumped walking\n"
    result = score(questions, unseen=True)
    assert (result["correct"], result["answered"], result["missing"]) == (1, 2, ["walking"])
    assert result["unseen"] == 2  # Jump and jump; walking is only an answer
    assert score(questions + "walking sky walk walked\n", unseen=True)["unseen"] == 3
    assert score(questions)["answered"] == 0
    assert score(questions, unseen=True, restrict=2)["answered"] == 0


def test_a_sentence_is_completed_with_an_unseen_word():
    Path("questions.csv").write_text("id,question,a,b\n1,they ___ and jumped,sky,jump\n")
    Path("answers.csv").write_text("id,answer\n1,b\n")
    vectors = vectors_of(WORDS, Lexicon(ngrams=vectors_of(NGRAMS)))
    assert evaluate(vectors, "questions.csv")["correct"] == 0
    assert evaluate(vectors, "questions.csv", unseen=True)["correct"] == 1


def test_vectors_without_subwords_are_refused(cli, run_folder):
    with pytest.raises(InputError, match="no n-grams"):
        score(PAIRS, vectors_of(WORDS), unseen=True)
    error = cli.refuses("evaluate", run_folder, "test.txt", "--unseen")
    assert "--unseen needs a run that was trained with --subwords" in error
