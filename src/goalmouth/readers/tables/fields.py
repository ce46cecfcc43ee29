"""From a table's cells to typed columns under our names, still in the table's own units."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from string import digits

import polars as pl

from goalmouth.data import schema
from goalmouth.data.pitch import YARD
from goalmouth.errors import ReadError
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.freeze_frames import freeze_frames
from goalmouth.readers.tables.labels import facts_of, given_labels, marked_by
from goalmouth.readers.tables.layout import Layout, flagged, known, marked_penalty, optional
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.synonyms import LABELS, flag
from goalmouth.readers.tables.table import Column, header_key, key

_TYPES = schema.MATCHES | schema.SHOTS | {"added_time": pl.Int8()}
# These hold whichever column says them: a "foot" beside a header is the player's stronger one.
_OVERRIDING = {"body_part": "head", "shot_type": "penalty"}
# What people write after a name, or in place of one.
_OWN_GOAL = r"(?i)^\W*(own\W?goal|o\.?g\.?)\W*$|\s*[(\[]\s*(own\W?goal|o\.?\s?g\.?|csc)\s*[)\]]$"
_PENALTY = r"(?i)\s*[(\[]\s*(p|pk|pen\.?|penalty)\s*[)\]]$"
_NEVER_ZERO = (
    "assist_player",
    "freeze_frame",
    "location",
    "end_location",
    "keeper_location",
    "assist_location",
)


def read_fields(
    columns: dict[str, Column], layout: Layout, options: ReadOptions, reading: Reading
) -> pl.DataFrame:
    """Read the columns and use them up. Where two state the same fact, the earlier is believed."""
    vocabularies = LABELS | {name: LABELS.get(name, {}) | more for name, more in layout.labels.items()}

    headers = {name: column.cells.name for name, column in columns.items()}
    labelled = {
        each
        for name in columns
        if name.partition(" ")[0] in vocabularies
        for each in (key(name), header_key(headers[name]))
    }
    for unused in (name for name in options.labels if header_key(name) not in labelled):
        reading.note("unused_label", column=unused)

    def read(name: str, column: Column, judged: pl.Series | None = None) -> pl.DataFrame:
        name = name.partition(" ")[0]
        if name == "mark":
            return facts_of("description", column, flag(marked_by(column.cells.name) or {}, {}), {}, reading)
        if name not in vocabularies:
            never_zero = name in (*_NEVER_ZERO, *layout.never_zero)
            return _values(name, cells.without_fillers(column) if never_zero else column)
        given = given_labels(name, column.cells.name, vocabularies[name], options.labels)
        if name == "period" and set(cells.text(column).drop_nulls().unique()) == {"0", "1"}:
            given = {"0": {"period": 1}, "1": {"period": 2}} | given
        return facts_of(name, column, vocabularies[name], given, reading, judged)

    marks = [read(name, columns.pop(name)) for name in ("event", "is_shot") if name in columns]
    events = _first_stated(chain(*marks))
    if known(events, "not_a_shot"):
        # A pass has outcomes and places of its own, which are not ours to judge.
        shot = pl.when(~flagged(events, "not_a_shot")).then(pl.first())
        for name, column in columns.items():
            columns[name] = replace(column, cells=column.cells.to_frame().select(shot).to_series())
    # What a freeze frame says of the keeper, and an event of the shot, only fills gaps.
    order = sorted(columns, key=lambda name: (name != "second", name == "freeze_frame"))
    stated = {name: pl.DataFrame() if name == "outcome" else read(name, columns.pop(name)) for name in order}
    if "outcome" in stated:
        judged = _goals([*stated.values(), events]).get_column("is_goal", default=None)
        stated["outcome"] = read(
            "outcome", columns.pop("outcome"), None if judged is None else judged.is_not_null()
        )
    if reading.problems:
        unknown = (f"{each}." for each in reading.log if each.kind == "unknown_label")
        raise ReadError(f"{reading.origin.name}, {' Also '.join([*reading.problems, *unknown])}")
    scored = _goals([*stated.values(), events])
    # Numbered columns, such as "tag 1" and "tag 2", are one list. Which of them a label is in means nothing.
    lists: dict[str, str] = {}
    for name in [name for name in stated if name.startswith("description")]:
        if (first := lists.setdefault(header_key(headers[name]).rstrip(digits), name)) != name:
            stated[first] = _first_stated(chain(stated[first], stated.pop(name)))
    for name in (
        name for name in stated if layout.provider == "unknown" or name.startswith(("description", "mark "))
    ):
        stated[name] = _without_leaks(stated[name], scored, headers[name], reading)
    rows = _first_stated(chain(*stated.values(), events))
    if known(rows, "minute", "added_time"):
        rows = _with_added_time(rows)
    if known(rows, "header"):
        head, foot = (pl.lit(part, schema.BODY_PART) for part in ("head", "foot"))
        kicked = pl.coalesce(optional(rows, "body_part"), pl.when(~pl.col("header")).then(foot))
        rows = rows.with_columns(body_part=pl.when("header").then(head).otherwise(kicked))
    return _with_marked_names(rows) if known(rows, "player") else rows


def _goals(stated: list[pl.DataFrame]) -> pl.DataFrame:
    return _first_stated(facts for facts in chain(*stated) if facts.name == "is_goal")


def _first_stated(facts: Iterable[pl.Series]) -> pl.DataFrame:
    fields: dict[str, pl.Series] = {}
    for values in facts:
        earlier = fields.get(values.name)
        if earlier is not None and values.name in _OVERRIDING:
            earlier = values.zip_with(values.eq_missing(_OVERRIDING[values.name]), earlier)
        fields[values.name] = values if earlier is None else earlier.fill_null(values)
    return pl.DataFrame(fields)


def _without_leaks(facts: pl.DataFrame, scored: pl.DataFrame, header: str, reading: Reading) -> pl.DataFrame:
    """Leave out what a column says only of goals, as a "goal type" or an "assist" often does."""
    inputs = [
        name for name in facts.columns if name in (*schema.PRE_SHOT, "header") and name not in ("x", "y")
    ]
    if not inputs or not known(scored, "is_goal") or known(facts, "is_goal"):
        return facts
    goals = flagged(scored, "is_goal")
    # A penalty has the same xG whatever else is known.
    penalty = marked_penalty(facts)
    filled = (
        pl.col("assisted") if known(facts, "assisted") else pl.any_horizontal(pl.col(inputs).is_not_null())
    )
    stated = facts.select(filled.fill_null(False) & ~penalty).to_series()
    if worded := [name for name in ("shot_type", "play_pattern") if name in inputs]:
        # One label alone may give them away, as "kick off" does in a column of restarts.
        labels = (
            facts.select(*worded, goal=goals).filter(stated).group_by(worded).agg(pl.len(), pl.all("goal"))
        )
        stated &= goals | labels.filter("goal", pl.col("len") >= max(8, goals.sum() / 3)).is_empty()
    # To many people only a goal has an assist. For the rest, it takes more than chance.
    chance = float(goals.sum() / len(goals)) ** int(stated.sum())
    if (stated & ~goals).any() or chance >= (1 if known(facts, "assisted") else 0.02):
        return facts
    reading.note("stated_for_goals", stated.sum(), column=header)
    return facts.with_columns(pl.when(penalty).then(pl.col(inputs)))


def _with_added_time(rows: pl.DataFrame) -> pl.DataFrame:
    """45+3 is minute 48 of the first half, and so comes before minute 46 of the second."""
    minute = pl.col("minute")
    extra_time = pl.when(minute.max() > 105).then((minute > 90).cast(pl.Int8) + (minute > 105)).otherwise(0)
    period = pl.coalesce(optional(rows, "period"), 1 + (minute > 45) + extra_time).cast(pl.Int8)
    return rows.with_columns(minute + pl.col("added_time").fill_null(0), period=period)


def _with_marked_names(rows: pl.DataFrame) -> pl.DataFrame:
    """ "Own goal" is nobody's name, and "(pen)" no part of one."""
    if not rows["player"].unique().str.contains(f"{_OWN_GOAL}|{_PENALTY}").any():
        return rows
    player = pl.col("player")
    penalty = pl.when(player.str.contains(_PENALTY)).then(pl.lit("penalty", schema.SHOT_TYPE))
    return rows.with_columns(
        player.str.replace(_OWN_GOAL, "").str.replace(_PENALTY, "").replace("", None),
        own_goal=flagged(rows, "own_goal") | player.str.contains(_OWN_GOAL).fill_null(False),
        shot_type=pl.coalesce(penalty, optional(rows, "shot_type").cast(schema.SHOT_TYPE)),
    )


def _values(name: str, column: Column) -> pl.DataFrame:
    if name == "freeze_frame":
        return freeze_frames(column)
    if name == "minute":
        return cells.clock(column)
    if name.startswith("distance"):
        return cells.length(column, YARD if name == "distance_yards" else None)
    if name.endswith("location"):
        place = cells.point(column).rename(lambda axis: name.replace("location", axis))
        return place.select(axis for axis in place.columns if axis in schema.SHOTS)
    dtype = _TYPES.get(name)
    if name == "date" or dtype is None:
        values = cells.text(column)
    elif name == "move":
        ids = cells.identifier(column)
        numbers = ids.cast(dtype, strict=False)
        values = numbers if numbers.null_count() == ids.null_count() else ids.rank("dense").cast(dtype)
    elif name.endswith("_id") or name == "season":
        values = cells.identifier(column)
    elif name.endswith("xg"):
        values = cells.probability(column)
    elif name.rpartition("_")[2] in ("x", "y", "z"):
        values = cells.coordinate(column)
    elif dtype.is_integer():
        values = cells.whole_number(column, dtype)
    else:
        values = cells.number(column) if dtype.is_float() else cells.name(column)
    return values.to_frame(name)
