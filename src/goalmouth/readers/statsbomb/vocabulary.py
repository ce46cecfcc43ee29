"""StatsBomb's codes: each id with its name in their data and its meaning in ours."""

Codes = dict[int, tuple[str, str]]

RECOVERY, DUEL, SHOT, SUBSTITUTION, OWN_GOAL, FOUL, BAD_BEHAVIOUR, PLAYER_OFF = 2, 4, 16, 19, 20, 22, 24, 27
PASS, HALF_END, STARTING_XI, TACTICAL_SHIFT, BALL_RECEIPT = 30, 34, 35, 36, 42
GOALKEEPER, AERIAL_LOST, GOAL, THROUGH_BALL = 1, 10, 97, 108
DISMISSALS = ("Red Card", "Second Yellow")

# "Error" events are left out: collectors add them once they have seen what the mistake led to.
ACTIONS: Codes = {
    RECOVERY: ("Ball Recovery", "recovery"),
    3: ("Dispossessed", "dispossessed"),
    DUEL: ("Duel", "tackle"),
    6: ("Block", "block"),
    9: ("Clearance", "clearance"),
    10: ("Interception", "interception"),
    14: ("Dribble", "take_on"),
    SHOT: ("Shot", "shot"),
    OWN_GOAL: ("Own Goal Against", "bad_touch"),
    21: ("Foul Won", "foul_won"),
    FOUL: ("Foul Committed", "foul"),
    23: ("Goal Keeper", "keeper_other"),
    PASS: ("Pass", "pass"),
    33: ("50/50", "duel"),
    38: ("Miscontrol", "bad_touch"),
    43: ("Carry", "carry"),
}
LINE_UP_EVENTS: Codes = {
    SUBSTITUTION: ("Substitution", "play"),
    BAD_BEHAVIOUR: ("Bad Behaviour", "play"),
    PLAYER_OFF: ("Player Off", "play"),
    HALF_END: ("Half End", "whistle"),
    STARTING_XI: ("Starting XI", "on"),
    TACTICAL_SHIFT: ("Tactical Shift", "play"),
}
# The types of pass and of goalkeeping that are actions of their own.
SUBTYPES: Codes = {
    25: ("Collected", "keeper_claim"),
    26: ("Goal Conceded", "keeper_save"),
    28: ("Penalty Conceded", "keeper_save"),
    29: ("Penalty Saved", "keeper_save"),
    30: ("Punch", "keeper_punch"),
    31: ("Save", "keeper_save"),
    33: ("Shot Saved", "keeper_save"),
    34: ("Smother", "keeper_claim"),
    61: ("Corner", "corner"),
    62: ("Free Kick", "free_kick"),
    63: ("Goal Kick", "goal_kick"),
    65: ("Kick Off", "kick_off"),
    67: ("Throw-in", "throw_in"),
    109: ("Penalty Saved to Post", "keeper_save"),
    110: ("Saved to Post", "keeper_save"),
    113: ("Shot Saved Off Target", "keeper_save"),
    114: ("Shot Saved to Post", "keeper_save"),
}
DUELS: Codes = {AERIAL_LOST: ("Aerial Lost", "aerial"), 11: ("Tackle", "tackle")}
# The outcomes of actions other than shots. Any that is not here is a success, as is having none.
RESULTS: Codes = {
    1: ("Lost", "fail"),
    2: ("Success To Opposition", "fail"),
    9: ("Incomplete", "fail"),
    13: ("Lost In Play", "fail"),
    14: ("Lost Out", "fail"),
    50: ("Fail", "fail"),
    55: ("No Touch", "fail"),
    58: ("Touched In", "fail"),
    74: ("Injury Clearance", "fail"),
    75: ("Out", "fail"),
    76: ("Pass Offside", "offside"),
    77: ("Unknown", "fail"),
}
OUTCOMES: Codes = {
    96: ("Blocked", "blocked"),
    GOAL: ("Goal", "goal"),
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
    GOALKEEPER: ("Goalkeeper", "keeper"),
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
    THROUGH_BALL: ("Through Ball", "through_ball"),
}
