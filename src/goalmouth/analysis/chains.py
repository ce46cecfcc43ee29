"""Who else had a part in the possession that led to each shot."""

import polars as pl

from goalmouth.analysis.notes import note
from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY

_CLOCK = ("period", "minute", "second")
_PLACE = pl.col(*MATCH_KEY, "period", "possession")
# A possession's actions follow one another, and numbering them spares grouping millions of rows by text.
_POSSESSION = pl.any_horizontal(_PLACE.ne_missing(_PLACE.shift())).cum_sum().alias("possession")
# A shot comes of at most one possession in five in a whole match. In files that keep only the events near
# shots, it is more than one in three.
_MOST_WITH_A_SHOT = 1 / 3


def action_coverage(actions: pl.DataFrame) -> pl.DataFrame:
    """A row for each match with actions, and whether they were ``cut_down`` to those near its shots."""
    numbered = actions.select(*MATCH_KEY, "period", _POSSESSION, shot=pl.col("type") == "shot")
    telling = numbered.filter(pl.col("possession").diff().ne_missing(0) | pl.col("shot"))
    share = pl.col("possession").filter("shot").n_unique() / pl.col("possession").n_unique()
    in_play = telling.filter(pl.col("period") < schema.SHOOT_OUT_PERIOD)
    return in_play.group_by(MATCH_KEY).agg(cut_down=share > _MOST_WITH_A_SHOT)


def matches_with_chains(league: Dataset) -> pl.DataFrame:
    """The matches whose actions hold each shot's whole possession.

    A cut-down file may do so if the provider marks possessions. Those that are derived from a few events
    before each shot would start wherever the cut fell.
    """
    marked = league.shots.group_by(MATCH_KEY).agg(marked=pl.col("possession_seconds").count() > 0)
    matches = action_coverage(league.actions).join(marked, on=MATCH_KEY, how="left")
    cut = matches.filter("cut_down")
    note(notice("no_chains", league.shots.join(matches, on=MATCH_KEY, how="anti").height))
    note(notice("cut_chains", (~cut["marked"]).sum()) + notice("assumed_chains", cut["marked"].sum()))
    return matches.filter(~pl.col("cut_down") | pl.col("marked")).select(MATCH_KEY)


def builders(shots: pl.DataFrame, actions: pl.DataFrame) -> pl.DataFrame:
    """A row for each ``shot``, by its place among the ``shots``, and each player who built it up.

    Those are the team-mates who passed, ran with the ball or shot earlier in its possession, other than the
    shooter and the player who made the key pass.
    """
    numbered = actions.select(
        *MATCH_KEY, _POSSESSION, *_CLOCK, "team_id", "event_id", "type", "player_id", "player"
    )
    with_shot = pl.col("possession").is_in(
        numbered["possession"].filter(numbered["type"] == "shot").implode()
    )
    touches = numbered.with_row_index("at").filter(with_shot, pl.col("type").is_in(schema.IN_CONTROL)).lazy()
    ends = (
        shots.lazy()
        .with_row_index("shot")
        .select("shot", *MATCH_KEY, _identity("shot_id"), shooter="player_id", passer="assist_player_id")
        .join(touches.filter(type="shot").with_columns(_identity("event_id")), on=[*MATCH_KEY, "identity"])
        .select("shot", "shooter", "passer", "possession", "team_id", end="at")
    )
    player = pl.col("player_id")
    return (
        touches.join(ends, on=["possession", "team_id"])
        .filter(pl.col("at") < pl.col("end"), player.is_not_null())
        .filter(player.ne_missing(pl.col("shooter")), player.ne_missing(pl.col("passer")))
        .select("shot", "player_id", "player")
        .unique(["shot", "player_id"])
        .collect(engine="in-memory")
    )


def _identity(id_column: str) -> pl.Expr:
    """A shot's id or, in a table of events that has none, who took it and when."""
    moment = pl.concat_str(
        pl.col(_CLOCK).cast(pl.Int64), "team_id", "player_id", separator=" ", ignore_nulls=True
    )
    return pl.coalesce(id_column, moment).alias("identity")
