"""How much of the goal the keeper and the other players take away.

Players are soft blockers and not points, so that each feature changes smoothly as anyone moves.
"""

import numpy as np

from goalmouth.feature.geometry import POST, goal_angle
from goalmouth.feature.strike import Codes, Features, Flags, Floats, Places, Strike, where_known

RAYS = 9
# The spread of a blocker in metres: a body, and the ground that it covers per metre of the ball's flight.
BODY, KEEPER_BODY = 0.4, 0.65
REACH, KEEPER_REACH = 0.025, 0.09
FAR = 15.0


def step(metres: Floats, softness: float) -> Floats:
    """0 well below zero and 1 well above it."""
    return np.asarray(0.5 + 0.5 * np.tanh(metres / softness))


def _total(per_player: Floats) -> Floats:
    """Summed in 64 bits, or the last digit would depend on how much padding other shots' frames add."""
    return np.asarray(per_player.sum(1, dtype=np.float64), np.float32)


def shadows(strike: Strike, shot: Codes, place: Places, body: float, reach: float) -> Floats:
    """For each blocker of shot ``shot``, the chance of stopping a ball along each ray into the goal."""
    ball = strike.ball[shot, None]
    rays = np.linspace(-1, 1, RAYS, dtype=np.float32) * POST - ball
    seen = (place[:, None] - ball) * rays.conj() / np.abs(rays)
    spread = body + reach * np.maximum(seen.real, 0)
    return 0.95 * np.exp(-0.5 * np.minimum((seen.imag / spread) ** 2, 60)) * step(seen.real, 0.5)


def left_open(strike: Strike, blockers: Flags, body: float = BODY, reach: float = REACH) -> Floats:
    """The chance that a ball along each ray gets past all the blockers: (shots, rays)."""
    shot, slot = np.nonzero(blockers)
    past = np.ones((len(strike), RAYS), np.float32)
    if shot.size:
        first = np.flatnonzero(np.diff(shot, prepend=-1))
        stopped = shadows(strike, shot, strike.players.place[shot, slot], body, reach)
        past[shot[first]] = np.multiply.reduceat(1 - stopped, first)
    return past


def lane_gap(strike: Strike) -> Floats:
    """How many metres each player stands outside the triangle of ball and posts; inside is negative."""
    ball = strike.ball[:, None]
    offset = strike.players.place - ball
    left, right = (offset * np.conj(post - ball) / np.abs(post - ball) for post in (POST, -POST))
    behind = -strike.seen_from_ball(strike.players.place).real
    return np.asarray(np.maximum(np.maximum(-left.imag, right.imag), behind))


def keeper_and_defence(strike: Strike) -> Features:
    angle = goal_angle(strike.ball)
    framed, placed = strike.has("freeze_frame"), strike.has("keeper_x")
    keeper, players = strike.place("keeper"), strike.players
    keeper_seen = strike.seen_from_ball(keeper)
    past_keeper = np.ones((len(strike), RAYS), np.float32)
    past_keeper[placed] -= shadows(strike, np.flatnonzero(placed), keeper[placed], KEEPER_BODY, KEEPER_REACH)
    # The keeper is best placed on the line that halves the shooter's angle.
    bisector = sum((post - strike.ball) / np.abs(post - strike.ball) for post in (POST, -POST))
    keeper_aside = ((keeper - strike.ball) * np.conj(bisector) / np.abs(bisector)).imag
    keeper_distance = np.abs(keeper_seen)
    of_keeper = {
        "keeper_distance": keeper_distance,
        "log_keeper_distance": np.log(keeper_distance + 0.5),
        "keeper_depth": np.minimum(keeper.real, FAR),
        "keeper_off_goal": np.minimum(np.abs(keeper), FAR),
        "keeper_aside": np.clip(keeper_aside, -6, 6),
        "keeper_displacement": np.minimum(np.abs(keeper_aside), 6),
        "keeper_advance": np.clip(1 - keeper_seen.real / (np.abs(strike.ball) + 0.5), 0, 1.5),
        "keeper_rounded": step(-keeper_seen.real, 0.7),
        "keeper_open_share": past_keeper.mean(1),
        "keeper_open_near": past_keeper[:, -3:].mean(1),
        "keeper_open_far": past_keeper[:, :3].mean(1),
        "keeper_open_angle": np.log(past_keeper.mean(1) * angle + 0.02),
    }

    seen, gap = strike.seen_from_ball(players.place), lane_gap(strike)
    away, defender = np.abs(seen), players.defender
    in_lane, ahead = step(-gap, 0.7), step(seen.real, 1.0)
    near_lane = gap < 4
    past_defenders = left_open(strike, defender & near_lane)
    past_all = past_defenders * past_keeper
    nearest = np.sort(np.where(defender, np.minimum(away, FAR), FAR), axis=1)
    of_frame = {
        "keeper_unseen": (~placed).astype(np.float32),
        "defence_open_share": past_defenders.mean(1),
        "defence_open_widely": left_open(strike, defender & near_lane, 2 * BODY, 2 * REACH).mean(1),
        "teammates_open_share": left_open(strike, players.teammate & near_lane).mean(1),
        "open_share": past_all.mean(1),
        "open_best": past_all.max(1),
        "open_angle": np.log(past_all.mean(1) * angle + 0.01),
        "lane_defenders": np.log1p(_total(in_lane * defender)),
        "lane_teammates": np.log1p(_total(in_lane * players.teammate)),
        "lane_pressure": _total(in_lane * defender / (away + 1)),
        "line_defenders": _total(in_lane * defender * step(2 - players.place.real, 1.0)),
        "nearest_defender": np.log(nearest[:, 0] + 0.5),
        "second_defender": np.log(nearest[:, 1] + 0.5),
        "pressure_ahead": _total(defender * ahead * np.exp(-np.minimum(away, 60) / 2)),
        "pressure_behind": _total(defender * (1 - ahead) * np.exp(-np.minimum(away, 60) / 2)),
        "defenders_ahead": _total(defender * ahead),
        "teammates_ahead": _total(players.teammate * ahead),
        "crowd": _total(defender * step(8 - away, 3.0)),
    }
    return where_known(placed, of_keeper) | where_known(framed, of_frame)
