"""gensim's side of a benchmark, as a process that imports nothing of ours.

python _gensim.py TEXT OUT SEED "sg=0 alpha=0.05"
"""

import os
import sys
from ast import literal_eval

from gensim.models import Word2Vec


def main(text: str, out: str, seed: str, options: str) -> None:
    settings = {}
    for option in options.split():
        name, value = option.split("=")
        settings[name] = literal_eval(value)
    model = Word2Vec(corpus_file=text, workers=os.cpu_count(), seed=int(seed), **settings)
    os.makedirs(out, exist_ok=True)
    model.wv.save_word2vec_format(os.path.join(out, "vectors.bin"), binary=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
