"""Files that we do not read: what each is, and how to get its vectors out."""

import re

from nplayers import InputError
from word2vec.vectors.formats.fields import Row, is_decimal, is_number

_EXPORT = "load it in Python, and call word2vec.WordVectors(words, matrix).save('vectors.bin')"
_GENSIM = "call its save_word2vec_format('vectors.txt')"

# How a file begins, and what to say of it. The first match counts.
_OTHER_FORMATS = {
    rb"\s*\Z": "empty",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text: save it as UTF-8",
    rb"\x1f\x8b": "packed with gzip: add .gz to its name",
    rb"BZh\d": "packed with bzip2: add .bz2 to its name",
    rb"\xfd7zXZ": "packed with xz: add .xz to its name",
    rb"\x28\xb5\x2f\xfd": "packed with Zstandard: add .zst to its name",
    rb"PK\x03\x04": f"a zip archive: add .zip to its name. If NumPy or PyTorch made it, {_EXPORT}",
    rb".{257}ustar|7z\xbc\xaf|Rar!": "an archive: unpack it, and name the file of vectors",
    # Early fastText models have no signature, and begin with five small 32-bit settings.
    rb"\xba\x16\x4f\x2f|([^\0].\0\0){5}": (
        "a fastText model: use the .vec file that comes with it, "
        f"or open it with gensim's load_facebook_vectors, and {_GENSIM}"
    ),
    rb"\x80[\x02-\x05].{0,40}gensim": (
        f"a gensim model, which can run code when opened: if you trust it, load it with gensim, "
        f"take its .wv if it has one, and {_GENSIM}"
    ),
    rb"\x80[\x02-\x05]|\(dp\d": (
        f"a pickle, which can run code when opened: if you trust it, {_EXPORT}"
    ),
    rb"\x93NUMPY": (
        "a NumPy array, which holds no words: unpack it if need be, end its name in .npy, "
        "and list its words in a vocabulary.txt beside it"
    ),
    rb"\x89HDF": f"an HDF5 file: {_EXPORT}",
    rb"PAR1": f"a Parquet table: {_EXPORT}",
    rb"SQLite format": f"an SQLite database: {_EXPORT}",
    rb'.{7}\0\{"': f"a safetensors file: {_EXPORT}",
    rb"version https://git-lfs": "only a Git LFS pointer: run git lfs pull",
    rb"\s*<(?i:!doctype|html)": "a web page: download the file that it links to",
    rb'[\s\[]*\{\s*"|\s*\[\s*\[': f"JSON: {_EXPORT}",
    rb"[^\0]*\s\d+:-?[\d.]+\s": f"in sparse index:value rows: {_EXPORT}",
    rb"[^\0]*([ \t]-?\d+,\d+){2}\s": "written with decimal commas: change them to points",
    rb'[^\0]*("-?\d+\.\d+"[ \t]){2}': f"a table with quotes round its numbers: {_EXPORT}",
    rb'[^\0]*("?[,;] ?"?-?\d+[.,]\d+){2}': f"a table with commas or semicolons: {_EXPORT}",
}


def other_format(name: str, head: bytes) -> InputError:
    """The error for a file that is in none of our dialects."""
    for signature, description in _OTHER_FORMATS.items():
        if re.match(signature, head[: 1 << 16], re.DOTALL):
            return InputError(f"{name} is {description}")
    return InputError(
        f"{name} is not a vector file: its lines are not a word and then numbers, with spaces"
    )


def check_first_row(name: str, rows: list[Row], dim: int) -> None:
    """Refuse a first row that names the columns, or numbers them, as pandas does from 0."""
    first, *others = rows
    counting = [b"%d" % number for number in range(dim + 1)]
    from_zero = first[-dim:] == counting[:-1]
    from_one = first[-dim:] == counting[1:]
    if any(is_decimal(field) for row in others for field in row):
        is_numbering = from_zero or from_one
    else:
        # Among whole numbers, 0 1 and 1 2 3 are as likely to be a vector.
        is_numbering = from_zero and dim > 2
    if is_numbering or not any(map(is_number, first)):
        raise InputError(
            f"{name} begins with a title or column names: delete that line, or {_EXPORT}"
        )


def check_columns(name: str, rows: list[Row], dim: int) -> None:
    """Refuse a table whose numbering, counts or quotes would pass for words or values."""
    if len(rows) < 2:
        return
    if all(row[0].isdigit() and len(row) > dim + 1 for row in rows):
        raise InputError(f"{name} has row numbers before its words: delete them, or {_EXPORT}")
    if dim > 1 and _has_whole_column([row[-dim:] for row in rows]):
        raise InputError(
            f"{name} has a column of counts or ids before its values: delete it, or {_EXPORT}"
        )
    if all(re.fullmatch(rb'".+"', row[0]) for row in rows):
        raise InputError(f"{name} has quotes round its words: delete them, or {_EXPORT}")


def _has_whole_column(vectors: list[Row]) -> bool:
    """Whether only the first value of each vector is whole, and some are too large for one."""
    only_first = all(row[0].isdigit() and all(map(is_decimal, row[1:])) for row in vectors)
    return only_first and any(len(row[0]) > 1 for row in vectors)
