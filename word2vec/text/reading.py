"""Bytes to text. Every reader of text goes through here, so all accept and refuse alike."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.unpacking import DAMAGE, open_bytes

CHUNK = 1 << 17  # characters read at a time

# A strict decoder throws away the text before a bad byte, and with it the count of lines. So
# bad bytes are decoded to a mark, half a surrogate pair, which valid text never holds.
_BAD_BYTES = "\udfff"
_MARK_BAD_BYTES = "word2vec.mark"


def _mark_bad_bytes(error: Any) -> tuple[str, int]:
    return _BAD_BYTES, error.end


codecs.register_error(_MARK_BAD_BYTES, _mark_bad_bytes)


class NotTextError(InputError):
    """A file holds something other than text."""


def read_text(
    path: PathLike, encoding: str = "utf-8", limit: int = 1 << 28, errors: str | None = None
) -> str:
    """All the text of a file that is small enough to hold at once, such as a test set."""
    chunks = []
    size = 0
    with open_bytes(path) as file:
        for chunk in read_chunks(os.fspath(path), file, encoding, errors):
            chunks.append(chunk)
            size += len(chunk.encode())
            if size > limit:
                raise InputError(f"{path} is past the limit of {limit >> 20} MB for such a file")
    return "".join(chunks)


def read_chunks(
    name: str, file: IO[bytes], encoding: str = "utf-8", errors: str | None = None
) -> Iterator[str]:
    """A file's text a chunk at a time, with no byte-order mark and every line end as \\n.

    A bad byte is refused, or becomes U+FFFD if `errors` is "replace". With "strict" the refusal
    offers that choice. A caller whose user has no such choice leaves `errors` out.
    """
    line = 1
    chunk = ""
    is_first_chunk = True
    try:
        with _as_text(file, encoding, errors) as (text, first_bytes):
            while chunk := text.read(CHUNK):
                if _BAD_BYTES in chunk:
                    line += chunk.count("\n", 0, chunk.index(_BAD_BYTES))
                    raise UnicodeError
                if "\0" in chunk:
                    # A file that began as text has been used in part, so it cannot be left out.
                    refusal = NotTextError if is_first_chunk else InputError
                    raise refusal(
                        f"{name} is not a text file (if it is UTF-16, add `encoding='utf-16-le'`)"
                    )
                yield chunk
                line += chunk.count("\n")
                is_first_chunk = False
    except UnicodeError:
        if is_first_chunk and _looks_binary(first_bytes):
            raise NotTextError(f"{name} is not a text file") from None
        advice = _advice_on_bad_bytes(chunk, errors)
        raise InputError(f"{name}, line {line}: not {encoding} text. {advice}") from None
    except (*DAMAGE, OSError) as error:
        raise InputError(f"{name} cannot be read: {error}") from error


def _advice_on_bad_bytes(chunk: str, errors: str | None) -> str:
    bad_count = chunk.count(_BAD_BYTES)
    ascii_count = len(chunk.encode("ascii", "ignore"))
    good_count = len(chunk) - ascii_count - bad_count
    if good_count > bad_count:
        # The encoding is the right one, and any other would garble all these good characters.
        advice = "Mend that line"
    else:
        advice = (
            "Save it as UTF-8, or give the `encoding` of all the text (such as cp1252 or utf-16)"
        )
    if errors:
        advice += ", or add `errors='replace'` to read past bad bytes"
    return advice


def checked_encoding(encoding: str) -> str:
    """Python's own name for a text encoding, such as "utf-8" for "UTF8" and "utf-8-sig"."""
    try:
        "a".encode(encoding)  # Unlike `codecs.lookup`, this also refuses codecs such as base64.
    except LookupError:
        raise InputError(f"Python knows no encoding {encoding!r}: change `encoding`") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


@contextmanager
def _as_text(file: Any, encoding: str, errors: str | None) -> Iterator[tuple[IO[str], bytes]]:
    """The file as text, and its first bytes."""
    if errors not in (None, "strict", "replace"):
        raise InputError(f"`errors` must be 'strict' or 'replace', not {errors!r}")
    handler = "replace" if errors == "replace" else _MARK_BAD_BYTES
    if checked_encoding(encoding) == "utf-8":
        encoding = "utf-8-sig"  # This one drops a byte-order mark.
    buffer = io.BufferedReader(file, CHUNK)
    text = io.TextIOWrapper(buffer, encoding, errors=handler)
    try:
        yield text, buffer.peek()
    finally:
        # A wrapper would close the file, which is the caller's and may be standard input.
        if not file.closed:
            text.detach().detach()


def _looks_binary(first_bytes: bytes) -> bool:
    """Pictures and programs hold zero bytes. So does UTF-16, but it begins with a mark."""
    is_utf16 = first_bytes.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return b"\0" in first_bytes and not is_utf16
