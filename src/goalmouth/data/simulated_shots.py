"""Simulated shots: where they are struck, who is in the way, what led to them and how they end.

The figures were chosen to give about the mix of distances, body parts and outcomes of professional football.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

from goalmouth.data.pitch import (
    CENTRE_Y,
    GOAL_HEIGHT,
    GOAL_WIDTH,
    LEFT_POST_Y,
    PENALTY_SPOT_X,
    PITCH_LENGTH,
    PITCH_WIDTH,
    RIGHT_POST_Y,
)

Array = NDArray[Any]

# A 4-3-3, by shirt number.
FORMATION = np.array(
    [
        *("keeper", "full_back", "full_back", "centre_back", "centre_back", "defensive_midfield"),
        *("winger", "central_midfield", "forward", "attacking_midfield", "winger"),
    ]
)
# Points on the pitch are complex numbers, x + iy, which makes distances and bearings one call each.
_GOAL = complex(PITCH_LENGTH, CENTRE_Y)
_PENALTY_XG = 0.76
_MOST_PASSES = 5

# Kind of chance: its share of first attempts, mean and spread of distance (m), spread of bearing (radians).
_KINDS = {
    "foot": (0.78, 19.0, 6.6, 0.58),
    "head": (0.175, 9.3, 2.8, 0.52),
    "free_kick": (0.035, 26.0, 3.2, 0.36),
    "penalty": (0.01, PITCH_LENGTH - PENALTY_SPOT_X, 0.0, 0.0),
    "rebound": (0.0, 10.0, 4.5, 0.6),
}
_OPEN_PATTERNS = {"regular": 45, "throw_in": 20, "free_kick": 14, "corner": 8, "counter": 6, "goal_kick": 7}
_HEADER_PATTERNS = {"regular": 28, "throw_in": 12, "free_kick": 20, "corner": 40}


def simulate_shots(rng: Generator, rebound: Array, skill: Array) -> pl.DataFrame:
    """A shot for each entry. ``skill`` is the shooter's edge over ``provider_xg``, in log-odds."""
    share, mean, spread, width = np.array(list(_KINDS.values())).T
    index = np.where(rebound, list(_KINDS).index("rebound"), rng.choice(len(share), len(rebound), p=share))
    kind = np.array(list(_KINDS))[index]
    distance = np.maximum(rng.normal(mean[index], spread[index]), 2.0)
    ball = _on_pitch(_GOAL - distance * np.exp(1j * rng.normal(0, width[index]).clip(-1.3, 1.3)))
    players, seen = _players(rng, ball, kind)
    lead_up = _lead_up(rng, ball, kind)
    pressure = (np.abs(players[:, 1:11] - ball[:, None]) < 1.5).any(axis=1, where=seen[:, 1:11])
    blockers = (_cover(ball, players[:, 1:11]) * seen[:, 1:11]).sum(axis=1)
    keeper_cover = _cover(ball, players[:, :1])[:, 0]
    angle = np.angle((PITCH_LENGTH + LEFT_POST_Y * 1j - ball) / (PITCH_LENGTH + RIGHT_POST_Y * 1j - ball))
    log_odds = (
        (-0.2 - 0.085 * distance + 1.7 * angle - 0.55 * blockers - 1.1 * keeper_cover - 0.25 * pressure)
        + np.select([kind == "head", kind == "free_kick"], [-1.1, 1.7])
        + 0.5 * lead_up["assist_type"].eq_missing("through_ball").to_numpy()
    )
    log_odds[kind == "penalty"] = np.log(_PENALTY_XG / (1 - _PENALTY_XG))
    goal = rng.logistic(size=len(ball)) < log_odds + skill
    footed = np.isin(kind, ["foot", "rebound"])
    frames = _lists(
        seen,
        x=players.real,
        y=players.imag,
        teammate=np.arange(players.shape[1]) > 10,
        position=pl.Series(np.r_[FORMATION, FORMATION[5:]]).gather(np.nonzero(seen)[1]),
    )
    return lead_up.with_columns(
        *_endings(rng, ball, players[:, 0], goal, np.where(kind == "penalty", 0, blockers)),
        x=ball.real,
        y=ball.imag,
        body_part=np.where(kind == "head", "head", _pick(rng, len(ball), right_foot=62, left_foot=38)),
        shot_type=np.where(np.isin(kind, ["free_kick", "penalty"]), kind, "open_play"),
        technique=np.where(
            footed, _pick(rng, len(ball), normal=73, half_volley=18, volley=8, lob=1), "normal"
        ),
        under_pressure=pressure,
        one_on_one=footed & (blockers < 0.02) & (distance < 15) & ~pressure,
        open_goal=footed & (blockers + keeper_cover < 0.5) & (distance < 12),
        aerial_won=(kind == "head") & pressure,
        freeze_frame=pl.when(pl.Series(kind != "penalty")).then(frames),
        rebound=rebound,
        provider_xg=1 / (1 + np.exp(-log_odds)),
    )


def _players(rng: Generator, ball: Array, kind: Array) -> tuple[Array, Array]:
    """Where the keeper, ten defenders and six team-mates stand, and which of them are in view."""
    count, to_goal = len(ball), (_GOAL - ball)[:, None]
    along = rng.uniform(-0.3, 0.65, (count, 17))
    players = ball[:, None] + along * to_goal + scatter(rng, along.shape, 2.0, 7.0)
    players[:, 3] = ball + 0.15 * to_goal[:, 0] + scatter(rng, count, 1.2, 1.6)
    off_line = np.minimum(rng.gamma(2.5, 0.9, count), 0.7 * np.abs(to_goal[:, 0]))
    players[:, 0] = _GOAL - off_line * np.sign(to_goal[:, 0]) + scatter(rng, count, 0.1, 0.7)
    wall = ball[:, None] + np.sign(to_goal) * (9.15 + 0.6j * np.arange(-1, 3))
    players[kind == "free_kick", 1:5] = wall[kind == "free_kick"]
    seen = rng.random(along.shape) < rng.uniform(0.55, 1.0, (count, 1))
    seen[:, 0] = True
    seen[kind == "free_kick"] = True
    return _on_pitch(players), seen


def _cover(ball: Array, players: Array) -> Array:
    """How squarely each player stands between the ball and the middle of the goal, from 0 to 1."""
    to_goal = (_GOAL - ball)[:, None]
    place = (players - ball[:, None]) / to_goal
    reach = 0.6 + place.real.clip(0, 1) * GOAL_WIDTH / 8
    return np.where(place.real > 0, np.exp(-0.5 * (place.imag * np.abs(to_goal) / reach) ** 2), 0.0)


def _lead_up(rng: Generator, ball: Array, kind: Array) -> pl.DataFrame:
    count = len(ball)
    head, foot, rebound = kind == "head", kind == "foot", kind == "rebound"
    pattern = np.select(
        [head, kind == "free_kick", kind == "penalty"],
        [_pick(rng, count, **_HEADER_PATTERNS), "free_kick", "other"],
        _pick(rng, count, **_OPEN_PATTERNS),
    )
    assisted = head | (foot & (rng.random(count) < 0.78))
    assist = np.where(
        head,
        np.where(pattern == "corner", "corner", "cross"),
        _pick(rng, count, **{"pass": 80, "cross": 10, "through_ball": 6, "cut_back": 4}),
    )
    carried = foot & (assist != "cross") & (rng.random(count) < 0.7)
    carry_seconds = carried * rng.gamma(2.0, 0.9, count)
    received = _on_pitch(ball + carry_seconds * (scatter(rng, count, 1.2, 2.0) - 2.5))
    wing = np.where(rng.random(count) < 0.5, 1j, -1j)
    origin = np.select(
        [assist == "corner", assist == "cross", assist == "cut_back"],
        [_GOAL + wing * CENTRE_Y, _GOAL - 13 + wing * 23, _GOAL - 3 + wing * 13],
        received - np.where(assist == "through_ball", 18, 6) + wing * 7,
    )
    origin = _on_pitch(origin + (assist != "corner") * scatter(rng, count, 4.0, 4.0))
    duration = 0.3 + np.abs(received - origin) / rng.uniform(14, 24, count)

    # Counted back from the last pass before the shot.
    steps = scatter(rng, (count, _MOST_PASSES), 9.0, 13.0) - 5
    steps[:, 0] = 0
    starts = _on_pitch(origin[:, None] + steps.cumsum(axis=1))
    ends = np.c_[received, starts[:, :-1]]
    gaps = np.c_[duration + carry_seconds, rng.uniform(1.5, 4.0, (count, _MOST_PASSES - 1))]
    passes = assisted * np.where(assist == "corner", 1, rng.integers(1, _MOST_PASSES + 1, count))
    made = np.arange(_MOST_PASSES) < passes[:, None]
    chain = {"x": starts.real, "y": starts.imag, "end_x": ends.real, "end_y": ends.imag}
    chain["seconds"] = gaps.cumsum(axis=1)

    key_pass = {
        "type": assist,
        "height": np.where(head, "high", _pick(rng, count, ground=72, low=13, high=15)),
        "technique": np.select(
            [assist == "corner", assist == "through_ball"],
            [_pick(rng, count, inswinging=1, outswinging=1), assist],
            "normal",
        ),
        "body_part": _pick(rng, count, right_foot=62, left_foot=38),
        **{name: values[:, 0] for name, values in chain.items()},
        "duration": duration,
    }
    loose_ball = _pick(rng, count, clearance=5, recovery=2, dribble=2, interception=1)
    previous = np.select([assisted, rebound, foot], ["pass", "shot", loose_ball], "dead_ball")
    before = np.where(assisted, origin, received)
    return pl.select(
        *(
            pl.when(pl.Series(assisted)).then(pl.Series(values)).alias(f"assist_{name}")
            for name, values in key_pass.items()
        ),
        *(
            pl.when(pl.Series(carried)).then(pl.Series(values)).alias(name)
            for name, values in (("carry_x", received.real), ("carry_y", received.imag))
        ),
        play_pattern=pattern,
        assisted=assisted,
        first_time=(foot | rebound) & ~carried,
        follows_dribble=previous == "dribble",
        carry_seconds=carry_seconds,
        previous_action=previous,
        previous_x=before.real,
        previous_y=before.imag,
        previous_seconds=np.where(assisted, gaps[:, 0], carry_seconds + 1),
        possession_seconds=(gaps * made).sum(axis=1) + carry_seconds + rng.exponential(10, count),
        build_up=_lists(made[:, ::-1], **{name: values[:, ::-1] for name, values in chain.items()}),
    )


def _endings(rng: Generator, ball: Array, keeper: Array, goal: Array, blockers: Array) -> pl.DataFrame:
    count = len(ball)
    blocked = rng.random(count) < 0.6 * (1 - np.exp(-0.7 * blockers))
    miss = _pick(rng, count, off_target=57, saved=39, post=4)
    outcome = np.select([goal, blocked], ["goal", "blocked"], miss)
    wide = rng.random(count) < 0.6
    # Across and up, as shares of the way to the post and the bar. Goals go nearer the corners than saves.
    cases = [goal, outcome == "post", (outcome == "off_target") & wide, outcome == "off_target"]
    beyond = 1.1 + rng.exponential(0.7, count)
    across = np.select(
        cases, [0.97 * rng.beta(2.2, 1.1, count), 1.0, beyond, rng.random(count)], rng.beta(1.1, 2.2, count)
    )
    up = np.where((outcome == "off_target") & ~wide, beyond, 0.97 * rng.beta(0.9, 1.5, count))
    target = _GOAL + 1j * rng.choice([-1, 1], count) * across * GOAL_WIDTH / 2
    to_keeper = ((keeper.real - ball.real) / (PITCH_LENGTH - ball.real)).clip(0.2, 1)
    travelled = np.select([outcome == "saved", outcome == "blocked"], [to_keeper, 0.25], 1.0)
    end = ball + travelled * (target - ball)
    return pl.select(
        is_goal=goal,
        outcome=outcome,
        end_x=end.real.round(6),
        end_y=end.imag,
        end_z=pl.when(pl.Series(outcome != "blocked")).then(pl.Series(up * GOAL_HEIGHT * travelled)),
        duration=np.abs(end - ball) / rng.uniform(14, 30, count),
        deflected=(outcome != "blocked") & (rng.random(count) < 0.015),
    )


def _pick(rng: Generator, count: int, **weights: int) -> Array:
    return rng.choice(list(weights), count, p=np.array(list(weights.values())) / sum(weights.values()))


def scatter(rng: Generator, shape: int | tuple[int, ...], along: float, across: float) -> Array:
    return np.asarray(rng.normal(0, along, shape) + 1j * rng.normal(0, across, shape))


def _on_pitch(points: Array) -> Array:
    return np.asarray(
        points.real.clip(0.2, PITCH_LENGTH - 0.2) + 1j * points.imag.clip(0.2, PITCH_WIDTH - 0.2)
    )


def _lists(kept: Array, **fields: Array | pl.Series) -> pl.Series:
    """A list of structs for each row of ``kept``. A Series holds only the kept entries already."""
    flat = pl.DataFrame(
        {
            name: values if isinstance(values, pl.Series) else np.broadcast_to(values, kept.shape)[kept]
            for name, values in fields.items()
        }
    )
    grouped = flat.group_by(pl.Series("row", np.nonzero(kept)[0])).agg(items=pl.struct(list(fields)))
    rows = pl.DataFrame({"row": np.arange(len(kept))})
    return rows.join(grouped, on="row", how="left", maintain_order="left")["items"].fill_null([])
