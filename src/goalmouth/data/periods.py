"""When the periods of a match start, where its halves may be shorter than 45 minutes."""

import polars as pl

from goalmouth.data.clock import PERIOD_STARTS
from goalmouth.data.schema import MATCH_KEY, SHOOT_OUT_PERIOD


def period_start(period: pl.Expr | int) -> pl.Expr:
    """The minute on the match clock, by the rows' ``half_minutes`` if they have that column.

    A half of extra time is a third as long as a half. The shoot-out starts as extra time ends.
    """
    given = pl.selectors.by_name("half_minutes", require_all=False).as_expr()
    half = pl.coalesce(given, PERIOD_STARTS[2]).cast(pl.Int64)
    period = pl.lit(period) if isinstance(period, int) else period
    start = (period - 1).clip(0, 2) * half + (period - 3).clip(0) * ((half + 1) // 3)
    return pl.when(period.is_between(1, SHOOT_OUT_PERIOD)).then(start)


def with_half_minutes(rows: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Rows that name a match, ready for `period_start`."""
    if not matches["half_minutes"].count():
        return rows
    halves = matches.select(*MATCH_KEY, "half_minutes")
    return rows.join(halves, on=MATCH_KEY, how="left", maintain_order="left")
