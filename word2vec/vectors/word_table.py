"""Words and their vectors, and how a word that is asked for is found among them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np

from nplayers import InputError
from nplayers.contract import Floats
from word2vec.text import tokenizers
from word2vec.text.phrases import phrase_of
from word2vec.text.spelling import spellings
from word2vec.vectors.lengths import inverse_length
from word2vec.vectors.lexicon import Lexicon
from word2vec.vectors.lookup import UnknownWordError, Word, as_word, as_words, is_word, unknown_word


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

    def __getitem__(self, words: Word | Iterable[Word]) -> Floats:
        """A word's vector, or a row for each of several words.

        With subwords, an unseen word's vector is composed of its n-grams'.
        """
        if is_word(words):
            return np.copy(self._vector(as_word(words)))
        if isinstance(words, set | frozenset):
            raise InputError("a set has no order for the rows to follow: give a list")
        vectors = [self._vector(word) for word in as_words(words)]
        return np.array(vectors, np.float32).reshape(-1, self.matrix.shape[1])

    def can_answer(self, word: Word) -> bool:
        """Whether a word has a vector: its own, or one that its n-grams make."""
        return word in self or bool(self.lexicon.ngram_ids(as_word(word)))

    def find(self, word: Word) -> int | None:
        """The id of exactly this word, whether its accents are composed or stand apart.

        In a run with phrases, "new york" is the word new_york.
        """
        word = as_word(word)
        if word in self.ids:
            return self.ids[word]
        if word.isascii() and " " not in word:  # It has no other form, and most words are so.
            return None
        forms = [word] if self.lexicon.phrases is None else [word, _as_phrase(word.split())]
        for form in forms:
            for kind in ("NFC", "NFD"):
                spelling = unicodedata.normalize(kind, form)
                if spelling in self.ids:
                    return self.ids[spelling]
        return None

    def id_of(self, word: Word) -> int:
        """As `find`, but an unknown word is an error that suggests others."""
        word_id = self.find(word)
        if word_id is None:
            raise self.unknown(word)
        return word_id

    def unknown(self, word: Word) -> UnknownWordError:
        """The error for a word that is not here."""
        return unknown_word(as_word(word), self.known_spelling(word), self.words)

    def respell(self, word: Word) -> str:
        """An unknown word as the default tokenizer spells it, if that is known: "King" as "king".

        With subwords, an unseen word takes the spelling of which most n-grams are known. Any
        other comes back as it is. No query does this by itself, because among items' ids "aB3X"
        is not "ab3x".
        """
        word = self.known_spelling(word)
        if word in self:
            return word
        return max([word, *spellings(word)], key=lambda form: len(self.lexicon.ngram_ids(form)))

    def known_spelling(self, word: Word) -> str:
        """The closest spelling that the vocabulary has, or else the word as it is."""
        word = as_word(word)
        if word in self:
            return word
        candidates = spellings(word)
        if len(word.split()) > 1:
            candidates += spellings(_as_phrase(word.split()))
            if self.lexicon.phrases is not None:
                candidates.append(_as_phrase(tokenizers.words(word)))  # "St. Louis" is st_louis.
        return next((spelling for spelling in candidates if spelling in self.ids), word)

    def _vector(self, word: str) -> Floats:
        word_id = self.find(word)
        vector = self.lexicon.compose(word) if word_id is None else self.matrix[word_id]
        if vector is None:
            raise self.unknown(word)
        return vector

    @cached_property
    def inverse_lengths(self) -> Floats:
        return inverse_length(self.matrix)


def _as_phrase(words: list[str]) -> str:
    return reduce(phrase_of, words) if words else ""
