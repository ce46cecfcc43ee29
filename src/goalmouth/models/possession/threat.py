"""Expected threat (xT): the chance of scoring before losing the ball, from each cell of a grid."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.schema import PASSES
from goalmouth.feature.arrays import Codes, Flags, Floats, Points
from goalmouth.feature.states import FAR_CORNER, States
from goalmouth.models.possession.labels import following, xg_gains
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


def _completed(states: States) -> Flags:
    return _moves(states) & states.among("result", "success")


def _situations(states: States) -> Codes:
    """The ball's cell, counted apart for when it was just passed or carried there."""
    kept = states.of_type(*PASSES, "carry") & states.among("result", "success")
    return _cells(states, states.end) + kept * ALONG * ACROSS


def fit(batches: Sequence[pl.DataFrame], seed: int, progress: ProgressCallback) -> Fitted:
    """A cell's threat is the xG of shooting from it, plus the threat of wherever the ball is moved to.

    The grid knows no time, so the xG that followed within 15 s is counted too, for the model's chances.
    """
    size = ALONG * ACROSS
    tries, xg, moved = np.ones(size), np.zeros(size), np.zeros((size, size))
    visits, followed = np.ones(2 * size), np.zeros((2 * size, 2))
    for actions in batches:
        states, gains = States.of(actions), xg_gains(actions)
        start, end = _cells(states, states.start), _cells(states, states.end)
        shots = states.of_type("shot") & states.is_action & ~np.roll(states.awarded, 1)
        tries += np.bincount(start[shots | _moves(states)], minlength=size)
        xg += np.bincount(start[shots], gains[states.row[shots]], size)
        np.add.at(moved, (start[_completed(states)], end[_completed(states)]), 1)
        visits += np.bincount(_situations(states), minlength=2 * size)
        np.add.at(followed, _situations(states), following(states, gains))
    threat = np.linalg.solve(np.eye(size) - moved / tries[:, None], xg / tries).reshape(ALONG, ACROSS)
    rates = (followed / visits[:, None]).reshape(2, ALONG, ACROSS, 2).clip(0, 1)
    # Left and right are averaged.
    return Fitted(
        "xt", arrays={"threat": (threat + threat[:, ::-1]) / 2, "chances": (rates + rates[:, :, ::-1]) / 2}
    )


def chances(fitted: Fitted, states: States) -> Floats:
    return np.asarray(fitted.arrays["chances"].reshape(2 * ALONG * ACROSS, 2)[_situations(states)])


def gained(fitted: Fitted, states: States) -> Floats:
    """The threat that each completed pass or carry added. xT values nothing else."""
    threat = fitted.arrays["threat"].reshape(ALONG * ACROSS)
    start, end = (threat[_cells(states, points)] for points in (states.start, states.end))
    return np.asarray((end - start) * _completed(states))
