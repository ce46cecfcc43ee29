"""Who else had a part in the possession that led to each shot."""

import polars as pl

from goalmouth.analysis.notes import note
from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY

_ON_THE_BALL = [*schema.PASSES, "carry", "take_on", "shot"]
_POSSESSION = [*MATCH_KEY, "period", "possession", "team_id"]
# A shot comes of at most one possession in five in a whole match. In files that keep only the events near
# shots, it is more than one in three.
_MOST_WITH_A_SHOT = 1 / 3


def action_coverage(actions: pl.DataFrame) -> pl.DataFrame:
    """A row for each match with actions, and whether they were ``cut_down`` to those near its shots."""
    in_play = actions.lazy().filter(pl.col("period") < schema.SHOOT_OUT_PERIOD)
    possessions = in_play.group_by(*MATCH_KEY, "possession").agg(shot=(pl.col("type") == "shot").any())
    return possessions.group_by(MATCH_KEY).agg(cut_down=pl.mean("shot") > _MOST_WITH_A_SHOT).collect()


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
    touches = (
        actions.lazy()
        .select(*_POSSESSION, "event_id", "type", "player_id", "player")
        .with_row_index("at")
        .filter(pl.col("type").is_in(_ON_THE_BALL))
    )
    ends = (
        shots.lazy()
        .with_row_index("shot")
        .select("shot", *MATCH_KEY, event_id="shot_id", shooter="player_id", passer="assist_player_id")
        .join(touches.filter(type="shot"), on=[*MATCH_KEY, "event_id"])
        .select("shot", "shooter", "passer", *_POSSESSION, end="at")
    )
    player = pl.col("player_id")
    return (
        touches.join(ends, on=_POSSESSION)
        .filter(pl.col("at") < pl.col("end"), player.is_not_null())
        .filter(player.ne_missing(pl.col("shooter")), player.ne_missing(pl.col("passer")))
        .select("shot", "player_id", "player")
        .unique(["shot", "player_id"])
        .collect(engine="in-memory")
    )
