"""Measure what StatsBomb's 360 frames add to the default possession-value model, in five folds by match.

    python training/three_sixty.py CLONE

A graph network on each frame adjusts the log-odds that the actions alone give. It is not shipped, as it
has not gained on goals: see the model card. The control is the same adjustment without the frames.
"""

import sys

import numpy as np
from pictures import Pictures, with_frames

import goalmouth as gm
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH
from goalmouth.data.splits import match_folds, match_numbers
from goalmouth.evaluation.metrics import paired_gaps
from goalmouth.feature.arrays import Floats
from goalmouth.feature.states import States
from goalmouth.models.metrics import log_losses
from goalmouth.models.neural.layers import Batch, Layers, Tensor
from goalmouth.models.neural.messages import NODE_WIDTH, edge_inputs, pass_messages
from goalmouth.models.neural.training import Schedule, cross_entropy, train_network
from goalmouth.models.possession import labels, network
from goalmouth.models.possession.play import actions_with_xg, batches
from goalmouth.models.protocol import Arrays
from goalmouth.models.regression import expit, logit
from goalmouth.valuing import unfiltered_play

# The nodes are the ball, and this many players: those nearest it and its way to goal.
PLAYERS = 13
WIDTH = 32
FOLDS, LOOK_AHEAD_SECONDS = 5, 6
_GOAL = np.complex64(complex(PITCH_LENGTH, CENTRE_Y))
# Where the network is told whether the camera saw: metres from the ball, with the goal straight ahead.
_AROUND_BALL = np.array([8, 16, 28, 12 + 12j, 12 - 12j, 22 + 20j, 22 - 20j, -10], np.complex64)
_NEAR_GOAL = _GOAL - np.array([2, 11, 20], np.complex64)


def _inputs(pictures: Pictures, states: States, chances: Floats) -> Arrays:
    ball = pictures.ball[:, None]
    distance = np.abs(_GOAL - ball) + 0.1
    towards_goal = (_GOAL - ball + 0.1) / np.abs(_GOAL - ball + 0.1)
    relative = (pictures.point - ball) / towards_goal
    seen, outfield = pictures.teammate | pictures.opponent, pictures.opponent & ~pictures.keeper
    off_line = np.abs(relative - relative.real.clip(0, distance))
    irrelevance = np.where(seen, off_line + 0.3 * np.abs(relative), np.inf)
    chosen = np.lexsort((relative.real, relative.imag, irrelevance))[:, :PLAYERS]
    last_line = np.where(outfield, pictures.point.real, ball.real - 20).max(1, keepdims=True)
    nearest_opponent = np.where(
        pictures.opponent[:, None], np.abs(relative[:, None] - relative[..., None]), 20
    )

    def as_nodes(values: Floats, of_ball: Floats | float = 0.0) -> Floats:
        nodes = np.zeros((len(ball), 1 + PLAYERS), values.dtype)
        nodes[:, :1], nodes[:, 1 : 1 + chosen.shape[1]] = of_ball, np.take_along_axis(values, chosen, 1)
        return nodes

    point, place, present = as_nodes(pictures.point, ball), as_nodes(relative), as_nodes(seen, True)
    nodes = [
        *(as_nodes(role) for role in (pictures.teammate, outfield, pictures.keeper)),
        *(np.tanh(place.real / 12), np.tanh(place.imag / 8), np.exp(-np.abs(place) / 4)),
        np.log1p(np.abs(_GOAL - point)) - 3.3,
        np.tanh((point.real - last_line) / 6),
        as_nodes(np.log1p(nearest_opponent.min(2).clip(0, 20)) * pictures.teammate) / 2,
    ]
    goal_side = np.abs(_GOAL - pictures.point) < distance
    counts = [
        *((team & where).sum(1) for team in (outfield, pictures.teammate) for where in (True, goal_side)),
        *((outfield & (np.abs(relative) < metres)).sum(1) for metres in (3, 8)),
        (outfield & goal_side & (off_line < 4)).sum(1),
    ]
    at = pictures.state
    context = [
        *(logit(chances[at]) / 1.5 + [3.3, 4.3]).T,
        np.log(distance[:, 0]) - 3.7,
        pictures.at_end,
        states.among("result", "success")[at],
        states.of_type("carry")[at],
        np.log1p(np.abs(states.end - states.start)[at] * ~pictures.at_end) / 2,
        *(np.log1p(count) - 1 for count in counts),
        np.log1p(np.where(pictures.opponent, np.abs(relative), 20).min(1)) - 1.8,
        np.tanh((last_line - ball.real)[:, 0] / 15),
        *pictures.unseen(np.hstack([ball + _AROUND_BALL * towards_goal, ball * 0 + _NEAR_GOAL])).T,
    ]
    inputs = {"context": np.stack(context, 1), "nodes": np.stack(nodes, -1) * present[..., None]}
    return {
        name: values.astype(np.float32) for name, values in (inputs | edge_inputs(place, present)).items()
    }


def _network(net: Layers, batch: Batch) -> Tensor:
    """What is added to the log-odds of scoring and of conceding."""
    context = net.silu(net.dense("context", batch["context"], WIDTH))
    nodes = net.silu(
        net.dense("each.node", batch["nodes"], NODE_WIDTH)
        + net.dense("global", context, NODE_WIDTH, 0.5)[:, None]
    )
    ball = pass_messages(net, "first", nodes, batch, 1)[:, 0]
    everyone = (net.silu(net.dense("each.pool", nodes, NODE_WIDTH)) * batch["present"][..., None]).sum(1) / 4
    hidden = context + net.silu(net.dense("readout", net.concat([context, ball, everyone]), WIDTH))
    return net.dense("outputs", hidden, 2, 0.1)


def _control(net: Layers, batch: Batch) -> Tensor:
    """This sees the two chances and the distance to goal."""
    return net.dense("outputs", net.silu(net.dense("context", batch["context"][:, :3], WIDTH)), 2, 0.1)


def _examples(actions, fitted):
    states, xg = States.of(actions), labels.xg_gains(actions)
    chances, pictures = network.chances(fitted, states), Pictures.of(states, actions)
    later = np.searchsorted(states.began, labels.ended(states) + LOOK_AHEAD_SECONDS, "right") - 1
    later = np.maximum(later, np.arange(len(states)))
    same_side = (states.first_side[later] == states.first_side)[:, None]
    columns = {
        "chances": chances,
        "soon": labels.following(states, xg, LOOK_AHEAD_SECONDS),
        "later": np.where(same_side, chances[later], chances[later, ::-1]),
        "xG": labels.following(states, xg),
        "goals": labels.following(states, labels.goal_gains(actions)),
        "completed": labels.completed_passes(states),
        **{name: actions[name].to_numpy()[states.row] for name in ("fold", "match")},
    }
    return _inputs(pictures, states, chances), {name: each[pictures.state] for name, each in columns.items()}


def main(clone):
    play = unfiltered_play(gm.read(clone, competition=43, season=106, three_sixty=True))
    actions = with_frames(actions_with_xg(play), play.three_sixty)
    actions = actions.with_columns(fold=match_folds(actions, FOLDS), match=match_numbers(actions))
    parts = zip(*(_examples(each, gm.load_value_model().fitted) for each in batches(actions)), strict=True)
    inputs, known = (
        {name: np.concatenate([each[name] for each in part]) for name in part[0]} for part in parts
    )
    # So few shots make a noisy label. A temporal-difference one is the xG soon after, plus the chance then.
    rest = (known["chances"].sum(0) - known["soon"].sum(0)) / known["later"].sum(0)
    inputs["target"] = (known["soon"] + rest * known["later"]).astype(np.float32)
    inputs["offset"] = logit(known["chances"]).astype(np.float32)

    def loss(adjustment, batch):
        return cross_entropy(adjustment + batch["offset"], batch["target"]).sum(1)

    def out_of_fold(adjusting):
        log_odds = inputs["offset"].copy()
        for fold in range(FOLDS):
            held_out = known["fold"] == fold
            train, test = (
                {name: each[rows] for name, each in inputs.items()} for rows in (~held_out, held_out)
            )
            run = network.Run(np.zeros((~held_out).sum(), bool), 0, lambda _: None)
            weights = train_network(adjusting, [train], run, Schedule(3, max_batch_size=512), loss=loss)
            log_odds[held_out] += adjusting(Layers(weights), test)
        return expit(log_odds[known["completed"], 0])

    models, passes = {"Frames": out_of_fold(_network), "Control": out_of_fold(_control)}, known["completed"]
    print(f"Gain in the share of log loss explained, on {passes.sum():,} completed passes:")
    for label in ("goals", "xG"):
        followed = known[label][passes, 0]
        scale = -log_losses(np.full(len(followed), followed.mean()), followed).mean()
        gaps = paired_gaps(
            models, known["chances"][passes, 0], followed, known["match"][passes], 0, auc=False
        )
        for name, gap in gaps.items():
            gain, low, high = (gap[f"log_loss_{each}"] / scale for each in ("gap", "high", "low"))
            print(f"{name}, against the {label} that followed: {gain:+.4f} ({low:+.4f} to {high:+.4f})")


if __name__ == "__main__":
    main(sys.argv[1])
