"""From the chances of scoring and conceding in each state to the value of each action."""

import numpy as np
import polars as pl

from goalmouth.data.schema import PASSES
from goalmouth.feature.arrays import Flags, Floats
from goalmouth.feature.states import States, latest

PARTS = ("passing", "carrying", "shooting", "defending", "ball_lost")

_DUELS = ("duel", "aerial")
_DEFENDING = ("tackle", "interception", "recovery", "block", "clearance")
_KEEPING = ("keeper_save", "keeper_claim", "keeper_punch", "keeper_other")


def with_chances(states: States, chances: Floats, xg: Floats) -> Floats:
    """A model says what follows a shot if it misses. The shot's own ``xg`` comes first."""
    xg = np.nan_to_num(xg[states.row]) * states.is_action
    return np.stack([xg + (1 - xg) * chances[:, 0], (1 - xg) * chances[:, 1]], 1)


def changes(states: States, chances: Floats, xg: Floats) -> Floats:
    """The change that each state brought to the chance of scoring less that of conceding, for its side."""
    rows, side = np.arange(len(states)), np.where(states.first_side, 1, -1)
    # A chance is spent once it is taken, so the next action starts from what follows a miss.
    edge = (chances[:, 0] - chances[:, 1]) * side
    after = with_chances(states, chances, xg)
    change = after[:, 0] - after[:, 1] - side * edge[rows - 1 - _other_half_of_a_contest(states)]
    shot = states.of_type("shot") & states.is_action
    penalty = shot & np.roll(states.awarded & states.of_type("shot"), 1)
    # What became of a shot belongs to its finish.
    stops = states.of_type("block", "keeper_save", "keeper_other")
    finish = stops & shot[latest(~stops)]
    nobodys = states.awarded | states.of_type("out") | states.flag("after_goal")
    own_goal = states.flag("goal") & ~shot
    return np.where(penalty | finish | nobodys | own_goal | (shot & np.isnan(xg[states.row])), 0, change)


def _other_half_of_a_contest(states: States) -> Flags:
    """Actions that are the same moment as the opponent's before them, such as a tackle after a take-on.

    Both are measured from the state before that moment: one is charged what the other is credited.
    """
    acting_side = states.first_side ^ states.mirrored
    contests = states.of_type(*_DUELS, "tackle", "take_on", "dispossessed")
    stops = states.of_type("interception", "block", "clearance", "keeper_claim", "keeper_punch")
    failed = states.among("result", "fail")
    foul = states.of_type("foul")
    answers = (contests & np.roll(contests, 1)) | (foul & np.roll(foul, 1))
    answers |= stops & np.roll(failed & states.of_type(*PASSES), 1)
    answers &= (acting_side != np.roll(acting_side, 1)) & states.is_action & np.roll(states.is_action, 1)
    answers &= states.began - np.roll(states.clock, 1) < 3
    # In a run of duels, every second row begins a new one.
    return answers & ((np.arange(len(states)) - latest(~answers)) % 2 == 1)


def _part_numbers(states: States) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """The place in `PARTS` of each state's change."""
    had_the_ball = states.first_side[
        latest(states.of_type(*PASSES, "carry", "shot") & ~states.among("result", "fail"))
    ]
    defending = states.of_type(*_DEFENDING, *_KEEPING, "foul") & ~states.mirrored
    defending |= states.of_type(*_DUELS) & (had_the_ball != states.first_side)
    lost = states.among("result", "fail", "offside") | states.of_type("offside", "bad_touch", "dispossessed")
    tests = {
        "defending": defending,
        "ball_lost": lost,
        "passing": states.of_type(*PASSES),
        "shooting": states.of_type("shot"),
    }
    return np.select(list(tests.values()), [PARTS.index(name) for name in tests], PARTS.index("carrying"))


def by_action(states: States, chances: Floats, change: Floats) -> pl.DataFrame:
    """A row for each action. It takes in the value of an unrecorded carry before it, as ``carrying``."""
    count = states.row[-1] + 1
    change = np.where(states.mirrored, -change, change)
    cells = _part_numbers(states) * count + states.row
    parts = np.bincount(cells, change, len(PARTS) * count).reshape(len(PARTS), count)
    chances = np.where(states.mirrored[:, None], chances[:, ::-1], chances)[states.is_action]
    columns = {"p_score": chances[:, 0], "p_concede": chances[:, 1], "value": parts.sum(0)}
    return pl.DataFrame(columns | dict(zip(PARTS, parts, strict=True)))
