"""StatsBomb events as statsbombpy, StatsBombR and mplsoccer flatten them."""

from dataclasses import replace

import polars as pl

from goalmouth.data import pitch, schema
from goalmouth.data.context import lead_and_rebound
from goalmouth.readers.statsbomb import vocabulary
from goalmouth.readers.tables.layout import Layout, flagged, known, optional
from goalmouth.readers.tables.providers import statsbomb_events
from goalmouth.readers.tables.providers.events import without_unlisted_own_goals
from goalmouth.readers.tables.synonyms import LABELS, Facts, coded, means

_OTHER_EVENT: Facts = {"not_a_shot": True}
# One match in four has a penalty.
_MANY_MATCHES = 20
_FLAGS = (
    "under_pressure",
    "first_time",
    "one_on_one",
    "open_goal",
    "aerial_won",
    "follows_dribble",
    "deflected",
)


def _prepare(rows: pl.DataFrame) -> pl.DataFrame:
    # A flag is written only when true, and a flag that is never true has no column. That tells us
    # something only if nobody has since picked among the columns.
    unabridged = known(rows, "index", "timestamp", "move", "duration", "technique", "play_pattern")
    rows = rows.with_columns(
        optional(rows, name).cast(pl.Boolean).fill_null(False)
        for name in _FLAGS
        if unabridged or known(rows, name)
    )
    if known(rows, "key_pass_id"):
        rows = rows.with_columns(assisted=pl.col("key_pass_id").is_not_null())
    if known(rows, "timestamp", "second"):
        fraction = pl.col("timestamp").str.extract(r":\d\d(\.\d+)$").cast(pl.Float64, strict=False)
        rows = rows.with_columns(pl.col("second").floor() + fraction.fill_null(0).round(3))
    return without_unlisted_own_goals(rows.with_columns(for_listed_team=False))


def _finish(rows: pl.DataFrame) -> pl.DataFrame:
    """Work out rebounds and the lead from earlier rows, in matches that have both teams' shots, all timed."""
    if not known(rows, "match_id", "team", "period", "minute", "second"):
        return rows
    rows = rows.with_columns(time_seconds=pl.col("minute") * 60 + pl.col("second"))
    index = optional(rows, "index").cast(pl.Float64, strict=False)
    rows = rows.sort("match_id", "period", "time_seconds", index, "source_row")
    own_goal, is_goal = pl.lit(flagged(rows, "own_goal")), optional(rows, "is_goal").cast(pl.Boolean)
    result = schema.first_that_fits(
        {"own_goal": own_goal, "success": is_goal, "fail": ~is_goal}, schema.RESULT
    )
    found = lead_and_rebound(rows.with_columns(team_id="team", result=result))
    timed = pl.all_horizontal(pl.col("match_id", "team", "period", "time_seconds").is_not_null())
    in_full = pl.col("whole") & (timed.all() & (pl.col("team").filter(pl.col("shot")).n_unique() == 2)).over(
        "match_id"
    )
    rows = rows.with_columns(shot=~own_goal).with_columns(in_full=in_full)
    if not known(rows, "rebound"):
        rows = rows.with_columns(rebound=pl.when("in_full").then(found["rebound"]))
    if not known(rows, "move"):
        starts = (~pl.col("rebound").fill_null(False)).cum_sum().over("match_id", "team")
        rows = rows.with_columns(move=pl.when("in_full").then(starts))
    if known(rows, "is_goal") and not _lacks_penalties(rows):
        rows = rows.with_columns(lead=pl.when("in_full").then(found["lead"]))
    return rows.sort("source_row")


def _lacks_penalties(rows: pl.DataFrame) -> bool:
    """Whether they were taken out, as they often are, and their goals with them."""
    many = known(rows, "shot_type") and rows["match_id"].n_unique() > _MANY_MATCHES
    return many and not (rows["shot_type"] == "penalty").any()


LAYOUT = Layout(
    "statsbomb",
    "StatsBomb",
    signs=(
        "shot_statsbomb_xg",
        "shot_freeze_frame",
        "location shot_outcome shot_type",
        "location.x shot.type.name",
        "location.x shot.outcome.name",
        "location possession_team play_pattern",
    ),
    pitch=pitch.STATSBOMB,
    headers={
        "shot_id": "id",
        "event": "type type.name",
        "move": "possession",
        "index": "index",
        "timestamp": "timestamp",
        "duration": "duration",
        "key_pass_id": "shot_key_pass_id",
        "provider_xg": "shot_statsbomb_xg statsbomb_xg",
        "provider_post_shot_xg": "shot_shot_execution_xg shot_execution_xg",
        "home": "home_team home_team.home_team_name home_team_name",
        "away": "away_team away_team.away_team_name away_team_name",
        "location": "location",
        "assist_location": "",
        "assist_x": "",
        "assist_y": "",
        **statsbomb_events.HEADERS,
    },
    labels={
        "event": dict.fromkeys([*LABELS["event"], "*"], _OTHER_EVENT)
        | means("Shot")
        | means("Own Goal Against", own_goal=True),
        "shot_type": coded("shot_type", vocabulary.SHOT_TYPES),
    },
    never_zero=("key_pass_id",),
    yards=True,
    reshape=statsbomb_events.flattened,
    prepare=_prepare,
    finish=_finish,
    enrich=statsbomb_events.with_actions,
)

MPLSOCCER = replace(
    LAYOUT,
    signs=("type_name sub_type_name outcome_name x y", "sub_type_name shot_statsbomb_xg x y"),
    headers={**LAYOUT.headers, "shot_type": "sub_type_name"},
)
