"""The text8 and TED experiments in the frameworks that they were published for.

Each starts from a copy of our model's `params`, and gives its weights back in the same order.
"""

from typing import NamedTuple

import tensorflow
import torch

from nplayers.contract import Floats, Ids


class SampledStep(NamedTuple):
    loss: float
    candidates: Ids
    expected_counts: Floats  # of each candidate, in such a draw


class TensorFlowText8:
    """CBOW or skip-gram, with sampled softmax and Adagrad."""

    def __init__(self, params: list[Floats], is_cbow: bool, candidates: int, lr: float) -> None:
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
        self._step = self.session.make_callable([loss, update], inputs)
        self._step_with_draw = self.session.make_callable(
            [loss, draw.sampled_candidates, draw.sampled_expected_count, update], inputs
        )

    def step(self, contexts: Ids, target: Ids) -> float:
        loss, _ = self._step(contexts, target)
        return float(loss)

    def step_with_draw(self, contexts: Ids, target: Ids) -> SampledStep:
        loss, candidates, expected_counts, _ = self._step_with_draw(contexts, target)
        return SampledStep(loss, candidates, expected_counts)

    def weights(self) -> list[Floats]:
        return list(self.session.run(self.variables))


class PyTorchTed:
    """CBOW with a hidden layer, a full softmax and SGD."""

    def __init__(self, params: list[Floats], lr: float) -> None:
        self.tensors = [
            torch.tensor(param.copy(), requires_grad=True) for param in _transpose_hidden(params)
        ]
        self.optimizer = torch.optim.SGD(self.tensors, lr=lr)

    def step(self, contexts: Ids, target: Ids) -> float:
        layers = torch.nn.functional
        W_in, W_hidden, b_hidden, W_out, b_out = self.tensors
        self.optimizer.zero_grad()
        x = layers.embedding(torch.from_numpy(contexts).long(), W_in).flatten(1)
        h = layers.relu(layers.linear(x, W_hidden, b_hidden))
        scores = layers.linear(h, W_out, b_out)
        loss = layers.cross_entropy(scores, torch.from_numpy(target).long())
        loss.backward()
        self.optimizer.step()
        return float(loss.item())

    def weights(self) -> list[Floats]:
        arrays = [tensor.detach().numpy() for tensor in self.tensors]
        return [array.copy() for array in _transpose_hidden(arrays)]


def _transpose_hidden(params: list[Floats]) -> list[Floats]:
    """Our Affine keeps its W as (inputs, outputs), and PyTorch the other way round."""
    W_in, W_hidden, b_hidden, W_out, b_out = params
    return [W_in, W_hidden.T, b_hidden, W_out, b_out]
