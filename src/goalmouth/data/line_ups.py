"""Minutes played, and who was in goal, from the changes to each team's line-up."""

import polars as pl

from goalmouth.data import schema
from goalmouth.data.clock import PERIOD_STARTS

# `change` is "on", "off", "in_goal" or "moves" for a player. With no player, it is "whistle" for the end of a
# period, or "play" for a moment that the period is known to have reached. A substitute `replaces` a player's
# id, and takes that player's `position` unless given another.
CHANGES: schema.Columns = {
    name: schema.ACTIONS[name]
    for name in ("match_id", "period", "time_seconds", "team_id", "team", "player_id", "player")
} | {
    "change": pl.Enum(["on", "in_goal", "moves", "off", "whistle", "play"]),
    "replaces": schema.TEXT,
    "position": schema.LINE_UP_POSITION,
}

_CHANGE, _TIME = pl.col("change"), pl.col("time_seconds")
_PLAYER, _TEAM = ["match_id", "player_id"], ["match_id", "team_id"]
_NOMINAL_SECONDS = {
    period: 60 * (PERIOD_STARTS[period + 1] - PERIOD_STARTS[period]) for period in range(1, 5)
}
# One number that orders the moments of a match.
_MOMENT = (pl.col("period").cast(pl.Float64) * 1e6 + _TIME).alias("moment")


def timeline(changes: pl.DataFrame) -> pl.DataFrame:
    """The changes in order, with whether the player is then ``playing`` and who is then the ``keeper``."""
    playing = pl.when(_CHANGE == "on").then(True).when(_CHANGE == "off").then(False)
    changes = (
        schema.conform(changes, CHANGES)
        .lazy()
        .filter(pl.col("period") < schema.SHOOT_OUT_PERIOD)
        .with_row_index("listed")
        .with_columns(_MOMENT)
        .sort("moment", maintain_order=True)
        .with_columns(playing=playing.forward_fill().over(_PLAYER).fill_null(False))
        .with_columns(in_goal=(_CHANGE == "in_goal") & pl.col("playing"))
        .collect(engine="in-memory")
    )
    last_in_goal = pl.when("in_goal").then("player_id").forward_fill().over(_TEAM)
    # Whoever replaces the keeper is the keeper, and may be replaced in turn.
    while True:
        changes = changes.with_columns(keeper_id=last_in_goal)
        takes_over = changes["replaces"] == changes["keeper_id"]
        if not (takes_over & ~changes["in_goal"]).any():
            return changes
        changes = changes.with_columns(pl.col("in_goal") | takes_over.fill_null(False))


def keepers(changes: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    """The ``keeper_id`` and ``keeper`` that each shot's ``opponent_id`` had on the pitch, by a `timeline`."""
    known = changes.filter(pl.col("player_id") == pl.col("keeper_id")).select(
        "match_id",
        "moment",
        opponent_id="team_id",
        keeper_id=pl.when("playing").then("player_id"),
        keeper=pl.when("playing").then("player"),
    )
    moments = shots.select("match_id", "opponent_id", _MOMENT).with_row_index("shot").sort("moment")
    found = moments.join_asof(known, on="moment", by=["match_id", "opponent_id"], check_sortedness=False)
    return found.sort("shot").select("keeper_id", "keeper")


def appearances(changes: pl.DataFrame) -> pl.DataFrame:
    """A row for each player in a `timeline`, in the matches whose starters are known."""
    nominal = pl.first("period").replace_strict(_NOMINAL_SECONDS, return_dtype=pl.Float64)
    # With no whistle recorded, a period lasts at least its nominal time.
    length = pl.max_horizontal(_TIME.max(), pl.when(~(_CHANGE == "whistle").any()).then(nominal))
    periods = (
        changes.lazy()
        .group_by("match_id", "period")
        .agg(length=length, starters=((_CHANGE == "on") & (_TIME == 0) & (pl.col("period") == 1)).any())
        .sort("period", descending=True)
        .with_columns(to_come=pl.col("length").cum_sum().over("match_id"))
        .filter(pl.col("starters").any().over("match_id"))
    )
    left = pl.col("to_come") - _TIME
    return (
        _with_positions(changes.lazy().drop_nulls("player_id"))
        .join(periods, on=["match_id", "period"], maintain_order="left")
        .with_columns(spell=pl.col("playing") * (left - left.shift(-1, fill_value=0).over(_PLAYER)))
        .with_columns(held=pl.sum("spell").over(*_PLAYER, "position"))
        .sort("held", descending=True, maintain_order=True)
        .group_by(_PLAYER)
        .agg(
            pl.first("team_id", "team", "player"),
            pl.col("position").drop_nulls().first(),
            pl.min("listed"),
            pl.any("playing", "in_goal"),
            minutes=pl.sum("spell") / 60,
        )
        .filter("playing")
        .sort("listed")
        .with_columns(pl.when(pl.col("in_goal").any().over("match_id")).then("in_goal"))
        .drop("listed", "playing")
        .collect(engine="in-memory")
    )


def _with_positions(changes: pl.LazyFrame) -> pl.LazyFrame:
    """The position that each player holds after each change."""
    last = changes.drop_nulls("position").unique(_PLAYER, keep="last")
    vacated = last.select("match_id", replaces="player_id", vacated="position")
    return changes.join(vacated, on=["match_id", "replaces"], how="left", maintain_order="left").with_columns(
        pl.coalesce("position", "vacated").forward_fill().over(_PLAYER)
    )
