"""The fingerprints here, and the stored run, were made by release 0.1.0."""

import gzip
import json
import shutil
import zipfile
from compression import zstd
from pathlib import Path

import numpy as np
import pytest

from nplayers import InputError
from word2vec import read_corpus, train
from word2vec.text import corpus_format_1
from word2vec.text.options import ReadingOptions

PROSE = "It was late when the boat came in. The\nmen on the quay had gone home and so\n" * 5


def write_corpus():
    """A folder with each kind of file that is read in another way today."""
    files = {
        "rows.csv": "id,text\n1,nice film\n2,good cast\n",
        "rows.jsonl": '{"text": "n\\u00e3o p\\u00e1ra"}\n',
        "film.srt": "1\n00:00:01,000 --> 00:00:02,500\nGood day.\n",
        "wiki.xml": "<mediawiki><page>Owls hunt.</page></mediawiki>",
        "talk.xml": "<xml><content>a talk\nin lines</content></xml>",
        "prose.txt": PROSE,
        "spelling.txt": "İyi iyi nº ㅋㅠ \ufeffjoined on\n",
        "export.txt": "cat -0.5 0.25\ndog 0.5 -0.25\n",
        "photo.jpg": "\0JFIF",
    }
    Path("in").mkdir()
    for name, text in files.items():
        Path("in", name).write_bytes(text.encode())
    with zipfile.ZipFile("in/more.zip", "w") as archive:
        archive.writestr("a.txt", "in the archive")
        archive.writestr("b.txt.gz", gzip.compress(b"packed twice", mtime=0))


@pytest.mark.parametrize(
    ("options", "fingerprint"),
    [
        ({}, "183-89a0a602"),
        ({"join_lines": True}, "160-e3398388"),
        ({"tokenizer": "whitespace"}, "169-91dd62da"),
    ],
)
def test_the_ids_are_those_of_the_release(options, fingerprint):
    write_corpus()
    corpus = corpus_format_1.read_corpus("in", ReadingOptions(**options), 1, None)
    assert corpus.fingerprint() == fingerprint


def test_a_zst_file_is_left_out_as_the_release_left_it_out():
    write_corpus()
    Path("in/photo.jpg").unlink()
    Path("in/photo.zst").write_bytes(zstd.compress(PROSE.encode()))
    corpus = corpus_format_1.read_corpus("in", ReadingOptions(), 1, None)
    assert corpus.fingerprint() == "183-89a0a602"


def test_plain_text_has_the_ids_that_it_always_had():
    Path("prose.txt").write_text(PROSE)
    assert read_corpus("prose.txt", join_lines=False).fingerprint() == "103-ff7ad3ce"
    assert read_corpus("prose.txt", join_lines=True).fingerprint() == "93-3263bca2"


def test_a_released_run_resumes_also_after_it_is_saved_in_format_2(root):
    write_corpus()
    shutil.copytree(root / "tests/fixtures/mixed_files_format_1", "run")
    with pytest.raises(InputError, match="column"):
        train("in", "run", resume=True, epochs=2, column="text")
    for epochs in (2, 3):
        run = train("in", "run", resume=True, epochs=epochs)
        assert run.history[-1]["epoch"] == epochs
        assert {"id", "u00e3o", "no", "큐"} < set(run.vocabulary.words)
        with np.load("run/checkpoint.npz") as saved:
            assert json.loads(saved["header"].tobytes())["version"] == 2
