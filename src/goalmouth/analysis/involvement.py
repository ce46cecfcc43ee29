"""Minutes played and xG assisted, given only where the data is complete enough."""

from collections.abc import Sequence

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.exposure import OF_A_SIDE, sides
from goalmouth.analysis.sums import total
from goalmouth.data.assembly import BY_NAME
from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY

TEAM_SEASON = ["provider", "team_id", "competition", "season"]
# Splits by a kind of shot that a player could have taken in any minute on the pitch.
ANY_MINUTE = {"body_part", "shot_type", "technique", "play_pattern", "set_piece_phase"}
ANY_MINUTE |= {"situation", "assist", "assist_type", "flank"}
_NARROWER_THAN_A_TEAM = {"player", "keeper", "condition", *inputs.SHOT_FILTERS} - {"penalties", "venue"}


def minutes_played(data: Dataset, role: str, split: Sequence[str]) -> list[pl.Series]:
    """For each shot, all the ``minutes`` of its player or keeper in that part of the split.

    They are unknown if one appearance is. ``least_minutes`` are those of the appearances that are known.
    """
    unknown = [pl.Series(name, dtype=pl.Float64).clear(len(data)) for name in ("minutes", "least_minutes")]
    timed = set(split) <= {*OF_A_SIDE, *ANY_MINUTE} and "game_state" not in inputs.filtered_by(data)
    if data.appearances.is_empty() or not timed:
        return unknown
    # A row is labelled as the shots are, and a keeper's own team is a shot's opponent.
    own = "opponent_id" if role == "keeper" else "team_id"
    played = data.appearances.filter(pl.col("in_goal") | (role != "keeper"))
    played = played.select(*MATCH_KEY, "minutes", **{f"{role}_id": "player_id", own: "team_id"})
    played = played.join(sides(data.matches), on=[*MATCH_KEY, own])
    key = sorted({"provider", f"{role}_id", *set(OF_A_SIDE).intersection(split)})
    # A user's own column may have a label's name.
    if any(data.shots.schema[name] != played.schema[name] for name in key):
        return unknown
    appearance = [*MATCH_KEY, f"{role}_id"]
    shots = data.shots.select(sorted({*key, *appearance}))
    unlisted = shots.join(played, on=appearance, how="anti").select(*key, gap=True).unique()
    totals = played.group_by(key).agg(least_minutes=total("minutes"), blank=pl.col("minutes").has_nulls())
    totals = totals.filter(pl.col("least_minutes") > 0).join(unlisted, on=key, how="left", nulls_equal=True)
    totals = totals.with_columns(minutes=pl.when(pl.col("gap").is_null(), blank=False).then("least_minutes"))
    found = shots.join(totals, on=key, how="left", nulls_equal=True, maintain_order="left")
    return [found["minutes"], found["least_minutes"]]


def xg_assisted(data: Dataset, split: Sequence[str]) -> pl.Series:
    """For each shot, the xG of all the shots that its player set up in that part of the split.

    It is unknown if the source lacks some of the team's shots or passers, or a filter took some of them away.
    """
    if not set(split) <= set(OF_A_SIDE) or inputs.filtered_by(data) & _NARROWER_THAN_A_TEAM:
        return pl.Series("xg_assisted", dtype=pl.Float64).clear(len(data))
    shots = data.shots.lazy()
    shared = sorted({"provider", *split})
    created = shots.group_by(*shared, player_id="assist_player_id").agg(xg_assisted=total("xg"))
    ambiguous = (pl.col("by_name") != pl.col("player_id")).fill_null(False)
    complete, by_name = passers_known(data.league).lazy(), unidentified_passers(data.shots).lazy()
    return (
        shots.join(complete, on=TEAM_SEASON, how="left", nulls_equal=True, maintain_order="left")
        .select(*{*shared, "player_id", "player", "complete"})
        .join(created, on=[*shared, "player_id"], how="left", nulls_equal=True, maintain_order="left")
        .join(by_name, on=["provider", "player"], how="left", maintain_order="left")
        .select(
            pl.when("complete", ~ambiguous, pl.col("player_id").is_not_null()).then(
                pl.col("xg_assisted").fill_null(0.0)
            )
        )
        .collect()
        .to_series()
    )


def passers_known(league: Dataset) -> pl.DataFrame:
    """For each team's season, whether it is ``complete``: all its shots are there, with their passers."""
    intact = league.matches.filter(pl.col("whole").fill_null(True)).select(*MATCH_KEY, intact=True)
    named = pl.col("assist_player_id").is_not_null().any()
    # A file that has lost its passes shows every shot as unassisted.
    unassisted = pl.col("assisted").cast(pl.Boolean, strict=False).eq_missing(False).all().over(MATCH_KEY)
    return (
        league.shots.lazy()
        .with_columns(listed=named.over(MATCH_KEY) | (unassisted & named.over("provider")))
        .join(intact.lazy(), on=MATCH_KEY, how="left")
        .group_by(TEAM_SEASON)
        .agg(complete=(pl.col("listed") & pl.col("intact")).fill_null(False).all())
        .collect()
    )


def unidentified_passers(shots: pl.DataFrame) -> pl.DataFrame:
    """The passers who are known only ``by_name``. The source cannot say which of two namesakes it means."""
    by_name = shots.select("provider", by_name="assist_player_id").filter(
        pl.col("by_name").str.starts_with(BY_NAME)
    )
    return by_name.unique().with_columns(player=pl.col("by_name").str.strip_prefix(BY_NAME))
