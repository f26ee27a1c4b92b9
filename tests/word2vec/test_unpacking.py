import bz2
import gzip
import io
import json
import lzma
import os
import shutil
import stat
import tarfile
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nplayers import InputError
from word2vec import WordVectors, read_corpus, train

FILES = {"a.txt": b"red green blue\n" * 50, "b.txt": b"one two\n" * 30, "c.txt": b"last word\n"}
COUNTS = {"red": 50, "green": 50, "blue": 50, "one": 30, "two": 30, "last": 1, "word": 1}


def counts_of(source):
    vocabulary = read_corpus(source, min_count=1).vocabulary
    return dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


def pack(name, files):
    """Save the files as a zip file, a tar file or a folder, as the name says."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in files.items():
                archive.writestr(member, data)
    elif ".tar" in name:
        with tarfile.open(name, "w:" + name.partition(".tar.")[2]) as archive:
            for member, data in files.items():
                header = tarfile.TarInfo(member)
                header.size = len(data)
                archive.addfile(header, io.BytesIO(data))
    else:
        for member, data in files.items():
            Path(name, member).parent.mkdir(parents=True, exist_ok=True)
            Path(name, member).write_bytes(data)
    return name


def flipped(data, place, bit):
    damaged = bytearray(data)
    damaged[place] ^= 1 << bit
    return damaged


def link(name, target):
    try:
        Path(name).symlink_to(
            target, target_is_directory=Path(name).parent.joinpath(target).is_dir()
        )
    except OSError, NotImplementedError:
        pytest.skip("this user may not make links")
    if not Path(name).is_symlink():
        pytest.skip("this system makes no links")


@pytest.mark.parametrize("name", ["all.tar.gz", "all.tar.bz2", "all.tar.xz"])
def test_a_flipped_bit_is_refused_unless_it_changes_nothing(name):
    whole = Path(pack(name, FILES)).read_bytes()
    refusals = 0
    for place in range(0, len(whole), 3):
        Path(name).write_bytes(flipped(whole, place, place % 8))
        try:
            with warnings.catch_warnings(action="ignore"):
                assert counts_of(name) == COUNTS  # The bit was in a time stamp or in padding.
        except InputError as refusal:
            assert str(refusal).startswith(name)
            refusals += 1
    assert refusals > 0.8 * len(whole) / 3


@pytest.mark.parametrize("member", [1, 2])
def test_a_tar_with_a_damaged_or_missing_header_is_refused(member):
    whole = Path(pack("all.tar", FILES)).read_bytes()
    assert counts_of("all.tar") == COUNTS
    with tarfile.open("all.tar") as archive:
        start = archive.getmembers()[member].offset
    for damaged, reason in [
        (flipped(whole, start + 1, 0), "a header in it is damaged"),
        (whole[:start] + bytes(512) + whole[start + 512 :], "a header in it is damaged"),
        (whole[:start], "it is cut short"),
        (whole[: start + 100], "it is cut short"),
    ]:
        Path("all.tar").write_bytes(damaged)
        with pytest.raises(InputError, match=f"^all.tar cannot be unpacked: {reason}$"):
            read_corpus("all.tar")


def test_a_zip_with_a_damaged_list_of_files_is_refused():
    whole = Path(pack("all.zip", FILES)).read_bytes()
    length_of_first_comment = whole.index(b"PK\x01\x02") + 33
    offset_of_list = len(whole) - 4
    for place in (length_of_first_comment, offset_of_list):
        Path("all.zip").write_bytes(flipped(whole, place, 0))
        with pytest.raises(InputError, match="^all.zip cannot be unpacked: its list of files"):
            read_corpus("all.zip")


def test_a_zip_that_is_packed_with_zstandard_is_read_unless_damaged():
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_ZSTANDARD) as archive:
        for member, data in FILES.items():
            archive.writestr(member, data)
    assert counts_of("all.zip") == COUNTS
    whole = Path("all.zip").read_bytes()
    start_of_first_frame = whole.index(b"\x28\xb5\x2f\xfd")
    Path("all.zip").write_bytes(flipped(whole, start_of_first_frame, 0))
    with pytest.raises(InputError, match="^all.zip.* cannot be"):
        read_corpus("all.zip")


def test_damaged_text_does_not_pass_for_a_picture():
    text = b"some words\n" * 50_000
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("a.txt", text)
    Path("all.zip").write_bytes(Path("all.zip").read_bytes().replace(b"some", b"\0ome", 1))
    pack("folder", {"a.txt.gz": gzip.compress(text, 0).replace(b"some", b"\0ome", 1)})
    for source in ("all.zip", "folder"):
        with pytest.raises(InputError, match="cannot be unpacked: .*CRC"):
            read_corpus(source)


@pytest.mark.parametrize("name", ["folder", "all.zip", "all.tar", "all.tar.gz", "all.tar.zst"])
def test_packed_files_are_read_and_the_systems_own_are_not(name):
    files = {
        "a.txt.gz": gzip.compress(FILES["a.txt"]),
        "in/b.txt.BZ2": bz2.compress(FILES["b.txt"]),
        "c.txt.xz": lzma.compress(FILES["c.txt"]),
        "Desktop.ini": "[.ShellClassInfo]\r\n".encode("utf-16"),
        "in/desktop.ini": b"[ViewState]\r\n",
        "in/Thumbs.db": b"\xd0\xcf\x11\xe0\0\0",
    }
    assert counts_of(pack(name, files)) == COUNTS


def test_a_file_is_read_once_however_it_is_reached():
    pack("folder", FILES)
    os.link("folder/b.txt", "folder/hard.txt")
    assert counts_of(["folder/a.txt", "folder", "folder/../folder/c.txt"]) == COUNTS


def test_links_are_followed_but_add_nothing_twice():
    pack("folder", FILES)
    pack("elsewhere", {"d.txt": b"far away"})
    link("folder/latest.txt", "a.txt")
    link("folder/loop", ".")
    link("folder/more", "../elsewhere")
    assert counts_of("folder") == COUNTS | {"far": 1, "away": 1}
    assert counts_of(["folder/latest.txt", "folder/a.txt"]) == {"red": 50, "green": 50, "blue": 50}


def test_a_link_in_a_zip_file_is_no_text():
    header = zipfile.ZipInfo("latest.txt")
    header.external_attr = stat.S_IFLNK << 16
    assert counts_of(pack("all.zip", FILES | {header: b"a.txt"})) == COUNTS


@pytest.mark.parametrize("dim", [3, 300])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.bin", {}),
        ("v.txt", {}),
        ("v.vec.gz", {}),
        ("v.txt", {"format": "glove"}),
        ("weights.txt", {"format": "matrix"}),
        ("embeddings.txt", {"format": "matrix", "decimals": 5}),
    ],
)
def test_exported_vectors_are_no_corpus(name, options, dim, rng):
    path = Path(pack("folder", FILES), name)
    WordVectors(list(COUNTS), rng.normal(size=(len(COUNTS), dim))).save(path, **options)
    with pytest.warns(UserWarning, match="left out") as caught:
        assert counts_of("folder") == COUNTS
    assert f"left out {path}, which holds vectors" in [str(each.message) for each in caught]
    with pytest.raises(InputError, match="holds vectors"):
        read_corpus(path)


@pytest.mark.parametrize(
    "text", ["2 3\n7 8 9\n4 5 6\n", "401.9 250.00\n272.4 401.9\n", "low -3.5\nit was cold\n"]
)
def test_text_with_numbers_does_not_pass_for_vectors(text):
    corpus = read_corpus(pack("in", {"a.txt": text.encode()}), tokenizer="whitespace", min_count=1)
    assert set(corpus.vocabulary.words) == set(text.split())


def test_a_runs_names_are_the_users_where_no_run_is():
    names = ["vocabulary.txt", "embeddings.txt", "new-run/c.txt"]
    assert counts_of(pack("folder", dict(zip(names, FILES.values(), strict=True)))) == COUNTS


def test_a_run_in_the_corpus_folder_adds_nothing():
    pack("folder", FILES)
    for options in ({}, {"overwrite": True}, {"resume": True}):
        train("folder", "folder", dim=4, epochs=1, min_count=1, **options)
        assert counts_of("folder") == COUNTS


def test_a_run_with_no_checkpoint_yet_adds_nothing():
    pack("folder", FILES | {".nplayers-lock": b"held", "new-run/vocabulary.txt": b"red\n"})
    assert counts_of("folder") == COUNTS


def test_only_the_files_that_a_checkpoint_lists_are_the_runs(run_folder):
    pack("folder", FILES | {"embeddings.txt": b"my essay", "vocabulary.txt": b"red\n"})
    pack("folder", {"tensorboard/labels.tsv": b"red\n", "new-run/vocabulary.txt": b"red\n"})
    files = ["checkpoint.npz", "vocabulary.txt", "tensorboard/labels.tsv"]
    with np.load(run_folder / "checkpoint.npz") as checkpoint:
        header = json.loads(checkpoint["header"].tobytes())
    header["about"]["files"] = files
    np.savez("folder/checkpoint.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8))
    assert counts_of("folder") == COUNTS | {"my": 1, "essay": 1}


def test_a_run_in_format_1_adds_nothing(root):
    shutil.copytree(root / "tests/fixtures/run_format_1", "folder/run")
    assert counts_of(pack("folder", FILES | {"run/vocabulary.txt": b"red\n"})) == COUNTS


def test_a_projector_export_adds_nothing(vectors):
    pack("folder", FILES)
    vectors.save("folder/export.tsv")
    with pytest.warns(UserWarning, match="left out .*export") as warnings:
        assert counts_of("folder") == COUNTS
    assert len(warnings) == 2
