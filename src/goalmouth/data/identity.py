"""Telling when two sources hold the same match, where its id does not say."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY

_UUID_LENGTH = 36
_CHANGES = {"part": pl.Int32, "provider": pl.String, "match_id": pl.String, "new_id": pl.String}


def with_agreed_ids(datasets: Sequence[Dataset]) -> list[Dataset]:
    """The datasets, with one id for each match and one match for each id."""
    changes = pl.concat([_copies(datasets), _namesakes(datasets)])
    by_part = changes.partition_by("part", as_dict=True, include_key=False)
    return [
        _renamed(data, by_part[part,]) if (part,) in by_part else data for part, data in enumerate(datasets)
    ]


def _stacked(datasets: Sequence[Dataset], frame: str, provider: str, *columns: str) -> pl.DataFrame:
    every = pl.concat(
        getattr(data, frame).lazy().select(*MATCH_KEY, *columns, part=pl.lit(part, pl.Int32))
        for part, data in enumerate(datasets)
    )
    stacked: pl.DataFrame = every.filter(provider=provider).drop_nulls("match_id").collect()
    return stacked


def _copies(datasets: Sequence[Dataset]) -> pl.DataFrame:
    """A StatsBomb match is named after its file, but the ids of its shots occur in no other match."""
    return (
        _stacked(datasets, "shots", "statsbomb", "shot_id")
        .filter(pl.col("shot_id").str.len_bytes() == _UUID_LENGTH)
        .select("part", *MATCH_KEY, new_id=pl.first("match_id").over("shot_id"))
        .filter(pl.col("new_id") != pl.col("match_id"))
        .unique(["part", "match_id"], keep="first")
    )


def _namesakes(datasets: Sequence[Dataset]) -> pl.DataFrame:
    """People's own tables may each count their matches from 1."""
    matches = _stacked(datasets, "matches", "unknown", "home", "away", "date", "whole")
    matches = matches.filter(pl.col("match_id").is_duplicated())
    if matches.is_empty():
        return pl.DataFrame(schema=_CHANGES)
    places = _stacked(datasets, "shots", "unknown", "x", "y")
    places = places.join(matches, on=["part", "match_id"], how="semi")
    places = places.group_by("part", "match_id").agg(place=pl.format("{} {}", "x", "y"))
    seen: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    changes = []
    for match in matches.join(places, on=["part", "match_id"], how="left", maintain_order="left").to_dicts():
        earlier = seen.setdefault(match["match_id"], [])
        key = next((key for key, other in earlier if _alike(match, other)), None)
        if key is None:
            key = f"{match['match_id']} ({len(earlier) + 1})" if earlier else match["match_id"]
            earlier.append((key, match))
        if key != match["match_id"]:
            changes.append((match["part"], "unknown", match["match_id"], key))
    return pl.DataFrame(changes, schema=_CHANGES, orient="row")


def _alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    teams = {match[side] for match in (one, other) for side in ("home", "away")} - {None}
    if len(teams) > 2 or len({one["date"], other["date"]} - {None}) > 1:
        return False
    if one["whole"] is False or other["whole"] is False:
        return True
    # Two records of a whole match agree on where most shots were taken.
    fewer, more = sorted((set(match["place"] or ()) for match in (one, other)), key=len)
    return 2 * len(fewer & more) >= len(fewer)


def _renamed(data: Dataset, changes: pl.DataFrame) -> Dataset:
    def renamed(frame: pl.DataFrame) -> pl.DataFrame:
        new = frame.select(MATCH_KEY).join(changes, on=MATCH_KEY, how="left", maintain_order="left")
        return frame.with_columns(match_id=pl.coalesce(new["new_id"], "match_id"))

    return replace(
        data,
        shots=renamed(data.shots),
        matches=renamed(data.matches),
        appearances=renamed(data.appearances),
        shoot_outs=renamed(data.shoot_outs),
    )
