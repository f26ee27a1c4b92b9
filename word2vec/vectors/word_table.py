"""Words and their vectors, and how a word that is asked for is found among them."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.text.spelling import spellings
from word2vec.vectors.lengths import inverse_length
from word2vec.vectors.lexicon import Lexicon
from word2vec.vectors.lookup import Word, as_word, unknown_word


class WordTable:
    """`matrix[i]` is the vector of `words[i]`."""

    def __init__(
        self,
        words: Sequence[Word],
        matrix: Floats,
        *,
        copy: bool = True,
        lexicon: Lexicon | None = None,
    ) -> None:
        """The matrix is copied, because its rows' lengths are worked out only once.

        `copy=False` hands over an array that nothing will change, and saves that memory.
        A run's `lexicon` brings its tokenizer, its phrases and its n-grams.
        """
        self.words = [word if isinstance(word, str) else as_word(word) for word in words]
        self.ids = {word: word_id for word_id, word in enumerate(self.words)}
        if copy:
            self.matrix = np.array(matrix, np.float32)
        else:
            self.matrix = np.asarray(matrix, np.float32).view()
        self.matrix.flags.writeable = False
        self.lexicon = lexicon or Lexicon()

        one_row_each = self.matrix.ndim == 2 and len(self.matrix) == len(self.words)
        all_distinct = len(self.ids) == len(self.words)
        if not (self.words and one_row_each and all_distinct):
            raise InputError(
                f"{len(self.words)} words, {len(self.ids)} distinct, do not fit {self.matrix.shape}"
            )
        ngrams = self.lexicon.ngrams
        if ngrams is not None and ngrams.matrix.shape[1] != self.matrix.shape[1]:
            raise InputError(
                f"the words have {self.matrix.shape[1]} dimensions, but their n-grams "
                f"{ngrams.matrix.shape[1]}: these are not from one run"
            )

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: Word) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: Word) -> Floats:
        """A word's vector. With subwords, an unseen word's is composed of its n-grams'."""
        composed = None if word in self else self.lexicon.compose(as_word(word))
        return np.copy(self.matrix[self.id_of(word)]) if composed is None else composed

    def can_answer(self, word: Word) -> bool:
        """Whether a word has a vector: its own, or one that its n-grams make."""
        return word in self or bool(self.lexicon.ngram_ids(as_word(word)))

    def find(self, word: Word) -> int | None:
        """The id of exactly this word, whether its accents are composed or stand apart."""
        word = as_word(word)
        if word in self.ids:
            return self.ids[word]
        for spelling in (unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)):
            if spelling in self.ids:
                return self.ids[spelling]
        return None

    def id_of(self, word: Word) -> int:
        """As `find`, but an unknown word is an error that suggests others."""
        word_id = self.find(word)
        if word_id is None:
            raise unknown_word(as_word(word), self.respell(word), self.words)
        return word_id

    def respell(self, word: Word) -> str:
        """An unknown word as the default tokenizer spells it, if that is known: "King" as "king".

        Any other word comes back as it is. No query does this by itself, because among items'
        ids "aB3X" is not "ab3x".
        """
        word = as_word(word)
        if word in self:
            return word
        return next((spelling for spelling in spellings(word) if spelling in self.ids), word)

    @cached_property
    def inverse_lengths(self) -> Floats:
        return inverse_length(self.matrix)
