"""Summaries of valued actions over time and over the pitch, from the rows of ``value(by="action")``."""

import numpy as np
import polars as pl

from goalmouth.analysis.timeline import Period

# One great chance must not outweigh a spell of pressure.
HIGHEST_THREAT = 0.2
_SMOOTHING_MINUTES = 2.0


def match_clock() -> pl.Expr:
    return (pl.col("minute") + pl.col("second").fill_null(0) / 60).alias("clock")


def momentum(actions: pl.DataFrame, home_id: str, periods: list[Period]) -> pl.DataFrame:
    """For each minute of a match, by its ``elapsed`` middle: the home side's ``threat`` less the away side's.

    A side's threat is its highest chance of scoring in that minute. It is smoothed within each period.
    """
    found = []
    for number, period in enumerate(periods, 1):
        minutes, own = np.arange(period.start, period.end), actions.filter(period=number)
        at = (own["minute"].to_numpy() - period.start).astype(int).clip(0, len(minutes) - 1)
        highest = np.zeros((2, len(minutes)))
        away = (own["team_id"] != home_id).to_numpy().astype(int)
        np.maximum.at(highest, (away, at), own["p_score"].fill_null(0).to_numpy().clip(max=HIGHEST_THREAT))
        weights = np.exp(-0.5 * ((minutes[:, None] - minutes) / _SMOOTHING_MINUTES) ** 2)
        threat = weights @ (highest[0] - highest[1]) / weights.sum(1)
        found.append(pl.DataFrame({"elapsed": period.elapsed(0.5) + minutes, "threat": threat}))
    return pl.concat(found)


def ball_moved(actions: pl.DataFrame) -> pl.DataFrame:
    """The completed passes and carries of open play that have both their ends."""
    columns = ["x", "y", "end_x", "end_y", "p_score", "value"]
    moved = actions.lazy().filter(pl.col("type").is_in(["pass", "cross", "carry"]), result="success")
    return moved.select(columns).drop_nulls().collect()
