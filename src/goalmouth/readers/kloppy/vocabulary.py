"""The names of kloppy's enumerations, and their meaning in ours."""

from typing import Any

OUTCOMES = {
    "GOAL": "goal",
    "SAVED": "saved",
    "BLOCKED": "blocked",
    "POST": "post",
    "OFF_TARGET": "off_target",
}
BODY_PARTS = {
    "LEFT_FOOT": "left_foot",
    "RIGHT_FOOT": "right_foot",
    "HEAD": "head",
    "HEAD_PASS": "head",
    "HEAD_OTHER": "head_or_other",
    "OTHER": "other",
    "CHEST": "other",
}
SHOT_TYPES = {"PENALTY": "penalty", "FREE_KICK": "free_kick", "CORNER_KICK": "corner", "KICK_OFF": "kick_off"}
RESULTS = dict.fromkeys(("COMPLETE", "SUCCESS", "WON"), "success") | {"OFFSIDE": "offside"}
RESULTS |= dict.fromkeys(("INCOMPLETE", "OUT", "LOST"), "fail")
# Qualifiers that make an event an action of another type. ASSIST and SHOT_ASSIST are never read: they are
# given once the outcome is known.
SUBTYPES = {
    "PASS": {"CORNER_KICK": "corner"}
    | {name: name.lower() for name in ("FREE_KICK", "THROW_IN", "GOAL_KICK", "KICK_OFF", "CROSS")},
    "DUEL": {"AERIAL": "aerial"},
    "GOALKEEPER": dict.fromkeys(("SAVE", "SAVE_ATTEMPT", "REFLEX"), "keeper_save")
    | dict.fromkeys(("CLAIM", "PICK_UP", "SMOTHER"), "keeper_claim")
    | {"PUNCH": "keeper_punch"},
}
THROUGH_BALLS = dict.fromkeys(("THROUGH_BALL", "SMART_PASS"), "through_ball")
HIGH_PASSES = dict.fromkeys(("HIGH_PASS", "LAUNCH", "CHIPPED_PASS"), "high")
ACTIONS = {
    "PASS": "pass",
    "SHOT": "shot",
    "CARRY": "carry",
    "TAKE_ON": "take_on",
    "DUEL": "duel",
    "RECOVERY": "recovery",
    "INTERCEPTION": "interception",
    "CLEARANCE": "clearance",
    "GOALKEEPER": "keeper_other",
    "MISCONTROL": "bad_touch",
    "BALL_OUT": "out",
    "FOUL_COMMITTED": "foul",
}
# The first of these to be part of a position's name.
POSITIONS = {
    "Goalkeeper": "keeper",
    "CenterBack": "centre_back",
    "Back": "full_back",
    "Defender": "centre_back",
    "DefensiveMidfield": "defensive_midfield",
    "AttackingMidfield": "attacking_midfield",
    "Cent": "central_midfield",
    "Midfielder": "central_midfield",
    "Midfield": "wide_midfield",
    "Wing": "winger",
    "Forward": "forward",
    "Striker": "forward",
    "Attacker": "forward",
}
# A line-up claims no more than the provider does.
LINE_UP_POSITIONS = {"Defender": "defender", "Midfielder": "midfielder"}


def meaning(event: Any, words: dict[str, str]) -> str | None:
    """The meaning of the first of ``words`` that is among an event's qualifiers."""
    given = {getattr(each.value, "name", None) for each in event.qualifiers or ()}
    return next((ours for theirs, ours in words.items() if theirs in given), None)


def position(kind: Any) -> str | None:
    return next((ours for part, ours in POSITIONS.items() if part in getattr(kind, "name", "")), None)
