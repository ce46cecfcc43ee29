"""StatsBomb events as statsbombpy, StatsBombR and mplsoccer flatten them."""

from dataclasses import replace

import polars as pl

from goalmouth.data import pitch, schema
from goalmouth.readers.statsbomb import vocabulary
from goalmouth.readers.tables.layout import Layout, known, optional
from goalmouth.readers.tables.providers import statsbomb_events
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
    return rows.with_columns(for_listed_team=False)


def _finish(rows: pl.DataFrame) -> pl.DataFrame:
    """Work out rebounds and the lead from earlier rows, in matches that have both teams' shots, all timed."""
    if not known(rows, "match_id", "team", "period", "minute", "second"):
        return rows
    rows = rows.with_columns(clock=pl.col("minute") * 60 + pl.col("second"))
    index = optional(rows, "index").cast(pl.Float64, strict=False)
    rows = rows.sort("match_id", "period", "clock", index, "source_row")
    placed = pl.all_horizontal(pl.col("match_id", "team", "period", "clock").is_not_null())
    both_teams = pl.col("team").filter(~_own_goal(rows)).n_unique() == 2
    rows = rows.with_columns(in_full=pl.col("whole") & (placed.all() & both_teams).over("match_id"))
    if not known(rows, "rebound"):
        gap = pl.col("clock").diff().over("match_id", "period", "team", _own_goal(rows))
        rows = rows.with_columns(
            rebound=pl.when("in_full").then((gap <= schema.REBOUND_SECONDS).fill_null(False))
        )
    if not known(rows, "move"):
        starts = (~pl.col("rebound").fill_null(False)).cum_sum().over("match_id", "team")
        rows = rows.with_columns(move=pl.when("in_full").then(starts))
    if known(rows, "is_goal") and not known(rows, "lead") and not _lacks_penalties(rows):
        rows = _with_lead(rows)
    return rows.sort("source_row")


def _own_goal(rows: pl.DataFrame) -> pl.Expr:
    return optional(rows, "own_goal").cast(pl.Boolean).fill_null(False)


def _lacks_penalties(rows: pl.DataFrame) -> bool:
    """Whether they were taken out, as they often are, and their goals with them."""
    many = known(rows, "shot_type") and rows["match_id"].n_unique() > _MANY_MATCHES
    return many and not (rows["shot_type"] == "penalty").any()


def _with_lead(rows: pl.DataFrame) -> pl.DataFrame:
    """Count the goals at earlier times. After a shot with no outcome the lead is unknown."""
    side = pl.when(pl.col("team") == pl.first("team").over("match_id")).then(1).otherwise(-1)
    gain = pl.when(_own_goal(rows)).then(-1).otherwise(pl.col("is_goal").cast(pl.Float64))
    gain = pl.when(pl.col("period") < schema.SHOOT_OUT_PERIOD).then(gain.fill_null(float("nan"))).otherwise(0)
    rows = rows.with_columns(side=side, gain=side * gain)
    rows = rows.with_columns(before=pl.col("gain").cum_sum().shift(fill_value=0).over("match_id"))
    lead = pl.col("side") * pl.first("before").over("match_id", "period", "clock")
    return rows.with_columns(lead=pl.when("in_full").then(lead.fill_nan(None).clip(-99, 99).cast(pl.Int8)))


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
    reshape=statsbomb_events.flattened,
    prepare=_prepare,
    finish=_finish,
    enrich=statsbomb_events.with_lead_up,
)

MPLSOCCER = replace(
    LAYOUT,
    signs=("type_name sub_type_name outcome_name x y", "sub_type_name shot_statsbomb_xg x y"),
    headers={**LAYOUT.headers, "shot_type": "sub_type_name"},
)
