"""The text8 and TED experiments in the frameworks that they were published for."""

from collections.abc import Callable
from typing import Any

from nplayers.contract import Floats


def tensorflow_text8(
    W_in: Floats, W_out: Floats, b: Floats, cbow: bool, candidates: int = 64
) -> tuple[Callable[..., Any], Callable[[], Any]]:
    """`step(contexts, target)` gives the loss (and the draw, if asked); `weights()` the weights."""
    import tensorflow

    tf = tensorflow.compat.v1
    with tf.Graph().as_default():
        contexts, target = tf.placeholder(tf.int64, [None, None]), tf.placeholder(tf.int64, [None])
        variables = [tf.Variable(x) for x in (W_in, W_out, b)]
        if cbow:
            h, labels = tf.reduce_mean(tf.gather(variables[0], contexts), axis=1), target[:, None]
        else:
            h, labels = tf.gather(variables[0], target), contexts
        draw = tf.nn.log_uniform_candidate_sampler(labels, 1, candidates, True, len(b), seed=1)
        losses = tf.nn.sampled_softmax_loss(
            *variables[1:], labels, h, candidates, len(b), sampled_values=draw
        )
        loss = tf.reduce_mean(losses)
        update = tf.train.AdagradOptimizer(1.0).minimize(loss)
        session = tf.Session()
        session.run(tf.global_variables_initializer())
    plain = session.make_callable([loss, update], [contexts, target])
    detailed = session.make_callable([loss, list(draw), update], [contexts, target])

    def step(x: Any, t: Any, with_draw: bool = False) -> Any:
        return detailed(x, t)[:2] if with_draw else plain(x, t)[0]

    return step, lambda: session.run(variables)


def pytorch_ted(params: list[Floats]) -> tuple[Callable[..., float], Callable[[], Any]]:
    """The same two functions, from the params of a HiddenLayerCBOW with a full softmax."""
    import torch

    layers = torch.nn.functional
    ours = [params[0], params[1].T, *params[2:]]  # PyTorch keeps an Affine's W transposed
    W_in, W, b, W_out, b_out = weights = [torch.tensor(x.copy(), requires_grad=True) for x in ours]
    optimizer = torch.optim.SGD(weights, lr=0.01)

    def step(contexts: Any, target: Any) -> float:
        optimizer.zero_grad()
        x = layers.embedding(torch.from_numpy(contexts).long(), W_in).flatten(1)
        scores = layers.linear(layers.relu(layers.linear(x, W, b)), W_out, b_out)
        loss = layers.cross_entropy(scores, torch.from_numpy(target).long())
        loss.backward()
        optimizer.step()
        return float(loss.item())

    return step, lambda: [x.detach().numpy().copy() for x in (W_in, W.T, b, W_out, b_out)]
