"""Turning an analysis's input into a scored `Dataset`, and finding the league that it is a part of."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from goalmouth.analysis.distribution import check_probabilities
from goalmouth.analysis.notes import note
from goalmouth.analysis.own_frames import frame_columns, from_frame
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import notice, sentences
from goalmouth.errors import DataError
from goalmouth.readers.options import Source
from goalmouth.readers.sources import read
from goalmouth.scoring import AUTO, with_xg

# The filters that keep a kind of shot, as against those that keep a team's or a player's.
SHOT_FILTERS = ("body_part", "shot_type", "penalties", "situation", "game_state", "flank", "venue")
TEAM_FILTERS = ("team", "opponent", "matches_of")
# A model's arithmetic depends this little on which shots are scored together.
_SAME_XG = 1e-5
_XG_COLUMNS = ["xg", "post_shot_xg", "provider_xg"]

_log = logging.getLogger("goalmouth")


def scored(
    source: Source, *, also: Iterable[str] = (), actions: bool = False, post_shot: bool = False
) -> Dataset:
    """A dataset in which every shot has a valid xG: its own, or else the one that ``auto`` chooses.

    ``also`` names the labels, and the columns of a frame, that are wanted beyond the schema's. ``actions``
    are read, and ``post_shot`` xG is worked out, only if they are asked for.
    """
    if isinstance(source, pl.LazyFrame):
        source = source.collect()
    if "xg" in frame_columns(source):
        data = from_frame(source, also)
    else:
        data = source if isinstance(source, Dataset) else read(source, actions=actions)
        if data is not source or "xg" not in data.shots or data.shots["xg"].has_nulls():
            data = with_xg(data, AUTO, post_shot=post_shot)
    for sentence in sentences(data.log[len(source.log) if isinstance(source, Dataset) else 0 :]):
        _log.warning("%s", sentence)
    if data.shots.is_empty():
        raise DataError("There are no shots to judge.")
    return _validated(data).with_labels(*also)


def with_league(
    source: Source, *, also: Iterable[str] = (), actions: bool = False, post_shot: bool = False
) -> Dataset:
    """As `scored`, with the shots that filters removed scored in the same way, as ``unfiltered``."""
    data = scored(source, also=also, actions=actions, post_shot=post_shot)
    league = data.unfiltered
    if league is not None and data.scorer is not None:
        league = data.scorer(league)
    elif league is None or not _part_of(data.shots, league.shots):
        return replace(data, unfiltered=None)
    return replace(data, unfiltered=_validated(league).with_labels(*also), scorer=None)


def _part_of(shots: pl.DataFrame, league: pl.DataFrame) -> bool:
    """Shots that were edited after they were filtered are no longer a part of the rest."""
    if "xg" not in league:
        return False
    ours, theirs = (
        each.select(pl.col("xg").cast(pl.Float64), whose=pl.struct("team_id", "player_id").hash()).sort("xg")
        for each in (shots, league)
    )
    nearest = ours.join_asof(
        theirs,
        on="xg",
        by="whose",
        strategy="nearest",
        tolerance=_SAME_XG,
        coalesce=False,
        check_sortedness=False,
    )
    return not nearest["xg_right"].has_nulls()


def peers(data: Dataset, *, but: Collection[str] = ()) -> Dataset:
    """Everyone's shots of the kinds that ``data``, from `with_league`, was filtered to, ``but`` for some."""
    if data.unfiltered is None:
        return data
    league = data.unfiltered
    for each in data.filters:
        option, values = each.details["option"], each.details["values"].split(", ")
        if option in SHOT_FILTERS and option not in but:
            chosen: dict[str, Any] = {option: False if option == "penalties" else values}
            league = league.filter(**chosen)
    return league


def everyone(data: Dataset, *, but: Collection[str] = ()) -> Dataset:
    """As `peers`, for a table of all teams or players. A condition's shots stand alone."""
    options = filtered_by(data)
    if "condition" not in options:
        return peers(data, but=but)
    if options & {*TEAM_FILTERS, "player", "keeper", *but}:
        raise DataError(
            "These shots were chosen by a condition as well as by team, player or side, so they cannot be "
            "set against their league. Give the team and player here, and the rest as the condition."
        )
    return data


def values_kept(data: Dataset, option: str) -> list[str]:
    """The labels that passed every filter of one kind; or none, if there was no such filter."""
    kept = [
        set(each.details["values"].split(", ")) for each in data.filters if each.details["option"] == option
    ]
    return sorted(set.intersection(*kept)) if kept else []


def of_chosen_teams(rows: pl.DataFrame, data: Dataset) -> pl.DataFrame:
    """The rows of the teams that ``data`` was filtered to, or all of them."""
    return of_chosen(rows, data, "team_id", TEAM_FILTERS)


def of_chosen(rows: pl.DataFrame, data: Dataset, column: str, options: Collection[str]) -> pl.DataFrame:
    """The rows whose id in ``column`` passes the filters of ``data`` that have these ``options``."""
    for each in data.filters:
        if each.details["option"] in options:
            rows = rows.filter(pl.format("{}:{}", "provider", column).is_in(each.details["ids"].split("\n")))
    return rows


def filtered_by(data: Dataset) -> set[str]:
    """The options of the filters that were applied."""
    return {each.details["option"] for each in data.filters}


def with_outcomes(shots: pl.DataFrame) -> pl.DataFrame:
    """The shots whose outcome is known. The others are counted in a note."""
    unknown = shots["is_goal"].null_count()
    if unknown == shots.height:
        raise DataError(
            "These shots have no outcomes, so there are no goals to set against their xG. "
            "Add an is_goal column, or name the one that holds them: --column outcome=HEADER."
        )
    goals, expected = shots.select(pl.sum("is_goal", "xg")).row(0)
    if shots.height >= 50 and goals > max(0.6 * shots.height, 2.5 * expected):
        raise DataError(
            f"{goals:,} of {shots.height:,} shots are goals, from {expected:,.0f} xG. The misses seem to "
            "be left out, and without them goals cannot be set against xG."
        )
    note(notice("no_outcome", unknown))
    return shots.drop_nulls("is_goal") if unknown else shots


def _validated(data: Dataset) -> Dataset:
    missing = (name for name in _XG_COLUMNS if name not in data.shots.columns)
    shots = data.shots.with_columns(pl.lit(None).alias(name) for name in missing)
    shots = shots.with_columns(pl.col(_XG_COLUMNS).cast(pl.Float64, strict=False).fill_nan(None))
    check_probabilities(shots["xg"].to_numpy(), "xG")
    check_probabilities(shots["post_shot_xg"].fill_null(0).to_numpy(), "post-shot xG")
    return replace(data, shots=shots)
