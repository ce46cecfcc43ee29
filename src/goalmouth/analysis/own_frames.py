"""A user's frame that has an ``xg`` column, as a `Dataset` that keeps it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from goalmouth.data import schema
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import notice
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.sources import read_with
from goalmouth.readers.tables.frames import as_polars, library_of


def frame_columns(source: Any) -> list[str]:
    """The column names of a frame, and none for any other source."""
    library = library_of(source)
    return [] if library is None else list(source.column_names if library == "pyarrow" else source.columns)


def from_frame(source: Any, also: Iterable[str]) -> Dataset:
    """The frame's shots, with its ``xg`` and the columns ``also`` wanted, whatever labels those hold.

    Rows with no xG are left out and counted, since `goalmouth.score` gives none to rows that are not shots.
    """
    data = read_with([source], ReadOptions(keep_repeats=True, own_xg=True))
    wanted = [name for name in frame_columns(source) if name in {"xg", "post_shot_xg", *also}]
    own = as_polars(source[wanted] if library_of(source) == "pandas" else source.select(wanted))
    shots = data.shots
    for given in own.select(wanted)[shots["source_row"]]:
        if given.name not in schema.SHOTS:
            shots = shots.with_columns(given)
        elif (shots[given.name].is_null() & given.is_not_null()).any() and f"{given.name}_id" not in shots:
            shots = shots.with_columns(shots[given.name].cast(pl.String).fill_null(given.cast(pl.String)))
    data, xg = replace(data, shots=shots), shots["xg"]
    blank = xg.fill_nan(None).is_null() if xg.dtype.is_float() else xg.is_null()
    if blank.all() or not blank.any():
        return data
    rest = data.where(pl.lit(~blank))
    return replace(data, shots=rest.shots, matches=rest.matches).noting(notice("no_xg", blank.sum()))
