"""What the layouts share whose tables list other events besides shots."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from goalmouth.data import schema
from goalmouth.data.actions import derive
from goalmouth.data.assembly import BY_NAME, assemble
from goalmouth.data.context import FROM_ALL_ACTIONS, INFERRED
from goalmouth.data.dataset import Dataset
from goalmouth.data.line_ups import CHANGES
from goalmouth.data.notices import notice
from goalmouth.readers.decoding import LOOK_BACK_ACTIONS, without_unrecorded
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.layout import flagged, known, optional
from goalmouth.readers.tables.table import Column

Columns = Mapping[str, Column]

# The columns of a shot that hold only where its match has all its events.
CONTEXT = [*FROM_ALL_ACTIONS, "keeper_id", "keeper", "lead", "rebound"]
# A match with fewer types of action than this has been filtered.
_FEWEST_TYPES = 8
_FIXTURE = ("match_id", "date", "home", "away")


def attacking_right(rows: pl.DataFrame, length: float, width: float, towards: pl.Expr) -> pl.DataFrame:
    """Turn round each team that attacks x = 0 in a period.

    ``towards`` is 1 for a row near the goal that its team attacks, -1 near its own, and otherwise null.
    """
    clues = rows.select(
        *(optional(rows, name) for name in ("match_id", "team_id", "team", "period")),
        evidence=towards * (pl.col("x") - length / 2),
    )
    evidence, team = pl.col("evidence"), ["match_id", "team_id", "team"]
    in_period = evidence.sum().over(*team, "period")
    pooled = pl.when(in_period != 0).then(in_period).otherwise(evidence.sum().over(team))
    # Both teams take their shoot-out kicks at one end, and rows of several matches may lack their ids.
    alone = pl.col("period").eq_missing(schema.SHOOT_OUT_PERIOD) | pl.all_horizontal(
        pl.col(team[1:]).is_null()
    )
    alone |= (clues["evidence"].abs() > length / 4) & rows.select(towards == 1).to_series()
    leftwards = clues.select(pl.when(alone).then(evidence).otherwise(pooled).fill_null(0) < 0).to_series()
    return rows.with_columns(
        pl.when(leftwards).then(extent - pl.col(name)).otherwise(name).alias(name)
        for axis, extent in (("x", length), ("y", width))
        for name in (axis, f"end_{axis}")
        if known(rows, name)
    )


def without_unlisted_own_goals(rows: pl.DataFrame) -> pl.DataFrame:
    """Where own goals are other events, a table of shots alone cannot say that there were none."""
    listed = flagged(rows, "own_goal").any() or flagged(rows, "not_a_shot").mean() > 0.5  # type: ignore[operator]
    return rows if listed else rows.drop("own_goal", strict=False)


def text(columns: Columns, name: str) -> pl.Series:
    """A column's cells, or nulls if the table lacks it."""
    if name not in columns:
        return pl.Series(name, dtype=pl.String).clear(len(next(iter(columns.values())).rows))
    return (cells.identifier if name.endswith("_id") else cells.text)(columns[name]).alias(name)


def number(columns: Columns, name: str) -> pl.Series:
    return (
        cells.number(columns[name]).alias(name) if name in columns else text(columns, name).cast(pl.Float64)
    )


def identities(data: Dataset, columns: Columns) -> pl.DataFrame:
    """Each row's ``source_row``, and its match, team and player as the dataset's shots have them."""
    rows = pl.DataFrame(
        [next(iter(columns.values())).rows.cast(pl.UInt32).alias("source_row")]
        + [text(columns, name) for name in _FIXTURE]
    )
    fixture = ["match_id"] if "match_id" in columns else list(_FIXTURE)
    ids = rows.join(data.shots.select("source_row", ours="match_id"), on="source_row").group_by(fixture)
    found = ids.agg(pl.when(pl.col("ours").n_unique() == 1).then(pl.first("ours")))
    rows = rows.join(found, on=fixture, how="left", nulls_equal=True, maintain_order="left")
    rows = rows.select("source_row", match_id=pl.coalesce("ours", "match_id"))
    for role in ("team", "player"):
        name = cells.name(cells.without_fillers(columns[role])) if role in columns else text(columns, role)
        key = text(columns, f"{role}_id").replace(["0", "0.0"], None)
        rows = rows.with_columns(name.alias(role), key.fill_null(BY_NAME + name))
    return rows


def with_inferred_context(
    data: Dataset, actions: pl.DataFrame, changes: pl.DataFrame | None, options: ReadOptions
) -> Dataset:
    """For a feed that links no key pass. Only matches with both teams' passes can tell anything."""
    passing = pl.col("team_id").filter(pl.col("type") == "pass").drop_nulls().n_unique() == 2
    actions = actions.drop_nulls(["match_id", "period", "time_seconds"]).filter(passing.over("match_id"))
    actions = actions.sort("match_id", "period", "time_seconds", maintain_order=True)
    if actions.is_empty() or not actions["player_id"].count():
        return data
    matches = sides(actions, complete=pl.col("type").n_unique() >= _FEWEST_TYPES)
    changes = schema.conform(changes, CHANGES)
    unordered = options.actions and _order_is_lost(actions)
    keep_actions = options.actions and not unordered
    found = derive(actions, changes, matches, look_back=LOOK_BACK_ACTIONS, keep_actions=keep_actions)
    found["shots"] = without_unrecorded(found["shots"], actions)
    data = with_context(data, found, [name for name in (*CONTEXT, *INFERRED) if name in found["shots"]])
    return data.noting(notice("unordered_actions", unordered))


def _order_is_lost(actions: pl.DataFrame) -> bool:
    """Whether rows were sorted by something else, though only their order tells apart those of one second."""
    step, rows_on = pl.col("time_seconds").diff(), pl.col("source_row").cast(pl.Int64).diff()
    tied, moved = (step == 0).mean(), (~rows_on.is_between(1, 20)).filter(step > 0).mean()
    return bool(actions.select((tied > 0.02) & (moved > 0.1)).item())


def sides(events: pl.DataFrame, *, complete: pl.Expr) -> pl.DataFrame:
    """The matches as `derive` takes them."""
    teams = pl.col("team_id").drop_nulls().unique(maintain_order=True)
    return events.group_by("match_id").agg(
        pl.first("provider"),
        home_id=teams.first(),
        away_id=teams.last(),
        whole=True,
        complete=complete & (teams.len() == 2),
    )


def with_context(data: Dataset, found: schema.Frames, columns: Sequence[str]) -> Dataset:
    """Add what was derived: key passes, and in complete matches ``columns``, minutes and actions."""
    derived = found["shots"].select(
        "source_row", pl.col("^assist_.*$"), pl.when("complete").then(pl.col(columns))
    )
    context = data.shots.select("source_row").join(derived, "source_row", "left", maintain_order="left")
    is_complete = pl.col("match_id").is_in(found["matches"].filter("complete")["match_id"].implode())
    whole = assemble(
        data.shots.with_columns(pl.coalesce(column, column.name) for column in context),
        data.matches.with_columns(pl.coalesce("own_goals", pl.when(is_complete).then([]))),
        found["appearances"].filter(is_complete),
        found["actions"].filter(is_complete),
    )
    return replace(whole, shoot_outs=data.shoot_outs)
