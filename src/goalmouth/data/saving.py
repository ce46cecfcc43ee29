"""Goalmouth's own shot table: a dataset as one row per shot, which reads back as the same dataset."""

import base64
import io

import polars as pl

from goalmouth.data import schema
from goalmouth.data.assembly import BY_NAME
from goalmouth.data.dataset import Dataset

FORMAT_VERSION = 1
# Parquet metadata: the version, the number of shots, and each of these frames as Parquet in base 64.
VERSION_KEY, SHOTS_KEY = "goalmouth.format_version", "goalmouth.shots"
ATTACHED = {name: columns for name, columns in schema.FRAMES.items() if name != "shots"}
# Arrow refuses a file with over 100 MB in one value, so a larger frame is attached in pieces.
_PIECE_ROWS = 200_000

FIRST_COLUMNS = (
    *("match_id", "shot_id", "team", "player", "period", "minute", "x", "y", "body_part", "shot_type"),
    *("is_goal", "xg", "provider_xg", "detail", "post_shot_xg", "provider"),
)
# What ``--keep-columns`` adds to a user's own table. The first marks the xG as Goalmouth's.
ADDED_COLUMNS = ("xg_model", "xg_post_shot", "xg")
# `match_shots` shows up a table from which someone has since removed rows.
MATCH_COLUMNS: schema.Columns = {
    name: dtype for name, dtype in schema.MATCHES.items() if name not in schema.SHOTS
} | {"match_shots": pl.UInt32()}


def shot_table(data: Dataset) -> pl.LazyFrame:
    """`FIRST_COLUMNS`, then every other column of the shots and their matches that holds anything."""
    shots = data.shots.drop("source_row")
    unscored = [pl.lit(None, dtype).alias(name) for name, dtype in schema.SCORES.items() if name not in shots]
    rest = [column.name for column in _informative(shots) if column.name not in FIRST_COLUMNS]
    table = shots.lazy().with_columns(unscored).select(*FIRST_COLUMNS, *rest)
    if data.matches.height:
        sizes = shots.lazy().group_by(schema.MATCH_KEY).len("match_shots").collect(engine="streaming")
        matches = data.matches.join(sizes, on=schema.MATCH_KEY)
        matches = matches.select(*schema.MATCH_KEY, *_informative(matches.select(*MATCH_COLUMNS)))
        table = table.join(matches.lazy(), on=schema.MATCH_KEY, how="left", maintain_order="left")
    return table.with_columns(model=pl.lit(data.model)) if data.model else table


def with_model_named(table: pl.DataFrame, data: Dataset) -> pl.DataFrame:
    """All the `ADDED_COLUMNS` that hold anything, for a user's table that has the ``xg`` of these shots."""
    post_shot = pl.Series("xg_post_shot", dtype=schema.NUMBER).clear(table.height)
    post_shot = post_shot.scatter(data.shots["source_row"], data.shots["post_shot_xg"])
    model = pl.when(pl.col("xg").is_not_null()).then(pl.lit(data.model, schema.TEXT)).alias("xg_model")
    return table.select(pl.exclude("xg"), model, *_filled(post_shot.to_frame()), "xg")


def attachment_key(frame: str, piece: int) -> str:
    return f"goalmouth.{frame}.{piece}" if piece else f"goalmouth.{frame}"


def metadata(data: Dataset) -> dict[str, str]:
    """What a Parquet file holds beside the shot table."""
    attached = {
        attachment_key(name, piece): _packed(rows)
        for name in ATTACHED
        for piece, rows in enumerate([*data.frames[name].iter_slices(_PIECE_ROWS)] or [data.frames[name]])
    }
    return {VERSION_KEY: str(FORMAT_VERSION), SHOTS_KEY: str(len(data))} | attached


def _filled(frame: pl.DataFrame) -> list[pl.Series]:
    return [column for column in frame if column.null_count() < frame.height]


def _informative(frame: pl.DataFrame) -> list[pl.Series]:
    """The filled columns, less ids that were made from the names beside them and will be again."""

    def made_up(column: pl.Series) -> bool:
        name = column.name.removesuffix("_id")
        if name == column.name or name not in frame or not column.str.starts_with(BY_NAME).all():
            return False
        return column.str.strip_prefix(BY_NAME).equals(frame[name])

    return [column for column in _filled(frame) if not made_up(column)]


def _packed(frame: pl.DataFrame) -> str:
    buffer = io.BytesIO()
    pl.DataFrame(_filled(frame)).write_parquet(buffer)
    return base64.b64encode(buffer.getbuffer()).decode()
