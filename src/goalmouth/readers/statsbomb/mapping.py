"""A frame of StatsBomb's events, from a file or from a flat table, as actions and line-up changes.

It has the columns of `extract.FIELDS`, with ids and names for people, and ``event_id``, ``match_id`` and
``key_pass_id``.
"""

import polars as pl

from goalmouth.data import schema
from goalmouth.data.line_ups import CHANGES
from goalmouth.data.pitch import STATSBOMB
from goalmouth.readers.decoding import in_metres
from goalmouth.readers.statsbomb import vocabulary as sb

_TYPE = pl.col("type")
_CHANGE = CHANGES["change"]


def decode(column: str, codes: sb.Codes, dtype: pl.DataType) -> pl.Expr:
    """Our word for each of StatsBomb's ids, or null."""
    words = pl.Series([codes.get(key, (None, None))[1] for key in range(max(codes) + 2)], dtype=dtype)
    return pl.lit(words).gather(pl.col(column).clip(0, max(codes) + 1)).alias(column)


def actions_of(events: pl.DataFrame) -> pl.DataFrame:
    is_shot, is_pass = _TYPE == sb.SHOT, _TYPE == sb.PASS
    through_ball = pl.col("through_ball") | (pl.col("technique") == sb.THROUGH_BALL)
    kind = pl.coalesce(
        pl.when(~is_shot).then(decode("subtype", sb.SUBTYPES, schema.ACTION_TYPE)),
        pl.when("cross").then(pl.lit("cross", schema.ACTION_TYPE)),
        decode("type", sb.ACTIONS, schema.ACTION_TYPE),
    )
    failed = pl.col("kind").is_in(["dispossessed", "bad_touch", "foul"]) | pl.col("recovery_failure")
    results = {"own_goal": _TYPE == sb.OWN_GOAL, "fail": failed | (is_shot & (pl.col("outcome") != sb.GOAL))}
    has_end = is_shot | is_pass | (pl.col("kind") == "carry")
    # The loser of an aerial duel never touched the ball. The winner's header is a pass, shot or clearance.
    on_the_ball = pl.col("kind").is_not_null() & ((_TYPE != sb.DUEL) | (pl.col("subtype") != sb.AERIAL_LOST))
    actions = (
        events.lazy()
        .with_columns(kind=kind)
        .filter(on_the_ball)
        .with_columns(
            pl.when(has_end).then(pl.col("end_x", "end_y")),
            pl.when(is_pass).then(pl.col("cut_back")),
            provider=pl.lit("statsbomb"),
            type="kind",
            second=pl.col("second") + (pl.col("time_seconds") % 1).round(6),
            result=pl.coalesce(
                schema.first_that_fits(results, schema.RESULT),
                decode("outcome", sb.RESULTS, schema.RESULT).fill_null("success"),
            ),
            body_part=pl.when(is_shot | is_pass | (pl.col("kind") == "clearance")).then(
                decode("body_part", sb.BODY_PARTS, schema.BODY_PART)
            ),
            play_pattern=decode("play_pattern", sb.PLAY_PATTERNS, schema.PLAY_PATTERN),
            shot_type=pl.when(is_shot).then(decode("subtype", sb.SHOT_TYPES, schema.SHOT_TYPE)),
            pass_height=pl.when(is_pass).then(decode("height", sb.PASS_HEIGHTS, schema.PASS_HEIGHT)),
            pass_technique=pl.when(is_pass & through_ball)
            .then(pl.lit("through_ball", schema.PASS_TECHNIQUE))
            .when(is_pass)
            .then(decode("technique", sb.PASS_TECHNIQUES, schema.PASS_TECHNIQUE).fill_null("normal")),
            through_ball=pl.when(is_pass).then(through_ball),
        )
        .select(*schema.ACTIONS, pl.selectors.by_name("source_row", require_all=False))
    )
    return in_metres(actions.collect(engine="in-memory"), STATSBOMB)


def changes_of(events: pl.DataFrame) -> pl.DataFrame:
    """Each event is a sign of play, and may put a player on, in goal, elsewhere or off, in that order."""
    events = events.filter(_TYPE.is_in([sb.SHOT, sb.FOUL, *sb.LINE_UP_EVENTS]))
    listed, substituted = _TYPE.is_in([sb.STARTING_XI, sb.TACTICAL_SHIFT]), _TYPE == sb.SUBSTITUTION
    position = decode("position", sb.POSITIONS, schema.LINE_UP_POSITION)
    rows = events.lazy().with_row_index("event").with_columns(position, replaces=pl.lit(None, schema.TEXT))
    entering = {"player_id": "replacement_id", "player": "replacement", "replaces": "player_id"}
    parts = {
        "play": rows.with_columns(pl.when(False).then(pl.col("player_id", "player"))),
        "whistle": rows.filter(_TYPE == sb.HALF_END),
        "on": pl.concat(
            [rows.filter(type=sb.STARTING_XI), rows.filter(substituted).with_columns(**entering)]
        ),
        "in_goal": rows.filter(listed, position="keeper"),
        "moves": rows.filter(type=sb.TACTICAL_SHIFT),
        "off": rows.filter(substituted | pl.col("leaves")),
    }
    changes = pl.concat(part.with_columns(change=pl.lit(name, _CHANGE)) for name, part in parts.items())
    return changes.sort("event", maintain_order=True).select(*CHANGES).collect(engine="in-memory")
