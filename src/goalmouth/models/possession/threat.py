"""Expected threat (xT): the chance of scoring before losing the ball, from each cell of a grid."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.feature.arrays import Codes, Flags, Floats, Points
from goalmouth.feature.states import FAR_CORNER, States
from goalmouth.models.possession.labels import xg_gains
from goalmouth.models.protocol import Fitted, ProgressCallback

ALONG, ACROSS = 16, 12


def _cells(states: States, points: Points) -> Codes:
    points = np.where(states.first_side, points, FAR_CORNER - points)
    along = (points.real * ALONG / PITCH_LENGTH).astype(int).clip(0, ALONG - 1)
    across = (points.imag * ACROSS / PITCH_WIDTH).astype(int).clip(0, ACROSS - 1)
    return np.asarray(along * ACROSS + across)


def _moves(states: States) -> Flags:
    """Passes and carries in open play."""
    return states.of_type("pass", "cross", "carry")


def fit(batches: Sequence[pl.DataFrame], seed: int, progress: ProgressCallback) -> Fitted:
    """A cell's threat is the xG of shooting from it, plus the threat of wherever the ball is moved to."""
    size = ALONG * ACROSS
    tries, xg, moved = np.ones(size), np.zeros(size), np.zeros((size, size))
    for actions in batches:
        states = States.of(actions)
        start, end = _cells(states, states.start), _cells(states, states.end)
        shots = states.of_type("shot") & states.is_action & ~np.roll(states.awarded, 1)
        completed = _moves(states) & states.among("result", "success")
        tries += np.bincount(start[shots | _moves(states)], minlength=size)
        xg += np.bincount(start[shots], xg_gains(actions)[states.row[shots]], size)
        np.add.at(moved, (start[completed], end[completed]), 1)
    grid = np.linalg.solve(np.eye(size) - moved / tries[:, None], xg / tries).reshape(ALONG, ACROSS)
    return Fitted("xt", arrays={"grid": (grid + grid[:, ::-1]) / 2})


def _at(fitted: Fitted, states: States, points: Points) -> Floats:
    return np.asarray(fitted.arrays["grid"].reshape(ALONG * ACROSS)[_cells(states, points)])


def chances(fitted: Fitted, states: States) -> Floats:
    """The threat is the team's where the action left the ball, or its opponents' if the action failed."""
    lost = states.among("result", "fail", "offside") | states.of_type("foul", "out", "offside")
    ours, theirs = _at(fitted, states, states.end), _at(fitted, states, FAR_CORNER - states.end)
    return np.stack([ours * ~(lost | states.of_type("shot")), theirs * lost], 1)


def gained(fitted: Fitted, states: States) -> Floats:
    """The threat that each completed pass or carry added. xT values nothing else."""
    completed = _moves(states) & states.among("result", "success")
    return (_at(fitted, states, states.end) - _at(fitted, states, states.start)) * completed
