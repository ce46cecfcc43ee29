"""Who was on the pitch and when, from a match's line-ups."""

from typing import NamedTuple

from goalmouth.readers.rows import PERIOD_STARTS
from goalmouth.readers.wyscout.structs import Side

# A period and the seconds since it began.
Moment = tuple[int, float]
KICK_OFF: Moment = (1, 0.0)
NEVER: Moment = (6, 0.0)


class Spell(NamedTuple):
    team_id: int
    player_id: int
    on: Moment
    off: Moment


def spells(side: Side, periods: int) -> list[Spell]:
    """Changes are known to the minute, and are taken to come as that minute begins."""
    if side.formation is None:
        return []

    def moment(minute: int) -> Moment:
        period = max(each for each in range(1, periods + 1) if each == 1 or PERIOD_STARTS[each] < minute)
        return period, max(minute - 1 - PERIOD_STARTS[period], 0) * 60.0

    changes = side.formation.substitutions if isinstance(side.formation.substitutions, list) else []
    on = {each.player_id: KICK_OFF for each in side.formation.lineup}
    on |= {each.player_in: moment(each.minute) for each in changes}
    off = {
        each.player_id: moment(int(each.red_cards))
        for each in (*side.formation.lineup, *side.formation.bench)
        if str(each.red_cards).isdecimal() and int(each.red_cards)
    }
    # A player can be shown a red card on the bench, after going off.
    off |= {each.player_out: moment(each.minute) for each in changes}
    return [
        Spell(side.team_id, key, start, max(off.get(key, NEVER), start)) for key, start in on.items() if key
    ]


def minutes(played: list[Spell], last_events: dict[int, float], periods: int) -> list[float]:
    """The length of each spell. No whistle is recorded, so a period lasts until the last thing in it."""
    marks = [*last_events.items(), *(mark for spell in played for mark in (spell.on, spell.off))]
    lengths = {
        period: max(
            [
                (PERIOD_STARTS[period + 1] - PERIOD_STARTS[period]) * 60.0,
                *(s for p, s in marks if p == period),
            ]
        )
        for period in range(1, periods + 1)
    }

    def elapsed(moment: Moment) -> float:
        return sum(length for period, length in lengths.items() if period < moment[0]) + moment[1]

    return [(elapsed(spell.off) - elapsed(spell.on)) / 60 for spell in played]
