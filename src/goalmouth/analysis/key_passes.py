"""The passes that led to shots."""

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.notes import note
from goalmouth.data.dataset import Wanted, as_list
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError
from goalmouth.readers.options import Source


def key_passes(data: Source, *, team: Wanted = None, player: Wanted = None) -> pl.DataFrame:
    """A row for each key pass with a known start, and the ``xg`` and ``is_goal`` of the shot that followed.

    ``player`` names the passers. A pass runs from ``x`` and ``y`` to ``end_x`` and ``end_y``, which are null
    if the source lacks them, and the shot is at ``shot_x`` and ``shot_y``.
    """
    kept = inputs.scored(data).filter(team=team).with_labels("situation", "flank", "date")
    passes = kept.shots.filter(pl.col("assisted") | pl.col("assist_player_id").is_not_null())
    if as_list(player):
        found = kept.find_players(player, roles=["assist_player"]).select("provider", assist_player_id="id")
        passes = passes.join(found, on=found.columns, how="semi", maintain_order="left")
    placed = passes.drop_nulls(["assist_x", "assist_y"])
    if placed.is_empty():
        raise DataError("The source does not say where any key pass was played from. That needs event data.")
    note(notice("unplaced_passes", passes.height - placed.height))
    return placed.select(
        pl.col("assist_player").alias("passer"),
        pl.col("player").alias("shooter"),
        *("team", "opponent", "date", "situation", "assist_type", "flank"),
        *(pl.col(f"assist_{name}").alias(name) for name in ("x", "y", "end_x", "end_y")),
        pl.col("x", "y").name.prefix("shot_"),
        *("xg", "is_goal", *MATCH_KEY, "shot_id"),
        passer_id="assist_player_id",
    )
