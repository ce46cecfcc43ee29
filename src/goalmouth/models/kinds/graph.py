"""A graph network: the players of the freeze frame pass messages, and the shooter and keeper are read out."""

from collections.abc import Callable

import numpy as np
import polars as pl

from goalmouth.feature.matrix import smooth_features
from goalmouth.feature.occlusion import lane_gap
from goalmouth.feature.strike import Floats, Strike
from goalmouth.models.inputs import Scaling, from_either_side, learn_scaling, scaled, weighed
from goalmouth.models.neural.layers import Batch, Flight, Layers, Tensor, flight, log_odds
from goalmouth.models.protocol import Arrays, Fitted, Lesson, Scorer

# The nodes are the shooter, the keeper, and this many others: those nearest the ball and its way to goal.
OTHERS = 10
NODE_WIDTH, WIDTH = 16, 96


def _inputs(strike: Strike, scaling: Scaling) -> Arrays:
    players, keeper = strike.players, strike.place("keeper")
    remoteness = (
        np.maximum(lane_gap(strike), 0)
        + 0.3 * np.abs(players.place - strike.ball[:, None])
        + 2 * players.teammate
    )
    remoteness[~(players.defender | players.teammate)] = np.inf
    # Ties are broken by place, so the order in which players are listed cannot matter.
    chosen = np.lexsort((players.place.real, players.place.imag, remoteness))[:, :OTHERS]
    place = np.zeros((len(strike), 2 + OTHERS), np.complex64)
    role = np.zeros((*place.shape, 4), np.float32)
    place[:, 0], role[:, 0, 0] = strike.ball, 1
    place[:, 1], role[:, 1, 1] = np.nan_to_num(keeper), ~np.isnan(keeper)
    for into, values in (
        (place, players.place),
        (role[..., 2], players.defender),
        (role[..., 3], players.teammate),
    ):
        into[:, 2 : 2 + chosen.shape[1]] = np.take_along_axis(values, chosen, 1)
    seen, present = strike.seen_from_ball(place), role.sum(2)
    where = [np.tanh(seen.real / 4), np.tanh(seen.imag / 2), np.log1p(np.abs(place)) - 2]
    # An edge's angle is measured from the line of the shot.
    gap = seen[:, None, :] - seen[:, :, None]
    distance = np.abs(gap)
    edges = np.stack(
        [np.log(distance + 0.5) - 1.5, gap.real / (distance + 0.5), gap.imag / (distance + 0.5)], -1
    )
    hears = present[:, None, :] * (1 - np.eye(2 + OTHERS, dtype=np.float32)) / (1 + distance / 4)
    return {
        "shot": weighed(scaled(smooth_features(strike), scaling), scaling),
        "nodes": np.concatenate([role, np.stack(where, -1)], -1) * present[..., None],
        "edges": edges,
        "hears": hears,
        "present": present,
    }


def _pass_messages(net: Layers, name: str, nodes: Tensor, batch: Batch, listeners: int) -> Tensor:
    """Update the first few nodes from what every other node tells them."""
    own = nodes[:, :listeners]
    message = net.silu(
        net.dense(f"each.{name}.edge", batch["edges"][:, :listeners], NODE_WIDTH)
        + net.dense(f"each.{name}.from", nodes, NODE_WIDTH)[:, None]
        + net.dense(f"each.{name}.to", own, NODE_WIDTH)[:, :, None]
    )
    heard = (batch["hears"][:, :listeners, None] @ message)[:, :, 0]
    return own + net.dense(f"{name}.update", heard, NODE_WIDTH, 0.3)


def _network(net: Layers, batch: Batch) -> Flight:
    shot = net.dropout(net.silu(net.dense("shot", batch["shot"], WIDTH, 0.5)), 0.25)
    # Global features reach every node before any message is sent.
    nodes = net.silu(
        net.dense("each.node", batch["nodes"], NODE_WIDTH)
        + net.dense("global", shot, NODE_WIDTH, 0.5)[:, None]
    )
    nodes = _pass_messages(net, "first", nodes, batch, 2 + OTHERS)
    nodes = _pass_messages(net, "second", nodes, batch, 2) * batch["present"][:, :2, None]
    both = net.join([shot, net.dropout(nodes.reshape(-1, 2 * NODE_WIDTH), 0.25)])
    hidden = shot + net.dropout(net.silu(net.dense("readout", both, WIDTH)), 0.25)
    return flight(net, batch, hidden, batch["shot"])


def fit(lesson: Lesson, *, mirror: bool = True) -> tuple[Fitted, Floats]:
    """With ``mirror``, left and right are the same to the model."""
    from goalmouth.models.neural.learning import Schedule, labels, learn

    view: Callable[[pl.DataFrame], Strike] = Strike.from_the_left if mirror else Strike
    features = smooth_features(view(lesson.shots.filter(~lesson.validation)))
    scaling = learn_scaling(features, features)
    weights = learn(_network, [_inputs(view(lesson.shots), scaling) | labels(lesson)], lesson, Schedule())
    fitted = Fitted("graph", {"scaling": scaling, "mirror": mirror}, weights)
    return fitted, scorer(fitted)(lesson.shots.filter(lesson.validation))


def scorer(fitted: Fitted) -> Scorer:
    def score(strike: Strike) -> Floats:
        return log_odds(_network, fitted.arrays, _inputs(strike, fitted.facts["scaling"]))

    return lambda shots: from_either_side(score, shots) if fitted.facts["mirror"] else score(Strike(shots))
