"""Given several words, skip-gram predicts from their mean vector and leaves them out."""

import json

import numpy as np
import pytest

from word2vec import Run, train


@pytest.mark.parametrize("loss", ["softmax", "sampled-softmax"])
def test_a_basket_gets_the_chances_of_a_naive_softmax(lines, topics, loss):
    run = train(lines, loss=loss, dim=8, epochs=2, sample=0, batch=256)
    ids = run.vocabulary.ids
    h = (run.W_in[ids["cat"]] + run.W_in[ids["dog"]]) / 2
    odds = {word: np.exp(h @ run.W_out[i]) for word, i in ids.items()}
    if run.sampler:
        drawn = np.exp(run.sampler.log_expected_count(np.arange(len(ids))))
        odds = {word: odds[word] * drawn[i] for word, i in ids.items()}
    total = sum(odds.values())
    chances = {word: odds[word] / total for word in odds.keys() - {"cat", "dog"}}

    ranking = run.predict(["cat", "dog"], topn=100)
    assert dict(ranking) == pytest.approx(chances, rel=1e-4)
    assert [word for word, _ in ranking] == sorted(chances, key=chances.get, reverse=True)
    assert {word for word, _ in ranking[:4]} == set(topics[0][2:])


def test_one_word_may_predict_itself_and_a_basket_of_all_has_no_answer(run_folder):
    run = Run.load(run_folder)
    assert "cat" in dict(run.predict(["cat"], 6))
    assert run.predict(run.vocabulary.words) == []


def test_the_command_takes_a_basket(cli, run_folder):
    answers = json.loads(cli("predict", run_folder, "Cat", "dog", "--json").out)
    expected = Run.load(run_folder).predict(["cat", "dog"])
    assert [(answer["word"], answer["score"]) for answer in answers] == expected
