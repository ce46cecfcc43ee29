"""StatsBomb's codes: each id with its name in their data and its meaning in ours."""

Codes = dict[int, tuple[str, str]]

OUTCOMES: Codes = {
    96: ("Blocked", "blocked"),
    97: ("Goal", "goal"),
    98: ("Off T", "off_target"),
    99: ("Post", "post"),
    100: ("Saved", "saved"),
    101: ("Wayward", "off_target"),
    115: ("Saved Off Target", "off_target"),
    116: ("Saved to Post", "saved"),
}
SHOT_TYPES: Codes = {
    61: ("Corner", "corner"),
    62: ("Free Kick", "free_kick"),
    65: ("Kick Off", "kick_off"),
    87: ("Open Play", "open_play"),
    88: ("Penalty", "penalty"),
}
BODY_PARTS: Codes = {
    37: ("Head", "head"),
    38: ("Left Foot", "left_foot"),
    40: ("Right Foot", "right_foot"),
    68: ("Drop Kick", "foot"),
    69: ("Keeper Arm", "other"),
    70: ("Other", "other"),
    106: ("No Touch", "other"),
}
TECHNIQUES: Codes = {
    89: ("Backheel", "backheel"),
    90: ("Diving Header", "diving_header"),
    91: ("Half Volley", "half_volley"),
    92: ("Lob", "lob"),
    93: ("Normal", "normal"),
    94: ("Overhead Kick", "overhead_kick"),
    95: ("Volley", "volley"),
}
PLAY_PATTERNS: Codes = {
    1: ("Regular Play", "regular"),
    2: ("From Corner", "corner"),
    3: ("From Free Kick", "free_kick"),
    4: ("From Throw In", "throw_in"),
    5: ("Other", "other"),
    6: ("From Counter", "counter"),
    7: ("From Goal Kick", "goal_kick"),
    8: ("From Keeper", "keeper"),
    9: ("From Kick Off", "kick_off"),
}
POSITIONS: Codes = {
    1: ("Goalkeeper", "keeper"),
    2: ("Right Back", "full_back"),
    3: ("Right Center Back", "centre_back"),
    4: ("Center Back", "centre_back"),
    5: ("Left Center Back", "centre_back"),
    6: ("Left Back", "full_back"),
    7: ("Right Wing Back", "full_back"),
    8: ("Left Wing Back", "full_back"),
    9: ("Right Defensive Midfield", "defensive_midfield"),
    10: ("Center Defensive Midfield", "defensive_midfield"),
    11: ("Left Defensive Midfield", "defensive_midfield"),
    12: ("Right Midfield", "wide_midfield"),
    13: ("Right Center Midfield", "central_midfield"),
    14: ("Center Midfield", "central_midfield"),
    15: ("Left Center Midfield", "central_midfield"),
    16: ("Left Midfield", "wide_midfield"),
    17: ("Right Wing", "winger"),
    18: ("Right Attacking Midfield", "attacking_midfield"),
    19: ("Center Attacking Midfield", "attacking_midfield"),
    20: ("Left Attacking Midfield", "attacking_midfield"),
    21: ("Left Wing", "winger"),
    22: ("Right Center Forward", "forward"),
    23: ("Center Forward", "forward"),
    24: ("Left Center Forward", "forward"),
    25: ("Secondary Striker", "forward"),
}
PASS_HEIGHTS: Codes = {1: ("Ground Pass", "ground"), 2: ("Low Pass", "low"), 3: ("High Pass", "high")}
PASS_TECHNIQUES: Codes = {
    104: ("Inswinging", "inswinging"),
    105: ("Outswinging", "outswinging"),
    107: ("Straight", "straight"),
    108: ("Through Ball", "through_ball"),
}
DEAD_BALL_PASSES: Codes = {
    61: ("Corner", "corner"),
    62: ("Free Kick", "free_kick"),
    67: ("Throw-in", "throw_in"),
}
