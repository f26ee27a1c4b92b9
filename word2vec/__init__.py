"""Word vectors from the layers of nplayers.

Read it in this order:

    textbook     a sentence to examples
    models/      skip-gram and CBOW, a file for each
    batches      a real corpus to examples

The rest can be skipped: text/ turns files into ids, training/ joins everything up in `train`,
subwords/ is one more input layer, vectors/ answers queries, evaluation/ and comparison/ score,
plots/ draws, cli/ parses commands, and trace/ and course/ serve the lessons.
"""

from word2vec.batches import plain_batches
from word2vec.comparison import compare
from word2vec.evaluation import evaluate
from word2vec.models import CBOW, HiddenLayerCBOW, SimpleCBOW, SimpleSkipGram, SkipGram
from word2vec.text.corpus import Corpus, read_corpus
from word2vec.text.datasets import download
from word2vec.text.tokenizers import tokenize
from word2vec.text.vocabulary import Vocabulary
from word2vec.textbook import convert_one_hot, create_contexts_target, preprocess
from word2vec.training.run import Run
from word2vec.training.settings import Settings
from word2vec.training.train import train
from word2vec.vectors.lookup import UnknownWordError
from word2vec.vectors.word_vectors import WordVectors

__all__ = [
    "CBOW",
    "Corpus",
    "HiddenLayerCBOW",
    "Run",
    "Settings",
    "SimpleCBOW",
    "SimpleSkipGram",
    "SkipGram",
    "UnknownWordError",
    "Vocabulary",
    "WordVectors",
    "compare",
    "convert_one_hot",
    "create_contexts_target",
    "download",
    "evaluate",
    "plain_batches",
    "preprocess",
    "read_corpus",
    "tokenize",
    "train",
]
