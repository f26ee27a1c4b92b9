import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from word2vec import download, read_corpus
from word2vec.text import datasets

BODY = b"the cat sat on the mat\n" * 9000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = self.server.asked
        asked.append(self.path)
        if self.path == "/silent":
            time.sleep(0.2)
            return
        status = {"/gone": 404, "/moved": 302, "/busy": 503 if len(asked) < 3 else 200}
        body = {"/wrong": BODY[::-1], "/page": b"<html>Sign in</html>", "/huge": 2 * BODY}
        body = body.get(self.path, BODY) if status.get(self.path, 200) == 200 else b""
        self.send_response(status.get(self.path, 200))
        self.send_header("Location", "/good")
        if self.path != "/flaky-no-length":
            self.send_header("Content-Length", len(body))
        self.end_headers()
        fails = self.path == "/cut" or (self.path.startswith("/flaky") and len(asked) < 4)
        self.wfile.write(body[:100_000] if fails else body)
        if fails and self.path == "/flaky-stall":
            self.rfile.read()  # This waits until the client hangs up.

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Point the data set text8 at these paths of a server on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def at(*paths):
            urls = tuple(f"http://127.0.0.1:{server.server_port}{path}" for path in paths)
            dataset = datasets.Dataset(
                "text.txt", len(BODY), hashlib.sha256(BODY).hexdigest(), urls
            )
            monkeypatch.setitem(datasets.DATASETS, "text8", dataset)
            return server.asked

        monkeypatch.setattr(datasets, "FIRST_PAUSE", 0)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield at
        server.shutdown()


@pytest.mark.parametrize(
    ("paths", "requests"),
    [
        (["/good", "/gone"], ["/good"]),
        (["/moved"], ["/moved", "/good"]),
        (["/busy"], ["/busy"] * 3),
        (["/cut", "/good"], ["/cut"] * 4 + ["/good"]),
        (["/gone", "/wrong", "/good"], ["/gone", "/wrong", "/good"]),
        (["/flaky"], ["/flaky"] * 4),
        (["/flaky-no-length"], ["/flaky-no-length"] * 4),
    ],
)
def test_a_download_is_made_once(serve, paths, requests, cli):
    asked = serve(*paths)
    result = cli("download", "text8")
    assert Path(result.out.strip()).read_bytes() == BODY
    assert asked == requests
    asked.clear()
    vocabulary = read_corpus("text8").vocabulary
    assert vocabulary.words == ["the", "cat", "sat", "on", "mat"]
    assert vocabulary.counts.tolist() == [18_000, 9000, 9000, 9000, 9000]
    assert asked == []


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/cut", "broke off"),
        ("/wrong", "SHA-256"),
        ("/page", "SHA-256"),
        ("/gone", "404"),
        ("/huge", "more than"),
        ("/silent", "did not answer"),
    ],
)
def test_a_failure_names_the_address_and_the_place(serve, path, reason, cli, monkeypatch):
    if path == "/silent":
        monkeypatch.setattr(datasets, "TIMEOUT", 0.05)
    serve(path)
    message = cli.refuses("train", "text8")
    assert path in message and reason in message and str(Path("cache/text.txt")) in message
    assert not list(Path("cache").iterdir())
    Path("cache/text.txt").write_text("put here by hand")
    assert download("text8").read_text() == "put here by hand"


def test_a_body_that_stalls_is_asked_for_again(serve, monkeypatch):
    monkeypatch.setattr(datasets, "TIMEOUT", 0.3)
    asked = serve("/flaky-stall")
    assert download("text8").read_bytes() == BODY
    assert asked == ["/flaky-stall"] * 4


def test_two_downloads_at_once_both_get_the_whole_file(serve):
    asked = serve("/good")
    in_step = threading.Barrier(2, timeout=30)

    def fetch():
        return download("text8", lambda *_: in_step.wait()).read_bytes()

    with ThreadPoolExecutor(2) as pool:
        downloads = [pool.submit(fetch), pool.submit(fetch)]
    assert [each.result() for each in downloads] == [BODY, BODY]
    assert asked == ["/good", "/good"]
    assert list(Path("cache").iterdir()) == [Path("cache/text.txt")]


def test_a_download_that_ends_second_leaves_the_first_in_use(serve):
    serve("/good")
    with ExitStack() as readers:

        def download_meanwhile(name, size, total):
            if size == total:
                readers.enter_context(download("text8").open("rb"))

        assert download("text8", download_meanwhile).read_bytes() == BODY


def test_progress_is_reported(serve):
    serve("/good")
    reports = []
    download("text8", lambda *report: reports.append(report))
    sizes_so_far = [65_536, 131_072, 196_608, len(BODY)]
    assert reports == [("text.txt", size, len(BODY)) for size in sizes_so_far]


def test_a_local_file_wins_over_a_name(serve):
    asked = serve("/good")
    Path("text8").write_text("my own text")
    assert read_corpus("text8", min_count=1).vocabulary.words == ["my", "own", "text"]
    assert asked == []


def test_where_the_cache_is(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", "all")
    assert datasets.cache_folder() == tmp_path / "cache"
    monkeypatch.delenv("NPLAYERS_CACHE")
    assert datasets.cache_folder() == Path("all/nplayers")
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert datasets.cache_folder() == Path.home() / ".cache/nplayers"
