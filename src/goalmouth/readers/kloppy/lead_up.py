"""What led to a shot, from the events before it."""

from collections.abc import Sequence
from typing import Any

from goalmouth.data.schema import REBOUND_SECONDS
from goalmouth.readers.clock import LOOK_BACK_SECONDS, Row
from goalmouth.readers.kloppy import vocabulary as words
from goalmouth.readers.kloppy.view import View


def lead_up(events: Sequence[Any], at: int, view: View) -> tuple[Row, bool]:
    """The context columns of the open-play shot ``events[at]``, and whether it continues a move."""
    shot = events[at]
    row: Row = {"assisted": False, "rebound": False}
    pattern = "regular"
    kept = in_play = True
    same_move = False
    for event in map(events.__getitem__, range(at - 1, -1, -1)):
        seconds = max((shot.timestamp - event.timestamp).total_seconds(), 0.0)
        if event.period.id != shot.period.id or seconds > LOOK_BACK_SECONDS:
            break
        action = words.ACTIONS.get(event.event_type.name)
        if action is None or event.team is None:
            continue
        ours = event.team == shot.team
        if "previous_action" not in row:
            name = "interception" if action == "pass" and not ours else action
            row |= view.place("previous_", event, event.coordinates)
            row |= {"previous_action": name, "previous_seconds": seconds}
        if action == "pass" and ours and kept and event.player != shot.player:
            row |= _key_pass(event, view) | {"assist_seconds": seconds}
        kept &= action == "duel" or (event.player == shot.player and action not in ("pass", "shot"))
        in_play &= action != "pass" or ours
        if action == "shot" and ours:
            same_move |= in_play
            row["rebound"] = row["rebound"] or seconds <= REBOUND_SECONDS
        restart = words.meaning(event, words.RESTARTS)
        if restart or action == "dead_ball":
            pattern = restart if restart and ours else pattern
            break
    counter = any(each.name == "counter_attack" and each.value for each in shot.qualifiers or ())
    return row | {"play_pattern": "counter" if counter else pattern}, same_move


def _key_pass(event: Any, view: View) -> Row:
    return (
        view.place("assist_", event, event.coordinates)
        | view.place("assist_end_", event, event.receiver_coordinates)
        | {
            "assisted": True,
            "assist_player_id": event.player and str(event.player.player_id),
            "assist_player": event.player and event.player.full_name,
            "assist_type": words.meaning(event, words.ASSIST_TYPES) or "pass",
            "assist_height": words.meaning(event, words.HIGH_PASSES),
            "assist_body_part": words.meaning(event, words.BODY_PARTS),
        }
    )
