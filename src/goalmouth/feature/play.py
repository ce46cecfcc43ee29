"""The features of a state of play: the action, where it left the ball, and the half minute before it.

Play patterns and possession numbers are never read, as providers give them with hindsight.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from goalmouth.data.pitch import CENTRE_Y, GOAL_WIDTH, PITCH_LENGTH
from goalmouth.data.schema import IN_CONTROL, PASSES, RESTARTS
from goalmouth.feature.arrays import Codes, Flags, Floats, Points
from goalmouth.feature.states import FAR_CORNER, States, latest

# The first of each family has no flag of its own, so a type that a model never saw is read as that one.
FAMILIES = (
    PASSES,
    ("shot",),
    ("touch", "carry", "recovery", "interception", "block", "bad_touch"),
    ("duel", "take_on", "tackle", "aerial", "dispossessed"),
    ("clearance", "keeper_punch"),
    ("keeper_save", "keeper_claim", "keeper_other"),
    ("foul",),
    ("out", "offside"),
)
# Numbers, or flags.
Features = dict[str, NDArray[Any]]

MEMORY_SECONDS = 30.0
_GOAL_X = PITCH_LENGTH / 2
_BOX_DEPTH, _BOX_HALF_WIDTH = 16.5, 20.16


class View:
    """Places as the team of each state sees them, from the centre spot, with the ball on its left."""

    def __init__(self, states: States) -> None:
        self.along = np.where(states.first_side, np.float32(1), np.float32(-1))
        self.across = np.where(states.end.imag >= CENTRE_Y, np.float32(1), np.float32(-1))
        # A ball on the centre line is turned by where it came from.
        central = states.end.imag == CENTRE_Y
        self.across[central] = np.where(states.start.imag[central] >= CENTRE_Y, 1, -1)

    def __call__(self, points: Points) -> tuple[Floats, Floats]:
        points = points - np.complex64(FAR_CORNER / 2)
        return points.real * self.along, points.imag * self.across


def _near_goal(x: Floats, y: Floats) -> Features:
    depth = np.maximum(_GOAL_X - x, 0.1)
    squared = depth * depth + y * y
    return {
        "log_distance": np.log(squared + 1),
        "angle": np.sqrt(np.arctan2(GOAL_WIDTH * depth, squared - GOAL_WIDTH**2 / 4)),
        "bearing": np.abs(y) / np.sqrt(squared),
        "in_box": (depth <= _BOX_DEPTH) & (np.abs(y) <= _BOX_HALF_WIDTH),
    }


def _recency(seconds: Floats, scale: float) -> Floats:
    """1 for something that has just happened, falling to 0 by the end of the model's memory."""
    seconds = seconds.clip(0, MEMORY_SECONDS).astype(np.float32)
    return (1 - seconds / MEMORY_SECONDS) / (1 + seconds / scale)


def _named(prefix: str, features: Features) -> Features:
    return {f"{prefix}_{name}": values for name, values in features.items()}


def _action(states: States) -> Features:
    """What was done, in words that do not depend on where the ball is now."""
    features: Features = {family[0]: states.of_type(*family) for family in FAMILIES}
    return features | {
        "success": states.among("result", "success"),
        "fail": states.among("result", "fail", "offside"),
        "high": states.among("pass_height", "high"),
        "pressed": states.flag("under_pressure"),
    }


def play_features(states: States) -> Features:
    view, rows = View(states), np.arange(len(states))
    (x, y), (start_x, start_y) = view(states.end), view(states.start)
    length, action = np.abs(states.end - states.start), _action(states)
    features = action | {name: states.of_type(name) for family in FAMILIES for name in family[1:]}
    features |= (
        _named("own", _near_goal(-x, y)) | _near_goal(x, y) | _named("start", _near_goal(start_x, start_y))
    )
    duration = states.number("duration").clip(0)
    features |= {
        "x": x,
        "y": y,
        "forward": np.arcsinh((x - start_x) / 5),
        "outward": np.arcsinh((y - start_y) / 5),
        "length": np.log1p(length),
        "duration": np.log1p(duration),
        "speed": np.sqrt(length / (duration + 0.2)),
        "on_touchline": y > CENTRE_Y - 0.3,
        "on_goal_line": np.abs(x) > _GOAL_X - 0.3,
        # Wyscout lists both players of every duel, and few carries.
        "from_wyscout": states.flag("from_wyscout"),
        "awarded": states.awarded,
        "implied": states.implied,
        "after_goal": states.flag("after_goal") | (states.flag("goal") & ~action["shot"]),
        "was_offside": states.among("result", "offside"),
        "low": states.among("pass_height", "low"),
        "unknown_height": action["pass"] & ~states.among("pass_height", "ground", "low", "high"),
        "header": states.among("body_part", "head", "head_or_other"),
        "through_ball": states.flag("through_ball"),
        "cut_back": states.flag("cut_back"),
        "same_player": states.flag("same_player"),
    }

    lead, period = states.number("lead") * view.along, states.number("period")
    minutes = states.number("time_seconds") / 60
    features |= {
        "lead": lead.clip(-3, 3),
        "margin": np.abs(lead).clip(0, 3),
        "second_half": period > 1,
        "minutes": np.where(period > 2, minutes + 30, minutes).clip(0, 50),
        "stoppage_time": (minutes - np.where(period > 2, 15, 45).astype(np.float32)).clip(0, 3),
    }

    # Nothing is remembered from before the last restart, and every period begins with one.
    restart = latest(states.awarded)

    def since(earlier: Codes) -> Floats:
        return np.where(earlier >= restart, states.clock - states.clock[earlier], MEMORY_SECONDS)

    def last_of(condition: Flags, *, ours: bool) -> Codes:
        first, second = latest(condition & states.first_side), latest(condition & ~states.first_side)
        found = np.where(states.first_side == ours, first, second)
        return np.where(
            condition[found] & (states.first_side[found] == (states.first_side == ours)), found, -1
        )

    def moved_from(points: Points, weight: Floats | Flags | float = 1.0) -> Features:
        from_x, from_y = view(points)
        return {
            "forward": np.arcsinh((x - from_x) / 8) * weight,
            "outward": np.arcsinh((y - from_y) / 8) * weight,
        }

    for back in (1, 2):
        earlier = np.maximum(rows - back, restart)
        known = rows - back >= restart
        before: Features = {name: flags[earlier] & known for name, flags in action.items()}
        before["ours"] = (states.first_side[earlier] == states.first_side) & known
        before["recency"] = _recency(states.clock - states.began[earlier], 3) * known
        features |= _named(f"back_{back}", before | moved_from(states.start[earlier], known))
    for seconds in (3, 6, 12, 24):
        earlier = np.minimum(np.searchsorted(states.began, states.clock - seconds), rows).clip(restart)
        features |= _named(f"in_{seconds}s", moved_from(states.start[earlier]))
        features[f"in_{seconds}s_actions"] = np.log1p((rows - earlier).astype(np.float32))

    lost = last_of(states.of_type(*IN_CONTROL), ours=False)
    for name, earlier in (
        ("their_touch", last_of(np.ones(len(states), bool), ours=False)),
        ("their_control", lost),
    ):
        recency = _recency(since(earlier), 8)
        features |= _named(name, {"recency": recency} | moved_from(states.end[earlier], recency))
    # How long the other team had had the ball says how far it was from its defensive shape.
    features["their_spell"] = (1 - features["their_control_recency"][lost]) * features[
        "their_control_recency"
    ]

    last_pass = last_of(action["pass"] & states.is_action, ours=True)
    recency = _recency(since(last_pass), 4)
    described = {
        name: features[name][last_pass] * recency
        for name in ("high", "cross", "through_ball", "length", "forward", "pressed")
    }
    features |= _named("last_pass", described | {"recency": recency})
    for ours, name in ((True, "our_shot"), (False, "their_shot")):
        features[name] = _recency(since(last_of(action["shot"] & states.is_action, ours=ours)), 3)
    recency = _recency(states.clock - states.clock[restart], 10)
    signed = np.where(states.first_side[restart] == states.first_side, recency, -recency)
    features |= {f"after_{name}": signed * states.of_type(name)[restart] for name in RESTARTS}
    stoppage = states.clock[restart] - states.clock[restart - 1]
    features["quick_restart"] = (
        signed * _recency(stoppage, 10) * (period[restart] == period[restart - 1]) * (stoppage >= 0)
    )
    features["ball_in_play"] = np.log1p(
        (states.clock - states.clock[restart]).clip(0, 300).astype(np.float32)
    )
    features["restart_x"] = view(states.start[restart])[0] * recency
    return features
