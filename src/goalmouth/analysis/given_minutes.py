"""A user's own table of minutes played, for a source that has no line-ups."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import polars as pl

from goalmouth.analysis.contributions import PLAYER
from goalmouth.analysis.notes import note
from goalmouth.data import names
from goalmouth.data.notices import notice
from goalmouth.data.schema import LINE_UP_POSITION
from goalmouth.errors import DataError, ReadError
from goalmouth.files import StrPath, keep_sources
from goalmouth.readers.options import DataFrameLike
from goalmouth.readers.tables import cells, frames, loading
from goalmouth.readers.tables.table import Column, Table, Wanted, header_key, key, shown

Minutes: TypeAlias = StrPath | DataFrameLike | Mapping[str, float]

POSITION_WORDS = {key(name): name for name in LINE_UP_POSITION.categories} | {
    **dict.fromkeys(("gk", "goalkeeper"), "keeper"),
    **dict.fromkeys(("d", "df"), "defender"),
    **dict.fromkeys(("m", "mf", "md"), "midfielder"),
    **dict.fromkeys(("f", "fw", "striker"), "forward"),
}
# The columns by which a player's minutes may be divided among rows.
PARTS = ("team", "competition", "season")
_HEADERS = {
    "player": ("player", "playername", "name", "playerid", "id"),
    "minutes": ("minutes", "minutesplayed", "mins", "min", "time"),
    "position": ("position", "pos"),
    "team": ("team", "teamname", "teamtitle", "squad", "club"),
    "competition": ("competition",),
    "season": ("season",),
}
_WANTED = Wanted(frozenset(sum(_HEADERS.values(), ())), frozenset(_HEADERS["minutes"]), everything=True)


def given_minutes(source: Minutes, known: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Each entry's player, ``minutes`` and ``position``, and those `PARTS` that the table has.

    ``known`` are the players, as `names.find` takes them, and ``rows`` their contributions.
    """
    table = _table(source)
    given = _entries(table)
    for part in (name for name in PARTS if name in given):
        choices = rows.select("provider", id=part, name=part).unique()
        if choices["id"].count():
            typed = given[part].drop_nulls().unique()
            meanings = {each: _meaning(part, each, choices) for each in typed}
            given = given.with_columns(
                pl.col(part).replace_strict(meanings, default=None, return_dtype=pl.String)
            )
        else:
            given = given.drop(part)
    parts = [name for name in PARTS if name in given]
    spellings = known.unpivot(["id", "name", "full_name"], index=["provider", "id"]).drop_nulls("value")
    spellings = spellings.select("provider", player_id="id", spelt=names.spelling(pl.col("value"))).unique()
    found = (
        given.drop_nulls(parts)
        .with_columns(spelt=names.spelling(pl.col("player")))
        .join(spellings, on="spelt")
    )
    # Namesakes are told apart by their teams and seasons.
    fits = rows.select(*PLAYER, *parts, fits=True).unique()
    found = found.join(fits, on=[*PLAYER, *parts], how="left").filter(
        pl.col("fits") | (pl.len().over("row") == 1)
    )
    found = found.filter(pl.len().over("row") == 1)
    if (twice := found.filter(pl.struct(*PLAYER, *parts).is_duplicated()).sort("row")).height:
        problem = "has more than one row. Give one total, or a team, competition or season on each row."
        raise table.origin.error(twice["row"][0], "player", twice["player"][0], problem)
    strangers = given.join(found, on="row", how="anti", maintain_order="left")["player"]
    if found.is_empty():
        raise DataError(
            f"{table.origin.name}: none of its rows fits a player, team and season of the data: "
            f"{names.listing(strangers)}."
        )
    note(notice("unmatched_minutes", len(strangers), names=names.listing(strangers)))
    return found.select(*PLAYER, *parts, "minutes", "position")


def _meaning(part: str, typed: str, choices: pl.DataFrame) -> str | None:
    try:
        return str(names.find(part, typed, choices)["name"][0])
    except DataError:
        return None


def _table(source: Minutes) -> Table:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        keep_sources([path])
        tables = loading.load(path, _WANTED)
        return next((each for each in tables if _WANTED.places_shots(each.columns.columns)), tables[0])
    if isinstance(source, Mapping):
        source = pl.DataFrame(
            {"player": list(map(str, source)), "minutes": frames.series_of(list(source.values()))}
        )
    if not frames.library_of(source):
        raise ReadError("Give the minutes as a file, a frame, or a dictionary from players to minutes.")
    return frames.table_of(source, "The minutes", _WANTED)


def _entries(table: Table) -> pl.DataFrame:
    frame = table.columns
    by_key = {header_key(header): header for header in frame.columns}
    headers = {name: by_key[each] for name, keys in _HEADERS.items() for each in keys[::-1] if each in by_key}
    if lacking := [name for name in ("player", "minutes") if name not in headers]:
        raise ReadError(
            f"{table.origin.name}: has no column called {lacking[0]}. "
            f"Its headers are {names.listing(map(shown, table.headers))}."
        )
    numbers = pl.int_range(frame.height, eager=True)
    columns = {name: Column(table.origin, frame[header], numbers) for name, header in headers.items()}
    written = columns.pop("minutes")
    # A season's minutes run to thousands, and nobody gives them to three decimal places.
    digits = written.cells
    if digits.dtype == pl.String:
        digits = digits.str.replace(r"^\s*(\d{1,2})[,.\s](\d{3})\s*$", "${1}${2}")
    minutes = cells.number(Column(table.origin, digits, numbers))
    written.refuse(minutes < 0, "is not a number of minutes. Correct or empty it.")
    given = pl.DataFrame({name: cells.identifier(column) for name, column in columns.items()})
    given = given.with_columns(row=numbers, minutes=minutes)
    columns["player"].refuse(
        given["player"].is_null() & minutes.is_not_null(), "names no player for its minutes."
    )
    labels = given["position"] if "position" in given else pl.Series(dtype=pl.String).clear(given.height)
    meanings = {label: POSITION_WORDS.get(key(label)) for label in labels.drop_nulls().unique().sort()}
    strange = [label for label, meaning in meanings.items() if meaning is None]
    note(notice("unknown_positions", labels.is_in(strange).sum(), labels=names.listing(map(shown, strange))))
    position = labels.replace_strict(meanings, default=None, return_dtype=pl.String).cast(LINE_UP_POSITION)
    return given.with_columns(position=position).drop_nulls("player")
