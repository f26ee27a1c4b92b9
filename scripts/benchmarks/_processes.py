"""Training as a whole process, ours or gensim's: its seconds, its memory and its vectors."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from word2vec import Corpus, WordVectors
from word2vec.text.corpus import BREAK

LONGEST_LINE = 1000  # words; gensim is at its best with lines of this length

# A child's peak memory starts at its parent's, so a small go-between starts the real command.
GO_BETWEEN = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)"""


class Trained(NamedTuple):
    seconds: float
    megabytes: float
    vectors: WordVectors


def train_ours(corpus: Path, options: str, seed: int) -> Trained:
    with tempfile.TemporaryDirectory() as out:
        command = ["-m", "word2vec", "train", str(corpus), "--out", out, "--seed", str(seed)]
        return _measure([*command, *shlex.split(options)], out)


def train_gensim(tokenized: Path, options: str, seed: int) -> Trained:
    with tempfile.TemporaryDirectory() as out:
        script = str(Path(__file__).with_name("_gensim.py"))
        return _measure([script, str(tokenized), out, str(seed), options], out)


def write_tokenized(corpus: Corpus, path: Path) -> None:
    """The text as gensim reads it fastest: our words and our lines, with long ones cut up."""
    words = np.array(corpus.vocabulary.words, object)
    with path.open("w", encoding="utf-8") as file:
        for line in np.split(corpus.ids, np.flatnonzero(corpus.ids == BREAK) + 1):
            ids = line[line != BREAK]
            for start in range(0, len(ids), LONGEST_LINE):
                file.write(" ".join(words[ids[start : start + LONGEST_LINE]]) + "\n")


def _measure(arguments: list[str], out: str) -> Trained:
    command = [sys.executable, "-S", "-c", GO_BETWEEN, sys.executable, *arguments]
    start = time.perf_counter()
    process = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(process.stderr.strip().splitlines()[-1])
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    megabytes = int(process.stdout) * bytes_a_unit / 1e6
    return Trained(seconds, megabytes, WordVectors.load(os.path.join(out, "vectors.bin")))
