"""Who is on the pitch, and who is in goal, as a match goes on."""

from dataclasses import dataclass

from goalmouth.readers.statsbomb import structs as sb
from goalmouth.readers.statsbomb.structs import Event, Named

CHANGES = {sb.STARTING_XI, sb.TACTICAL_SHIFT, sb.SUBSTITUTION, sb.FOUL, sb.BAD_BEHAVIOUR, sb.PLAYER_OFF}
_GOALKEEPER = 1
_DISMISSALS = ("Red Card", "Second Yellow")


@dataclass
class Spell:
    """One player's time on the pitch, in seconds of play since kick-off."""

    team: Named
    player: Named
    on: float
    off: float | None = None
    in_goal: bool = False


class TeamSheet:
    def __init__(self) -> None:
        self.spells: dict[int, Spell] = {}
        self.keepers: dict[int, Named] = {}

    def note(self, event: Event, kicked_off: float) -> None:
        """Take in one of the `CHANGES`, from a period that began ``kicked_off`` seconds into the match."""
        offence = event.foul_committed or event.bad_behaviour
        sent_off = offence and offence.card and offence.card.name in _DISMISSALS
        leaves = sent_off or event.substitution or (event.player_off and event.player_off.permanent)
        if not (leaves or event.tactics):
            return
        team, player, now = (
            sb.decode_team(event.team),
            sb.decode_named(event.player),
            kicked_off + sb.clock(event),
        )
        for starter in event.tactics.lineup if event.tactics else ():
            if event.type.id == sb.STARTING_XI:
                self.spells[starter.player.id] = Spell(team, starter.player, 0.0)
            if starter.position.id == _GOALKEEPER:
                self._put_in_goal(team, starter.player)
        replacement = event.substitution and event.substitution.replacement
        if replacement:
            spell = self.spells.setdefault(replacement.id, Spell(team, replacement, now))
            if spell.off is not None:
                spell.on, spell.off = spell.on + now - spell.off, None
        if leaves and player and player.id in self.spells:
            if self.spells[player.id].off is None:
                self.spells[player.id].off = now
            if team.id in self.keepers and self.keepers[team.id].id == player.id:
                del self.keepers[team.id]
                if replacement:
                    self._put_in_goal(team, replacement)

    def _put_in_goal(self, team: Named, player: Named) -> None:
        if (spell := self.spells.get(player.id)) and spell.off is None:
            self.keepers[team.id], spell.in_goal = player, True
