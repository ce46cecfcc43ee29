"""What followed each state of play. No chance of scoring or conceding may depend on it."""

import numpy as np
import polars as pl

from goalmouth.data.schema import PASSES
from goalmouth.feature.arrays import Codes, Flags, Floats
from goalmouth.feature.states import States, earliest

HORIZON_SECONDS = 15.0


def _gains(actions: pl.DataFrame, of_shots: pl.Expr) -> Floats:
    gain = pl.when(result="own_goal").then(-1.0).when(type="shot").then(of_shots).fill_null(0.0)
    return actions.select(gain).to_series().to_numpy()


def xg_gains(actions: pl.DataFrame) -> Floats:
    """Each shot's ``xg``, and -1 for an own goal. Two goals never fit in one window, so xG can be summed."""
    return _gains(actions, pl.col("xg"))


def goal_gains(actions: pl.DataFrame) -> Floats:
    return _gains(actions, (pl.col("result") == "success").cast(pl.Float64))


def completed_passes(states: States) -> Flags:
    return states.of_type(*PASSES) & states.among("result", "success")


def next_restart(states: States) -> Codes:
    """For each state that stopped play, the dead ball that was awarded. For any other, the state itself."""
    foul = states.of_type("foul")
    only_a_record = states.of_type("out", "offside", "keeper_other") | (foul & np.roll(foul, 1))
    only_a_record |= states.flag("after_goal")
    later = np.append(earliest(~only_a_record | states.awarded)[1:], len(states) - 1)
    period = states.table["period_number"].to_numpy()
    stops_play = states.awarded[later] & (period[later] == period) & ~completed_passes(states)
    return np.where(stops_play, later, np.arange(len(states)))


def ended(states: States) -> Floats:
    """When each action ended. One that stops play ends at the restart, however long that takes."""
    return states.clock[next_restart(states)]


def following(states: States, gains: Floats, seconds: float = HORIZON_SECONDS) -> Floats:
    """What each state's team and its opponents gained in the ``seconds`` after it, as (states, 2).

    Args:
        gains: For each action, its goal or its xG. An own goal is -1.
    """
    gains = gains[states.row] * states.is_action
    to_first_side = states.first_side == (gains >= 0)
    totals = np.cumsum(np.abs(gains)[:, None] * np.stack([to_first_side, ~to_first_side], 1), 0)
    last = np.searchsorted(states.began, ended(states) + seconds, side="right") - 1
    gained = totals[np.maximum(last, np.arange(len(states)))] - totals
    return np.asarray(np.where(states.first_side[:, None], gained, gained[:, ::-1]), np.float32)
