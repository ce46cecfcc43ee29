"""One events file as rows of numbers, still in StatsBomb's codes and units.

Worker processes run this module. They start in milliseconds as long as it imports neither Polars nor NumPy.
"""

import datetime
import gc
import os
import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, pairwise
from math import nan
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
import simdjson

from goalmouth.data.clock import LOOK_BACK_SECONDS
from goalmouth.errors import ReadError
from goalmouth.readers import json_files
from goalmouth.readers.statsbomb import vocabulary as sb
from goalmouth.readers.statsbomb.structs import Change, Code, Details, Event, Named, Point

MAX_FILE_BYTES = 100_000_000

# The fields of each kind of row, by their types as `struct` and NumPy spell them, widest first. `team` is 0
# or 1, `player` and `replacement` are places in the list of players, and a code of 0 is none.
FIELDS = {
    "actions": {
        "d": "time_seconds x y end_x end_y duration",
        "i": "possession player",
        "h": "team type period minute second play_pattern subtype outcome height body_part technique",
        "?": "under_pressure cross cut_back through_ball recovery_failure",
    },
    "changes": {
        "d": "time_seconds",
        "i": "player replacement",
        "h": "team type period position",
        "?": "leaves",
    },
    "shots": {
        "d": "end_z provider_xg provider_post_shot_xg",
        "h": "position",
        "?": "first_time one_on_one open_goal aerial_won follows_dribble deflected has_frame",
    },
    "frames": {"d": "x y", "i": "shot", "h": "position", "?": "teammate"},
}
# The "0d" pads a row to a whole number of doubles, which NumPy copies several times as fast.
_pack_action, _pack_change, _pack_shot, _pack_frame = (
    struct.Struct("".join(code * len(names.split()) for code, names in row.items()) + "0d").pack
    for row in FIELDS.values()
)
_decode = msgspec.json.Decoder(list[Event]).decode
_MARKED = {sb.SHOT, sb.OWN_GOAL, sb.FOUL, *sb.LINE_UP_EVENTS}
_FEW = 2
_NO_CODE, _NO_DETAILS, _NO_CHANGE, _NOWHERE = Code(), Details(), Change(), Point(nan, nan)


class Extract(msgspec.Struct):
    """The packed ``rows`` of each kind in `FIELDS`, and their text; or why the file could not be read."""

    match_id: str = ""
    rows: dict[str, bytes] = {}
    event_ids: str = ""  # a line for each action
    key_pass_ids: list[str | None] = []  # one for each shot
    teams: list[Named] = []  # the home side's line-up comes first
    players: list[Named | None] = []
    has_passes: bool = False
    first_event: str = ""
    problem: str | None = None


def match_id_of(path: Path) -> str:
    """The file's name; or its folder's, where each match has a folder with an ``events.json``."""
    return path.absolute().parent.name if path.stem == "events" else path.stem


def tickets(queue: int) -> Iterator[int]:
    """The numbers that this process takes from a pipe, a byte at a time."""
    return map(ord, iter(partial(os.read, queue, 1), b""))


def encoded_extracts(paths: Sequence[Path], chosen: Iterable[int], all_actions: bool) -> bytes:
    """The place and the extract of each chosen file, as MessagePack.

    Each is encoded at once: small objects left among those of the next file would slow its decoding by half.
    """
    # One parser for all the files keeps its memory, which the system is slow to hand out again.
    encode, parser = msgspec.msgpack.encode, simdjson.Parser()
    return encode([(at, msgspec.Raw(encode(_extract_file(paths[at], all_actions, parser)))) for at in chosen])


def _extract_file(path: Path, all_actions: bool, parser: simdjson.Parser) -> Extract:
    try:
        text = json_files.file_bytes(path, MAX_FILE_BYTES)
        return extract_bytes(text, path, match_id_of(path), all_actions, parser)
    except ReadError as error:
        return Extract(problem=str(error))


def extract_bytes(
    text: bytes,
    name: object,
    match_id: str = "",
    all_actions: bool = False,
    parser: simdjson.Parser | None = None,
) -> Extract:
    with json_files.checked(name, "a StatsBomb events file"):
        if all_actions or not (events := _near_shots(text, parser or simdjson.Parser())):
            events = sorted(sorted(_decode(text), key=attrgetter("index")), key=attrgetter("period"))
        return _extract(events, name, match_id)


def _near_shots(text: bytes, parser: simdjson.Parser) -> list[Event] | None:
    """Only the events that shots and line-ups depend on; or None for a file that is damaged or out of order.

    simdjson indexes a file in a third of the time that decoding it takes, and gives any event's text.
    """
    skipped: list[tuple[int, Any]] = []  # since the last shot
    texts: dict[int, bytes] = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError, RuntimeError):
        document: Any = parser.parse(text)
        # The first few actions show whether the file has passes, and those after a shot who tried to save it.
        wanted = _FEW
        for at, event in enumerate(document):
            if (kind := event.at_pointer(b"/type/id")) in _MARKED or (wanted > 0 and kind in sb.ACTIONS):
                texts[at], wanted = event.mini, wanted - (kind in sb.ACTIONS)
                if kind == sb.SHOT:
                    texts |= _leading_to(event, skipped)
                    skipped, wanted = [], _FEW
            elif kind in sb.ACTIONS:
                skipped.append((at, event))
        events = _decode(b"[%b]" % b",".join([texts[at] for at in sorted(texts)]))
        if all(a.index < b.index and a.period <= b.period for a, b in pairwise(events)):
            return events
    return None


def _leading_to(shot: Any, earlier: list[tuple[int, Any]]) -> dict[int, bytes]:
    texts, possession, earliest = {}, shot["possession"], _moment(shot) - LOOK_BACK_SECONDS
    for at, event in reversed(earlier):
        texts[at] = event.mini
        if event["possession"] != possession and _moment(event) < earliest:
            break
    return texts


def _moment(event: Any) -> float:
    return float(event["period"] * 1e6 + _seconds(datetime.time.fromisoformat(event["timestamp"])))


def _seconds(time: datetime.time) -> float:
    return time.hour * 3600 + time.minute * 60 + time.second + time.microsecond / 1e6


def _extract(events: list[Event], name: object, match_id: str) -> Extract:
    if not events:
        raise ReadError(f"{name} holds no events.")
    marked = [event for event in events if event.type.id in _MARKED]
    actions = [event for event in events if event.type.id in sb.ACTIONS]
    if len({event.id for event in marked}) < len(marked):
        raise ReadError(f"{name} holds the same event twice.")
    teams = {event.team.id: event.team for event in marked + actions}
    if len(teams) > 2:
        raise ReadError(f"{name} holds events of {len(teams)} teams; give each match a file of its own.")
    event_ids = "\n".join([event.id for event in actions])
    if event_ids.count("\n") >= max(len(actions), 1):
        raise ValueError("an event's id has a line break in it")
    shots, home = [event for event in marked if event.type.id == sb.SHOT], next(iter(teams), 0)
    players: defaultdict[Named | None, int] = defaultdict(count().__next__)
    rows = {"actions": _actions(actions, home, players), "changes": _changes(marked, home, players)}
    return Extract(
        match_id,
        rows | _shots(shots),
        event_ids,
        [event.shot.key_pass_id for event in shots if event.shot],
        list(teams.values()),
        list(players),
        has_passes=any(event.pass_ for event in actions),
        first_event=(marked or events)[0].id,
    )


def _actions(events: list[Event], home: int, players: Mapping[Named | None, int]) -> bytes:
    rows = []
    for event in events:
        details = event.pass_ or event.carry or event.ball_recovery or event.duel or event.clearance
        details = details or event.dribble or event.goalkeeper or event.interception or event.fifty_fifty
        details = details or event.shot or _NO_DETAILS
        start, end = event.location or _NOWHERE, details.end_location or _NOWHERE
        row = _pack_action(
            _seconds(event.timestamp),
            start.x,
            start.y,
            end.x,
            end.y,
            nan if event.duration is None else event.duration,
            event.possession,
            players[event.player],
            event.team.id != home,
            event.type.id,
            event.period,
            event.minute,
            event.second,
            (event.play_pattern or _NO_CODE).id,
            details.type.id,
            (details.outcome or _NO_CODE).id,
            details.height.id,
            details.body_part.id,
            details.technique.id,
            event.under_pressure,
            details.cross,
            details.cut_back,
            details.through_ball,
            details.recovery_failure,
        )
        rows.append(row)
    return b"".join(rows)


def _changes(events: list[Event], home: int, players: Mapping[Named | None, int]) -> bytes:
    """A line-up has a row for each player. Of other events, only the last of each period says anything."""
    rows, last = [], {event.period: event for event in events}
    for event in events:
        change = event.tactics or event.substitution or event.player_off
        change = change or event.foul_committed or event.bad_behaviour or _NO_CHANGE
        leaves = change.permanent or (change.card and change.card.name in sb.DISMISSALS)
        if leaves or event.type.id in sb.LINE_UP_EVENTS or event is last[event.period]:
            for each in change.lineup or (event,):
                people = players[each.player], players[change.replacement]
                codes = event.team.id != home, event.type.id, event.period, (each.position or _NO_CODE).id
                rows.append(_pack_change(_seconds(event.timestamp), *people, *codes, leaves))
    return b"".join(rows)


def _shots(events: list[Event]) -> dict[str, bytes]:
    shots, players = [], []
    for at, event in enumerate(events):
        if (shot := event.shot) is None or shot.outcome is None or event.location is None:
            raise ValueError(f"shot {event.id} has no outcome or no location")
        position, height = (event.position or _NO_CODE).id, (shot.end_location or _NOWHERE).z
        xg = [nan if each is None else each for each in (shot.statsbomb_xg, shot.shot_execution_xg)]
        flags = shot.first_time, shot.one_on_one, shot.open_goal, shot.aerial_won, shot.follows_dribble
        shots.append(_pack_shot(height, *xg, position, *flags, shot.deflected, shot.freeze_frame is not None))
        players += [
            _pack_frame(each.location.x, each.location.y, at, each.position.id, each.teammate)
            for each in shot.freeze_frame or ()
        ]
    return {"shots": b"".join(shots), "frames": b"".join(players)}


def _work(request: str) -> None:
    gc.disable()
    names, all_actions = msgspec.msgpack.decode(Path(request).read_bytes(), type=tuple[list[bytes], bool])
    paths = [Path(os.fsdecode(name)) for name in names]
    sys.stdout.buffer.write(encoded_extracts(paths, tickets(sys.stdin.fileno()), all_actions))
    # The reply ends only once this is closed, which would otherwise wait for the interpreter to shut down.
    sys.stdout.flush()
    os.close(sys.stdout.fileno())


if __name__ == "__main__":
    _work(sys.argv[1])
