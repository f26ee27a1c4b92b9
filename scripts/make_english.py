"""Make `english`, the vectors that ship with the package.

    python scripts/make_english.py wiki17m.txt

It trains on the whole vocabulary, because rare words are useful context for common ones, and then
keeps the most frequent words. docs/formats.md describes the text.
"""

import argparse

from word2vec import WordVectors, train
from word2vec.vectors.shipped import ENGLISH

WORDS = 10_000
DECIMALS = 2  # Two hardly move a cosine, and keep the file under 2 MB.
WORKERS = 2  # The result depends on their number, so it is not left to the machine.


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the vectors called english.")
    parser.add_argument("corpus", help="the text: wiki17m.txt")
    parser.add_argument("--out", default=ENGLISH, help="the file (default: the package's own)")
    args = parser.parse_args()

    trained = train(args.corpus, workers=WORKERS).vectors
    kept = WordVectors(trained.words[:WORDS], trained.matrix[:WORDS])
    kept.save(args.out, decimals=DECIMALS)
    print(args.out)


if __name__ == "__main__":
    main()
