"""From the rows that an event reader extracts to frames in metres."""

import msgspec
import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH, Pitch
from goalmouth.errors import ReadError
from goalmouth.readers.clock import Row

OVERSHOOT_METRES = 3.0


def frame_of(rows: list[Row], columns: schema.Columns) -> pl.DataFrame:
    """Polars builds nested columns many times as fast from JSON as from Python objects."""
    return frame_of_lines(msgspec.json.Encoder(enc_hook=str).encode_lines(rows), columns)


def frame_of_lines(lines: bytes, columns: schema.Columns) -> pl.DataFrame:
    try:
        return pl.read_ndjson(lines, schema=columns) if lines else pl.DataFrame(schema=columns)
    except (pl.exceptions.ComputeError, pl.exceptions.InvalidOperationError) as error:
        raise ReadError(f"An events file holds an impossible value: {str(error).splitlines()[0]}") from error


def in_metres(rows: pl.DataFrame, pitch: Pitch) -> pl.DataFrame:
    """Convert every column that is a position on the pitch."""
    convert = {"x": pitch.x_to_metres, "y": pitch.y_to_metres}
    axes = {name: name.rpartition("_")[2] for name in rows.columns}
    return rows.with_columns(
        convert[axis](pl.col(name)).alias(name) for name, axis in axes.items() if axis in convert
    )


def on_the_pitch(shots: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Move shots from just off the pitch onto it, with a notice; refuse those that are far off."""
    inside = shots.with_columns(pl.col("x").clip(0, PITCH_LENGTH), pl.col("y").clip(0, PITCH_WIDTH))
    overshoot = (inside["x"] - shots["x"]).abs() + (inside["y"] - shots["y"]).abs()
    if (overshoot > OVERSHOOT_METRES).any():
        far = shots.filter(overshoot > OVERSHOOT_METRES).row(0, named=True)
        raise ReadError(f"Match {far['match_id']}: shot {far['shot_id']} is far off the pitch.")
    moved = int((overshoot > 0).sum())
    return inside, [f"Moved {names.counted(moved, 'shot')} from just off the pitch onto it."] if moved else []
