"""Work as a whole process, ours or a peer's: its seconds, its memory and its results."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from word2vec import Corpus, WordVectors
from word2vec.text.corpus import BREAK
from word2vec.vectors.lexicon import Lexicon

BINARY = "vectors.bin"
LONGEST_LINE = 1000  # words; gensim is at its best with lines of this length

# A child's peak memory starts at its parent's, so a small go-between starts the real command.
GO_BETWEEN = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Trained(NamedTuple):
    seconds: float
    megabytes: float
    vectors: WordVectors


def train_ours(corpus: Path, options: str, seed: int, keep: Path | None = None) -> Trained:
    """`keep` is a folder for the run, if it is needed afterwards."""
    with tempfile.TemporaryDirectory() as scratch:
        out = keep or Path(scratch)
        command = ["-m", "word2vec", "train", str(corpus), "--out", str(out), "--seed", str(seed)]
        cost = measure([sys.executable, *command, *shlex.split(options)])
        return Trained(*cost, WordVectors.load(out))


def train_gensim(tokenized: Path, options: str, seed: int) -> Trained:
    with tempfile.TemporaryDirectory() as out:
        arguments = {"text": tokenized, "out": out, "seed": seed, "options": options}
        cost = measure(_gensim_command("train", arguments, out))
        return Trained(*cost, WordVectors.load(Path(out, BINARY)))


def train_gensim_subwords(
    tokenized: Path, options: str, seed: int, asked: Iterable[str] = ()
) -> Trained:
    """The vectors also answer for the unseen words among `asked`, as gensim's FastText does."""
    with tempfile.TemporaryDirectory() as out:
        arguments = {"text": tokenized, "out": out, "seed": seed, "options": options}
        cost = measure(_gensim_command("train_subwords", arguments | {"asked": [*asked]}, out))
        vectors = WordVectors.load(Path(out, BINARY))
        if Path(out, "unseen.bin").exists():
            lexicon = _ReadyComposed(ngrams=WordVectors.load(Path(out, "unseen.bin")))
            vectors = WordVectors(vectors.words, vectors.matrix, lexicon=lexicon)
        return Trained(*cost, vectors)


class _ReadyComposed(Lexicon):
    """Each unseen word is its own only n-gram, with the vector that a peer gave it."""

    def ngram_ids(self, word: str) -> list[int]:
        ids = self.ngrams.ids if self.ngrams else {}
        return [ids[word]] if word in ids else []


def train_fasttext(tokenized: Path, seed: int) -> Trained:
    """Facebook's own program, with its defaults."""
    with tempfile.TemporaryDirectory() as out:
        files = ["-input", str(tokenized), "-output", f"{out}/model"]
        options = ["-thread", str(os.cpu_count()), "-seed", str(seed), "-verbose", "0"]
        cost = measure(["fasttext", "skipgram", *files, *options])
        return Trained(*cost, WordVectors.load(f"{out}/model.vec"))


def ask_gensim(job: str, **arguments: Any) -> Any:
    """The result of one of the functions in _gensim.py."""
    with tempfile.TemporaryDirectory() as scratch:
        return json.loads(output_of(_gensim_command(job, arguments, scratch)))


def peer_python(peer: str) -> str:
    """gensim and TensorFlow have no build for our Python, so each has an environment of its own."""
    variable = f"{peer.upper()}_PYTHON"
    if not os.environ.get(variable):
        sys.exit(f"error: set {variable} to a Python that has {peer}: see docs/performance.md")
    return os.environ[variable]


def _gensim_command(job: str, arguments: dict[str, Any], scratch: str) -> list[str]:
    # A list of words can be longer than a command line may be.
    file = Path(scratch, "arguments.json")
    file.write_text(json.dumps(arguments, default=str))
    return [peer_python("gensim"), str(Path(__file__).with_name("_gensim.py")), job, str(file)]


def write_tokenized(corpus: Corpus, path: Path) -> None:
    """The text as gensim reads it fastest: our words and our lines, with long ones cut up."""
    words = np.array(corpus.vocabulary.words, object)
    with path.open("w", encoding="utf-8") as file:
        for line in np.split(corpus.ids, np.flatnonzero(corpus.ids == BREAK) + 1):
            ids = line[line != BREAK]
            for start in range(0, len(ids), LONGEST_LINE):
                file.write(" ".join(words[ids[start : start + LONGEST_LINE]]) + "\n")


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    peak = int(output_of([sys.executable, "-S", "-c", GO_BETWEEN, *command]))
    seconds = time.perf_counter() - start
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, peak * bytes_a_unit / 1e6)


def output_of(command: list[str]) -> str:
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        sys.exit(process.stderr.strip().splitlines()[-1])
    return process.stdout
