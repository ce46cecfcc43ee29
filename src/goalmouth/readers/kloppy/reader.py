"""A kloppy event dataset as a `Dataset`."""

import hashlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from kloppy.domain import EventDataset

from goalmouth.data import names, schema
from goalmouth.data.assembly import assemble
from goalmouth.data.dataset import Dataset
from goalmouth.data.pitch import CENTRE_Y, PENALTY_SPOT_X, PITCH_LENGTH
from goalmouth.errors import ReadError
from goalmouth.readers import spells
from goalmouth.readers.clock import Row, match_clock
from goalmouth.readers.kloppy import raw
from goalmouth.readers.kloppy import vocabulary as words
from goalmouth.readers.kloppy.lead_up import lead_up
from goalmouth.readers.kloppy.line_ups import line_ups, moment
from goalmouth.readers.kloppy.view import View, is_oriented
from goalmouth.readers.rows import frame_of, on_the_pitch
from goalmouth.readers.statsbomb.events import from_extracts
from goalmouth.readers.statsbomb.extract import extract_bytes

_STATISTICS = {"xG": "provider_xg", "PSxG": "provider_post_shot_xg"}
# Columns that are worked out from other events, and would be wrong if some of those were missing.
_FROM_OTHER_EVENTS = ("assist_", "carry_", "previous_", "rebound", "possession_", "build_up", "lead")
_FILTERED = "The kloppy dataset is filtered, so assists, build-up, the score and minutes played are unknown."


def read_kloppy(dataset: Any) -> Dataset:
    """Read one match, in any of kloppy's coordinate systems and orientations."""
    if not isinstance(dataset, EventDataset):
        raise ReadError(f"kloppy's {type(dataset).__name__} holds no shots. Give an EventDataset.")
    if not dataset.events:
        raise ReadError("The kloppy dataset holds no events.")
    provider = str(dataset.metadata.provider.value).replace("statsperform", "opta")
    passes = any(event.event_type.name == "PASS" for event in dataset.events)
    filtered = not passes or type(dataset).__name__.startswith("Filtered")
    data = _statsbomb(dataset) if provider == "statsbomb" else _any_provider(dataset, provider, filtered)
    if not filtered:
        return data
    unknown = [
        pl.lit(None, dtype).alias(name)
        for name, dtype in schema.SHOTS.items()
        if name.startswith(_FROM_OTHER_EVENTS)
    ]
    return replace(
        data,
        shots=data.shots.with_columns(unknown),
        matches=data.matches.with_columns(whole=pl.lit(None, pl.Boolean)),
        appearances=data.appearances.clear(),
        notices=(*data.notices, _FILTERED),
    )


def _match(metadata: Any, provider: str) -> Row:
    """A match with no id gets one from its teams and the lengths of its periods."""
    home, away = sorted(metadata.teams, key=lambda team: team.ground.name != "HOME")
    facts = ascii([home.team_id, away.team_id, *(period.duration for period in metadata.periods)])
    return {
        "provider": provider,
        "match_id": str(metadata.game_id or hashlib.sha256(facts.encode()).hexdigest()[:10]),
        "date": metadata.date and str(metadata.date)[:10],
        "home_id": str(home.team_id),
        "home": home.name or None,
        "away_id": str(away.team_id),
        "away": away.name or None,
        "home_score": _goals(metadata.score, "home"),
        "away_score": _goals(metadata.score, "away"),
    }


def _goals(score: Any, side: str) -> int | None:
    text = str(getattr(score, side, ""))
    return int(text) if text.isdecimal() else None


def _statsbomb(dataset: Any) -> Dataset:
    """kloppy keeps each raw event, which has all that it drops and is not shifted by half a cell."""
    match = _match(dataset.metadata, "statsbomb")
    events = {event.raw_event["id"]: event.raw_event for event in dataset.events if event.raw_event}
    extract = extract_bytes(msgspec.json.encode(list(events.values())), str(match["match_id"]))
    return from_extracts([Path("The kloppy dataset")], [extract], frame_of([match], schema.MATCHES))


def _any_provider(dataset: Any, provider: str, filtered: bool) -> Dataset:
    match, events = _match(dataset.metadata, provider), dataset.events
    key = {name: match[name] for name in schema.MATCH_KEY}
    home, away = str(match["home_id"]), str(match["away_id"])
    rival = {home: away, away: home}
    played, positions = line_ups(dataset)
    keepers = [] if filtered else [spell for spell in played if positions[spell.player_id] == "keeper"]
    people = {str(each.player_id): each.full_name for team in dataset.metadata.teams for each in team.players}
    oriented = is_oriented(dataset)
    goals: Counter[str] = Counter()
    moves: dict[str, int] = {}
    shots: list[Row] = []
    own_goals, unplaced = [], 0
    for at, event in enumerate(events):
        own_goal = raw.is_own_goal(event, provider)
        if not (own_goal or event.event_type.name == "SHOT"):
            continue
        team, player = str(event.team.team_id), event.player and str(event.player.player_id)
        when = match_clock(*moment(event)) | {"player": people.get(player)}
        view = View(dataset.metadata, event, oriented)
        if own_goal:
            own_goals.append(when | {"team_id": rival[team]})
            goals[rival[team]] += 1
            continue
        row, same_move = _shot(events, at, view, filtered)
        if not (same_move and team in moves):
            moves[team] = at
        keeper = spells.on_the_pitch_at(moment(event), rival[team], keepers)
        row |= key | when | {"team_id": team, "team": event.team.name or None, "player_id": player}
        row |= {"keeper_id": keeper, "keeper": people.get(keeper or ""), "position": positions.get(player)}
        row |= {"move": None if filtered else moves[team], "lead": goals[team] - goals[rival[team]]}
        if provider in raw.REFINEMENTS and event.raw_event is not None:
            row |= raw.REFINEMENTS[provider](event.raw_event, row)
        goals[team] += row["outcome"] == "goal" and event.period.id < schema.SHOOT_OUT_PERIOD
        if "x" in row:
            shots.append(row)
        else:
            unplaced += 1
    # Some providers' periods have the wrong length in kloppy, and some of their events the wrong time.
    last_events = dict(map(moment, events))
    ends = {
        each.id: min(each.duration.total_seconds(), last_events.get(each.id, 0.0))
        for each in dataset.metadata.periods
        if each.id < schema.SHOOT_OUT_PERIOD
    }
    appearances = [
        key
        | {"team_id": spell.team_id, "team": match["home" if spell.team_id == home else "away"]}
        | {"player_id": spell.player_id, "player": people.get(spell.player_id)}
        | {"minutes": minutes, "in_goal": spell in keepers}
        for spell, minutes in zip(played, spells.minutes(played, ends, max(ends, default=2)), strict=True)
    ]
    placed, notices = on_the_pitch(frame_of(shots, schema.SHOTS))
    if not oriented:
        notices.append("The dataset's orientation does not fit its shots, so each attacks the nearer goal.")
    if unplaced:
        notices.append(f"Set aside {names.counted(unplaced, 'shot')} with no position.")
    matches = frame_of([match | {"own_goals": own_goals, "whole": True}], schema.MATCHES)
    return assemble(placed, matches, frame_of(appearances, schema.APPEARANCES), notices=notices)


def _shot(events: list[Any], at: int, view: View, filtered: bool) -> tuple[Row, bool]:
    event = events[at]
    kind = words.meaning(event, words.SHOT_TYPES) or "open_play"
    place = view.place("", event, event.coordinates)
    if kind == "penalty" and place.get("x", 0) < PITCH_LENGTH / 2:
        place = {"x": PENALTY_SPOT_X, "y": CENTRE_Y}
    row: Row = {
        "shot_id": str(event.event_id),
        "shot_type": kind,
        "body_part": words.meaning(event, words.BODY_PARTS),
        "outcome": words.OUTCOMES.get(getattr(event.result, "name", "")),
        "is_goal": getattr(event.result, "name", "") == "GOAL",
    }
    row |= {_STATISTICS[each.name]: each.value for each in event.statistics if each.name in _STATISTICS}
    if not place:
        return row, False
    row |= place
    if event.coordinates:
        row |= view.place("end_", event, event.result_coordinates)
    if kind != "open_play":
        restart = {"play_pattern": "other" if kind == "penalty" else kind, "previous_action": "dead_ball"}
        return row | restart | {"assisted": False, "rebound": False}, False
    context, same_move = ({}, False) if filtered else lead_up(events, at, view)
    return row | context, same_move
