"""The text8 experiments in TensorFlow, as a process that imports nothing of the product.

    python _tensorflow.py race JOB.npz
    python _tensorflow.py record JOB.npz STEPS.npz

TensorFlow has no build for our Python, so this runs under an older one.
_tensorflow_process.py writes the job and starts this.
"""

import json
import sys
from typing import Any

import numpy as np
import tensorflow
from numpy.typing import NDArray

type Array = NDArray[Any]


class TensorFlowText8:
    """CBOW or skip-gram, with sampled softmax and Adagrad."""

    def __init__(self, params: list[Array], is_cbow: bool, candidates: int, lr: float) -> None:
        tf = tensorflow.compat.v1
        with tf.Graph().as_default():
            contexts = tf.placeholder(tf.int64, [None, None])
            target = tf.placeholder(tf.int64, [None])
            self.variables = [tf.Variable(param) for param in params]
            W_in, W_out, b_out = self.variables
            vocab_size = W_in.shape[0]

            if is_cbow:
                h = tf.reduce_mean(tf.gather(W_in, contexts), axis=1)
                labels = target[:, None]
            else:
                h = tf.gather(W_in, target)
                labels = contexts
            draw = tf.nn.log_uniform_candidate_sampler(
                labels,
                num_true=1,
                num_sampled=candidates,
                unique=True,
                range_max=vocab_size,
                seed=1,
            )
            losses = tf.nn.sampled_softmax_loss(
                W_out, b_out, labels, h, candidates, vocab_size, sampled_values=draw
            )
            loss = tf.reduce_mean(losses)
            update = tf.train.AdagradOptimizer(lr).minimize(loss)

            self.session = tf.Session()
            self.session.run(tf.global_variables_initializer())

        # A callable skips the work that `session.run` would repeat at every step.
        inputs = [contexts, target]
        self.step = self.session.make_callable([loss, update], inputs)
        self.step_with_draw = self.session.make_callable(
            [loss, draw.sampled_candidates, draw.sampled_expected_count, update], inputs
        )


def load(path: str) -> tuple[TensorFlowText8, list[tuple[Array, Array]]]:
    with np.load(path) as job:
        params = [job["W_in"], job["W_out"], job["b_out"]]
        settings = bool(job["is_cbow"]), int(job["candidates"]), float(job["lr"])
        contexts = np.split(job["contexts"], job["cuts"])
        target = np.split(job["target"], job["cuts"])
    return TensorFlowText8(params, *settings), list(zip(contexts, target, strict=True))


def race(job: str) -> None:
    """Each line of input is a number of steps to take, and is answered with their losses."""
    model, batches = load(job)
    rest = iter(batches)
    for line in sys.stdin:
        losses = [float(model.step(*next(rest))[0]) for _ in range(int(line))]
        print(json.dumps(losses), flush=True)


def record(job: str, out: str) -> None:
    model, batches = load(job)
    steps = [model.step_with_draw(*batch) for batch in batches]
    losses, candidates, expected_counts, _ = zip(*steps, strict=True)
    weights = model.session.run(model.variables)
    after = {f"after_{i}": weight for i, weight in enumerate(weights)}
    np.savez(out, losses=losses, candidates=candidates, expected_counts=expected_counts, **after)


if __name__ == "__main__":
    action, *paths = sys.argv[1:]
    globals()[action](*paths)
