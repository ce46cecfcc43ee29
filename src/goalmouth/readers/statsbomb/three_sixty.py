"""StatsBomb's 360 frames: where the players on camera stood at each event."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import dist, inf
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
import polars as pl

from goalmouth.data import names, schema
from goalmouth.data.dataset import Dataset, frames_of_actions
from goalmouth.data.notices import notice
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH, STATSBOMB
from goalmouth.errors import ReadError
from goalmouth.files import StrPath
from goalmouth.readers import json_files
from goalmouth.readers.decoding import in_metres
from goalmouth.readers.statsbomb import vocabulary as sb
from goalmouth.readers.statsbomb.extract import MAX_FILE_BYTES, match_id_of
from goalmouth.readers.statsbomb.structs import Code, Point

FOLDER = "three-sixty"
# In a frame made for an event, the actor is put on the event's place.
_SAME_PLACE_YARDS = 0.5

_Yards = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]


class _Player(msgspec.Struct, gc=False, frozen=True):
    location: tuple[_Yards, _Yards]
    teammate: bool
    actor: bool
    keeper: bool


class _Frame(msgspec.Struct, gc=False):
    event_uuid: str
    freeze_frame: Annotated[tuple[_Player, ...], msgspec.Meta(max_length=schema.MAX_FRAME_PLAYERS)]
    visible_area: list[_Yards] | None = None

    def __post_init__(self) -> None:
        if len(self.visible_area or ()) % 2:
            raise ValueError("a visible area has an x with no y")


class _Event(msgspec.Struct, gc=False):
    id: str
    type: Code
    team: Code
    location: Point | None = None
    related_events: list[str] | None = None


class _Placed(NamedTuple):
    """A frame, with what puts it on its action's side."""

    frame: _Frame
    turned: bool
    borrowed: bool  # made for an opponent's event, whose actor and team-mates it marks


def decode(text: bytes, name: object) -> list[_Frame]:
    frames: list[_Frame] = json_files.decode(text, list[_Frame], name, "a StatsBomb 360 file")
    return frames


def with_frames(data: Dataset, events: Sequence[Path], files: Iterable[StrPath]) -> Dataset:
    """Add the frames in some 360 files, each named as its events file is. A broken one costs only its own."""
    by_name = {path.name: path for path in map(Path, files)}
    read = set(data.matches["match_id"])
    parts, broken = [data.three_sixty], []
    for path in events:
        if path.name in by_name and match_id_of(path) in read:
            try:
                parts.append(_read_match(path, by_name[path.name]))
            except ReadError:
                broken.append(f"{FOLDER}/{path.name}")
    log = notice("broken_three_sixty", len(broken), names=names.listing(broken))
    return replace(data, three_sixty=frames_of_actions(pl.concat(parts), data.actions)).noting(log)


def _read_match(events_file: Path, file: Path) -> pl.DataFrame:
    by_event = {
        frame.event_uuid: frame for frame in decode(json_files.file_bytes(file, MAX_FILE_BYTES), file)
    }
    text = json_files.file_bytes(events_file, MAX_FILE_BYTES)
    listed: list[_Event] = json_files.decode(text, list[_Event], events_file, "a StatsBomb events file")
    events = {event.id: event for event in listed}
    frames = [(event, by_event[event.id]) for event in listed if event.id in by_event]
    made_for = {frame.freeze_frame: event for event, frame in frames if _fits(frame, event)}
    placed: dict[tuple[str, str], _Placed] = {}
    for event, frame in frames:
        if event.type.id in sb.ACTIONS:
            placed[event.id, "start"] = _place(frame, event, made_for)
        elif event.type.id == sb.BALL_RECEIPT:
            for key in event.related_events or ():
                if key in events and (events[key].type.id, events[key].team) == (sb.PASS, event.team):
                    placed.setdefault((key, "end"), _place(frame, event, made_for))
    keys = pl.DataFrame(list(placed), {"event_id": pl.String, "moment": pl.String}, orient="row")
    rows = keys.with_columns(
        *_shapes(list(placed.values())),
        provider=pl.lit("statsbomb"),
        match_id=pl.lit(match_id_of(events_file)),
    )
    return schema.conform(rows, schema.THREE_SIXTY)


def _gap(frame: _Frame, event: _Event, *, turned: bool = False) -> float:
    """Yards from the frame's actor to the event."""
    if (at := event.location) is None:
        return inf
    place = (STATSBOMB.along[-1] - at.x, STATSBOMB.across[0] - at.y) if turned else (at.x, at.y)
    return min((dist(each.location, place) for each in frame.freeze_frame if each.actor), default=inf)


def _fits(frame: _Frame, event: _Event) -> bool:
    return _gap(frame, event) < _SAME_PLACE_YARDS


def _place(frame: _Frame, event: _Event, made_for: dict[tuple[_Player, ...], _Event]) -> _Placed:
    """Events of one instant share a picture, seen from the side of only one of them.

    The others get either a plain copy, as a failed receipt does of the interception, or the same places with
    their own actor and team-mates marked, as a dispossession does of the tackle.
    """
    if _fits(frame, event):
        return _Placed(frame, turned=False, borrowed=False)
    if original := made_for.get(frame.freeze_frame):
        opposed = original.team != event.team
        return _Placed(frame, turned=opposed, borrowed=opposed)
    return _Placed(frame, turned=_gap(frame, event, turned=True) < _gap(frame, event), borrowed=False)


def _shapes(placed: list[_Placed]) -> list[pl.Series]:
    players = [player for each in placed for player in each.frame.freeze_frame]
    counts = [len(each.frame.freeze_frame) for each in placed]
    borrowed = np.array([each.borrowed for each in placed], bool).repeat(counts)
    flags = {
        "teammate": np.array([each.teammate for each in players], bool) ^ borrowed,
        "keeper": np.array([each.keeper for each in players], bool),
        "actor": np.array([each.actor for each in players], bool) & ~borrowed,
    }
    places = [value for each in players for value in each.location]
    areas = [each.frame.visible_area or [] for each in placed]
    corners = [value for area in areas for value in area]
    return [
        _lists(placed, places, counts, flags).alias("players"),
        _lists(placed, corners, [len(area) // 2 for area in areas], {}).alias("visible_area"),
    ]


def _lists(
    placed: list[_Placed], places: list[float], counts: list[int], flags: dict[str, np.ndarray]
) -> pl.Series:
    """Each frame's points, from all their x and y in turn. A frame with none has null."""
    x, y = np.array(places, float).reshape(-1, 2).T
    turned = pl.Series(np.array([each.turned for each in placed], bool).repeat(counts))
    points = in_metres(pl.DataFrame({"x": x, "y": y} | flags), STATSBOMB).with_columns(
        pl.when(turned).then(size - pl.col(axis)).otherwise(axis).cast(pl.Float32).alias(axis)
        for axis, size in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH))
    )
    owners = pl.DataFrame({"frame": np.arange(len(placed)).repeat(counts), "points": points.to_struct()})
    lists = owners.group_by("frame").agg("points")
    every = pl.DataFrame({"frame": np.arange(len(placed))})
    return every.join(lists, "frame", "left", maintain_order="left")["points"]
