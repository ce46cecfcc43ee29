"""The input of a possession-value model: whole matches of actions, with the xG of their shots."""

import numpy as np
import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY, starts_match

# Enough actions to vectorise well, and few enough to need little memory.
_BATCH_ACTIONS = 48_000


def actions_with_xg(data: Dataset) -> pl.DataFrame:
    """A shot is found by its id or, where actions have none, by its place among its team's shots."""
    side = [*MATCH_KEY, "team_id"]
    number = pl.int_range(pl.len()).over(side).alias("number")
    shots = data.shots.select(*side, "shot_id", "period", "minute", "second", "xg")
    shots = shots.sort("period", "minute", "second", maintain_order=True)
    rows = data.actions.select(
        pl.arg_where((pl.col("type") == "shot") & pl.col("x").is_not_null())
    ).to_series()
    taken = data.actions.select(*side, shot_id="event_id")[rows]
    by_id = shots.select(*MATCH_KEY, "shot_id", "xg").unique([*MATCH_KEY, "shot_id"], keep="none")
    count = pl.len().over(side).alias("count")
    found = (
        taken.with_columns(number, count)
        .join(by_id, [*MATCH_KEY, "shot_id"], "left", maintain_order="left")
        .join(
            shots.select(*side, number, count, in_order="xg"),
            [*side, "number", "count"],
            "left",
            maintain_order="left",
        )
    )
    xg = pl.Series("xg", dtype=pl.Float64).clear(data.actions.height)
    return data.actions.with_columns(xg.scatter(rows, found["xg"].fill_null(found["in_order"])))


def batches(actions: pl.DataFrame, size: int = _BATCH_ACTIONS) -> list[pl.DataFrame]:
    """The actions in slices of whole matches, of about ``size`` rows."""
    if actions.is_empty():
        return [actions]
    starts = actions.select(pl.arg_where(starts_match())).to_series().to_numpy()
    starts = starts[np.unique(starts // size, return_index=True)[1]].tolist()
    return [actions[start:end] for start, end in zip(starts, [*starts[1:], actions.height], strict=True)]
