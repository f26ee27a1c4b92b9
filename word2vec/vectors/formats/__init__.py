"""Vector files: word2vec binary and text, GloVe, fastText's .vec and wordless matrices."""

from word2vec.vectors.formats.read import read_vectors
from word2vec.vectors.formats.words import check_words
from word2vec.vectors.formats.write import FORMATS, format_for, write_vectors

__all__ = ["FORMATS", "check_words", "format_for", "read_vectors", "write_vectors"]
