"""Wyscout v2 events files as a `Dataset`, with whatever match, player and team lists lie beside them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.actions import derive
from goalmouth.data.clock import LOOK_BACK_SECONDS
from goalmouth.data.completeness import MIN_ACTIONS_A_MINUTE
from goalmouth.data.dataset import Dataset
from goalmouth.data.line_ups import CHANGES
from goalmouth.data.notices import Notice, notice
from goalmouth.readers import json_files
from goalmouth.readers.decoding import BATCH_MATCHES, Row, dataset_of, frame_of, skippable
from goalmouth.readers.options import ReadOptions
from goalmouth.readers.wyscout import vocabulary as wy
from goalmouth.readers.wyscout.mapping import actions_of, changes_of
from goalmouth.readers.wyscout.structs import Event, Match, NumberedEvent, Player, Reply, Team

MAX_FILE_BYTES = 1_000_000_000
# The shipped models learned from Wyscout shots whose context went back this far.
LOOK_BACK_ACTIONS = 6

_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")

# What the lists of players and teams say, by id: each "player", "full_name", "team" and "position".
Lists = dict[str, dict[str, str | None]]


def read_events(paths: Mapping[Path, dict[str, Path]], options: ReadOptions) -> Dataset:
    """Read events files of any number of matches, with their lists. A match that comes twice counts once."""
    parts: list[schema.Frames] = []
    log: list[Notice] = []
    known: Lists = {"player": {}, "full_name": {}, "team": {}, "position": {}}
    opened: set[Path] = set()
    seen: set[int] = set()
    for path, lists in paths.items():
        with skippable(log, allowed=options.skip_broken, alone=len(paths) == 1):
            unopened = {kind: file for kind, file in lists.items() if file not in opened}
            _add_players(known, _decode(unopened["players"], list[Player]) if "players" in unopened else [])
            _add_teams(known, _decode(unopened["teams"], list[Team]) if "teams" in unopened else [])
            opened.update(lists.values())
            listed = _decode(lists["matches"], list[Match]) if "matches" in lists else []
            by_match = _events_by_match(path, known)
            log += notice("repeated_matches", len(seen.intersection(by_match)), path)
            new = [key for key in by_match if key not in seen]
            log += notice("sparse_events", sum(_is_sparse(by_match[key]) for key in new), path)
            for first in range(0, len(new), BATCH_MATCHES):
                batch = [by_match.pop(key) for key in new[first : first + BATCH_MATCHES]]
                parts.append(_frames(batch, {each.wy_id: each for each in listed}, known, options.actions))
            seen.update(new)
        given = {"matches": False, "players": known["player"], "teams": known["team"]}
        lacking = [kind for kind in given if kind not in lists and not given[kind]]
        log += notice("missing_companions", len(lacking), path, lists=" or ".join(lacking))
    return dataset_of(parts or [_frames([], {}, known, options.actions)], log)


def _decode(path: Path, shape: object) -> Any:
    text = json_files.file_bytes(path, MAX_FILE_BYTES)
    return json_files.decode(text, shape, path, "in Wyscout's v2 layout", strict=False)


def _events_by_match(path: Path, known: Lists) -> dict[int, list[Event]]:
    """The events. The file's own names for teams and players are added to those ``known``."""
    content = _decode(path, list[Event] | Reply[Event])
    events = getattr(content, "events", content)
    if not (all(event.event_id for event in events) and any(event.sub_event_id for event in events)):
        content = _decode(path, list[NumberedEvent] | Reply[NumberedEvent])
    reply = content if isinstance(content, Reply) else Reply(content)
    if isinstance(reply.teams, dict):
        _add_teams(known, (each.team for each in reply.teams.values() if each.team))
    for squad in reply.players.values() if isinstance(reply.players, dict) else ():
        _add_players(known, (each.player for each in squad if each and each.player))
    by_match = defaultdict(list)
    for event in reply.events:
        by_match[event.match_id].append(event)
    return by_match


def _add_players(known: Lists, players: Iterable[Player]) -> None:
    for player in players:
        known["player"][str(player.wy_id)] = known_name(
            player.short_name, player.first_name, player.last_name
        )
        known["full_name"][str(player.wy_id)] = _name(player.first_name, player.last_name)
        known["position"][str(player.wy_id)] = (
            wy.POSITIONS.get(player.role.code2 or "") if player.role else None
        )


def _add_teams(known: Lists, teams: Iterable[Team]) -> None:
    known["team"] |= {str(team.wy_id): _name(team.name) for team in teams}


def known_name(short: str | None, first: str | None, last: str | None) -> str | None:
    """The short name, with its initial spelt out: "L. Messi" is Lionel, though he is also Andrés."""
    short = _name(short)
    if short is None:
        return _name(first, last)
    initial, dot, surname = short.partition(". ")
    given = (_name(first) or "").split()
    fitting = [name for name in given if dot and names.fold(name).startswith(names.fold(initial))]
    return f"{fitting[0]} {surname}" if fitting else short


def _name(*parts: str | None) -> str | None:
    """The public files escape accented letters twice."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), " ".join(filter(None, parts)))
    return " ".join(text.replace("\N{SOFT HYPHEN}", "").split()) or None


def _frames(
    matches: list[list[Event]], listed: dict[int, Match], known: Lists, all_actions: bool
) -> schema.Frames:
    kept: list[Event] = []
    changes: list[Row] = []
    fixtures = []
    for events in matches:
        events.sort(key=lambda event: (wy.PERIODS[event.match_period], event.event_sec))
        kept += events if all_actions else _near_shots(events)
        match = listed.get(events[0].match_id)
        fixtures.append(_fixture(events, match))
        changes += (row | {"match_id": fixtures[-1]["match_id"]} for row in _changes(events, match, known))

    def look_up(kind: str, role: str) -> pl.Expr:
        return pl.col(f"{role}_id").replace_strict(known[kind], default=None, return_dtype=pl.String)

    named = {
        "team": look_up("team", "team"),
        "player": look_up("player", "player").fill_null(pl.col("player_id")),
    }
    frames = derive(
        actions_of(kept).with_columns(**named, position=look_up("position", "player")),
        frame_of(changes, CHANGES).with_columns(**named),
        frame_of(fixtures, schema.MATCHES).with_columns(
            home=look_up("team", "home"), away=look_up("team", "away"), whole=True, complete=True
        ),
        look_back=LOOK_BACK_ACTIONS,
        keep_actions=all_actions,
    )
    # Own goals are tags on other events, which a file of shots alone has lost.
    cut = [
        str(events[0].match_id) for events in matches if all(each.event_id in wy.ATTEMPTS for each in events)
    ]
    unknown = pl.col("match_id").is_in(cut) & (pl.col("own_goals").list.len() == 0)
    frames["matches"] = frames["matches"].with_columns(pl.when(~unknown).then("own_goals"))
    frames["appearances"] = frames["appearances"].with_columns(full_name=look_up("full_name", "player"))
    return frames


def _is_sparse(events: list[Event]) -> bool:
    """Whether a match has too few events for the time that they span, as when only the shots are kept."""
    ends = {event.match_period: event.event_sec for event in events if event.match_period != "P"}
    return len(events) < MIN_ACTIONS_A_MINUTE * sum(ends.values()) / 60


def _near_shots(events: list[Event]) -> list[Event]:
    """Shots and goals, the events that their context and set-piece phase need, and the attempted saves."""
    near: set[int] = set()
    for at, event in enumerate(events):
        if event.sub_event_id in wy.SHOT_TYPES or any(tag.id in (wy.GOAL, wy.OWN_GOAL) for tag in event.tags):
            first = max(at - LOOK_BACK_ACTIONS, 0)
            for earlier in range(first - 1, -1, -1):
                if not 0 <= event.event_sec - events[earlier].event_sec <= LOOK_BACK_SECONDS:
                    break
                if events[earlier].event_id == wy.DEAD_BALL:
                    first = earlier
                    break
            near.update(range(first, min(at + 2, len(events))))
    return [events[at] for at in sorted(near)]


def _changes(events: list[Event], match: Match | None, known: Lists) -> list[Row]:
    """Wyscout records no whistle, so each period is known only to have reached its last event."""
    ends = {wy.PERIODS[event.match_period]: event.event_sec for event in events}
    periods = 4 if max(ends) > 2 or (match and match.duration == "ExtraTime") else 2
    rows: list[Row] = [
        {"period": period, "time_seconds": ends.get(period, 0.0), "change": "play"}
        for period in range(1, periods + 1)
    ]
    sides = sorted(match.teams_data.values(), key=lambda side: side.side != "home") if match else []
    return rows + [row for side in sides for row in changes_of(side, periods, known["position"])]


def _fixture(events: list[Event], match: Match | None) -> Row:
    row: Row = {"provider": "wyscout", "match_id": str(events[0].match_id)}
    if match is None:
        teams = dict.fromkeys(str(event.team_id) for event in events)
        return row | dict(zip(("home_id", "away_id"), teams, strict=False)) | {"home_known": False}
    sides = sorted(match.teams_data.values(), key=lambda side: side.side != "home")
    for end, side in zip(("home", "away"), sides, strict=False):
        # After extra time, `score` is still the score at 90 minutes.
        row |= {f"{end}_id": str(side.team_id), f"{end}_score": side.after_extra_time or side.score}
    name, international = wy.COMPETITIONS.get(match.competition_id or 0, (None, None))
    return row | {
        "competition_id": str(match.competition_id) if match.competition_id else None,
        "competition": name,
        "season_id": str(match.season_id) if match.season_id else None,
        "season": wy.SEASONS.get(match.season_id or 0),
        "date": match.dateutc and match.dateutc[:10],
        "gender": name and "male",
        "international": international,
    }
