"""How much is known about a shot, and how to forget some of it."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from goalmouth.data import schema

_TRACE = ("assist_x", "assist_y", "assist_end_x", "assist_end_y", "assist_seconds", "assist_body_part")
_TIMING = ("assist_duration", "assist_technique", "possession_seconds", "build_up")

# Columns that sources give or lack together.
GROUPS: dict[str, tuple[str, ...]] = {
    "body": ("body_part",),
    "shot_type": ("shot_type",),
    "technique": ("technique",),
    "touch": ("first_time", "aerial_won"),
    "pattern": ("play_pattern",),
    "role": ("position",),
    "gender": ("gender",),
    "score": ("lead",),
    "rebound": ("rebound",),
    "assisted": ("assisted",),
    "assist_kind": ("assist_type", "assist_height"),
    "action": ("previous_action", "follows_dribble"),
    "trace": (*_TRACE, "carry_x", "carry_y", "carry_seconds", "previous_x", "previous_y", "previous_seconds"),
    "timing": _TIMING,
    "keeper_flags": ("one_on_one", "open_goal"),
    "pressure": ("under_pressure",),
    "keeper": ("keeper_x", "keeper_y"),
    "frame": ("freeze_frame",),
}
LEAD_UP = ("assisted", "assist_kind", "action", "trace", "timing")

# What each level of detail lacks.
LEVELS: dict[str, tuple[str, ...]] = {
    "build_up": (),
    "frame": LEAD_UP,
    "keeper": (*LEAD_UP, "frame"),
    "context": ("frame", "keeper"),
    "position": tuple(GROUPS),
}


def detail(shots: pl.DataFrame) -> pl.Series:
    """The level of detail of each shot."""
    framed = pl.col("freeze_frame").is_not_null()
    context = [name for group, names in GROUPS.items() if group != "gender" for name in names]
    level = (
        pl.when(pl.col("shot_type") == "penalty")
        .then(pl.lit("penalty", schema.DETAIL))
        .when(framed & pl.col("build_up").is_not_null())
        .then(pl.lit("build_up", schema.DETAIL))
        .when(framed)
        .then(pl.lit("frame", schema.DETAIL))
        .when(pl.col("keeper_x").is_not_null())
        .then(pl.lit("keeper", schema.DETAIL))
        .when(pl.any_horizontal(pl.col(context).is_not_null()))
        .then(pl.lit("context", schema.DETAIL))
        .otherwise(pl.lit("position", schema.DETAIL))
    )
    return shots.select(level.alias("detail")).to_series()


def forget(shots: pl.DataFrame, groups: Iterable[str]) -> pl.DataFrame:
    """The shots with whole groups of columns unknown."""
    return shots.with_columns(
        pl.lit(None, schema.PRE_SHOT[name]).alias(name) for group in groups for name in GROUPS[group]
    )


def forget_at_random(
    shots: pl.DataFrame, rng: np.random.Generator, *, keep_frames: bool = False
) -> pl.DataFrame:
    """Each shot as some poorer source might have recorded it."""
    count = shots.height
    # Rates near 0 and 1 are the most useful: real sources tend to have nearly all of it, or nearly none.
    rate = rng.beta(0.6, 0.6, count)
    lost = {group: rng.random(count) < rate for group in GROUPS}
    lead_up, frame = rng.random(count) < 0.3, rng.random(count) < 0.6
    lost = {group: gone | (lead_up & (group in LEAD_UP)) for group, gone in lost.items()}
    lost["body"] &= rng.random(count) < 0.6
    lost["shot_type"] &= rng.random(count) < 0.6
    lost["assist_kind"] |= lost["assisted"]
    lost["trace"] |= lost["assist_kind"] | (rng.random(count) < 0.3)
    lost["timing"] |= lost["trace"]
    lost["frame"] = (lost["frame"] | frame) & (not keep_frames)
    # A frame without its keeper means that the keeper was out of sight, which is not the same as unknown.
    lost["keeper"] = lost["frame"] & (rng.random(count) < 0.75)
    return shots.with_columns(
        pl.when(pl.Series(~gone)).then(name).alias(name)
        for group, gone in lost.items()
        for name in GROUPS[group]
    )


def forget_penalty_frames(shots: pl.DataFrame) -> pl.DataFrame:
    """Penalties that carry a freeze frame were mostly missed, so the frame gives the outcome away."""
    columns = [name for group in ("frame", "keeper", "keeper_flags") for name in GROUPS[group]]
    return shots.with_columns(
        pl.when(pl.col("shot_type").ne_missing("penalty")).then(name).alias(name) for name in columns
    )
