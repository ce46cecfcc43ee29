"""Pairs of made-up shots of which football says one is the better chance.

Real shots are selected: people shoot from 40 m mostly when the keeper is stranded. Where data is thin, a
model that learned from them alone would say that moving back, or facing one more defender, helps.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH
from goalmouth.feature.detail import forget
from goalmouth.feature.geometry import POST
from goalmouth.feature.strike import Floats, Places, Strike

# The least that the log-odds must change: per metre further out, per blocker, and per metre of keeper.
PER_METRE_OUT, PER_BLOCKER, PER_METRE_ASIDE = 0.055, 0.08, 0.16


class Pairs(NamedTuple):
    better: pl.DataFrame
    worse: pl.DataFrame
    margin: Floats


def ranked_pairs(shots: pl.DataFrame, rng: np.random.Generator) -> Pairs:
    """Restage each shot in every way that its level of detail allows."""
    # Half the defences are sent home, because a lone keeper is the first thing that people ask about.
    alone = pl.Series(rng.random(shots.height) < 0.5)
    shots = shots.with_columns(
        pl.when(alone).then(pl.col("freeze_frame").list.head(0)).otherwise("freeze_frame")
    )
    shots = forget(shots, ["trace", "timing"]).filter(pl.col("open_goal").ne_missing(True))
    at_home = shots.filter(
        (pl.col("keeper_x") > PITCH_LENGTH - 4).fill_null(pl.col("freeze_frame").is_null())
    )
    pairs = [
        _further_out(at_home, rng),
        _one_more_blocker(shots.drop_nulls("freeze_frame"), rng),
        _keeper_aside(at_home.drop_nulls("keeper_x"), rng),
    ]
    better, worse, margin = zip(*pairs, strict=True)
    return Pairs(pl.concat(better), pl.concat(worse), np.concatenate(margin).astype(np.float32))


def _further_out(shots: pl.DataFrame, rng: np.random.Generator) -> Pairs:
    ball, count = Strike(shots).ball, shots.height
    bearing = np.exp(1j * np.where(rng.random(count) < 0.5, np.angle(ball), rng.uniform(-1.1, 1.1, count)))
    near, step = np.exp(rng.uniform(np.log(3), np.log(60), count)), rng.uniform(1, 6, count)
    better, worse = (_moved(shots, bearing * distance - ball) for distance in (near, near + step))
    return Pairs(better, worse, PER_METRE_OUT * step)


def _one_more_blocker(shots: pl.DataFrame, rng: np.random.Generator) -> Pairs:
    ball = Strike(shots).ball
    place = ball + (POST * rng.uniform(-0.8, 0.8, shots.height) - ball) * rng.uniform(0.1, 0.6, shots.height)
    blocker = pl.struct(*_columns(place), teammate=False, position=pl.lit(None, schema.POSITION))
    worse = shots.with_columns(pl.concat_list("freeze_frame", blocker)) if shots.height else shots
    return Pairs(shots, worse, np.full(shots.height, PER_BLOCKER))


def _keeper_aside(shots: pl.DataFrame, rng: np.random.Generator) -> Pairs:
    ball, count = Strike(shots).ball, shots.height
    outward, side = ball / np.abs(ball), rng.choice([-1j, 1j], count)
    home = outward * np.minimum(rng.uniform(0.5, 3, count), np.abs(ball) / 2)
    # From an angle the best place is towards the near post, so small steps there may rightly help the keeper.
    near, step = np.abs(np.angle(ball)) + rng.exponential(1, count), rng.uniform(0.4, 2, count)
    better, worse = (
        shots.with_columns(_columns(home + outward * side * aside, "keeper_"))
        for aside in (near + step, near)
    )
    # Within a metre of the best place, real shots show no cost to the keeper, so little is asked for.
    return Pairs(better, worse, PER_METRE_ASIDE * np.clip(near + step - 1, step / 4, step))


def _moved(shots: pl.DataFrame, step: Places) -> pl.DataFrame:
    """The ball and the outfield players moved together."""
    flat, rows, _ = Strike(shots).unroll("freeze_frame")
    flat = flat.with_columns(pl.col("x") - step.real[rows], pl.col("y") + step.imag[rows])
    frames = flat.select(row=rows, moved=pl.struct(pl.all())).group_by("row").agg("moved")
    moved = pl.DataFrame({"row": np.arange(shots.height)}).join(
        frames, on="row", how="left", maintain_order="left"
    )
    frame = pl.coalesce(moved["moved"], "freeze_frame").alias("freeze_frame")
    return shots.with_columns(frame, pl.col("x") - step.real, pl.col("y") + step.imag)


def _columns(place: Places, prefix: str = "") -> list[pl.Series]:
    return [
        pl.Series(f"{prefix}x", PITCH_LENGTH - place.real),
        pl.Series(f"{prefix}y", CENTRE_Y + place.imag),
    ]
