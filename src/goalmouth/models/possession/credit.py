"""From the chances of scoring and conceding in each state to the value of each action."""

import numpy as np
import polars as pl

from goalmouth.data.schema import PASSES
from goalmouth.feature.arrays import Codes, Flags, Floats
from goalmouth.feature.states import States, latest
from goalmouth.models.possession.labels import next_restart

PARTS = ("passing", "carrying", "shooting", "defending", "ball_lost")
# The chance of scoring after an average pass. Nobody is credited for receiving the ball in a better place
# than that, so nobody is charged more of their team's chance for losing it.
ORDINARY_POSSESSION = 0.01

_CONTROL = (*PASSES, "carry", "take_on", "shot")
_CONTESTS = ("duel", "aerial", "tackle", "take_on", "dispossessed")
_STOPS = ("interception", "block", "clearance", "keeper_claim", "keeper_punch")
_SAME_MOMENT_SECONDS = 3


def with_chances(states: States, chances: Floats, xg: Floats) -> Floats:
    """A model says what follows a shot if it misses. The shot's own ``xg`` comes first."""
    xg = np.nan_to_num(xg[states.row]) * states.is_action
    return np.stack([xg + (1 - xg) * chances[:, 0], (1 - xg) * chances[:, 1]], 1)


def change_and_value(states: States, chances: Floats, xg: Floats) -> tuple[Floats, Floats]:
    """What each state changed in its side's chance of scoring less that of conceding, and its credit."""
    # A chance is spent once it is taken, so the next action starts from what follows a miss.
    same_side = states.first_side == np.roll(states.first_side, 1)
    before = np.roll(chances, 1, 0)
    before = np.where(same_side[:, None], before, before[:, ::-1])
    # A foul's place only suggests what was given for it, so it is worth what the referee did give.
    given = np.where(states.of_type("foul"), next_restart(states), np.arange(len(states)))
    # That of a penalty is the xG of the kick, which is the next state.
    penalty = states.awarded & states.of_type("shot")
    given += penalty[given]
    after = with_chances(states, chances, xg)[given]
    gain = np.where((states.first_side[given] == states.first_side)[:, None], after, after[:, ::-1]) - before
    shot = states.of_type("shot") & states.is_action
    change = (gain[:, 0] - gain[:, 1]) * ~(_nobodys(states, shot) | np.roll(penalty, 1))

    forgiven = (parts(states) == PARTS.index("ball_lost")) * (-gain[:, 0] - ORDINARY_POSSESSION).clip(0)
    own = np.where(
        shot, np.nan_to_num(xg[states.row]) * ~np.roll(penalty, 1), change + forgiven * (change != 0)
    )
    opposed = np.roll(own, 1) * np.where(same_side, 1, -1)
    return change, own + opposed * _answers(states)


def _nobodys(states: States, shot: Flags) -> Flags:
    """The states that no player is credited with: dead balls, own goals, and what became of a shot."""
    stops = states.of_type("block", "keeper_save", "keeper_other")
    finish = stops & shot[latest(~stops)]
    own_goal = states.flag("goal") & ~shot
    # Nothing was in play before a row that follows the whistle, such as a keeper's facing a penalty.
    whistled = states.of_type("foul", "out", "offside")[np.roll(latest(~states.of_type("keeper_other")), 1)]
    return whistled | finish | own_goal | states.awarded | states.of_type("out") | states.flag("after_goal")


def _answers(states: States) -> Flags:
    """Actions that are the other half of the opponent's before them, such as a tackle after a take-on.

    The first of the two shows the result, so the second is credited with what the first was charged.
    """
    acting_side, foul = states.first_side ^ states.mirrored, states.of_type("foul")
    contest, failed_pass = (
        states.of_type(*_CONTESTS),
        states.of_type(*PASSES) & states.among("result", "fail"),
    )
    answers = (contest & np.roll(contest, 1)) | (foul & np.roll(foul, 1))
    answers |= states.of_type(*_STOPS) & np.roll(failed_pass, 1)
    answers &= (acting_side != np.roll(acting_side, 1)) & states.is_action & np.roll(states.is_action, 1)
    answers &= states.began - np.roll(states.clock, 1) < _SAME_MOMENT_SECONDS
    # In a run of duels, every second row begins a new one.
    return np.asarray(answers & ((np.arange(len(states)) - latest(~answers)) % 2 == 1))


def parts(states: States) -> Codes:
    """The place in `PARTS` of each state. A duel, foul or loose ball goes by which team had the ball."""
    had_the_ball = states.first_side[latest(states.of_type(*_CONTROL))] == states.first_side
    defending = states.of_type(*_STOPS, "tackle", "keeper_save", "keeper_other")
    defending |= states.of_type("duel", "aerial", "recovery", "touch", "foul") & ~had_the_ball
    lost = states.among("result", "fail", "offside")
    lost |= states.of_type("foul", "offside", "bad_touch", "dispossessed")
    tests = {
        "carrying": states.mirrored,
        "defending": defending,
        "ball_lost": lost,
        "passing": states.of_type(*PASSES),
        "shooting": states.of_type("shot"),
    }
    return np.select(list(tests.values()), [PARTS.index(name) for name in tests], PARTS.index("carrying"))


def by_action(states: States, chances: Floats, change: Floats, value: Floats) -> pl.DataFrame:
    """A row for each action. It takes in an unrecorded carry before it, as ``carrying``."""
    count, turned = states.row[-1] + 1, np.where(states.mirrored, -1, 1)
    cells = parts(states) * count + states.row
    split = np.bincount(cells, value * turned, len(PARTS) * count).reshape(len(PARTS), count)
    chances = np.where(states.mirrored[:, None], chances[:, ::-1], chances)[states.is_action]
    columns = {"p_score": chances[:, 0], "p_concede": chances[:, 1], "value": split.sum(0)}
    columns |= dict(zip(PARTS, split, strict=True))
    return pl.DataFrame(columns | {"change": np.bincount(states.row, change * turned, count)})
