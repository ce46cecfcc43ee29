"""From the chances of scoring and conceding in each state to the value of each action."""

import numpy as np
import polars as pl

from goalmouth.data.schema import IN_CONTROL, PASSES
from goalmouth.feature.arrays import Codes, Flags, Floats
from goalmouth.feature.states import FAR_CORNER, MAX_CARRY_SECONDS, States, latest
from goalmouth.models.possession.labels import next_restart

PARTS = ("passing", "carrying", "shooting", "defending", "ball_lost")
# The chance of scoring after an average pass. Nobody is credited for receiving the ball in a better place
# than that, so nobody is charged more of their team's chance for losing it.
ORDINARY_POSSESSION = 0.01

_CONTESTS = ("duel", "aerial", "tackle", "take_on", "dispossessed")
_STOPS = ("interception", "block", "clearance", "keeper_claim", "keeper_punch")
_SAME_MOMENT_SECONDS = 3


def with_chances(states: States, chances: Floats, xg: Floats) -> Floats:
    """A model says what follows a shot if it misses. The shot's own ``xg`` comes first."""
    xg = np.nan_to_num(xg[states.row]) * states.is_action
    return np.stack([xg + (1 - xg) * chances[:, 0], (1 - xg) * chances[:, 1]], 1)


def change_and_value(states: States, chances: Floats, xg: Floats) -> tuple[Floats, Floats]:
    """What each state changed in its side's chance of scoring less that of conceding, and its credit."""
    rows, shot = np.arange(len(states)), states.of_type("shot") & states.is_action
    penalty = states.awarded & states.of_type("shot")

    def from_our_side(values: Floats, at: Codes) -> Floats:
        return np.where((states.first_side[at] == states.first_side)[:, None], values[at], values[at, ::-1])

    # A foul's place only suggests what was given for it, so it is worth what the referee did give.
    # A penalty is worth the xG of the kick, which is the next state.
    given = np.where(states.of_type("foul"), next_restart(states), rows)
    after = from_our_side(with_chances(states, chances, xg), given + penalty[given])
    # A chance is spent once it is taken, so the next action starts from what follows a miss.
    step = after - from_our_side(chances, rows - 1)
    nobodys = _nobodys(states, shot) | np.roll(penalty, 1)
    change = (step[:, 0] - step[:, 1]) * ~nobodys

    answers, failed = _answers(states), states.among("result", "fail", "offside")
    gain = after - from_our_side(chances, rows - 1 - answers)
    completed = states.of_type(*PASSES, "carry") & ~failed
    forgiven = ~completed * (-gain[:, 0] - ORDINARY_POSSESSION).clip(0)
    value = (gain[:, 0] - gain[:, 1] + forgiven - np.roll(forgiven, 1) * answers) * ~nobodys
    # A chance also moves as the model learns where a loose ball went, which is no credit to whoever lost it.
    won = states.of_type(*_CONTESTS, *_STOPS, "recovery") & ~failed
    value = np.select(
        [shot, failed, won],
        [np.nan_to_num(xg[states.row]) * ~np.roll(penalty, 1), value.clip(None, 0), value.clip(0)],
        value,
    )
    # The two rows of a foul are one state.
    return change, np.where(answers & states.of_type("foul"), np.roll(value, 1), value)


def _nobodys(states: States, shot: Flags) -> Flags:
    """The states that no player is credited with: dead balls, own goals, and what became of a shot."""
    # Only the keeper's next action shows whether a save was held.
    stops = states.of_type("block", "keeper_save", "keeper_claim", "keeper_other")
    stops |= states.flag("same_player") & np.roll(states.of_type("keeper_save"), 1)
    finish = stops & shot[latest(~stops)]
    own_goal = states.flag("goal") & ~shot
    # After the whistle or a long wait, the state before no longer holds.
    whistled = states.of_type("foul", "out", "offside")[np.roll(latest(~states.of_type("keeper_other")), 1)]
    waited = states.began - np.roll(states.clock, 1) > MAX_CARRY_SECONDS
    dead = states.awarded | states.of_type("out") | states.flag("after_goal")
    return np.asarray(whistled | waited | finish | own_goal | dead)


def _answers(states: States) -> Flags:
    """Actions that are the other half of the opponent's before them, such as a tackle after a take-on.

    The first of the two shows the result, so the second is measured from the state before both.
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
    had_the_ball = states.first_side[latest(states.of_type(*IN_CONTROL))] == states.first_side
    defending = states.of_type(*_STOPS, "tackle", "keeper_save", "keeper_other")
    defending |= states.of_type("duel", "aerial", "recovery", "touch", "foul") & ~had_the_ball
    defending |= states.of_type("foul") & ((states.end.real < FAR_CORNER.real / 2) == states.first_side)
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
