"""Wyscout v2's codes, and their meaning in ours."""

DEAD_BALL, SAVE = 3, 9
# The events that shots are among.
ATTEMPTS = (DEAD_BALL, 10)
# The action that each event is, unless its sub-event or its tags say more.
EVENTS = {1: "duel", 2: "foul", DEAD_BALL: "free_kick", 4: "keeper_other", 5: "out", 6: "offside"}
EVENTS |= {7: "touch", 8: "pass", SAVE: "keeper_save", 10: "shot"}

ATTACKING_DUEL, CORNER, GOAL_KICK, PENALTY, THROW_IN, ACCELERATION, TOUCH = 11, 30, 34, 35, 36, 70, 72
CROSS, HAND_PASS, HEAD_PASS, HIGH_PASS, LAUNCH, SIMPLE_PASS, SMART_PASS = range(80, 87)
SUB_EVENTS = {10: "aerial", CORNER: "corner", GOAL_KICK: "goal_kick", THROW_IN: "throw_in"}
SUB_EVENTS |= {ACCELERATION: "carry", 71: "clearance", CROSS: "cross"}
PASS_BODY_PARTS = {HEAD_PASS: "head", HAND_PASS: "other", THROW_IN: "other"}
# Sub-events that are shots, and those that are shots only when they have the tag GOAL.
SHOT_TYPES = {100: "open_play", 33: "free_kick", PENALTY: "penalty"}
SCORED_SET_PIECES = {CORNER: "corner", 31: "free_kick", 32: "free_kick"}

# Tags. GOAL is also on the beaten keeper's save attempt.
GOAL, OWN_GOAL, WON, HIGH, THROUGH, INTERCEPTION = 101, 102, 703, 801, 901, 1401
ACCURATE, INACCURATE, COUNTER, BLOCKED = 1801, 1802, 1901, 2101
BODY_PARTS = {401: "left_foot", 402: "right_foot", 403: "head_or_other"}
# A shot's outcome is the first of these for which it has a tag.
OUTCOMES = {
    "goal": [GOAL],
    "blocked": [BLOCKED],
    "saved": [*range(1201, 1210)],
    "post": [*range(1217, 1224)],
    "off_target": [*range(1210, 1217)],
}
# A set of tags is held as one number, with a bit for each tag that is read.
_READ = (GOAL, OWN_GOAL, WON, HIGH, THROUGH, INTERCEPTION, ACCURATE, INACCURATE, COUNTER, BLOCKED)
TAG_BITS = {tag: 1 << bit for bit, tag in enumerate((*_READ, *BODY_PARTS, *range(1201, 1224)))}

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4, "1E": 3, "2E": 4, "P": 5}
# Wyscout gives a player one of four roles for a whole career, so these are coarse.
POSITIONS = {"GK": "keeper", "DF": "centre_back", "MD": "central_midfield", "FW": "forward"}
# The models learned from those words. A line-up claims no more than Wyscout does.
LINE_UP_POSITIONS = {"centre_back": "defender", "central_midfield": "midfielder"}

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
