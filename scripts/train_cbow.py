"""The text8 experiment for CBOW, with its published settings: sampled softmax and Adagrad."""

import sys
from collections.abc import Iterator
from functools import partial

import _text8
import numpy as np
from _common import Setting, begin_or_resume, chosen

from nplayers import Adagrad, Batch, LogUniformSampler, SampledSoftmaxWithLoss, Sampler, Trainer
from nplayers.contract import Ids
from word2vec import CBOW, Corpus, WordVectors, create_contexts_target, read_corpus
from word2vec.cli.console import Args, download_progress, guarded, show
from word2vec.cli.options import open_folder
from word2vec.text.corpus import BREAK
from word2vec.text.datasets import locate
from word2vec.text.tokenizers import Tokenizer
from word2vec.text.vocabulary import load_words

SETTINGS = [
    Setting("vocab_size", 50_000, "words, UNK included"),
    Setting("window_size", 3, "all the words of a window, its centre included"),
    Setting("dim", 128, "numbers in a vector"),
    Setting("candidates", 64, "drawn for each batch"),
    Setting("batch", 128, "examples a step"),
    Setting("lr", 1.0, "Adagrad's learning rate"),
    Setting("epochs", 1, "passes over the text"),
]


def parse_options(arguments: list[str] | None = None) -> Args:
    args = _text8.text8_parser(SETTINGS, __doc__).parse_args(arguments)
    _text8.check_window(args.window_size)
    return args


def read_data(args: Args, tokenizer: str | Tokenizer = "words") -> Corpus:
    """The text as ids in order of falling count. Rare words become UNK, id 0."""
    corpus = read_corpus(
        locate(args.corpus, download_progress()),
        min_count=1,
        max_vocab=args.vocab_size,
        tokenizer=tokenizer,
        encoding=args.encoding,
        unknown="UNK",
        words=load_words(args.vocabulary) if args.vocabulary else None,
    )
    corpus.ids = corpus.ids[corpus.ids != BREAK]  # so that windows run across line ends
    _text8.describe(corpus, args.window_size)
    return corpus


def make_batches(args: Args, ids: Ids, sampler: Sampler, epoch: int) -> Iterator[Batch]:
    """Slide the window over the text. Each is one example: (anarchism, as) -> originated."""
    rng = np.random.default_rng([args.seed, epoch])
    reach = args.window_size // 2  # words on each side of the centre
    window_count = len(ids) - 2 * reach
    block_size = 256 * args.batch  # all the windows at once would take much memory

    for block_start in range(0, window_count, block_size):
        block = ids[block_start : block_start + block_size + 2 * reach]
        contexts, target = create_contexts_target(block, reach)

        for start in range(0, len(target), args.batch):
            end = start + args.batch
            candidates = sampler.draw_distinct(rng)
            progress = (block_start + start) / window_count
            yield Batch((contexts[start:end], target[start:end], candidates), progress=progress)


def make_model(args: Args, vocab_size: int) -> tuple[CBOW, Sampler]:
    """The model, and the sampler that draws the wrong answers for its loss."""
    rng = np.random.default_rng(args.seed)
    W_in = rng.uniform(-1, 1, (vocab_size, args.dim)).astype(np.float32)
    W_out = _text8.truncated_normal(rng, (vocab_size, args.dim)) / args.dim**0.5
    b_out = np.zeros(vocab_size, np.float32)

    sampler = LogUniformSampler(vocab_size, min(args.candidates, vocab_size))
    loss = SampledSoftmaxWithLoss(W_out, sampler, b_out)
    return CBOW(W_in, loss), sampler


def make_trainer(args: Args, model: CBOW) -> Trainer:
    optimizer = Adagrad(args.lr, initial=0.1)  # TensorFlow's sums of squares start at 0.1
    return Trainer(model, optimizer)


def main() -> None:
    args = parse_options()
    folder = open_folder(args, "cbow", extra_files=["embeddings.txt"])

    # Data
    corpus = read_data(args, _text8.tokenizer_for(folder))
    words = corpus.vocabulary.words

    # Model
    model, sampler = make_model(args, len(words))

    # Training
    batches = partial(make_batches, args, corpus.ids, sampler)  # called with each epoch's number
    trainer = make_trainer(args, model)
    trainer.callbacks.append(_text8.Report(words, model.word_vecs, args.seed))
    epochs_left = begin_or_resume(
        folder,
        trainer,
        words=words,
        fingerprint=corpus.fingerprint(),
        settings=chosen(SETTINGS, args, model="CBOW", loss=_text8.LOSS_NAME),
        example=next(batches(0)).inputs,
    )
    trainer.fit_stream(batches, epochs_left, eval_interval=100)

    # Results: the vectors, and the plot of the loss
    vectors = WordVectors(words, model.word_vecs)
    folder.finish(trainer, vectors)
    _text8.write_embeddings(folder, vectors)
    show(f"results are in {folder.path}")


if __name__ == "__main__":
    sys.exit(guarded(main))
