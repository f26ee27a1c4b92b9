"""Bytes to text. Every reader of text goes through here, so all accept and refuse alike."""

import codecs
import io
import os
from collections.abc import Iterator
from typing import IO

from nplayers import InputError
from nplayers.tools.files import PathLike
from word2vec.text.unpacking import DAMAGE, open_bytes

CHUNK = 1 << 17  # bytes read at a time


class NotTextError(InputError):
    """A file holds something else than text."""


def checked_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not an encoding that Python knows") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def read_chunks(name: str, file: IO[bytes], encoding: str = "utf-8") -> Iterator[str]:
    """A file's text a chunk at a time, with no byte-order mark and every line end as \\n."""
    codec = "utf-8-sig" if checked_encoding(encoding) == "utf-8" else encoding
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(), translate=True)
    line, data, first = 1, b"?", True
    while data:
        try:
            data = file.read(CHUNK)
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            if first and b"\0" in data and data[:2] not in (b"\xff\xfe", b"\xfe\xff"):
                raise NotTextError(f"{name} is not a text file") from None
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            line += len((before + b".").splitlines()) - 1
            raise InputError(
                f"{name}, line {line}: not {encoding} text. Save it as UTF-8, or name its "
                "encoding with --encoding (such as cp1252, latin-1 or utf-16)"
            ) from None
        except (*DAMAGE, OSError) as error:
            raise InputError(f"{name} cannot be read: {error}") from error
        if "\0" in text:
            kind = NotTextError if first else InputError
            raise kind(f"{name} is not a text file (if it is UTF-16, add --encoding utf-16-le)")
        line, first = line + text.count("\n"), False
        yield text


def read_text(path: PathLike, encoding: str = "utf-8", limit: int = 1 << 28) -> str:
    """All the text of a file that is small enough to hold at once, such as a test set."""
    chunks: list[str] = []
    with open_bytes(path) as file:
        for chunk in read_chunks(os.fspath(path), file, encoding):
            chunks.append(chunk)
            if len(chunks) * CHUNK > limit:
                raise InputError(f"{path} is past the limit of {limit >> 20} MB for such a file")
    return "".join(chunks)
