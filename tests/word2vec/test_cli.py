import warnings

import pytest

from nplayers import InputError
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
