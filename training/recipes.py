"""How each shipped model is fitted. `rebuild.py` runs these, and measures and calibrates the results."""

import numpy as np
import polars as pl

from goalmouth.evaluation.comparison import comparable
from goalmouth.feature.detail import forget, forget_penalty_frames
from goalmouth.feature.placement import placed_on_target
from goalmouth.models.kinds import boosted, layered
from goalmouth.models.model import Model
from goalmouth.models.neural.learning import Schedule
from goalmouth.models.protocol import Fitted, Lesson
from goalmouth.models.training import describe, penalty_rate

# The data over-represents Barcelona, who score a fifth more than their chances would give anyone else.
# Training credits that to them, so that it inflates nobody's xG.
STANDOUT = pl.col("team").str.contains("Barcelona")
STANDOUT_LOG_ODDS = 0.22
# How much of an on-target shot's label is its post-shot xG in place of its outcome. The mean is the same,
# and much of the luck is gone.
SOFTNESS = 0.8
TREE_SHARE = 0.2
FRAMED = Schedule(24, memory=5, whole=0.8, ranked=True)
UNFRAMED = Schedule(15, memory=5, whole=0.4, ranked=True)


def _lesson(shots: pl.DataFrame) -> Lesson:
    """No validation matches, as the schedules are fixed; and no role, as xG is for the average player."""
    taught = (
        forget(shots, ["role"]).drop("provider_xg", "provider_post_shot_xg").with_columns(standout=STANDOUT)
    )
    return Lesson(taught, np.zeros(shots.height, bool))


def _fit_on_target(statsbomb: pl.DataFrame, sight: layered.Sight, members: int) -> Model:
    shots = forget_penalty_frames(statsbomb.filter(placed_on_target()))
    schedule = Schedule(25, memory=8, whole=0.6)
    fitted = layered.learn(_lesson(shots), sight, width=64, members=members, schedule=schedule)
    return Model("post_shot", describe(shots, "layered", 0, penalty=None, target="post_shot_xg"), fitted)


def fit_post_shot(statsbomb: pl.DataFrame, members: int = 3) -> Model:
    return _fit_on_target(statsbomb, "placement", members)


def fit_without_placement(statsbomb: pl.DataFrame) -> Model:
    """The post-shot model's yardstick: the same networks and shots, not told where the ball went."""
    return _fit_on_target(statsbomb, "event", 3)


def fit_open(wyscout: pl.DataFrame) -> Model:
    lesson = _lesson(wyscout.filter(comparable()))
    fitted = layered.learn(
        lesson, "event", width=64, members=3, schedule=Schedule(20, memory=5, whole=0.6, ranked=True)
    )
    return Model("open", describe(wyscout, "layered", 0, penalty=penalty_rate(wyscout)), fitted)


def fit_default(both: pl.DataFrame, members: int = 6) -> Model:
    """``both`` holds StatsBomb's shots and Wyscout's."""
    shots = _with_soft_labels(both.filter(comparable()), fit_post_shot(both, members=1))
    lesson = _lesson(shots.filter(pl.col("freeze_frame").is_not_null()))
    networks = layered.learn(lesson, "lanes", width=128, members=members, schedule=FRAMED)
    trees = boosted.learn(_lesson(shots), 900, STANDOUT_LOG_ODDS)
    framed = Fitted("ensemble", {}, {"weights": np.array([1 - TREE_SHARE, TREE_SHARE, 0])}, (networks, trees))
    unframed = layered.learn(
        _lesson(forget(shots, ["frame"])), "event", width=64, members=min(members, 2), schedule=UNFRAMED
    )
    manifest = describe(both, "layered", 0, penalty=penalty_rate(both), needs=["freeze_frame"])
    return Model("default", manifest, framed, unframed)


def _with_soft_labels(shots: pl.DataFrame, post_shot: Model) -> pl.DataFrame:
    placed = shots.select(placed_on_target()).to_series().to_numpy()
    target = shots["is_goal"].cast(pl.Float64).to_numpy().copy()
    chance = post_shot.predict(shots.filter(placed))
    # The post-shot model describes the average player too, so a standout keeps plain labels.
    soft = SOFTNESS * ~shots.filter(placed).select(STANDOUT).to_series().to_numpy()
    target[placed] += soft * (chance - target[placed])
    return shots.with_columns(target=target)
