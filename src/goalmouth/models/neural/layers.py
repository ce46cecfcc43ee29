"""The building blocks of a network, on NumPy arrays. `learning.TorchLayers` runs them on tensors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from goalmouth.feature.strike import Floats
from goalmouth.models.protocol import Arrays
from goalmouth.models.regression import logit

# A NumPy array when scoring and a PyTorch tensor when training. Use only what the two spell alike.
Tensor = Any
Batch = Mapping[str, Tensor]

# Shots to score at once: few enough that each layer's output stays in the processor's cache.
_BLOCK = 512


class Layers:
    def __init__(self, weights: Arrays) -> None:
        self.weights: dict[str, Tensor] = weights

    def weight(self, name: str, shape: tuple[int, ...], spread: float) -> Tensor:
        """A trainable array, which starts as normal noise of the given spread."""
        if self.weights[name].shape != shape:
            raise ValueError(f"the weights '{name}' have the wrong shape")
        return self.weights[name]

    def dense(self, name: str, x: Tensor, width: int, gain: float = 1.0) -> Tensor:
        inputs = x.shape[-1]
        matrix = self.weight(name, (inputs, width), gain / max(inputs, 1) ** 0.5)
        y = (x.reshape(-1, inputs) if x.ndim > 2 else x) @ matrix
        y += self.weight(f"{name}.bias", (width,), 0)
        return y.reshape(*x.shape[:-1], width)

    def embed(self, name: str, ids: Tensor, count: int, width: int) -> Tensor:
        """Embeddings start at zero, so an id that training never met says nothing."""
        return self.weight(name, (count, width), 0)[ids]

    def sigmoid(self, x: Tensor) -> Tensor:
        y = np.tanh(x * 0.5)
        y += 1
        y *= 0.5
        return y

    def silu(self, x: Tensor) -> Tensor:
        half = x * 0.5
        y = np.tanh(half)
        y *= half
        y += half
        return y

    def softmax(self, x: Tensor, axis: int) -> Tensor:
        y = np.exp(x - x.max(axis, keepdims=True))
        return y / y.sum(axis, keepdims=True)

    def join(self, parts: Sequence[Tensor], axis: int = -1) -> Tensor:
        return np.concatenate(parts, axis)

    def dropout(self, x: Tensor, share: float) -> Tensor:
        return x

    def standout(self, batch: Batch) -> Tensor:
        """What training credits to an exceptional team and not to its chances. Scoring credits nothing."""
        return 0.0


class Flight(NamedTuple):
    """The chances that a shot takes each lane and gets ever further: (shots, lanes) each.

    ``contact`` is the expected height and speed of the ball. Learning all this gives a network far more to
    go on than goals alone.
    """

    struck: Tensor
    unblocked: Tensor
    on_target: Tensor
    scored: Tensor
    contact: Tensor


Network = Callable[[Layers, Batch], Flight]


def flight(
    net: Layers, batch: Batch, hidden: Tensor, inputs: Tensor, by_lane: Tensor = 0.0, struck: Tensor = None
) -> Flight:
    """Every network's last layer: the log-odds of getting through each of three stages, chained.

    ``inputs`` bypass the hidden layers, and ``by_lane`` adds to the log-odds as (shots, lanes, 3).
    """
    stages = net.dense("stages", hidden, 3, 0.1) + net.dense("direct", inputs, 3, 0.01)
    stages = stages[:, None] + by_lane + net.standout(batch)
    # The offsets are the usual rates, so that an untrained network starts near the average shot.
    unblocked, on_target, scored = (
        net.sigmoid(stages[..., at] + usual) for at, usual in enumerate((1, 0, -1))
    )
    struck = unblocked * 0 + 1 if struck is None else struck
    unblocked = struck * unblocked
    on_target = unblocked * on_target
    return Flight(struck, unblocked, on_target, on_target * scored, net.dense("contact", hidden, 2, 0.1))


def log_odds(network: Network, weights: Arrays, batch: Batch) -> Floats:
    count, net = len(next(iter(batch.values()))), Layers(weights)
    blocks = (
        {name: values[at : at + _BLOCK] for name, values in batch.items()} for at in range(0, count, _BLOCK)
    )
    return logit(np.concatenate([network(net, block).scored.sum(1, dtype=np.float64) for block in blocks]))
