import json
import warnings
from collections import Counter
from pathlib import Path

import pytest

from nplayers import InputError
from word2vec import Run, WordVectors
from word2vec.cli.console import guarded


def raising(error):
    def action():
        raise error

    return action


@pytest.mark.parametrize(
    ("library", "command"),
    [
        ("lower `min_count`", "lower --min-count"),
        ("add `errors='replace'`.", "add --errors replace."),
        ('use `loss="sampled-softmax"`', "use --loss sampled-softmax"),
        ("set `sample=0`, or add `overwrite=True`", "set --sample 0, or add --overwrite"),
        ("`topn` must be at least 1", "--top must be at least 1"),
        ("'`dim`' is not a word of runs/`dim`", "'`dim`' is not a word of runs/`dim`"),
        ("run `pip install tensorboard`", "run `pip install tensorboard`"),
    ],
)
def test_errors_and_warnings_name_flags_where_the_library_names_arguments(library, command, capsys):
    assert guarded(raising(InputError(library))) == 1
    assert guarded(lambda: warnings.warn(library, stacklevel=1)) == 0
    assert capsys.readouterr() == ("", f"error: {command}\nwarning: {command}\n")


def test_a_missing_file_and_an_interrupt_each_get_a_line_and_a_status(capsys):
    assert guarded(raising(FileNotFoundError(2, "No such file", "a.txt"))) == 1
    assert guarded(raising(KeyboardInterrupt())) == 130
    assert capsys.readouterr().err == "error: a.txt: No such file\nstopped\n"


def test_train_takes_the_first_free_folder_and_lists_what_it_wrote(cli, corpus):
    Path("runs/corpus-1").mkdir(parents=True)
    out = cli("train", corpus, "--epochs", 1, "--dim", 4).out.splitlines()
    assert sorted(map(Path, out[-5:])) == sorted(Path("runs/corpus-2").iterdir())
    nearest = WordVectors.load("runs/corpus-2").most_similar("red", topn=5)
    assert out[0] == "red -> " + ", ".join(word for word, _ in nearest)


def test_resuming_needs_a_folder_and_claims_none(cli, corpus):
    message = cli.refuses("train", corpus, "--resume")
    assert message == "error: --resume needs the run's folder: add --out\n"
    assert not Path("runs").exists()


def test_vocab_lists_the_counts(cli, corpus, lines):
    counts = Counter(word for line in lines for word in line)
    assert cli("vocab", corpus).out == "".join(f"{w}\t{n}\n" for w, n in counts.most_common())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("similar east --top 2", "ene\t0.8000\nnne\t0.6000\n"),
        ("similar east north --top 1", "east\tene\t0.8000\nnorth\tnne\t0.8000\n"),
        ("similar east --top 1 --keep-inputs", "east\t1.0000\n"),
        ("similar north --minus east --top 1", "west\t0.7071\n"),
        ("analogy east north ene --top 1", "nne\t0.7194\n"),  # the cosine with (-0.2, 1.6)
        ("similarity ene nne", "0.9600\n"),
        ("odd-one-out east ene west", "west\n"),
    ],
)
def test_queries_print_their_cosines(cli, command, expected):
    compass = {"east": [1, 0], "ene": [4, 3], "nne": [3, 4], "north": [0, 1], "west": [-1, 0]}
    WordVectors(list(compass), list(compass.values())).save("v.bin")
    name, *arguments = command.split()
    assert cli(name, "v.bin", *arguments).out == expected


def test_predict_prints_the_runs_predictions(cli, run_folder):
    answers = json.loads(cli("predict", run_folder, "one", "--top", 3, "--json").out)
    expected = Run.load(run_folder).predict(["one"], 3)
    assert answers == [{"word": word, "score": score} for word, score in expected]
