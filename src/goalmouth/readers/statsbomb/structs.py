"""The parts of a StatsBomb events file that shots depend on.

A match has some 3,500 events and 25 shots, so anything nested stays `Raw` until a shot needs it.
"""

import datetime
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Raw, Struct, field
from msgspec.json import Decoder

Point = Annotated[list[float], Meta(min_length=2, max_length=3)]
ABSENT = Raw(b"null")


class Code(Struct, gc=False, frozen=True):
    id: int


class Named(Struct, gc=False):
    id: int
    name: str | None = None


NO_CODE = Code(0)


class Event(Struct, gc=False, kw_only=True):
    """The fields are in the order of the files, in which msgspec finds them soonest."""

    id: str
    index: int
    period: Annotated[int, Meta(ge=1, le=5)]
    timestamp: datetime.time
    minute: Annotated[int, Meta(ge=0, le=999)]
    second: int
    type: Code
    possession: int
    play_pattern: Raw = ABSENT
    team: Raw
    player: Raw = ABSENT
    position: Raw = ABSENT
    location: Raw = ABSENT
    duration: Raw = ABSENT
    under_pressure: bool | None = False
    pass_: Raw = field(name="pass", default=ABSENT)
    shot: "Shot | None" = None
    tactics: "Tactics | None" = None
    substitution: "Substitution | None" = None
    foul_committed: "Offence | None" = None
    bad_behaviour: "Offence | None" = None
    player_off: "PlayerOff | None" = None


class FramePlayer(Struct, gc=False):
    location: Point
    teammate: bool
    position: Code = NO_CODE


class Shot(Struct, gc=False):
    outcome: Code
    type: Code = NO_CODE
    body_part: Code = NO_CODE
    technique: Code = NO_CODE
    statsbomb_xg: float | None = None
    shot_execution_xg: float | None = None
    end_location: Point | None = None
    key_pass_id: str | None = None
    freeze_frame: Annotated[list[FramePlayer], Meta(max_length=40)] | None = None
    # StatsBomb writes these flags only when they are true.
    first_time: bool = False
    one_on_one: bool = False
    open_goal: bool = False
    aerial_won: bool = False
    follows_dribble: bool = False
    deflected: bool = False


class Pass(Struct, gc=False):
    end_location: Point
    outcome: Code | None = None
    type: Code = NO_CODE
    height: Code = NO_CODE
    technique: Code = NO_CODE
    body_part: Code = NO_CODE
    cross: bool = False
    cut_back: bool = False
    through_ball: bool = False


class Starter(Struct, gc=False):
    player: Named
    position: Code


class Tactics(Struct, gc=False):
    lineup: list[Starter]


class Substitution(Struct, gc=False):
    replacement: Named


class Offence(Struct, gc=False):
    card: Named | None = None


class PlayerOff(Struct, gc=False):
    permanent: bool = False


decode_events = Decoder(list[Event]).decode
decode_pass = Decoder(Pass).decode
decode_team = Decoder(Named).decode
decode_named: Callable[[Raw], Named | None] = Decoder(Named | None).decode
decode_point: Callable[[Raw], list[float] | None] = Decoder(Point | None).decode
decode_number: Callable[[Raw], float | None] = Decoder(float | None).decode

RECOVERY, DISPOSSESSED, DUEL, BLOCK, CLEARANCE, INTERCEPTION, DRIBBLE, SHOT = 2, 3, 4, 6, 9, 10, 14, 16
SUBSTITUTION, OWN_GOAL_AGAINST, FOUL_WON, FOUL, KEEPER_ACTION, BAD_BEHAVIOUR = 19, 20, 21, 22, 23, 24
PLAYER_OFF, PASS, FIFTY_FIFTY, HALF_END, STARTING_XI, TACTICAL_SHIFT = 27, 30, 33, 34, 35, 36
MISCONTROL, CARRY = 38, 43


def clock(event: Event) -> float:
    """Seconds since the event's period began."""
    time = event.timestamp
    return time.hour * 3600 + time.minute * 60 + time.second + time.microsecond / 1e6
