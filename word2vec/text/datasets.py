"""Public data sets by name: downloaded once, checked by hash and kept in a cache folder."""

import errno
import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

lazy import requests  # slow to import, and seldom needed

from nplayers import InputError
from nplayers.tools.files import PathLike, replacing

TIMEOUT = 30  # seconds of silence
RETRIES = 3  # for each address
FIRST_PAUSE = 0.25  # seconds; it doubles with each retry
_BUSY = (429, 500, 502, 503, 504)  # the statuses that may soon pass
Report = Callable[[str, int, int], None]  # the file's name, the bytes so far, all its bytes


@dataclass(frozen=True)
class Dataset:
    """A file's name in the cache, its size in bytes, its hash, and the addresses to try."""

    file: str
    size: int
    sha256: str
    urls: tuple[str, ...]


class _TemporaryError(InputError):
    """A download failed in a way that another try may mend."""


_GITHUB = "https://raw.githubusercontent.com"
_GENSIM = f"{_GITHUB}/piskvorky/gensim/4.4.0/gensim/test/test_data"
_TED = "ted_en-20160408.xml"
DATASETS = {
    "text8": Dataset(
        "text8.zip",
        31_344_016,
        "a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232",
        ("https://mattmahoney.net/dc/text8.zip", "https://data.deepai.org/text8.zip"),
    ),
    "ted": Dataset(
        _TED,
        74_533_638,
        "e8bb7c195a54f3f95b11cbf3a828019c1ced196e5ee049d282fe0417fd39431a",
        (
            f"https://github.com/oxford-cs-deepnlp-2017/practical-1/blob/master/{_TED}?raw=true",
            f"{_GITHUB}/GaoleMeng/RNN-and-FFNN-textClassification/master/{_TED}",
        ),
    ),
    "questions-words": Dataset(
        "questions-words.txt",
        603_955,
        "8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
        (
            f"{_GITHUB}/tmikolov/word2vec/master/questions-words.txt",
            f"{_GENSIM}/questions-words.txt",
        ),
    ),
    "wordsim353": Dataset(
        "wordsim353.tsv",
        7_186,
        "f92a022fc2537793a15bc3a8c162ebcd74990e033a228bb6388cb71e4c0b1e1d",
        (f"{_GENSIM}/wordsim353.tsv",),
    ),
    "simlex999": Dataset(
        "simlex999.txt",
        18_126,
        "d5e0501971478a511430ee880bd0121e94ac701ba86d90544d83e6d2ba3db05d",
        (f"{_GENSIM}/simlex999.txt",),
    ),
}


def cache_folder() -> Path:
    """Where downloads are kept: $NPLAYERS_CACHE, or else in the user's own cache folder."""
    chosen = os.environ.get("NPLAYERS_CACHE")
    if chosen:
        return Path(chosen)
    user_cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(user_cache, "nplayers")


def locate(path: PathLike, report: Report | None = None) -> PathLike:
    """`path` if it exists, or else the file of the data set that has that name."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give either paths or token lists, not a mixture: {path!r:.40}")
    if path == "-" or os.path.exists(path):
        return path
    if path in DATASETS:
        return download(str(path), report)
    raise FileNotFoundError(errno.ENOENT, "no such file, folder or data set", os.fspath(path))


def download(name: str, report: Report | None = None) -> Path:
    """The path of a data set in the cache, which is fetched first if it is not there."""
    if name not in DATASETS:
        raise InputError(f"no data set is called {name!r}; there are {', '.join(DATASETS)}")
    dataset = DATASETS[name]
    path = cache_folder() / dataset.file
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for url in dataset.urls:
        try:
            _fetch_with_retries(url, dataset, path, report)
            return path
        except InputError as error:
            failures.append(f"{url} {error}")
        except PermissionError:
            # Windows cannot replace the file if another download came first and is reading it.
            if path.exists():
                return path
            raise
    raise InputError(f"cannot download {name}: {'; '.join(failures)}. Save it by hand as {path}")


def _fetch_with_retries(url: str, dataset: Dataset, path: Path, report: Report | None) -> None:
    # The retries that requests offers end with the headers, and most failures come in the body.
    for retry in range(RETRIES):
        try:
            return _fetch(url, dataset, path, report)
        except _TemporaryError:
            time.sleep(FIRST_PAUSE * 2**retry)
    return _fetch(url, dataset, path, report)


def _fetch(url: str, dataset: Dataset, path: Path, report: Report | None) -> None:
    """Download to `path`, which appears only if the whole file came and its hash is right."""
    digest = hashlib.sha256()
    size = 0
    with replacing(path) as file:
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT) as response:
                if not response.ok:
                    failure = _TemporaryError if response.status_code in _BUSY else InputError
                    raise failure(f"answered {response.status_code} {response.reason}")
                for chunk in response.iter_content(chunk_size=1 << 16):
                    size += len(chunk)
                    if size > dataset.size:
                        raise InputError(f"sent more than the {dataset.size:,} bytes expected")
                    file.write(chunk)
                    digest.update(chunk)
                    if report:
                        report(dataset.file, size, dataset.size)
        except requests.exceptions.ChunkedEncodingError:
            raise _TemporaryError("broke off before the end of the file") from None
        except requests.RequestException as error:
            raise _TemporaryError(f"did not answer ({type(error).__name__})") from None
        # If the server named no length, a broken connection looks like the end of the body.
        if size < dataset.size and "Content-Length" not in response.headers:
            raise _TemporaryError(f"sent only {size:,} of {dataset.size:,} bytes")
        if digest.hexdigest() != dataset.sha256:
            raise InputError(f"sent {size:,} bytes that are not the file (wrong SHA-256)")
