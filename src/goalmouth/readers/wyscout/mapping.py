"""Wyscout v2's events as actions, and its line-ups as changes."""

from collections.abc import Iterator, Mapping, Sequence
from math import nan
from operator import attrgetter

import polars as pl

from goalmouth.data import schema
from goalmouth.data.clock import PERIOD_STARTS
from goalmouth.data.pitch import WYSCOUT
from goalmouth.readers.decoding import Row, in_metres, match_clock
from goalmouth.readers.wyscout import vocabulary as wy
from goalmouth.readers.wyscout.structs import Event, Point, Side

_COPIED = ("id", "match_id", "match_period", "event_sec", "event_id", "team_id", "player_id")
_NOWHERE = Point(nan, nan)
_KIND, _SUB = pl.col("event_id"), pl.col("sub_event_id")


def has(*any_of: int) -> pl.Expr:
    """Whether the bits in a column called ``tags`` include any of some tags."""
    return (pl.col("tags") & sum(wy.TAG_BITS[tag] for tag in any_of)) != 0


def outcome() -> pl.Expr:
    return schema.first_that_fits({word: has(*tags) for word, tags in wy.OUTCOMES.items()}, schema.OUTCOME)


def body_part() -> pl.Expr:
    return schema.first_that_fits({word: has(tag) for tag, word in wy.BODY_PARTS.items()}, schema.BODY_PART)


def _meaning(code: pl.Expr, words: Mapping[int, str], dtype: pl.DataType) -> pl.Expr:
    return code.replace_strict(words, default=None, return_dtype=dtype)


def _point(prefix: str, known: pl.Expr) -> list[pl.Expr]:
    """The corners (0, 0) and (100, 100) are placeholders, except where a corner is taken or a shot struck."""
    x, y = pl.col(f"{prefix}x"), pl.col(f"{prefix}y")
    real = known & (
        (x != y) | ~x.is_in([0.0, 100.0]) | (pl.col("type").is_in(["corner", "shot"]) & (not prefix))
    )
    # Penalties are sometimes recorded at the wrong end.
    turned = (_SUB == wy.PENALTY) & (x < 50)
    return [pl.when(real).then(pl.when(~turned).then(axis).otherwise(100 - axis)) for axis in (x, y)]


def _table(events: Sequence[Event]) -> pl.DataFrame:
    columns = {name: list(map(attrgetter(name), events)) for name in _COPIED}
    for which, prefix in enumerate(("", "end_")):
        points = [event.positions[which] if len(event.positions) > which else _NOWHERE for event in events]
        columns |= {prefix + axis: list(map(attrgetter(axis), points)) for axis in "xy"}
    columns["sub_event_id"] = [event.sub_event_id or 0 for event in events]
    columns["tags"] = [sum({wy.TAG_BITS.get(tag.id, 0) for tag in event.tags}) for event in events]
    types = dict.fromkeys(columns, pl.Int64) | dict.fromkeys(
        ("event_sec", "x", "y", "end_x", "end_y"), pl.Float64
    )
    return pl.DataFrame(columns, types | {"match_period": pl.String}, strict=False).fill_nan(None)


def actions_of(events: Sequence[Event]) -> pl.DataFrame:
    """Tags added once the outcome is known, such as "assist" and "opportunity", are never read.

    That of an accurate pass reaches only ``result``, on which no context of a Wyscout shot depends.
    """
    kind = pl.col("type")
    types = {
        "shot": _SUB.is_in(list(wy.SHOT_TYPES)) | (has(wy.GOAL) & (_KIND != wy.SAVE)),
        "take_on": (_SUB == wy.ATTACKING_DUEL) & has(wy.WON),
        "interception": _SUB.is_in([wy.ACCELERATION, wy.TOUCH]) & has(wy.INTERCEPTION),
    }
    types["shot"] &= ~has(wy.OWN_GOAL)
    is_shot, is_pass, dead_ball = kind == "shot", kind.is_in(schema.PASSES), _KIND == wy.DEAD_BALL
    results = {
        "own_goal": has(wy.OWN_GOAL),
        "success": pl.when(is_shot).then(has(wy.GOAL)).otherwise(has(wy.ACCURATE)),
        "fail": is_shot | has(wy.INACCURATE) | (kind == "foul"),
    }
    heights = {
        "high": _SUB.is_in([wy.HIGH_PASS, wy.LAUNCH]) | has(wy.HIGH),
        "low": _SUB.is_in([wy.CROSS, wy.HEAD_PASS, wy.CORNER, wy.THROW_IN]),
        "ground": is_pass,
    }
    unstated_part = _meaning(_SUB, wy.PASS_BODY_PARTS, schema.BODY_PART).fill_null("foot")
    period = pl.col("match_period").replace_strict(wy.PERIODS, return_dtype=pl.Int8)
    actions = (
        _table(events)
        .with_columns(
            type=pl.coalesce(
                schema.first_that_fits(types, schema.ACTION_TYPE),
                _meaning(_SUB, wy.SUB_EVENTS, schema.ACTION_TYPE),
                _meaning(_KIND, wy.EVENTS, schema.ACTION_TYPE),
            )
        )
        .select(
            "type",
            *match_clock(period, pl.col("event_sec")),
            # Saves and goal kicks start at placeholders, and only a pass or a run has a real end.
            *_point("", (_KIND != wy.SAVE) & (_SUB != wy.GOAL_KICK)),
            *_point("end_", is_pass | (kind == "carry")),
            provider=pl.lit("wyscout"),
            match_id=pl.col("match_id").cast(pl.String),
            event_id=pl.col("id").cast(pl.String),
            period=period,
            time_seconds="event_sec",
            team_id=pl.col("team_id").cast(pl.String),
            player_id=pl.col("player_id").replace(0, None).cast(pl.String),
            result=schema.first_that_fits(results, schema.RESULT),
            body_part=pl.coalesce(body_part(), pl.when(is_pass | dead_ball).then(unstated_part)),
            play_pattern=schema.first_that_fits(
                {"counter": has(wy.COUNTER) & ~dead_ball}, schema.PLAY_PATTERN
            ),
            shot_type=pl.when(is_shot).then(
                _meaning(_SUB, wy.SHOT_TYPES | wy.SCORED_SET_PIECES, schema.SHOT_TYPE).fill_null("open_play")
            ),
            pass_height=pl.when(is_pass).then(schema.first_that_fits(heights, schema.PASS_HEIGHT)),
            through_ball=pl.when(is_pass).then((_SUB == wy.SMART_PASS) | has(wy.THROUGH)),
            outcome=pl.when(is_shot).then(outcome()),
        )
    )
    return in_metres(actions, WYSCOUT)


def changes_of(side: Side, periods: int, positions: Mapping[str, str | None]) -> Iterator[Row]:
    """Changes are known to the minute, and are taken to come as that minute begins."""
    if side.formation is None:
        return

    def change(kind: str, player: int, minute: int = 0, replaces: int | None = None) -> Iterator[Row]:
        period = max(each for each in range(1, periods + 1) if each == 1 or PERIOD_STARTS[each] < minute)
        row: Row = {"period": period, "time_seconds": max(minute - 1 - PERIOD_STARTS[period], 0) * 60.0}
        row |= {
            "team_id": str(side.team_id),
            "player_id": str(player),
            "replaces": replaces and str(replaces),
        }
        role = positions.get(str(player))
        if player:
            yield row | {"change": kind, "position": role and wy.LINE_UP_POSITIONS.get(role, role)}
        if kind == "on" and role == "keeper":
            yield row | {"change": "in_goal"}

    for starter in side.formation.lineup:
        yield from change("on", starter.player_id)
    for swap in side.formation.substitutions if isinstance(side.formation.substitutions, list) else []:
        yield from change("on", swap.player_in, swap.minute, swap.player_out)
        yield from change("off", swap.player_out, swap.minute)
    for listed in (*side.formation.lineup, *side.formation.bench):
        if str(listed.red_cards).isdecimal() and int(listed.red_cards):
            yield from change("off", listed.player_id, int(listed.red_cards))
