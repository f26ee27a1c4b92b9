"""The TED experiment in PyTorch, which it was published for.

It starts from a copy of our model's `params`, and gives its weights back in the same order.
"""

import torch

from nplayers.contract import Floats, Ids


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
