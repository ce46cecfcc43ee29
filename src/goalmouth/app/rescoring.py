"""The xG of a rearranged shot.

A collector's flags, such as "open goal", describe the recorded scene. Keeping them would hold the xG to a
scene that has gone, and dropping them at the first touch would make it jump. So the shot is scored with and
without them, and the weight passes from one to the other as the scene changes.
"""

from itertools import product

import numpy as np
import polars as pl

from goalmouth.app.scene import Row, Scene, rearranged
from goalmouth.evaluation.explanation import explain
from goalmouth.feature.detail import GROUPS
from goalmouth.feature.occlusion import lane_gap, step
from goalmouth.feature.strike import Strike
from goalmouth.models.model import Model

PARTS = ("average", "position", "technique", "assist", "keeper", "defenders")
# A flag counts for nothing once what it describes has moved this far.
FADE_METRES = 3.0
_PRESSING_METRES = 5.0


def rescore(recorded: pl.DataFrame, scene: Scene, model: Model) -> Row:
    """The ``xg`` and its ``parts`` for one recorded shot in another scene, and where its pass ends."""
    before = recorded.row(0, named=True)
    shot = rearranged(before, scene)
    readings: list[tuple[tuple[float, Row], ...]] = [
        ((1 - doubt, {}), (doubt, dict.fromkeys(GROUPS[group])))
        for group, doubt in _doubts(pl.DataFrame([before, shot], schema=recorded.schema)).items()
    ]
    weights, versions = [], []
    for (first, forgotten), (second, also_forgotten) in product(*readings):
        if first * second:
            weights.append(first * second)
            versions.append(shot | forgotten | also_forgotten)
    explained = explain(pl.DataFrame(versions, schema=recorded.schema), model=model)
    xg, *parts = (np.array(weights) @ explained.select("xg", *PARTS).to_numpy()).tolist()
    return {
        "xg": xg,
        "parts": dict(zip(PARTS, parts, strict=True)),
        "key_pass": key_pass(shot),
    }


def key_pass(shot: Row) -> list[float] | None:
    """Where the key pass starts and ends, if the source says."""
    ends = [shot[column] for column in ("assist_x", "assist_y", "assist_end_x", "assist_end_y")]
    return None if None in ends else ends


def _doubts(pair: pl.DataFrame) -> dict[str, float]:
    """For each group of flags, from 0 to 1, how far the second shot has left the first one's scene."""
    strike = Strike(pair)
    players, keeper = strike.players, strike.place("keeper")
    away = np.where(players.defender, np.abs(players.place - strike.ball[:, None]), np.inf)
    nearest = away.min(1, initial=_PRESSING_METRES)
    blockers = (step(-lane_gap(strike), 0.7) * players.defender).sum(1)
    placed = strike.has("keeper_x")
    keeper_moved = abs(keeper[1] - keeper[0]) if placed.all() else FADE_METRES * placed.any()
    ball_moved = abs(strike.ball[1] - strike.ball[0])
    metres = {
        "keeper_flags": ball_moved + keeper_moved + FADE_METRES * abs(blockers[1] - blockers[0]),
        "pressure": abs(nearest[1] - nearest[0]),
    }
    return {group: min(round(float(moved) / FADE_METRES, 4), 1.0) for group, moved in metres.items()}
