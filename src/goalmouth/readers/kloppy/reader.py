"""A kloppy event dataset as a `Dataset`."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from kloppy.domain import EventDataset

from goalmouth.data import schema
from goalmouth.data.actions import derive
from goalmouth.data.context import FROM_ALL_ACTIONS, INFERRED
from goalmouth.data.dataset import Dataset
from goalmouth.data.line_ups import CHANGES
from goalmouth.data.notices import notice
from goalmouth.errors import ReadError
from goalmouth.readers.decoding import (
    LOOK_BACK_ACTIONS,
    Row,
    dataset_of,
    frame_of,
    with_unknown,
    without_unrecorded,
)
from goalmouth.readers.kloppy.mapping import actions_of, changes_of
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.statsbomb.extract import extract_bytes
from goalmouth.readers.statsbomb.reader import from_extracts
from goalmouth.readers.wyscout.reader import known_name

# Columns that would be wrong if some of the other events were missing.
_FROM_OTHER_EVENTS = ("assist_", "rebound", "lead", *FROM_ALL_ACTIONS)


def read_kloppy(dataset: Any, options: ReadOptions, *, line_ups: bool = True) -> Dataset:
    """Read one match, in any of kloppy's coordinate systems and orientations.

    Without the provider's own ``line_ups``, minutes and the home side are unknown.
    """
    if not isinstance(dataset, EventDataset):
        raise ReadError(f"kloppy's {type(dataset).__name__} holds no shots. Give an EventDataset.")
    if not dataset.events:
        raise ReadError("The kloppy dataset holds no events.")
    provider = str(dataset.metadata.provider.value).replace("statsperform", "opta")
    match = frame_of([_match(dataset.metadata, provider)], schema.MATCHES)
    match = match if line_ups else match.with_columns(home_known=False)
    data = (_statsbomb if provider == "statsbomb" else _any_provider)(dataset, match, options)
    passes = any(event.event_type.name == "PASS" for event in dataset.events)
    if passes and not type(dataset).__name__.startswith("Filtered"):
        return data if line_ups else replace(data, appearances=data.appearances.clear())
    inferred = () if provider == "statsbomb" else INFERRED
    return replace(
        data.noting(notice("filtered_events")),
        shots=with_unknown(data.shots, (*_FROM_OTHER_EVENTS, *inferred)),
        matches=data.matches.with_columns(
            pl.when(pl.col("own_goals").list.len() > 0).then("own_goals"), whole=pl.lit(None, pl.Boolean)
        ),
        appearances=data.appearances.clear(),
    )


def _match(metadata: Any, provider: str) -> Row:
    """A match with no id gets one from its teams and the lengths of its periods."""
    home, away = sorted(metadata.teams, key=lambda team: team.ground.name != "HOME")
    facts = ascii([home.team_id, away.team_id, *(period.duration for period in metadata.periods)])
    row: Row = {
        "provider": provider,
        "match_id": str(metadata.game_id or hashlib.sha256(facts.encode()).hexdigest()[:10]),
        "date": metadata.date and str(metadata.date)[:10],
    }
    for side, team in (("home", home), ("away", away)):
        goals = str(getattr(metadata.score, side, ""))
        row |= {f"{side}_id": str(team.team_id), side: team.name or None}
        row[f"{side}_score"] = int(goals) if goals.isdecimal() else None
    return row


def _statsbomb(dataset: Any, match: pl.DataFrame, options: ReadOptions) -> Dataset:
    """kloppy keeps each raw event, which has all that it drops and is not shifted by half a cell."""
    events = {event.raw_event["id"]: event.raw_event for event in dataset.events if event.raw_event}
    text, name = msgspec.json.encode(list(events.values())), Path("The kloppy dataset")
    extract = extract_bytes(text, name, match["match_id"][0], options.actions)
    return from_extracts([{name: extract}], {}, match, options)


def _known_names(dataset: Any) -> dict[str, str | None]:
    """kloppy gives a Wyscout player's legal name, but v3's raw events have the short one."""
    if dataset.metadata.provider.value != "wyscout":
        return {}
    acted = (event for event in dataset.events if event.player and "player" in (event.raw_event or {}))
    short = {event.player: event.raw_event["player"].get("name") for event in acted}
    return {
        str(each.player_id): known_name(name, each.first_name, each.last_name) for each, name in short.items()
    }


def _any_provider(dataset: Any, match: pl.DataFrame, options: ReadOptions) -> Dataset:
    key = [pl.lit(match[name][0]).alias(name) for name in schema.MATCH_KEY]
    actions, log = actions_of(dataset, match["provider"][0])
    actions, changes = (
        actions.with_columns(key),
        frame_of(list(changes_of(dataset)), CHANGES).with_columns(key),
    )
    known = pl.col("player_id").replace_strict(
        _known_names(dataset), default=pl.col("player"), return_dtype=pl.String
    )
    legal = dict(changes.select("player_id", "player").rows()) if match["provider"][0] == "wyscout" else {}
    actions, changes = actions.with_columns(player=known), changes.with_columns(player=known)
    match = match.with_columns(whole=True, complete=True)
    frames = derive(actions, changes, match, look_back=LOOK_BACK_ACTIONS, keep_actions=options.actions)
    full_name = pl.col("player_id").replace_strict(legal, default=None, return_dtype=pl.String)
    frames["appearances"] = frames["appearances"].with_columns(full_name=full_name)
    # kloppy misses some feeds' substitutions, and would give the starters the whole match.
    if not actions["player_id"].drop_nulls().is_in(frames["appearances"]["player_id"].implode()).all():
        frames["appearances"] = frames["appearances"].with_columns(minutes=pl.lit(None, schema.NUMBER))
    placed = frames["shots"].drop_nulls("x")
    log = notice("no_position", frames["shots"].height - placed.height) + log
    return dataset_of([frames | {"shots": without_unrecorded(placed, actions)}], log)
