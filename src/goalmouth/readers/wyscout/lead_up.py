"""What led to a shot, from the few events before it.

Wyscout links no pass to its shot except by tags that give the outcome away, so the assist is the last pass
by a team-mate with only duels and the shooter's own touches after it. Nothing here can see such tags.
"""

from typing import NamedTuple

from goalmouth.data.schema import REBOUND_SECONDS
from goalmouth.readers.clock import LOOK_BACK_SECONDS, Row
from goalmouth.readers.wyscout import vocabulary as wy
from goalmouth.readers.wyscout.structs import Event, Point

LOOK_BACK_EVENTS = 6

_ACTIONS = {
    wy.DUEL: "duel",
    wy.FOUL: "dead_ball",
    wy.KEEPER_OFF_LINE: "keeper",
    wy.INTERRUPTION: "dead_ball",
    wy.OFFSIDE: "dead_ball",
    wy.SAVE: "keeper",
}
_STOPPAGES = {wy.FOUL, wy.DEAD_BALL, wy.INTERRUPTION, wy.OFFSIDE}
_PASSES = {wy.PASS, wy.DEAD_BALL}
_PASS_BODY_PARTS: dict[int, str] = {wy.HEAD_PASS: "head", wy.HAND_PASS: "other", wy.THROW_IN: "other"}


class Action(NamedTuple):
    """An event as the shooter sees it, with only the tags that may be known before the shot."""

    kind: int
    sub: int
    ours: bool
    by_shooter: bool
    player_id: int
    seconds: float
    tags: frozenset[int]
    points: list[Point]

    def place(self, prefix: str, which: int = 0) -> Row:
        """Each team's events attack left to right. Saves and goal kicks carry only placeholders."""
        if which >= len(self.points) or (which == 0 and (self.kind == wy.SAVE or self.sub == wy.GOAL_KICK)):
            return {}
        point = self.points[which]
        if (point.x, point.y) in ((0, 0), (100, 100)) and (which or self.sub != wy.CORNER):
            return {}
        x, y = (point.x, point.y) if self.ours else (100 - point.x, 100 - point.y)
        return {f"{prefix}_x": x, f"{prefix}_y": y}


def _seen_from(shot: Event, event: Event) -> Action:
    ours = event.team_id == shot.team_id
    return Action(
        event.event_id,
        event.sub_event_id or 0,
        ours,
        ours and event.player_id == shot.player_id,
        event.player_id,
        max(shot.event_sec - event.event_sec, 0.0),
        wy.PRE_SHOT_TAGS.intersection([tag.id for tag in event.tags]),
        event.positions,
    )


def lead_up(events: list[Event], at: int) -> tuple[Row, bool]:
    """The context columns of the shot ``events[at]``, and whether it continues the last shot's move."""
    shot = events[at]
    strike = _seen_from(shot, shot)
    row: Row = {"body_part": _body_part(strike), "assisted": False, "carry_seconds": 0.0}
    row |= {"rebound": False, "aerial_won": False, "follows_dribble": False}
    if strike.kind == wy.DEAD_BALL:
        row["body_part"] = row["body_part"] or "foot"
        return row | {"play_pattern": wy.RESTARTS.get(strike.sub), "previous_action": "dead_ball"}, False
    before = []  # latest first, back to the last stoppage
    for event in reversed(events[max(at - LOOK_BACK_EVENTS, 0) : at]):
        action = _seen_from(shot, event)
        if event.match_period != shot.match_period or action.seconds > LOOK_BACK_SECONDS:
            break
        before.append(action)
        if action.kind in _STOPPAGES:
            break
    earlier = next((each for each in before if each.ours and each.sub in wy.SHOT_TYPES), None)
    row["rebound"] = earlier is not None and earlier.seconds <= REBOUND_SECONDS
    row["play_pattern"] = _play_pattern(strike, before)
    lost = any(
        each.kind == wy.PASS and not each.ours for each in before[: before.index(earlier) if earlier else 0]
    )
    return row | _previous(before) | _assist(before), earlier is not None and not lost


def _body_part(action: Action) -> str | None:
    return next((part for tag, part in wy.BODY_PARTS.items() if tag in action.tags), None)


def _play_pattern(strike: Action, before: list[Action]) -> str:
    if wy.COUNTER in strike.tags:
        return "counter"
    return wy.RESTARTS.get(before[-1].sub, "regular") if before and before[-1].ours else "regular"


def _previous(before: list[Action]) -> Row:
    """The last thing to happen before the shooter's own run with the ball, and that run."""
    row: Row = {}
    for index, action in enumerate(before):
        if action.by_shooter and action.sub in (wy.ACCELERATION, wy.TOUCH):
            row |= action.place("carry") | {"carry_seconds": action.seconds}
            if wy.INTERCEPTION not in action.tags:
                continue
        # A duel is an event for each side, in either order.
        if action.kind == wy.DUEL and not action.ours:
            pair = before[index + 1 : index + 2]
            action = pair[0] if pair and pair[0].kind == wy.DUEL and pair[0].ours else action
        name = _name(action)
        return (
            row
            | action.place("previous")
            | {"previous_action": name, "previous_seconds": action.seconds}
            | {"follows_dribble": name == "dribble", "aerial_won": name == "aerial" and action.by_shooter}
        )
    return row


def _name(action: Action) -> str:
    if action.sub in wy.SHOT_TYPES:
        return "shot"
    if action.sub == wy.AIR_DUEL:
        return "aerial"
    if action.sub == wy.ATTACKING_DUEL and action.by_shooter and wy.WON in action.tags:
        return "dribble"
    if action.kind in _PASSES:
        return "pass" if action.ours and not action.by_shooter else "interception"
    if action.sub == wy.CLEARANCE:
        return "clearance"
    if action.kind == wy.ON_THE_BALL:
        return "interception" if action.ours and wy.INTERCEPTION in action.tags else "touch"
    return _ACTIONS.get(action.kind, "other")


def _assist(before: list[Action]) -> Row:
    for action in before:
        if action.kind in _PASSES and action.ours and action.sub not in wy.SHOT_TYPES:
            return {} if action.by_shooter else _key_pass(action)
        untouched = action.kind == wy.KEEPER_OFF_LINE or (action.kind == wy.DUEL and not action.ours)
        if not (untouched or (action.by_shooter and action.kind in (wy.DUEL, wy.ON_THE_BALL))):
            break
    return {}


def _key_pass(action: Action) -> Row:
    if action.kind == wy.DEAD_BALL and action.sub != wy.GOAL_KICK:
        kind = wy.RESTARTS.get(action.sub, "pass")
    elif action.sub == wy.SMART_PASS or wy.THROUGH in action.tags:
        kind = "through_ball"
    else:
        kind = "cross" if action.sub == wy.CROSS else "pass"
    high = action.sub in (wy.HIGH_PASS, wy.LAUNCH) or wy.HIGH in action.tags
    low = action.sub in (wy.CROSS, wy.HEAD_PASS) or kind in ("corner", "throw_in")
    return (
        action.place("assist")
        | action.place("assist_end", 1)
        | {
            "assisted": True,
            "assist_player_id": str(action.player_id) if action.player_id else None,
            "assist_type": kind,
            "assist_height": "high" if high else "low" if low else "ground",
            "assist_body_part": _body_part(action) or _PASS_BODY_PARTS.get(action.sub, "foot"),
            "assist_seconds": action.seconds,
        }
    )
