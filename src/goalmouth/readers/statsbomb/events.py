"""StatsBomb events files as a `Dataset`."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.assembly import assemble
from goalmouth.data.dataset import Dataset
from goalmouth.data.pitch import STATSBOMB, YARD
from goalmouth.errors import ReadError
from goalmouth.readers.rows import frame_of_lines, in_metres, on_the_pitch
from goalmouth.readers.skipping import skippable
from goalmouth.readers.statsbomb import vocabulary
from goalmouth.readers.statsbomb.extract import Extract
from goalmouth.readers.statsbomb.workers import extract_all

_CODED = {
    "outcome": vocabulary.OUTCOMES,
    "shot_type": vocabulary.SHOT_TYPES,
    "body_part": vocabulary.BODY_PARTS,
    "technique": vocabulary.TECHNIQUES,
    "play_pattern": vocabulary.PLAY_PATTERNS,
    "position": vocabulary.POSITIONS,
    "assist_height": vocabulary.PASS_HEIGHTS,
    "assist_body_part": vocabulary.BODY_PARTS,
}
_LISTS = {"freeze_frame": schema.FRAME_PLAYER, "build_up": schema.BUILD_UP_PASS}
_EXTRACTED: schema.Columns = (
    {name: schema.TEXT if isinstance(dtype, pl.Enum) else dtype for name, dtype in schema.SHOTS.items()}
    | dict.fromkeys(_CODED, pl.Int64())
    | dict.fromkeys(_LISTS, pl.UInt32())
    | {"seconds_since_shot": schema.NUMBER}
)
_FROM_EVENTS = ["match_id", "home_id", "home", "away_id", "away", "own_goals", "whole"]
_PROVIDER = pl.lit("statsbomb").alias("provider")


def read_events(
    paths: Sequence[Path], fixtures: pl.DataFrame, *, skip_broken: bool = False, notices: Iterable[str] = ()
) -> Dataset:
    """Read files with different match ids. ``fixtures`` holds whatever a match list says about them."""
    return from_extracts(paths, extract_all(paths), fixtures, skip_broken=skip_broken, notices=notices)


def from_extracts(
    paths: Sequence[Path],
    extracts: list[Extract],
    fixtures: pl.DataFrame,
    *,
    skip_broken: bool = False,
    notices: Iterable[str] = (),
) -> Dataset:
    """As `read_events`, for files that are already boiled down."""
    extracts, left_out = _usable(paths, extracts, skip_broken)
    shots = _rows((each.shots for each in extracts), _EXTRACTED)
    # These are many small Polars steps, each too short to keep more than one core busy.
    with ThreadPoolExecutor(1) as pool:
        doubles = (b"".join(getattr(each, name) for each in extracts) for name in _LISTS)
        lists = pool.map(_lists, shots.select(*_LISTS), doubles)
        unknown = _unknown_codes(shots)
        shots, clipped = on_the_pitch(_in_our_terms(shots))
        played = _rows(
            (each.match for each in extracts), {name: schema.MATCHES[name] for name in _FROM_EVENTS}
        )
        appearances = _rows((each.appearances for each in extracts), schema.APPEARANCES).with_columns(
            _PROVIDER
        )
        shots = shots.with_columns(lists)
    listed = played.select("match_id").join(fixtures, on="match_id", how="left", maintain_order="left")
    matches = listed.with_columns(_PROVIDER, *(pl.coalesce(name, played[name]) for name in _FROM_EVENTS))
    return assemble(shots, matches, appearances, notices=[*notices, *left_out, *unknown, *clipped])


def _usable(
    paths: Sequence[Path], extracts: list[Extract], skip_broken: bool
) -> tuple[list[Extract], list[str]]:
    """Leave out broken files, if allowed, and second copies of a match under any name."""
    kept: list[Extract] = []
    notices: list[str] = []
    seen: dict[str, Path] = {}
    for path, extract in zip(paths, extracts, strict=True):
        with skippable(notices, allowed=skip_broken, alone=len(paths) == 1 and not skip_broken):
            if extract.problem:
                raise ReadError(f"{path} {extract.problem}.")
            if first := seen.get(extract.first_event):
                notices.append(f"{path} is the same match as {first}, and counts once.")
            else:
                seen[extract.first_event] = path
                kept.append(extract)
    return kept, notices


def _rows(lines: Iterable[bytes], columns: schema.Columns) -> pl.DataFrame:
    return frame_of_lines(b"".join(lines), columns)


def _unknown_codes(shots: pl.DataFrame) -> list[str]:
    notices = []
    for column, codes in _CODED.items():
        if strange := set(shots[column].drop_nulls().unique()) - {0, *codes}:
            rows = shots.filter(pl.col(column).is_in(strange))
            ids = names.listing(map(str, sorted(strange)))
            found = f"Found an unknown {column} id ({ids}) on {names.counted(rows.height, 'shot')}"
            if column == "outcome":
                raise ReadError(f"{found}, first in match {rows['match_id'][0]}.")
            notices.append(f"{found}, which is read as not known.")
    return notices


def _decode(code: pl.Expr, codes: vocabulary.Codes, dtype: pl.DataType) -> pl.Expr:
    return code.replace_strict(
        {key: ours for key, (_, ours) in codes.items()}, default=None, return_dtype=dtype
    )


def _in_our_terms(shots: pl.DataFrame) -> pl.DataFrame:
    return in_metres(shots, STATSBOMB).with_columns(
        _PROVIDER,
        *(_decode(pl.col(name), codes, schema.SHOTS[name]) for name, codes in _CODED.items()),
        pl.col("end_z") * YARD,
        rebound=(pl.col("seconds_since_shot") <= schema.REBOUND_SECONDS).fill_null(False),
    )


def _lists(lengths: pl.Series, doubles: bytes) -> pl.Series:
    """A list column, from the length of each list and the fields of all their items end to end."""
    fields = dict(_LISTS[lengths.name].to_schema())
    numbers = pl.Series(np.frombuffer(doubles))
    items = pl.DataFrame({name: numbers.gather_every(len(fields), at) for at, name in enumerate(fields)})
    if "position" in fields:
        code = pl.col("position").cast(pl.Int64, strict=False)
        items = items.with_columns(
            _decode(code, vocabulary.POSITIONS, schema.POSITION), pl.col("teammate") != 0
        )
    length = pl.col(lengths.name)
    shots = lengths.to_frame().with_row_index("shot")
    owners = shots.filter(length > 0).select(pl.col("shot").repeat_by(length).explode())
    filled = owners.with_columns(items=in_metres(items, STATSBOMB).to_struct()).group_by("shot").agg("items")
    empty = pl.lit([], schema.SHOTS[lengths.name])
    lists = pl.when(length == 0).then(empty).otherwise("items").alias(lengths.name)
    return shots.join(filled, on="shot", how="left", maintain_order="left").select(lists).to_series()
