"""Who was on the pitch and when, from kloppy's starters, substitutions and cards."""

from typing import Any

from goalmouth.readers.kloppy import vocabulary as words
from goalmouth.readers.spells import KICK_OFF, NEVER, Moment, Spell


def moment(event: Any) -> Moment:
    return event.period.id, event.timestamp.total_seconds()


def line_ups(dataset: Any) -> tuple[list[Spell], dict[str, str | None]]:
    """Each player's spell, and the position in which it began."""
    spells: dict[str, Spell] = {}
    positions: dict[str, str | None] = {}

    def enter(player: Any, when: Moment, position: str | None) -> None:
        key = str(player.player_id)
        spells.setdefault(key, Spell(str(player.team.team_id), key, when, NEVER))
        positions[key] = position

    for player in (player for team in dataset.metadata.teams for player in team.players if player.starting):
        enter(player, KICK_OFF, words.position(player.starting_position))
    for event in dataset.events:
        kind, key = event.event_type.name, str(event.player.player_id) if event.player else ""
        if kind == "SUBSTITUTION" and event.replacement_player:
            enter(
                event.replacement_player, moment(event), words.position(event.position) or positions.get(key)
            )
        leaves = kind == "SUBSTITUTION" or (
            kind == "CARD" and event.card_type.name in ("RED", "SECOND_YELLOW")
        )
        if leaves and key in spells and spells[key].off == NEVER:
            spells[key] = spells[key]._replace(off=max(moment(event), spells[key].on))
    return list(spells.values()), positions
