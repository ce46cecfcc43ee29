"""A graph network: the players of the freeze frame pass messages, and the shooter and keeper are read out."""

from collections.abc import Callable

import numpy as np
import polars as pl

from goalmouth.feature.arrays import Floats, ShotArrays
from goalmouth.feature.occlusion import distance_outside_cone
from goalmouth.feature.table import smooth_features
from goalmouth.models.neural.layers import Batch, Layers, Outputs, log_odds, output_layer
from goalmouth.models.neural.messages import NODE_WIDTH, edge_inputs, pass_messages
from goalmouth.models.preprocessing import Scaling, downweight, fit_scaling, standardise, symmetric_log_odds
from goalmouth.models.protocol import Arrays, Fitted, Scorer, TrainingData

# The nodes are the shooter, the keeper, and this many others: those nearest the ball and its way to goal.
OTHERS = 10
WIDTH = 96


def _inputs(arrays: ShotArrays, scaling: Scaling) -> Arrays:
    players, keeper = arrays.players, arrays.point("keeper")
    irrelevance = (
        np.maximum(distance_outside_cone(arrays), 0)
        + 0.3 * np.abs(players.point - arrays.ball[:, None])
        + 2 * players.teammate
    )
    irrelevance[~(players.defender | players.teammate)] = np.inf
    # Ties are broken by location, so the order in which players are listed cannot matter.
    chosen = np.lexsort((players.point.real, players.point.imag, irrelevance))[:, :OTHERS]
    point = np.zeros((len(arrays), 2 + OTHERS), np.complex64)
    role = np.zeros((*point.shape, 4), np.float32)
    point[:, 0], role[:, 0, 0] = arrays.ball, 1
    point[:, 1], role[:, 1, 1] = np.nan_to_num(keeper), ~np.isnan(keeper)
    for destination, values in (
        (point, players.point),
        (role[..., 2], players.defender),
        (role[..., 3], players.teammate),
    ):
        destination[:, 2 : 2 + chosen.shape[1]] = np.take_along_axis(values, chosen, 1)
    relative, present = arrays.relative_to_ball(point), role.sum(2)
    coordinates = [np.tanh(relative.real / 4), np.tanh(relative.imag / 2), np.log1p(np.abs(point)) - 2]
    return {
        "shot": downweight(standardise(smooth_features(arrays), scaling), scaling),
        "nodes": np.concatenate([role, np.stack(coordinates, -1)], -1) * present[..., None],
        **edge_inputs(relative, present),
    }


def _network(net: Layers, batch: Batch) -> Outputs:
    shot = net.dropout(net.silu(net.dense("shot", batch["shot"], WIDTH, 0.5)), 0.25)
    # Global features reach every node before any message is sent.
    nodes = net.silu(
        net.dense("each.node", batch["nodes"], NODE_WIDTH)
        + net.dense("global", shot, NODE_WIDTH, 0.5)[:, None]
    )
    nodes = pass_messages(net, "first", nodes, batch, 2 + OTHERS)
    nodes = pass_messages(net, "second", nodes, batch, 2) * batch["present"][:, :2, None]
    both = net.concat([shot, net.dropout(nodes.reshape(-1, 2 * NODE_WIDTH), 0.25)])
    hidden = shot + net.dropout(net.silu(net.dense("readout", both, WIDTH)), 0.25)
    return output_layer(net, batch, hidden, batch["shot"])


def fit(
    data: TrainingData,
    *,
    mirror: bool = True,
    epochs: int = 20,
    learning_rate: float = 4e-3,
    weight_decay: float = 1 / 3.5,
) -> Fitted:
    """With ``mirror``, left and right are the same to the model."""
    from goalmouth.models.neural.training import Schedule, train_network, training_labels

    to_arrays: Callable[[pl.DataFrame], ShotArrays] = ShotArrays.mirrored_left if mirror else ShotArrays
    features = smooth_features(to_arrays(data.shots.filter(~data.validation)))
    scaling = fit_scaling(features, features)
    inputs = _inputs(to_arrays(data.shots), scaling) | training_labels(data)
    weights = train_network(_network, [inputs], data, Schedule(epochs, learning_rate, weight_decay))
    return Fitted("graph", {"scaling": scaling, "mirror": mirror}, weights)


def scorer(fitted: Fitted) -> Scorer:
    def score(arrays: ShotArrays) -> Floats:
        return log_odds(_network, [fitted.arrays], _inputs(arrays, fitted.params["scaling"]))

    return lambda shots: (
        symmetric_log_odds(score, shots) if fitted.params["mirror"] else score(ShotArrays(shots))
    )
