"""WhoScored's match centre, alone, wrapped as its page has it, or several in a list, as a `Dataset`."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from msgspec import Struct

from goalmouth.data import schema
from goalmouth.data.actions import derive
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError
from goalmouth.readers import json_files
from goalmouth.readers.decoding import (
    LOOK_BACK_ACTIONS,
    Row,
    dataset_of,
    frame_of,
    skippable,
    without_unrecorded,
)
from goalmouth.readers.opta import vocabulary as opta
from goalmouth.readers.opta.mapping import EVENTS, actions_of, changes_of
from goalmouth.readers.options import ReadOptions

MAX_FILE_BYTES = 1_000_000_000
_BATCH_MATCHES = 50


class _Code(Struct, gc=False):
    value: int


class _Event(Struct, rename="camel", gc=False):
    type: _Code
    period: _Code
    minute: int
    team_id: int
    id: float | None = None
    second: float | None = None
    player_id: int | None = None
    related_player_id: int | None = None
    x: float | None = None
    y: float | None = None
    end_x: float | None = None
    end_y: float | None = None
    outcome_type: _Code | None = None
    qualifiers: msgspec.Raw = msgspec.Raw(b"[]")


class _Player(Struct, rename="camel"):
    player_id: int
    name: str | None = None
    position: str = ""
    is_first_eleven: bool = False


class _Team(Struct, rename="camel"):
    team_id: int
    name: str | None = None
    players: list[_Player] = []


class _Match(Struct, rename="camel"):
    """Scrapers add the id, league and season, which the page keeps elsewhere."""

    match_centre_data: "_Match | None" = None
    home: _Team | None = None
    away: _Team | None = None
    events: list[_Event] = []
    player_id_name_dictionary: dict[int, str | None] = {}
    start_date: str | None = None
    ft_score: str | None = None
    et_score: str | None = None
    match_id: int | str | None = None
    league: str | None = None
    season: int | str | None = None


# One match's row of `schema.MATCHES`, its events and its starters.
_Decoded = tuple[Row, pl.DataFrame, pl.DataFrame]


def read_matches(sources: Sequence[Any], options: ReadOptions) -> Dataset:
    """Read files, or documents decoded from them. A match that comes twice counts once."""
    log: list[Notice] = []
    matches = _distinct(sources, options, log)
    parts = [_frames(batch, options) for batch in iter(lambda: list(islice(matches, _BATCH_MATCHES)), [])]
    if not parts:
        raise ReadError(f"None of the {len(sources)} match centres could be read. {log[0].details['error']}")
    return dataset_of(parts, log)


def _distinct(sources: Sequence[Any], options: ReadOptions, log: list[Notice]) -> Iterator[_Decoded]:
    seen: set[object] = set()
    for source in sources:
        found = []
        with skippable(log, allowed=options.skip_broken, alone=len(sources) == 1):
            found = _decoded(source)
        for fixture, events, starters in found:
            keys = {
                fixture["match_id"],
                (fixture["date"] or fixture["match_id"], fixture["home_id"], fixture["away_id"]),
            }
            if seen.isdisjoint(keys):
                seen |= keys
                yield fixture, events, starters
            else:
                log += notice("repeated_matches", source=source if isinstance(source, Path) else None)


def _decoded(source: Any) -> list[_Decoded]:
    name = source if isinstance(source, Path) else Path("The document")
    with json_files.checked(name, "in the layout of WhoScored's match centre"):
        if name is source:
            text = json_files.file_bytes(name, MAX_FILE_BYTES)
        else:
            text = msgspec.json.encode(source, enc_hook=str)
        content = msgspec.json.decode(text, type=_Match | list[_Match], strict=False)
        numbered = name.stem if name.stem.isdecimal() and isinstance(content, _Match) else None
        return [
            _match(each, name, numbered) for each in (content if isinstance(content, list) else [content])
        ]


def _match(page: _Match, name: Path, numbered: str | None) -> _Decoded:
    match = page.match_centre_data or page
    if not (match.home and match.away and match.events):
        raise ReadError(f"{name} has no teams or no events, as before kick-off. Save the match centre again.")
    date = match.start_date and match.start_date[:10]
    described = f"{date or ''} {match.home.name} v {match.away.name}".strip()
    match_id = str(page.match_id or match.match_id or numbered or described)
    fixture: Row = {"provider": "opta", "match_id": match_id, "date": date, "competition": page.league}
    fixture["season"] = page.season and str(page.season)
    goals = re.findall(r"\d+", match.et_score or match.ft_score or "")
    for at, (side, team) in enumerate((("home", match.home), ("away", match.away))):
        fixture |= {f"{side}_id": str(team.team_id), side: team.name}
        fixture[f"{side}_score"] = int(goals[at]) if len(goals) == 2 else None

    teams = {team.team_id: team.name for team in (match.home, match.away)}
    squads = {player.player_id: player for team in (match.home, match.away) for player in team.players}

    def who(team: int, player: int | None) -> Row:
        listed = squads.get(player or 0) or _Player(0)
        return {
            "match_id": match_id,
            "team_id": str(team),
            "team": teams.get(team),
            "player_id": str(player) if player else None,
            "player": match.player_id_name_dictionary.get(player or 0) or listed.name,
            "position": opta.POSITIONS.get(listed.position),
        }

    starters = [
        who(team.team_id, player.player_id)
        for team in (match.home, match.away)
        for player in team.players
        if player.is_first_eleven
    ]
    events = [who(event.team_id, event.player_id) | _what(event) for event in match.events]
    return fixture, frame_of(events, EVENTS), frame_of(starters, EVENTS)


def _what(event: _Event) -> Row:
    return {
        "event_id": None if event.id is None else f"{event.id:.0f}",
        "code": event.type.value,
        "succeeded": event.outcome_type and bool(event.outcome_type.value),
        "period": event.period.value,
        "replaces": event.related_player_id and str(event.related_player_id),
        "qualifiers": str(event.qualifiers, "utf-8"),
        **{name: getattr(event, name) for name in ("minute", "second", "x", "y", "end_x", "end_y")},
    }


def _frames(batch: list[_Decoded], options: ReadOptions) -> schema.Frames:
    fixtures, events, starters = zip(*batch, strict=True)
    every_event = pl.concat(events)
    actions = actions_of(every_event)
    passed = pl.col("match_id").is_in(actions.filter(type="pass")["match_id"].unique().implode())
    matches = frame_of(fixtures, schema.MATCHES).with_columns(whole=True, complete=passed)
    changes = changes_of(every_event, actions, pl.concat(starters))
    frames = derive(actions, changes, matches, look_back=LOOK_BACK_ACTIONS, keep_actions=options.actions)
    return frames | {"shots": without_unrecorded(frames["shots"], actions)}
