"""Who was on the pitch and when, from a match's line-ups."""

from goalmouth.readers.clock import PERIOD_STARTS
from goalmouth.readers.spells import KICK_OFF, NEVER, Moment, Spell
from goalmouth.readers.wyscout.structs import Side


def line_up(side: Side, periods: int) -> list[Spell]:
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
        Spell(str(side.team_id), str(key), start, max(off.get(key, NEVER), start))
        for key, start in on.items()
        if key
    ]
