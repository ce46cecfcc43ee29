"""Time on the pitch, for sources that list starters and changes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from goalmouth.readers.clock import PERIOD_STARTS

# A period and the seconds since it began.
Moment = tuple[int, float]
KICK_OFF: Moment = (1, 0.0)
NEVER: Moment = (6, 0.0)


class Spell(NamedTuple):
    team_id: str
    player_id: str
    on: Moment
    off: Moment


def minutes(spells: Sequence[Spell], ends: Mapping[int, float], periods: int) -> list[float]:
    """The length of each spell. A period lasts its nominal time, or until its end or last change if later."""
    marks = [*ends.items(), *(mark for spell in spells for mark in (spell.on, spell.off))]
    lengths = {each: (PERIOD_STARTS[each + 1] - PERIOD_STARTS[each]) * 60.0 for each in range(1, periods + 1)}
    for period, seconds in marks:
        if period in lengths:
            lengths[period] = max(lengths[period], seconds)

    def elapsed(period: int, seconds: float) -> float:
        return sum(length for each, length in lengths.items() if each < period) + seconds * (
            period in lengths
        )

    return [(elapsed(*spell.off) - elapsed(*spell.on)) / 60 for spell in spells]


def on_the_pitch_at(moment: Moment, team_id: str | None, spells: Sequence[Spell]) -> str | None:
    """The first of a team's players, among some spells, who is playing at a moment."""
    playing = (spell for spell in spells if spell.team_id == team_id and spell.on <= moment < spell.off)
    return next((spell.player_id for spell in playing), None)
