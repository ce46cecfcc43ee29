"""The lists of competitions and matches in StatsBomb's open-data layout."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
import polars as pl

from goalmouth.data import schema
from goalmouth.errors import ReadError
from goalmouth.readers import json_files
from goalmouth.readers.statsbomb.extract import MAX_FILE_BYTES

T = TypeVar("T")

CATALOGUE = "competitions.json"


class Season(msgspec.Struct):
    """A row of ``competitions.json``."""

    competition_id: int
    season_id: int
    competition_name: str
    season_name: str
    country_name: str | None = None
    competition_gender: str | None = None
    competition_international: bool | None = None


class _Competition(msgspec.Struct):
    competition_id: int
    competition_name: str | None = None


class _Season(msgspec.Struct):
    season_id: int
    season_name: str | None = None


class _Home(msgspec.Struct):
    home_team_id: int
    home_team_name: str | None = None
    home_team_gender: str | None = None


class _Away(msgspec.Struct):
    away_team_id: int
    away_team_name: str | None = None


class _Stage(msgspec.Struct):
    name: str | None = None


class Fixture(msgspec.Struct):
    """A row of ``matches/COMPETITION/SEASON.json``."""

    match_id: int
    competition: _Competition
    season: _Season
    home_team: _Home
    away_team: _Away
    match_date: datetime.date | None = None
    home_score: int | None = None
    away_score: int | None = None
    competition_stage: _Stage | None = None


def decode_list(text: bytes, name: object, row: type[T]) -> list[T]:
    rows: list[T] = json_files.decode(text, list[row], name, "a StatsBomb list that can be read")  # type: ignore[valid-type]
    return rows


def read_list(path: Path, row: type[T]) -> list[T]:
    return decode_list(json_files.file_bytes(path, MAX_FILE_BYTES), path, row)


def check(text: bytes, name: str, row: type[T]) -> None:
    """Refuse a downloaded list that is broken or empty."""
    if not decode_list(text, name, row):
        raise ReadError(f"{name} is an empty list.")


def match_lists(root: Path) -> list[Path]:
    return sorted(root.glob("matches/*/[!.]*.json"))


def match_ids(lists: Iterable[Path]) -> list[str]:
    """The ids in some match lists, in date order."""
    dated = {
        (str(each.match_date), str(each.match_id)) for path in lists for each in read_list(path, Fixture)
    }
    return list(dict.fromkeys(key for _, key in sorted(dated)))


def read_fixtures(root: Path, lists: Iterable[Path] | None = None) -> pl.DataFrame:
    """The matches named by some of a clone's match lists, or by all, in date order."""
    return fixtures_of(match_lists(root) if lists is None else lists, root / CATALOGUE)


def fixtures_of(lists: Iterable[Path], catalogue: Path) -> pl.DataFrame:
    listed = read_list(catalogue, Season) if catalogue.is_file() else []
    seasons = {each.competition_id: each for each in listed}
    rows = []
    for path in lists:
        for match in read_list(path, Fixture):
            about = seasons.get(match.competition.competition_id)
            gender = (about and about.competition_gender) or match.home_team.home_team_gender
            rows.append(
                {
                    "match_id": match.match_id,
                    "competition_id": match.competition.competition_id,
                    "competition": match.competition.competition_name,
                    "season_id": match.season.season_id,
                    "season": match.season.season_name,
                    "date": match.match_date,
                    "stage": match.competition_stage and match.competition_stage.name,
                    "gender": gender if gender in ("male", "female") else None,
                    "international": about and about.competition_international,
                    "home_id": match.home_team.home_team_id,
                    "home": match.home_team.home_team_name,
                    "away_id": match.away_team.away_team_id,
                    "away": match.away_team.away_team_name,
                    "home_score": match.home_score,
                    "away_score": match.away_score,
                    "provider": "statsbomb",
                }
            )
    fixtures = schema.conform(pl.DataFrame(rows, infer_schema_length=None), schema.MATCHES)
    return fixtures.unique("match_id", maintain_order=True).sort("date", "match_id")
