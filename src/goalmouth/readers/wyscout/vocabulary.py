"""Wyscout v2's codes, and their meaning in ours."""

# Events.
DUEL, FOUL, DEAD_BALL, KEEPER_OFF_LINE, INTERRUPTION, OFFSIDE, ON_THE_BALL, PASS, SAVE, SHOT = range(1, 11)

# Sub-events.
AIR_DUEL, ATTACKING_DUEL, CORNER, PENALTY, ACCELERATION, CLEARANCE, TOUCH = 10, 11, 30, 35, 70, 71, 72
GOAL_KICK, THROW_IN = 34, 36
CROSS, HAND_PASS, HEAD_PASS, HIGH_PASS, LAUNCH, SIMPLE_PASS, SMART_PASS = range(80, 87)

# Sub-events that are shots. A corner is one too, when it has the tag GOAL.
SHOT_TYPES = {100: "open_play", 33: "free_kick", PENALTY: "penalty"}
# Restarts, by the play pattern that they begin.
RESTARTS = {CORNER: "corner", 31: "free_kick", 32: "free_kick", 33: "free_kick", GOAL_KICK: "goal_kick"}
RESTARTS |= {PENALTY: "other", THROW_IN: "throw_in"}

# Tags. GOAL is also on the beaten keeper's save attempt.
GOAL, OWN_GOAL, WON, HIGH, THROUGH, INTERCEPTION, COUNTER, BLOCKED = 101, 102, 703, 801, 901, 1401, 1901, 2101
BODY_PARTS = {401: "left_foot", 402: "right_foot", 403: "head_or_other"}
# The only tags that pre-shot columns may be made from. Others, such as "opportunity" on the shot or
# "assist" on the pass before it, are added once the outcome is known.
PRE_SHOT_TAGS = frozenset({*BODY_PARTS, WON, HIGH, THROUGH, INTERCEPTION, COUNTER})
# A shot's outcome is the first of these for which it has a tag.
OUTCOMES = {
    "goal": frozenset({GOAL}),
    "blocked": frozenset({BLOCKED}),
    "saved": frozenset(range(1201, 1210)),
    "post": frozenset(range(1217, 1224)),
    "off_target": frozenset(range(1210, 1217)),
}

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4, "1E": 3, "2E": 4, "P": 5}
# Wyscout gives a player one of four roles for a whole career, so these are coarse.
POSITIONS = {"GK": "keeper", "DF": "centre_back", "MD": "central_midfield", "FW": "forward"}

# The public set, all men's football: each competition's name and whether national teams play it.
COMPETITIONS = {
    28: ("World Cup", True),
    102: ("European Championship", True),
    364: ("Premier League", False),
    412: ("Ligue 1", False),
    426: ("Bundesliga", False),
    524: ("Serie A", False),
    795: ("La Liga", False),
}
SEASONS = {9291: "2016", 10078: "2018"} | dict.fromkeys((181137, 181144, 181150, 181189, 181248), "2017/2018")
