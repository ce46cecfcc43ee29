"""Wyscout v2 events as a table, with each event's tags as a list in one cell."""

import polars as pl

from goalmouth.data import pitch, schema
from goalmouth.readers.clock import PERIOD_STARTS
from goalmouth.readers.tables.layout import Layout, first_that_fits, known, optional
from goalmouth.readers.tables.synonyms import Labels, means
from goalmouth.readers.wyscout import vocabulary as wy

_SUB_EVENTS: Labels = (
    {str(code): {"shot_type": kind} for code, kind in wy.SHOT_TYPES.items()}
    | means("shot", shot_type="open_play")
    | means("free kick shot", shot_type="free_kick")
    | means("penalty", shot_type="penalty")
    | means(f"{wy.CORNER}, corner", shot_type="corner")
    | {"*": {}}
)
# So many matches cannot all have gone without a penalty or a direct free kick.
_MANY_MATCHES = 10


def _prepare(rows: pl.DataFrame) -> pl.DataFrame:
    tags = pl.col("tags").fill_null("").str.extract_all(r"\b[0-9]{3,4}\b").cast(pl.List(pl.Int16))
    rows = rows.with_columns(tags, optional(rows, "shot_type").cast(schema.SHOT_TYPE))

    def has(*any_of: int) -> pl.Expr:
        return pl.any_horizontal(pl.col("tags").list.contains(tag) for tag in any_of)

    kind = pl.col("shot_type")
    rows = rows.with_columns(
        is_goal=has(wy.GOAL),
        own_goal=has(wy.OWN_GOAL),
        for_listed_team=False,
        not_a_shot=(kind.is_null() | ((kind == "corner") & ~has(wy.GOAL))) & ~has(wy.OWN_GOAL),
        outcome=first_that_fits({word: has(*signs) for word, signs in wy.OUTCOMES.items()}, schema.OUTCOME),
        body_part=first_that_fits({word: has(tag) for tag, word in wy.BODY_PARTS.items()}, schema.BODY_PART),
        play_pattern=first_that_fits({"counter": has(wy.COUNTER)}, schema.PLAY_PATTERN),
    )
    if known(rows, "seconds", "period"):
        seconds = pl.col("seconds").str.replace(",", ".").cast(pl.Float64, strict=False).round(3)
        minute = pl.col("period").replace_strict(PERIOD_STARTS, default=None) + seconds // 60
        rows = rows.with_columns(minute=minute.cast(pl.Int16, strict=False), second=(seconds % 60).round(3))
    if known(rows, "player_id"):
        rows = rows.with_columns(pl.col("player_id").replace("0", None))
    if known(rows, "match_id") and rows["match_id"].n_unique() > _MANY_MATCHES:
        rows = rows.with_columns(whole=pl.when(~kind.is_in(["penalty", "free_kick"]).any()).then(False))
    return rows


LAYOUT = Layout(
    "wyscout",
    "Wyscout",
    signs=(
        "tags subEventId",
        "tags subEventName",
        "tags subtype_id",
        "tag_id subtype_id",
        "tag_id subtype_name",
    ),
    pitch=pitch.WYSCOUT,
    headers={
        "location": "positions",
        "tags": "tags tag_id",
        "sub_event": "subEventId subtype_id subEventName subtype_name",
        "shot_id": "id original_event_id",
        "seconds": "eventSec",
        "event": "",
        # A shot's second position is a placeholder.
        "end_x": "",
        "end_y": "",
    },
    labels={"sub_event": _SUB_EVENTS},
    prepare=_prepare,
)
