"""The shot as a choice of ten lanes, six of them into the goal, and who stands in the way of each."""

import numpy as np

from goalmouth.feature.occlusion import lane_gap, step
from goalmouth.feature.strike import Floats, Places, Strike

# Metres to the left of the goal's centre, along the goal line.
AIMS = np.array([-7, -4.6, -3.05, -1.83, -0.61, 0.61, 1.83, 3.05, 4.6, 7], np.float32)
EDGES = np.array([-12, -5.6, -3.66, -2.44, -1.22, 0, 1.22, 2.44, 3.66, 5.6, 12], np.float32)
WIDE = np.abs(AIMS) > 3.66


def _bell(aside: Floats, spread: Floats | float) -> Floats:
    return np.exp(-0.5 * np.minimum((aside / spread) ** 2, 50))


def lane_features(strike: Strike) -> Floats:
    """(shots, lanes, features), each roughly between -2 and 2. The first is the lane's log width in view."""
    ball = strike.ball[:, None]
    path = 1j * AIMS - ball
    length = np.abs(path)
    facing = np.asarray(path.conj() / length, np.complex64)
    width = np.abs(np.diff(np.angle(ball - 1j * EDGES)))
    keeper = (strike.place("keeper")[:, None] - ball) * facing
    dive, flight, ahead = np.abs(keeper.imag), np.maximum(keeper.real, 0), step(keeper.real, 0.5)
    of_keeper = [
        np.tanh(dive / 2) * 2 - 1,
        _bell(dive, 0.6 + 0.09 * flight) * ahead * 2,
        _bell(dive, 0.7) * ahead * 2,
        np.tanh(3 * dive / (flight + 2)) * 2,
        np.log(flight + 1) - 2,
        np.tanh((length - keeper.real) / 4) * 2 - 1,
    ]
    of_lane = [
        np.log(width + 0.005) + 2.5,
        np.log(length + 1) - 2.7,
        np.abs(AIMS) / 3 - 1,
        AIMS / 4,
        WIDE * np.float32(2),
    ]
    features = np.empty((len(of_lane) + len(of_keeper) + 6, *length.shape), np.float32)
    for row, values in enumerate([*of_lane, *np.nan_to_num(of_keeper), *_blockers(strike, facing, length)]):
        features[row] = values
    return np.ascontiguousarray(features.transpose(1, 2, 0))


def _blockers(strike: Strike, facing: Places, length: Floats) -> Floats:
    """Five views of the defenders in each lane, from bodies in line to legs close by; one of teammates."""
    players = strike.players
    shot, slot = np.nonzero((players.defender | players.teammate) & (lane_gap(strike) < 7))
    seen = (players.place[shot, slot] - strike.ball[shot])[:, None] * facing[shot]
    aside, along = seen.imag, np.maximum(seen.real, 0)
    between = step(seen.real, 0.5) * step(length[shot] + 0.5 - seen.real, 0.5)
    defender = between * players.defender[shot, slot, None]
    close = defender * np.exp(-along / 2.5)
    cover = np.array(
        [
            _bell(aside, 0.35 + 0.02 * along) * defender,
            _bell(aside, 0.8 + 0.04 * along) * defender,
            _bell(aside, 0.6) * close,
            _bell(aside, 1.3) * close,
            _bell(aside, 0.3 + 0.12 * along) * defender * np.exp(-along / 8),
            _bell(aside, 0.5 + 0.02 * along) * (between - defender),
        ]
    )
    total = np.zeros((len(cover), *length.shape), np.float32)
    if shot.size:
        first = np.flatnonzero(np.diff(shot, prepend=-1))
        total[:, shot[first]] = np.add.reduceat(cover, first, axis=1)
    return np.tanh(total) * 2
