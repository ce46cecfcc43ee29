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
RESTARTS = {"CORNER_KICK": "corner", "FREE_KICK": "free_kick", "THROW_IN": "throw_in"}
# ASSIST and SHOT_ASSIST are left out: they are given once the outcome is known.
ASSIST_TYPES = RESTARTS | {"THROUGH_BALL": "through_ball", "SMART_PASS": "through_ball", "CROSS": "cross"}
HIGH_PASSES = dict.fromkeys(("HIGH_PASS", "LAUNCH", "CHIPPED_PASS"), "high")
ACTIONS = {
    "PASS": "pass",
    "SHOT": "shot",
    "TAKE_ON": "dribble",
    "DUEL": "duel",
    "RECOVERY": "recovery",
    "INTERCEPTION": "interception",
    "CLEARANCE": "clearance",
    "GOALKEEPER": "keeper",
    "MISCONTROL": "touch",
    "BALL_OUT": "dead_ball",
    "FOUL_COMMITTED": "dead_ball",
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


def meaning(event: Any, words: dict[str, str]) -> str | None:
    """The meaning of the first of ``words`` that is among an event's qualifiers."""
    given = {getattr(each.value, "name", None) for each in event.qualifiers or ()}
    return next((ours for theirs, ours in words.items() if theirs in given), None)


def position(kind: Any) -> str | None:
    return next((ours for part, ours in POSITIONS.items() if part in getattr(kind, "name", "")), None)
