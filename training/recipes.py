"""How each shipped model is fitted. `rebuild.py` runs these, and measures and calibrates the results."""

import numpy as np
import polars as pl

from goalmouth.evaluation.comparison import comparable
from goalmouth.feature.detail import forget, forget_at_random, forget_penalty_frames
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
SOFTNESS = 0.7
TREE_SHARE = 0.3


def _lesson(shots: pl.DataFrame) -> Lesson:
    """No validation matches, since the schedules are fixed; and no role, since xG is for the average player."""
    taught = (
        forget(shots, ["role"]).drop("provider_xg", "provider_post_shot_xg").with_columns(standout=STANDOUT)
    )
    return Lesson(taught, np.zeros(shots.height, bool))


def fit_post_shot(statsbomb: pl.DataFrame, members: int = 3) -> Model:
    shots = forget_penalty_frames(statsbomb.filter(placed_on_target()))
    fitted = layered.learn(
        _lesson(shots), "placement", width=64, members=members, schedule=Schedule(25, memory=8, whole=0.6)
    )
    return Model("post_shot", describe(shots, "layered", 0, penalty=None, target="post_shot_xg"), fitted)


def fit_open(wyscout: pl.DataFrame) -> Model:
    lesson = _lesson(wyscout.filter(comparable()))
    fitted = layered.learn(lesson, "event", width=64, members=3, schedule=Schedule(20, memory=5, whole=0.6))
    return Model("open", describe(wyscout, "layered", 0, penalty=penalty_rate(wyscout)), fitted)


def fit_default(statsbomb: pl.DataFrame, wyscout: pl.DataFrame, members: int = 5) -> Model:
    both = pl.concat([statsbomb, wyscout])
    shots = _with_soft_labels(both.filter(comparable()), fit_post_shot(statsbomb, members=1))
    framed = shots.filter(pl.col("freeze_frame").is_not_null())
    networks = layered.learn(
        _lesson(framed), "lanes", width=128, members=members, schedule=Schedule(24, memory=5, whole=0.8)
    )
    poorer = forget_at_random(framed.sample(fraction=0.2, seed=0), np.random.default_rng(0), keep_frames=True)
    trees = boosted.learn(_lesson(pl.concat([shots, poorer])), 1000, STANDOUT_LOG_ODDS)
    blend = Fitted("ensemble", {}, {"weights": np.array([1 - TREE_SHARE, TREE_SHARE, 0])}, (networks, trees))
    lesson = _lesson(forget(shots, ["frame"]))
    unframed = layered.learn(lesson, "event", width=64, members=2, schedule=Schedule(15, memory=5, whole=0.4))
    manifest = describe(both, "layered", 0, penalty=penalty_rate(both))
    return Model("default", manifest, blend, unframed)


def _with_soft_labels(shots: pl.DataFrame, post_shot: Model) -> pl.DataFrame:
    placed = shots.select(placed_on_target()).to_series().to_numpy()
    target = shots["is_goal"].cast(pl.Float64).to_numpy().copy()
    chance = post_shot.predict(shots.filter(placed))
    # The post-shot model describes the average player too, so a standout keeps plain labels.
    soft = SOFTNESS * ~shots.filter(placed).select(STANDOUT).to_series().to_numpy()
    target[placed] += soft * (chance - target[placed])
    return shots.with_columns(target=target)
