"""Splitting by match, so that two shots of one move never fall on opposite sides."""

import hashlib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from goalmouth.data.schema import MATCH_KEY

# Shots with no match id are split in runs of about one match, since neighbouring rows may share a move.
_RUN = 25


def match_numbers(shots: pl.DataFrame) -> NDArray[np.integer]:
    """Each shot's match as a number from 0."""
    return (
        _with_match(shots)
        .select(pl.struct(MATCH_KEY).rank("dense") - 1)
        .to_series()
        .to_numpy()
        .astype(np.int64)
    )


def match_places(shots: pl.DataFrame, salt: str = "") -> NDArray[np.floating]:
    """For each shot, its match's place from 0 to 1 among the provider's, ordered by a hash of the id."""
    keys = _with_match(shots)
    matches = keys.unique()
    digests = [hashlib.sha256(f"{salt}{key}".encode()).hexdigest() for key in matches["match_id"]]
    place = ((pl.col("digest").rank() - 0.5) / pl.len()).over("provider")
    matches = matches.with_columns(digest=pl.Series(digests, dtype=pl.String)).with_columns(place=place)
    return keys.join(matches, on=MATCH_KEY, how="left", maintain_order="left")["place"].to_numpy()


def match_folds(shots: pl.DataFrame, folds: int, salt: str = "") -> NDArray[np.integer]:
    return (match_places(shots, salt) * folds).astype(np.int64)


def validation_matches(shots: pl.DataFrame, seed: int) -> NDArray[np.bool_]:
    """The shots of a tenth of the matches, or at least of one."""
    places = match_places(shots, f"validation {seed}")
    return np.asarray(places <= max(0.1, places.min()))


def _with_match(shots: pl.DataFrame) -> pl.DataFrame:
    run = "run " + (pl.int_range(pl.len()) // _RUN).cast(pl.String)
    return shots.select("provider", pl.coalesce("match_id", run))
