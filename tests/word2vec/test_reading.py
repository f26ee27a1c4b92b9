from pathlib import Path

import pytest

from nplayers import InputError
from word2vec.text.reading import NotTextError, read_text

MOSTLY_UTF8 = "pão e maçã\n".encode() + b"a\xff b\n"
CP1252 = "pão e maçã\n".encode("cp1252")
MEND = "line 2: not utf-8 text. Mend that line"
CONVERT = (
    "line 1: not utf-8 text. "
    "Save it as UTF-8, or give the `encoding` of all the text (such as cp1252 or utf-16)"
)
REPLACE = ", or add `errors='replace'` to read past bad bytes"


def read(data, **options):
    Path("text.txt").write_bytes(data)
    return read_text("text.txt", **options)


@pytest.mark.parametrize(
    ("data", "errors", "message"),
    [
        (MOSTLY_UTF8, "strict", MEND + REPLACE),
        (MOSTLY_UTF8, None, MEND),
        (CP1252, "strict", CONVERT + REPLACE),
        (CP1252, None, CONVERT),
        ("这是一个用国标码保存的句子\n".encode("gbk"), None, CONVERT),
    ],
)
def test_the_advice_on_a_bad_byte_fits_the_text_and_the_caller(data, errors, message):
    with pytest.raises(InputError) as refusal:
        read(data, errors=errors)
    assert str(refusal.value) == f"text.txt, {message}"


def test_replacing_touches_only_the_bad_bytes():
    assert read(MOSTLY_UTF8, errors="replace") == "pão e maçã\na\ufffd b\n"
    with pytest.raises(NotTextError):
        read(b"\xff\xd8\xff\xe0\0\x10JFIF", errors="replace")
    with pytest.raises(InputError, match="`errors` must be 'strict' or 'replace', not 'skip'"):
        read(MOSTLY_UTF8, errors="skip")
