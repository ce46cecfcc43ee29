"""Penalties and shoot-outs that a table does not mark, where its rows show them."""

import math

import numpy as np
import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X
from goalmouth.data.shot_density import density
from goalmouth.readers.tables.layout import flagged, known, optional
from goalmouth.readers.tables.summary import Reading

# How far from the spot, in metres, a provider or a tagger may have its usual place for penalties.
_NEAR_THE_SPOT = 1.5
_PENALTY = schema.is_penalty()


def _cell_area(rows: pl.DataFrame) -> float:
    """The square metres that one position stands for, going by the gaps between the table's values."""
    axes = rows.head(20_000).select(pl.col("x", "y").round(3))
    return math.prod(axis.unique().sort().diff().quantile(0.2) or 1.0 for axis in axes)


def with_penalties(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Of shots of no stated type, penalties are those from a point near the spot that has far too many."""
    rows = rows.with_columns(optional(rows, "shot_type").cast(schema.SHOT_TYPE))
    if not rows["shot_type"].has_nulls():
        return rows
    some_marked = rows.select(_PENALTY.any()).item()
    off_spot = ((pl.col("x") - PENALTY_SPOT_X) ** 2 + (pl.col("y") - CENTRE_Y) ** 2).sqrt()
    kicked = optional(rows, "body_part").cast(pl.String).ne_missing("head") & ~flagged(rows, "own_goal")
    possible = (
        pl.col("shot_type").is_null() & kicked & ~flagged(rows, "assisted") & (off_spot < _NEAR_THE_SPOT)
    )
    possible &= optional(rows, "freeze_frame").is_null()
    scored = optional(rows, "is_goal").cast(pl.Boolean).alias("scored")
    near = rows.select("x", "y", scored, exact=off_spot < 0.05, possible=possible).filter("possible")
    points = near.group_by("x", "y", "exact").agg(pl.len(), pl.mean("scored"))
    # Three penalties in four are scored.
    mostly_missed = (pl.col("len") >= 6) & (pl.col("scored").fill_null(1) < 0.4)
    points = points.filter((pl.col("len") > 1) | pl.col("exact"), ~mostly_missed).drop("scored")
    area = max(_cell_area(rows), 0.01)
    expected = rows.height * area * density(np.array([PENALTY_SPOT_X]), np.array([CENTRE_Y]))[0]
    # One shot exactly on the spot is enough where positions are fine, and it is a real one with an outcome.
    alone = area < 0.4 and rows.height >= 5 and known(rows, "is_goal") and expected < 1 and not some_marked
    spots = [
        {"x": x, "y": y}
        for x, y, exact, count in points.rows()
        if (_too_many(count, expected) and (exact or count < rows.height / 2)) or (alone and exact)
    ]
    # Providers give every penalty about the same xG, which hardly any other shot from there reaches.
    priced = optional(rows, "provider_xg").cast(schema.NUMBER).is_between(0.74, 0.8) & (not some_marked)
    crowded = pl.struct("x", "y").is_in(spots) if spots else pl.lit(False)
    if not (found := rows.select(possible & (crowded | priced)).to_series().fill_null(False)).any():
        reading.note("penalties_unmarked", rows["shot_type"].null_count() == rows.height)
        return rows
    reading.note_rows("penalties_on_spot", rows["source_row"].filter(found))
    return rows.with_columns(rows["shot_type"].scatter(found.arg_true(), "penalty"))


def _too_many(count: int, expected: float) -> bool:
    """Whether four in five are beyond what is expected, with a Poisson chance under one in 10,000."""
    log_chance = count * math.log(expected) - expected - math.lgamma(count + 1)
    return count > max(1, 5 * expected) and log_chance < math.log(1e-4)


def with_shoot_outs(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A run of penalties that ends a match, and is longer than play ever gives, is its shoot-out."""
    if not known(rows, "shot_type") or not rows.select(_PENALTY.any()).item():
        return rows
    period = optional(rows, "period").cast(pl.Int8)
    match = optional(rows, "match_id").cast(pl.String)
    marked = period.eq_missing(schema.SHOOT_OUT_PERIOD).any().over(match)
    if known(rows, "minute"):
        minute = pl.col("minute")
        # One team's kicks, or those of unknown matches, make no run. Play hardly ever gives one so late.
        partial = match.is_null() | (optional(rows, "team").n_unique() == 1)
        whistle = pl.when(minute.max() >= 120).then(120).otherwise(90)
        last_play = minute.filter(~_PENALTY).max().fill_null(0).clip(upper_bound=whistle)
        late = _PENALTY & (minute.fill_null(whistle) >= pl.max_horizontal(whistle, last_play))
        kicks = late & (late.sum() >= pl.when(whistle == 120).then(3).otherwise(4)) & match.is_not_null()
        kicks |= _PENALTY & partial & (minute >= 120) & period.is_null()
    else:
        late = (~_PENALTY).cum_sum(reverse=True) == 0
        # In a sorted table, a penalty in play cannot be told from the kicks.
        late = pl.when(late.sum() >= 6).then(late).otherwise(_PENALTY & period.is_null())
        kicks = late & (late.sum() >= 6) & ~late.all() & match.is_not_null() & (pl.len() < 100)
    kicks = kicks.over(match).fill_null(False) & ~marked
    if (found := rows.select(pl.col("source_row").filter(kicks)).to_series()).is_empty():
        return rows
    reading.note_rows("unmarked_shoot_out", found)
    return rows.with_columns(period=pl.when(kicks).then(schema.SHOOT_OUT_PERIOD).otherwise(period))
