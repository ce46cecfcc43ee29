"""One events file, boiled down to its shots, line-ups and own goals.

Worker processes run this module. They start in milliseconds as long as it imports neither Polars nor NumPy.
"""

import codecs
import os
import sys
from array import array
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import msgspec

from goalmouth.readers.clock import Row
from goalmouth.readers.statsbomb import structs as sb
from goalmouth.readers.statsbomb.lead_up import lead_up
from goalmouth.readers.statsbomb.structs import Event, Named, clock, decode_named, decode_team
from goalmouth.readers.statsbomb.team_sheet import CHANGES, TeamSheet

MAX_EVENTS_BYTES = 100_000_000

_GOAL, _SHOOT_OUT = 97, 5
_WANTED = {sb.SHOT, sb.OWN_GOAL_AGAINST, sb.HALF_END, *CHANGES}
_json_lines = msgspec.json.Encoder().encode_lines


class Extract(msgspec.Struct):
    """Rows as JSON Lines, in StatsBomb's units and codes; or else why the file could not be read."""

    shots: bytes = b""
    appearances: bytes = b""
    match: bytes = b""
    first_event: str = ""
    # Most of the data is in lists, which travel as bare doubles. Each shot's row says how many items it has.
    freeze_frame: bytes = b""
    build_up: bytes = b""
    problem: str | None = None


def match_id_of(path: Path) -> str:
    """The file's name; or its folder's, where each match has a folder with an ``events.json``."""
    return path.absolute().parent.name if path.stem == "events" else path.stem


def extract(path: Path) -> Extract:
    try:
        if path.stat().st_size > MAX_EVENTS_BYTES:
            return Extract(problem=f"is over the limit of {MAX_EVENTS_BYTES // 10**6} MB for one match")
        return extract_bytes(path.read_bytes(), match_id_of(path))
    except OSError as error:
        return Extract(problem=f"cannot be opened ({error.strerror})")


def extract_bytes(text: bytes, match_id: str) -> Extract:
    try:
        events = sb.decode_events(text.removeprefix(codecs.BOM_UTF8))
        return _boil_down(events, match_id) if events else Extract(problem="holds no events")
    except msgspec.ValidationError as error:
        return Extract(problem=f"is not a StatsBomb events file ({error})")
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        return Extract(problem=f"is cut short or damaged ({error})")


def _boil_down(events: list[Event], match_id: str) -> Extract:
    events.sort(key=attrgetter("index"))
    wanted = _wanted(events)
    if any(events[before].period > events[after].period for before, after in pairwise(wanted)):
        events.sort(key=attrgetter("period"))
        wanted = _wanted(events)
    if len({events[at].id for at in wanted}) < len(wanted):
        return Extract(problem="holds the same event twice")
    sides = dict.fromkeys(bytes(events[at].team) for at in wanted)
    teams = {team.id: team for team in map(decode_team, sides)}
    if len(teams) > 2:
        return Extract(problem=f"holds events of {len(teams)} teams; give each match a file of its own")
    rival = dict(zip(teams, reversed(teams), strict=True)) if len(teams) == 2 else {}
    last = {events[at].period: events[at] for at in wanted}
    lengths = {period: clock(event) for period, event in last.items() if period < _SHOOT_OUT}
    starts = [
        sum(length for period, length in lengths.items() if period < each) for each in range(_SHOOT_OUT)
    ]
    # Someone may have cut the file down to its shots, or to one team's events.
    unabridged = bool(rival) and any(event.type.id == sb.PASS for event in events)
    sheet, goals = TeamSheet(), dict.fromkeys([*teams, None], 0)
    shots, own_goals = [], []
    players: list[float] = []
    passes: list[float] = []
    for at in wanted:
        event = events[at]
        if event.type.id in CHANGES:
            if event.period < _SHOOT_OUT:
                sheet.note(event, starts[event.period])
            continue
        team = decode_team(event.team)
        other = rival.get(team.id)
        if event.type.id == sb.SHOT:
            if event.shot is None:
                raise ValueError(f"shot {event.id} has no outcome")
            row, build_up = lead_up(events, at, team.id)
            if not unabridged:
                row = {name: row[name] for name in row if name.startswith(("assist", "seconds_since_shot"))}
                build_up = []
            row |= _shot(event, event.shot)
            row |= _named("team", team) | _named("keeper", sheet.keepers.get(other or 0))
            row |= {
                "match_id": match_id,
                "lead": goals[team.id] - goals[other] if rival else None,
                "build_up": len(build_up) // 5 if unabridged else None,
            }
            shots.append(row)
            passes += build_up
            for each in event.shot.freeze_frame or ():
                players += each.location[0], each.location[1], each.teammate, each.position.id
            goals[team.id] += event.shot.outcome.id == _GOAL and event.period < _SHOOT_OUT
        elif event.type.id == sb.OWN_GOAL_AGAINST:
            own_goals.append(_moment(event) | {"team_id": other and str(other)})
            goals[other] += 1
    final_whistle = sum(lengths.values())
    appearances = [
        {"match_id": match_id, "in_goal": spell.in_goal}
        | {"minutes": ((final_whistle if spell.off is None else spell.off) - spell.on) / 60}
        | _named("team", spell.team)
        | _named("player", spell.player)
        for spell in sheet.spells.values()
    ]
    match: Row = {"match_id": match_id, "own_goals": own_goals, "whole": bool(rival)}
    # The home side's line-up comes first.
    for side, team in zip(("home", "away"), teams.values(), strict=False):
        match |= _named(side, team)
    tables = _json_lines(shots), _json_lines(appearances), _json_lines([match])
    return Extract(*tables, events[0].id, array("d", players).tobytes(), array("d", passes).tobytes())


def _wanted(events: list[Event]) -> list[int]:
    return [at for at, event in enumerate(events) if event.type.id in _WANTED]


def _named(role: str, who: Named | None) -> Row:
    return {f"{role}_id": str(who.id), role: who.name} if who else {}


def _moment(event: Event) -> Row:
    when: Row = {
        "period": event.period,
        "minute": event.minute,
        "second": event.second + event.timestamp.microsecond / 1e6,
    }
    return when | _named("player", decode_named(event.player))


def _shot(event: Event, shot: sb.Shot) -> Row:
    start = sb.decode_point(event.location)
    if start is None:
        raise ValueError(f"shot {event.id} has no location")
    pattern, position = decode_named(event.play_pattern), decode_named(event.position)
    return (
        _moment(event)
        | dict(zip(("end_x", "end_y", "end_z"), shot.end_location or (), strict=False))
        | {
            "shot_id": event.id,
            "move": event.possession,
            "x": start[0],
            "y": start[1],
            "body_part": shot.body_part.id,
            "shot_type": shot.type.id,
            "technique": shot.technique.id,
            "play_pattern": pattern and pattern.id,
            "position": position and position.id,
            "under_pressure": bool(event.under_pressure),
            "first_time": shot.first_time,
            "one_on_one": shot.one_on_one,
            "open_goal": shot.open_goal,
            "aerial_won": shot.aerial_won,
            "follows_dribble": shot.follows_dribble,
            "freeze_frame": None if shot.freeze_frame is None else len(shot.freeze_frame),
            "outcome": shot.outcome.id,
            "duration": sb.decode_number(event.duration),
            "deflected": shot.deflected,
            "provider_xg": shot.statsbomb_xg,
            "provider_post_shot_xg": shot.shot_execution_xg,
        }
    )


if __name__ == "__main__":
    _paths = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=list[bytes])
    sys.stdout.buffer.write(msgspec.msgpack.encode([extract(Path(os.fsdecode(path))) for path in _paths]))
