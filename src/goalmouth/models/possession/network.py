"""The possession-value network: a small multilayer perceptron on the features of a state of play."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from goalmouth.feature.arrays import Flags, Floats
from goalmouth.feature.play import play_features
from goalmouth.feature.states import States
from goalmouth.models.neural.layers import Batch, Layers, Tensor
from goalmouth.models.possession.labels import HORIZON_SECONDS, following, xg_gains
from goalmouth.models.preprocessing import Scaling, fit_scaling, standardise
from goalmouth.models.protocol import Arrays, Fitted, ProgressCallback
from goalmouth.models.regression import expit

WIDTH = 96
# Multi-task learning: the seconds, and the weight in the loss, of each pair of outputs. The first pair is
# the model's answer. One more pair says whether each team will shoot.
_XG_TASKS = ((HORIZON_SECONDS, 1.0), (5.0, 0.5), (30.0, 0.25))
_SHOT_WEIGHT = 0.2
_TASK_WEIGHTS = np.repeat([*(weight for _, weight in _XG_TASKS), _SHOT_WEIGHT], 2).astype(np.float32)
# The log-odds of an average state, from which training starts.
_INTERCEPTS = np.array([-4.7, -5.9, -5.7, -7.5, -4.2, -5.1, -2.6, -3.7], np.float32)
_SCALING_BATCHES = 24
_BLOCK_SIZE = 2048


@dataclass(frozen=True)
class Run:
    """What `train_network` has to know besides the inputs."""

    validation: Flags
    seed: int
    progress: ProgressCallback


def _network(net: Layers, inputs: Tensor, width: int) -> Tensor:
    hidden = net.silu(net.dense("state", inputs, width, 0.6))
    hidden = net.silu(net.dense("deeper", hidden, width // 2))
    return net.dense("outputs", hidden, len(_INTERCEPTS), 0.1)


def _examples(actions: pl.DataFrame, scaling: Scaling) -> Arrays:
    """A shot's state is what follows if it misses, so goals are left out. Half precision saves memory."""
    states, xg = States.of(actions), xg_gains(actions)
    labels = [following(states, xg, seconds) for seconds, _ in _XG_TASKS]
    labels.append(following(states, (xg > 0).astype(np.float32)).clip(0, 1))
    kept = ~(states.flag("goal") & states.of_type("shot"))
    inputs = standardise(play_features(states), scaling)
    return {"inputs": inputs.astype(np.float16)[kept], "labels": np.hstack(labels)[kept]}


def fit(
    batches: Sequence[pl.DataFrame],
    seed: int,
    progress: ProgressCallback,
    *,
    epochs: int = 4,
    width: int = WIDTH,
    learning_rate: float = 4e-3,
    weight_decay: float = 0.5,
) -> Fitted:
    """Fit to some batches of whole matches, whose shots have an ``xg``."""
    from goalmouth.models.neural.training import Schedule, cross_entropy, train_network

    sample = pl.concat(batches[:: -(-len(batches) // _SCALING_BATCHES)])
    features = play_features(States.of(sample))
    scaling = fit_scaling(features, features)
    parts = [_examples(each, scaling) for each in batches]
    examples = {name: np.concatenate([part.pop(name) for part in parts]) for name in ("inputs", "labels")}

    def network(net: Layers, batch: Batch) -> Tensor:
        return _network(net, batch["inputs"].float(), width)

    def loss(log_odds: Tensor, batch: Batch) -> Tensor:
        return cross_entropy(log_odds + log_odds.new(_INTERCEPTS), batch["labels"]) @ log_odds.new(
            _TASK_WEIGHTS
        )

    schedule = Schedule(epochs, learning_rate, weight_decay, max_batch_size=1024)
    run = Run(np.zeros(len(examples["labels"]), bool), seed, progress)
    weights = train_network(network, [examples], run, schedule, loss=loss)
    weights["outputs.bias"] += _INTERCEPTS
    return Fitted("value", {"scaling": scaling, "width": width}, weights)


def chances(fitted: Fitted, states: States) -> Floats:
    """Each state's chances of scoring and of conceding, as (states, 2)."""
    net, inputs = Layers(fitted.arrays), standardise(play_features(states), fitted.params["scaling"])
    blocks = (inputs[at : at + _BLOCK_SIZE] for at in range(0, len(inputs), _BLOCK_SIZE))
    return expit(np.concatenate([_network(net, block, fitted.params["width"])[:, :2] for block in blocks]))
