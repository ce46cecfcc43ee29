"""Several tables as one dataset: true copies count once, and mere namesakes stay apart."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from goalmouth.data import names
from goalmouth.data.assembly import combine
from goalmouth.data.dataset import Dataset

_SAME_SHOT = ("provider", "match_id", "shot_id", "team", "player", "minute", "x", "y", "is_goal")


def combine_tables(datasets: Sequence[Dataset]) -> Dataset:
    """As `combine`, where a match id may be anyone's "match 1", or missing.

    A user's match whose id is taken by other shots becomes, say, ``1 (2)``.
    """
    if len(datasets) == 1:
        return datasets[0]
    parts, repeats = [], 0
    tables: set[int] = set()
    versions: dict[str, list[int]] = {}
    loose = pl.Series(dtype=pl.UInt64)
    for data in datasets:
        shots = data.shots.select(
            "match_id",
            mark=pl.struct(_SAME_SHOT).hash() // 2**24,
            numbered=pl.col("shot_id").is_not_null(),
            own=pl.col("provider") == "unknown",
        )
        if (mark := int(shots["mark"].sum())) in tables and len(data):
            repeats += len(data)
            continue
        tables.add(mark)
        # Without a match, only a provider's id can tell a repeated shot from a similar one.
        traceable = shots["match_id"].is_null() & shots["numbered"] & ~shots["own"]
        again = traceable & shots["mark"].is_in(loose.implode())
        loose = pl.concat([loose, shots["mark"].filter(traceable)])
        repeats += int(again.sum())
        renamed = {}
        for match, mark in (
            shots.filter("own").drop_nulls("match_id").group_by("match_id").agg(pl.sum("mark")).rows()
        ):
            seen = versions.setdefault(match, [])
            seen += [mark] * (mark not in seen)
            if seen.index(mark):
                renamed[match] = f"{match} ({seen.index(mark) + 1})"
        parts.append(
            _renamed(replace(data, shots=data.shots.filter(~again)) if again.any() else data, renamed)
        )
    data = combine(parts)
    notices = [f"{names.counted(repeats, 'shot')} came more than once, and count once."] if repeats else []
    if shared := [match for match, seen in versions.items() if len(seen) > 1]:
        notices.append(
            f"Different matches share an id ({names.listing(sorted(shared))}), "
            f"so later ones are numbered, as in '{min(shared)} (2)'."
        )
    return replace(data, notices=(*data.notices, *notices))


def _renamed(data: Dataset, ids: dict[str, str]) -> Dataset:
    if not ids:
        return data
    match_id = pl.when(provider="unknown").then(pl.col("match_id").replace(ids)).otherwise("match_id")
    frames = (data.shots, data.matches, data.appearances, data.shoot_outs)
    shots, matches, appearances, kicks = (frame.with_columns(match_id) for frame in frames)
    return replace(data, shots=shots, matches=matches, appearances=appearances, shoot_outs=kicks)
