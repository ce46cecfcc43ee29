"""Goalmouth's own shot tables, read back exactly (see `goalmouth.data.saving`)."""

import base64
from dataclasses import replace
from itertools import count, takewhile

import polars as pl

from goalmouth.data import saving, schema
from goalmouth.data.assembly import assemble
from goalmouth.data.dataset import Dataset
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.errors import ReadError
from goalmouth.readers.tables import cells
from goalmouth.readers.tables.dates import dates
from goalmouth.readers.tables.layout import known, optional
from goalmouth.readers.tables.rows import data_columns
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.table import Column, Table

COLUMNS = schema.SHOTS | schema.SCORES | saving.MATCH_COLUMNS | {"model": schema.TEXT}
_SIGNS = {"provider", "match_id", "shot_id", "x", "y", "is_goal", "provider_xg"}
_FLAGS = {"true": True, "false": False, "1": True, "0": False}


def is_ours(table: Table) -> bool:
    version = table.metadata.get(saving.VERSION_KEY, "1")
    if version not in map(str, range(1, saving.FORMAT_VERSION + 1)):
        raise ReadError(
            f"{table.origin.name}: has format version {version[:20]!r}, and this Goalmouth reads up to "
            f"version {saving.FORMAT_VERSION}. Upgrade Goalmouth to read it."
        )
    return _SIGNS.issubset(table.headers)


def is_part_of_ours(table: Table) -> bool:
    """Whether a frame could be some of the columns of a `Dataset`'s shots."""
    named = {"provider", "is_goal"} <= set(table.columns.columns)
    return named and table.columns["provider"].cast(pl.String).is_in(list(schema.CREDITS)).all()


def read_saved(table: Table, reading: Reading, *, needs_places: bool = True) -> Reading:
    own = pl.DataFrame(
        cells.typed(each) for each in table.columns if each.name not in COLUMNS and each.name.strip()
    )
    if not table.columns.height and table.metadata.get(saving.SHOTS_KEY) == "0":
        reading.data = Dataset.of(
            {"shots": reading.data.shots} | {name: _unpacked(table, name) for name in saving.ATTACHED}
        )
        return reading
    headers = {name: name for name in table.headers if name in COLUMNS and name != "source_row"}
    columns, source_row = data_columns(table, headers, reading)
    rows = pl.DataFrame({name: _exactly(column, COLUMNS[name]) for name, column in columns.items()})
    _check(rows, columns, needs_places)
    intact = table.metadata.get(saving.SHOTS_KEY) == str(rows.height)
    names = [name for name in saving.ATTACHED if intact and saving.attachment_key(name, 0) in table.metadata]
    attached = {name: _unpacked(table, name) for name in names}
    data = assemble(
        rows.with_columns(source_row=source_row),
        attached["matches"] if "matches" in attached else _matches(rows),
        attached.get("appearances"),
        attached.get("actions"),
    )
    reading.data = replace(
        data,
        shoot_outs=attached.get("shoot_outs", data.shoot_outs),
        three_sixty=attached.get("three_sixty", data.three_sixty),
    )
    if known(rows, "xg") and not rows["xg"].has_nulls():
        in_play = rows.filter(
            optional(rows, "period").ne_missing(schema.SHOOT_OUT_PERIOD) | optional(rows, "x").is_null()
        )
        shots = data.shots.with_columns(schema.conform(in_play, schema.SCORES))
        model = rows["model"][0] if known(rows, "model") and rows["model"].n_unique() == 1 else None
        reading.data = replace(reading.data, shots=shots, model=model)
    reading.keep(own)
    found = data.shots["flank_unknown"].any()
    reading.note("flanks_unknown", found, system="that were found for them")
    reading.note("distance_only", data.shots["distance"].count(), header="distance", unit="metres")
    reading.note("own_goal", data.matches["own_goals"].list.len().sum())
    return reading


def earlier_scores(table: Table) -> pl.DataFrame:
    """Take out of a user's own table the columns that ``--keep-columns`` added to it."""
    if not known(table.columns, "xg", "xg_model"):
        return pl.DataFrame()
    added = [name for name in saving.ADDED_COLUMNS if name in table.columns]
    rows = pl.int_range(table.columns.height, eager=True)
    columns = (Column(table.origin, table.columns.drop_in_place(name), rows) for name in added)
    table.headers = [header for header in table.headers if header not in added]
    return pl.DataFrame(
        cells.text(each) if each.cells.name == "xg_model" else cells.probability(each) for each in columns
    )


def with_earlier_scores(data: Dataset) -> Dataset:
    """Shots that carry `earlier_scores` as scored ones, unless some were added since."""
    if not known(data.shots, "xg", "xg_model"):
        return data
    shots, models = data.shots.drop(saving.ADDED_COLUMNS, strict=False), data.shots["xg_model"].unique()
    if data.shots["xg"].has_nulls():
        return replace(data, shots=shots)
    scores = schema.conform(data.shots.rename({"xg_post_shot": "post_shot_xg"}, strict=False), schema.SCORES)
    return replace(data, shots=shots.hstack(scores), model=models[0] if len(models) == 1 else None)


def _exactly(column: Column, dtype: pl.DataType) -> pl.Series:
    """Our own text needs no tidying: a player may really be called "NA"."""
    if column.cells.dtype == dtype and not dtype.is_float():
        return column.cells
    if dtype.is_numeric():
        return cells.number(column) if dtype.is_float() else cells.whole_number(column, dtype)
    written = cells.text(column)
    if dtype == schema.TEXT:
        return cells.identifier(column) if column.cells.dtype.is_float() else written
    if dtype == schema.FLAG:
        values = written.str.to_lowercase().replace_strict(_FLAGS, default=None, return_dtype=dtype)
    elif dtype == pl.Date:
        found = dates(written)
        values = written.str.to_date("%Y-%m-%d", strict=False) if found is None else found
    elif isinstance(dtype, pl.List):
        values = _from_json(column, written, dtype)
    else:
        values = written.cast(dtype, strict=False)
    column.refuse(
        values.is_null() & written.is_not_null(), "is not a value that Goalmouth writes. Correct it."
    )
    return values


def _from_json(column: Column, written: pl.Series, dtype: pl.List) -> pl.Series:
    assert isinstance(dtype.inner, pl.Struct)
    as_json = {
        name: schema.TEXT if each == pl.Enum else each for name, each in dtype.inner.to_schema().items()
    }
    record = r'\{(?:[^{}\[\]"]|"(?:[^"\\]|\\.)*")*\}'
    problem = "is not the JSON list that Goalmouth wrote. Restore or empty it."
    column.refuse(~written.str.contains(rf"^\[\s*(?:{record}\s*,?\s*)*\]$"), problem)
    try:
        return written.str.json_decode(pl.List(pl.Struct(as_json))).cast(dtype)
    except pl.exceptions.PolarsError as error:
        raise ReadError(f"{column.origin.name}: a cell in column '{column.cells.name}' {problem}") from error


def _check(rows: pl.DataFrame, columns: dict[str, Column], needs_places: bool) -> None:
    x, y, distance, xg = (
        optional(rows, name).is_not_null() for name in ("x", "y", "distance", "provider_xg")
    )
    needed = x | y | (~distance & ~xg & needs_places)
    for name, top in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH)):
        if name in rows:
            outside = rows.select(~pl.col(name).is_between(0, top).fill_null(False) & needed).to_series()
            columns[name].refuse(
                outside, f"is not on the pitch, which runs from 0 to {top:g} m in this table."
            )
    for name in ("xg", "provider_xg", "post_shot_xg"):
        if known(rows, name):
            cells.probability(columns[name])
    columns["provider"].refuse(
        rows["provider"].is_null(), "is no provider. Write 'unknown' if there is none."
    )
    if known(rows, "freeze_frame"):
        crowded = rows["freeze_frame"].list.len() > schema.MAX_FRAME_PLAYERS
        problem = f"is over the limit of {schema.MAX_FRAME_PLAYERS} players in a freeze frame."
        columns["freeze_frame"].refuse(crowded, problem)


def _matches(rows: pl.DataFrame) -> pl.DataFrame | None:
    if not known(rows, "match_shots"):
        return None
    facts = [
        name for name in (*schema.MATCHES, "match_shots") if name in rows and name not in schema.MATCH_KEY
    ]
    matches = (
        rows.select(*schema.MATCH_KEY, *facts)
        .drop_nulls("match_id")
        .group_by(schema.MATCH_KEY, maintain_order=True)
        .agg(pl.all().first(), pl.len())
    )
    cut = pl.col("len") < pl.col("match_shots")
    return matches.with_columns(
        whole=pl.when(cut).then(False).otherwise(optional(matches, "whole")),
        whole_side=pl.when(~cut).then(optional(matches, "whole_side")),
    )


def _unpacked(table: Table, name: str) -> pl.DataFrame:
    try:
        keys = takewhile(
            table.metadata.__contains__, (saving.attachment_key(name, piece) for piece in count())
        )
        pieces = (pl.read_parquet(base64.b64decode(table.metadata[key])) for key in keys)
        return pl.concat(schema.conform(piece, saving.ATTACHED[name]) for piece in (None, *pieces))
    except (ValueError, OSError, pl.exceptions.PolarsError) as error:
        raise ReadError(
            f"{table.origin.name}: its record of {name} is damaged. Write the file again."
        ) from error
