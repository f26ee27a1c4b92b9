"""How a run turned text into its words, which its vectors need to answer for new text."""

from dataclasses import dataclass
from typing import Protocol

from nplayers.contract import Floats
from nplayers.tools.files import PathLike
from word2vec.text.ngrams import ngrams_of
from word2vec.text.phrases import Phrases
from word2vec.text.tokenizers import Tokenizer


class NgramVectors(Protocol):
    """A `WordVectors` whose words are n-grams. That class needs this file, so it is not named."""

    words: list[str]
    ids: dict[str, int]
    matrix: Floats

    def save(self, path: PathLike) -> None: ...


@dataclass(repr=False, eq=False)
class Lexicon:
    """With no arguments, all that is known of a bare file of vectors.

    tokenizer:  as `train` was given it, or "own NAME" for a function that is not at hand
    phrases:    the pairs that were joined into one word
    ngrams:     the vectors from which an unseen word's is composed
    items:      whether the words are exact items, and not language
    """

    tokenizer: str | Tokenizer = "words"
    token_pattern: str | None = None
    phrases: Phrases | None = None
    ngrams: NgramVectors | None = None
    items: bool = False

    @property
    def lost_tokenizer(self) -> str | None:
        """The name of the user's own tokenizer, if only its name is known."""
        if isinstance(self.tokenizer, str) and self.tokenizer.startswith("own "):
            return self.tokenizer.removeprefix("own ")
        return None

    def ngram_ids(self, word: str) -> list[int]:
        """The rows of `ngrams` that a word's vector is composed of."""
        if self.ngrams is None:
            return []
        ids = self.ngrams.ids
        return [ids[ngram] for ngram in ngrams_of(word) if ngram in ids]

    def compose(self, word: str) -> Floats | None:
        """The mean of the vectors of a word's known n-grams, if it has any."""
        ids = self.ngram_ids(word)
        if self.ngrams is None or not ids:
            return None
        vector: Floats = self.ngrams.matrix.take(ids, axis=0).sum(axis=0) / len(ids)
        return vector
