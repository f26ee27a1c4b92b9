import pytest

from nplayers import InputError
from word2vec import Run
from word2vec.vectors.gensim_names import check_arguments, no_attribute


def test_all_of_gensims_arguments_are_answered_in_one_line():
    check_arguments(["dim", "window", "no_such_name"])
    with pytest.raises(InputError) as caught:
        check_arguments({"vector_size": 50, "window": 3, "bucket": 10})
    assert isinstance(caught.value, TypeError)
    assert str(caught.value) == (
        "gensim's names differ from ours: for `vector_size`, use `dim`; "
        "for `bucket`, we have none (n-grams are not hashed)"
    )


def test_the_advice_for_an_attribute_suits_its_owner(run_folder):
    run = Run.load(run_folder)
    for owner, name, ending in [
        (run, "wv", "use run.vectors"),
        (run, "vector_size", "use run.settings.dim"),
        (run, "most_similar", "use run.vectors.most_similar"),
        (run, "index_to_key", "use vectors.words, where vectors is run.vectors"),
        (run, "colour", "'Run' object has no attribute 'colour'"),
        (run.vectors, "wv", "use the vectors themselves"),
        (run.vectors, "vector_size", "use vectors.matrix.shape[1]"),
        (run.vectors, "get_vecattr", "where run is what train returns"),
        (run.vectors, "colour", "'WordVectors' object has no attribute 'colour'"),
    ]:
        error = no_attribute(owner, name)
        assert isinstance(error, AttributeError) and str(error).endswith(ending)


def test_the_command_answers_with_its_flags(cli):
    error = cli.refuses("train", "text.txt", "--vector-size", 50, "--sg=1", "-iter", 3)
    assert "for --vector-size, use --dim; " in error and "for --iter, use --epochs" in error
    assert "for --sg, use --model skip-gram or --model cbow" in error
    assert "unrecognized arguments: --colour" in cli.refuses("train", "--colour")
    # Only training's arguments are meant: in a query, gensim's `negative` is no loss.
    assert "gensim" not in cli.refuses("similar", "english", "king", "--negative", "man")
