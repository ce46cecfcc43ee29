"""The file that ``goalmouth tag`` keeps, as a `Dataset`. `tagged_format` has its columns."""

from functools import cache

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.assembly import BY_NAME, assemble, one_name_each
from goalmouth.data.dataset import Dataset
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.providers.tagged_format import (
    PASSES,
    SITUATIONS,
    Sheet,
    entries_of,
    repeats,
    with_sides,
)
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.systems import System

# Places are measured from the goal, so they mean the same on a pitch of any size.
_FROM_GOAL = System.of_size(100 * PITCH_LENGTH, 100 * PITCH_WIDTH, 0.01, "cm").turned("flip-x", "centred-y")
# A rebound continues the move of a shot up to this long before. A typed minute is no finer.
_SAME_MOVE_SECONDS = 60


def read_tagged(sheet: Sheet, reading: Reading) -> Reading:
    reading.title = "shots logged with goalmouth tag"
    entries = entries_of(sheet)
    filled = sheet.cells.select(pl.any_horizontal(pl.all().str.strip_chars() != "")).to_series().sum()
    repeated = repeats(sheet, entries).sum()
    reading.note("repeated_row", repeated)
    reading.note("not_a_shot", int(filled) - entries.height - int(repeated))

    matches = entries.filter(entry="match").sort("date", "match_id", nulls_last=True)
    events = with_sides(entries.filter(pl.col("entry").is_in(["shot", "own_goal"])), matches)
    events = (
        events.join(matches.select("match_id").with_row_index("match"), on="match_id")
        .sort("match", "period", "minute", "second", "id", nulls_last=True)
        .with_columns(team=pl.when("at_home").then("home").otherwise("away"))
        .with_columns(opponent=pl.when("at_home").then("away").otherwise("home"))
    )
    shots = events.filter(entry="shot")
    reading.note("own_goal", events.height - shots.height)
    shots = pl.concat([pre_shot(shots), _identity_and_outcome(shots)], how="horizontal")
    data = assemble(shots, _matches(matches, events, reading))
    reading.data = Dataset.of(one_name_each(data.frames, one_spelling=True))
    taken = schema.SHOTS | schema.SCORES | schema.MATCHES
    own = {name: header.strip() for name, header in sheet.headers.items() if name.startswith("own:")}
    own = {header: name for name, header in own.items() if header and header not in taken}
    reading.keep(pl.DataFrame(cells.typed(sheet.cells[name]).alias(header) for header, name in own.items()))
    return reading


def pre_shot(shots: pl.DataFrame) -> pl.DataFrame:
    """All that a model sees of some shots' entries, given with their match's ``gender``.

    The marked players are a partial frame. A keeper or defence that was not marked is unknown.
    """
    return shots.select(_pre_shot_columns())


@cache
def _pre_shot_columns() -> list[pl.Expr]:
    """Built once, as the tagger scores every step of a drag."""
    situation, assist = pl.col("situation"), pl.col("assist")
    penalty, marked = situation.eq_missing("penalty"), pl.coalesce("defenders", "teammates").is_not_null()
    x, y = _FROM_GOAL.in_metres(pl.col("out_cm"), pl.col("left_cm"))
    keeper_x, keeper_y = _FROM_GOAL.in_metres(pl.col("keeper_out_cm"), pl.col("keeper_left_cm"))
    keeper = pl.when(keeper_x.is_not_null()).then(_player(keeper_x, keeper_y, False, "keeper"))
    place = _FROM_GOAL.in_metres(pl.element().list.first(), pl.element().list.last())
    others = (
        pl.col(name).fill_null([]).list.eval(_player(*place, name == "teammates", None))
        for name in ("defenders", "teammates")
    )
    shot_types, patterns = ({name: facts[at] for name, facts in SITUATIONS.items()} for at in (0, 1))
    columns = {
        "body_part": pl.col("body_part"),
        "gender": pl.col("gender"),
        "provider": pl.lit("unknown"),
        "x": pl.when(penalty).then(PENALTY_SPOT_X).otherwise(x.clip(0, PITCH_LENGTH)),
        "y": pl.when(penalty).then(CENTRE_Y).otherwise(y.clip(0, PITCH_WIDTH)),
        "shot_type": situation.replace_strict(shot_types, default="open_play"),
        "play_pattern": situation.replace_strict(patterns, default=None),
        "keeper_x": keeper_x,
        "keeper_y": keeper_y,
        "freeze_frame": pl.when(marked).then(pl.concat_list(*others, keeper).list.drop_nulls()),
        "partial_frame": pl.when(marked).then(True),
        "assisted": pl.coalesce(
            assist.is_in(PASSES), pl.when(pl.col("assist_player").is_not_null()).then(True)
        ),
        "assist_type": pl.when(assist.is_in(PASSES)).then(assist),
        "rebound": assist == "rebound",
    }
    return [column.cast(schema.SHOTS[name]).alias(name) for name, column in columns.items()]


def _player(x: pl.Expr, y: pl.Expr, teammate: bool, position: str | None) -> pl.Expr:
    return pl.struct(x=x, y=y, teammate=teammate, position=pl.lit(position, schema.POSITION))


def _identity_and_outcome(shots: pl.DataFrame) -> pl.DataFrame:
    """The shots are in order of time. A name is a different player in each team."""
    teams = {"player": "team", "assist_player": "team", "keeper": "opponent"}
    ids = {
        f"{role}_id": names.spelling(pl.col(team)) + "/" + pl.col(role).str.to_lowercase()
        for role, team in teams.items()
    }
    side = ("match_id", "team")
    seconds = 60 * pl.col("minute") + pl.col("second").fill_null(0)
    follows = (pl.col("assist") == "rebound") & seconds.diff().is_between(0, _SAME_MOVE_SECONDS)
    first = pl.when(~follows.fill_null(False)).then("at").forward_fill().over(side)
    _, end_y = _FROM_GOAL.in_metres(pl.lit(0), pl.col("goal_left_cm"))
    return shots.with_row_index("at").select(
        *("match_id", "team", *teams, "period", "minute", "second", "outcome", "source_row"),
        **ids,
        shot_id="id",
        move=first,
        end_x=pl.when(end_y.is_not_null()).then(PITCH_LENGTH),
        end_y=end_y,
        end_z=pl.col("goal_up_cm") / 100,
    )


def _matches(matches: pl.DataFrame, events: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """A match with nothing in it and no final score has yet to be logged, and is not a goalless draw."""
    own_goal = pl.col("entry") == "own_goal"
    goal = own_goal | pl.col("outcome").eq_missing("goal")
    record = pl.struct(
        (BY_NAME + pl.col("opponent")).alias("team_id"), "player", "period", "minute", "second"
    )
    totals = events.group_by("match_id").agg(
        own_goals=record.filter(own_goal),
        home_goals=(goal & (pl.col("at_home") != own_goal)).sum(),
        away_goals=(goal & (pl.col("at_home") == own_goal)).sum(),
    )
    matches = matches.join(totals, on="match_id", how="left", maintain_order="left")
    begun = matches["own_goals"].is_not_null() | matches["home_score"].is_not_null()
    reading.note("not_logged", (~begun).sum())
    matches = matches.filter(begun).with_columns(
        pl.col("date").str.to_date("%Y-%m-%d"),
        pl.col("own_goals").fill_null([]),
        provider=pl.lit("unknown"),
        home_known=True,
        whole=pl.col("logged").fill_null("both") == "both",
        whole_side=pl.when(pl.col("logged") != "both").then("logged"),
    )
    differs = (pl.col(f"{end}_score") != pl.col(f"{end}_goals").fill_null(0) for end in ("home", "away"))
    wrong = matches.filter("whole", pl.any_horizontal(differs)).select(pl.format("{} v {}", "home", "away"))
    reading.note("score_mismatch", wrong.height, matches=names.listing(wrong.to_series()))
    return matches
