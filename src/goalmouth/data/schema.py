"""The columns of a `Dataset` and their vocabularies.

Null means unknown. It is never read as false, as zero or as an empty defence.
Positions are metres on 105 x 68, seen from the shooting team (see `goalmouth.data.pitch`).
"""

from collections.abc import Mapping

import polars as pl

Columns = dict[str, pl.DataType]
Frames = dict[str, pl.DataFrame]

TEXT, FLAG, NUMBER = pl.String(), pl.Boolean(), pl.Float64()

# "foot" and "head_or_other" are for sources that do not tell the two apart.
BODY_PART = pl.Enum(["left_foot", "right_foot", "foot", "head", "other", "head_or_other"])
# How the ball was struck. A header from a corner is open play, with the play pattern "corner".
SHOT_TYPE = pl.Enum(["open_play", "free_kick", "penalty", "corner", "kick_off"])
TECHNIQUE = pl.Enum(["normal", "volley", "half_volley", "lob", "backheel", "diving_header", "overhead_kick"])
# How the attack began. "set_piece" is a dead ball of unstated kind.
PLAY_PATTERN = pl.Enum(
    [
        *("regular", "counter", "corner", "free_kick", "throw_in", "set_piece"),
        *("goal_kick", "keeper", "kick_off", "other"),
    ]
)
POSITION = pl.Enum(
    [
        *("keeper", "centre_back", "full_back", "defensive_midfield", "central_midfield"),
        *("wide_midfield", "attacking_midfield", "winger", "forward"),
    ]
)
# Where a player played. The last two are for sources that say no more.
LINE_UP_POSITION = pl.Enum([*POSITION.categories, "defender", "midfielder"])
# The set piece that was still being played: see `goalmouth.data.phases`. "set_piece" is of unstated kind.
SET_PIECE_PHASE = pl.Enum(["none", "corner", "free_kick", "throw_in", "set_piece"])
ASSIST_TYPE = pl.Enum(["pass", "cross", "cut_back", "through_ball", "corner", "free_kick", "throw_in"])
PASS_HEIGHT = pl.Enum(["ground", "low", "high"])
PASS_TECHNIQUE = pl.Enum(["normal", "inswinging", "outswinging", "straight", "through_ball"])
# What put the ball at the shooter's disposal. "shot" is an earlier shot, however it came back.
PREVIOUS_ACTION = pl.Enum(
    [
        *("pass", "dribble", "aerial", "duel", "recovery", "interception", "shot"),
        *("clearance", "keeper", "error", "touch", "dead_ball", "other"),
    ]
)
# "saved" means on target. A miss of unstated kind has no outcome, and `is_goal` false.
OUTCOME = pl.Enum(["goal", "saved", "blocked", "off_target", "post"])
GENDER = pl.Enum(["male", "female"])
# The kinds of action, after SPADL's. A direct attempt from a set piece is a shot, with that `shot_type`.
RESTARTS = ("throw_in", "corner", "free_kick", "goal_kick", "kick_off")
PASSES = ("pass", "cross", *RESTARTS)
# The actions that show a team to have the ball under control.
IN_CONTROL = (*PASSES, "carry", "take_on", "shot")
ACTION_TYPE = pl.Enum(
    [
        *(*PASSES, "shot", "carry", "take_on", "touch", "bad_touch", "dispossessed"),
        *("tackle", "duel", "aerial", "interception", "recovery", "block", "clearance"),
        *("keeper_save", "keeper_claim", "keeper_punch", "keeper_other"),
        *("foul", "foul_won", "offside", "out"),
    ]
)
# A shot succeeds if it is a goal.
RESULT = pl.Enum(["success", "fail", "offside", "own_goal"])
# From the most that a model can know about a shot to the least.
DETAIL = pl.Enum(["build_up", "frame", "partial", "keeper", "context", "position", "penalty"])

# Everyone in view but the shooter. The defending keeper is the opponent whose position is "keeper".
FRAME_PLAYER = pl.Struct({"x": NUMBER, "y": NUMBER, "teammate": FLAG, "position": POSITION})
# Oldest first. `seconds` run from the pass to the shot.
BUILD_UP_PASS = pl.Struct({"x": NUMBER, "y": NUMBER, "end_x": NUMBER, "end_y": NUMBER, "seconds": NUMBER})

# Who, where in the match, and in which match. Ids mean something only within one provider.
IDENTITY: Columns = {
    "provider": TEXT,
    "match_id": TEXT,
    "shot_id": TEXT,
    "competition": TEXT,
    "season": TEXT,
    "team_id": TEXT,
    "team": TEXT,
    "opponent_id": TEXT,
    "opponent": TEXT,
    "player_id": TEXT,
    "player": TEXT,
    "keeper_id": TEXT,
    "keeper": TEXT,
    "assist_player_id": TEXT,
    "assist_player": TEXT,
    "period": pl.Int8(),  # 1-2 halves, 3-4 extra time, 5 shoot-out
    "minute": pl.Int16(),  # on the match clock, which goes back to 45, 90 and 105 as periods start
    "second": NUMBER,  # within that minute
    "move": pl.Int32(),  # shots of one team that share a move in a match can score only once
    "set_piece_phase": SET_PIECE_PHASE,
    "distance": NUMBER,  # from the middle of the goal, only where the source gives no position
    "flank_unknown": FLAG,  # true where y may be the mirror image of the real one
    "source_row": pl.UInt32(),  # the row of the table that the shot was read from, from 0
}

# All that a model may see: what is known when the ball is struck.
PRE_SHOT: Columns = {
    "x": NUMBER,
    "y": NUMBER,
    "whole_yards": FLAG,  # the match's places are rounded up to whole yards, as in StatsBomb's oldest files
    "body_part": BODY_PART,
    "shot_type": SHOT_TYPE,
    "technique": TECHNIQUE,
    "play_pattern": PLAY_PATTERN,
    "position": POSITION,
    "gender": GENDER,
    "under_pressure": FLAG,
    "first_time": FLAG,
    "one_on_one": FLAG,
    "open_goal": FLAG,
    "aerial_won": FLAG,
    "follows_dribble": FLAG,
    "lead": pl.Int8(),  # the shooting team's goals less the opponent's, before the shot
    "freeze_frame": pl.List(FRAME_PLAYER),
    "partial_frame": FLAG,  # the frame marks only the players in the way, and roughly
    "keeper_x": NUMBER,
    "keeper_y": NUMBER,
    "keeper_absent": FLAG,  # nobody is in goal. A keeper who is only out of view has an unknown place
    "assisted": FLAG,
    "assist_type": ASSIST_TYPE,
    "assist_height": PASS_HEIGHT,
    "assist_technique": PASS_TECHNIQUE,
    "assist_body_part": BODY_PART,
    "assist_x": NUMBER,
    "assist_y": NUMBER,
    "assist_end_x": NUMBER,
    "assist_end_y": NUMBER,
    "assist_duration": NUMBER,  # how long the pass travelled
    "assist_seconds": NUMBER,  # from the pass to the shot
    "carry_x": NUMBER,  # where the shooter's run with the ball began
    "carry_y": NUMBER,
    "carry_seconds": NUMBER,  # 0 if there was no carry
    "previous_action": PREVIOUS_ACTION,
    "previous_x": NUMBER,
    "previous_y": NUMBER,
    "previous_seconds": NUMBER,
    "rebound": FLAG,  # the same team shot within REBOUND_SECONDS before
    "possession_seconds": NUMBER,
    "build_up": pl.List(BUILD_UP_PASS),
}

# What happened after the strike, and other people's opinions of the shot. Never an input to xG.
POST_SHOT: Columns = {
    "is_goal": FLAG,
    "outcome": OUTCOME,
    "end_x": NUMBER,  # 105 where the source gives the point at which the ball crossed the line
    "end_y": NUMBER,
    "end_z": NUMBER,
    "duration": NUMBER,
    "deflected": FLAG,
    "provider_xg": NUMBER,
    "provider_post_shot_xg": NUMBER,
}

SHOTS: Columns = IDENTITY | PRE_SHOT | POST_SHOT

# Added by `goalmouth.score`. `post_shot_xg` is null unless the shot was on target with a known end point.
SCORES: Columns = {"xg": NUMBER, "detail": DETAIL, "post_shot_xg": NUMBER}

# `team_id` is the team that the goal counts for.
OWN_GOAL = pl.Struct(
    {"team_id": TEXT, "player": TEXT, "period": pl.Int8(), "minute": pl.Int16(), "second": NUMBER}
)

MATCHES: Columns = {
    "provider": TEXT,
    "match_id": TEXT,
    "competition_id": TEXT,
    "competition": TEXT,
    "season_id": TEXT,
    "season": TEXT,
    "date": pl.Date(),
    "stage": TEXT,
    "gender": GENDER,
    "international": FLAG,
    "home_id": TEXT,
    "home": TEXT,
    "away_id": TEXT,
    "away": TEXT,
    "home_known": FLAG,  # false where the source does not say which side was at home
    "home_score": pl.Int16(),  # official, after extra time and without the shoot-out
    "away_score": pl.Int16(),
    "own_goals": pl.List(OWN_GOAL),
    "whole": FLAG,  # false if shots are known to be missing, as in one player's file or after a filter
    "whole_side": pl.Enum(["home", "away"]),  # in a match that is not whole, a side that has all its shots
    "half_minutes": pl.Int16(),  # null is 45
}

APPEARANCES: Columns = {
    "provider": TEXT,
    "match_id": TEXT,
    "team_id": TEXT,
    "team": TEXT,
    "player_id": TEXT,
    "player": TEXT,
    "full_name": TEXT,  # the legal name, where the source gives one
    "minutes": NUMBER,  # time on the pitch, stoppage time included
    "in_goal": FLAG,
    "position": LINE_UP_POSITION,  # the one held for longest in the match
}

# Seen from the acting team's side. Columns with a shot's names mean what they do for a shot.
ACTIONS: Columns = {
    **dict.fromkeys(("provider", "match_id", "event_id"), TEXT),
    **{name: SHOTS[name] for name in ("period", "minute", "second")},
    "time_seconds": NUMBER,  # since the period began
    **dict.fromkeys(("team_id", "team", "player_id", "player"), TEXT),
    "type": ACTION_TYPE,
    "result": RESULT,
    **{name: SHOTS[name] for name in ("body_part", "x", "y", "end_x", "end_y", "duration")},
    "possession": pl.Int32(),
    **{name: SHOTS[name] for name in ("play_pattern", "under_pressure", "shot_type")},
    "key_pass_id": TEXT,  # on a shot, where the provider links one
    "pass_height": PASS_HEIGHT,
    "pass_technique": PASS_TECHNIQUE,
    "through_ball": FLAG,
    "cut_back": FLAG,
}

# StatsBomb's 360 frames, seen from the side of the action's team. Players off camera are unknown, not absent.
PLACE = {"x": pl.Float32(), "y": pl.Float32()}
THREE_SIXTY: Columns = {
    **dict.fromkeys(("provider", "match_id", "event_id"), TEXT),
    "moment": pl.Enum(["start", "end"]),  # "end" is where a pass was received, or was meant to be
    "players": pl.List(pl.Struct(PLACE | dict.fromkeys(("teammate", "keeper", "actor"), FLAG))),
    "visible_area": pl.List(pl.Struct(PLACE)),
}

# The frames of a `Dataset`. Caching, joining, filtering and saving all work from this list.
FRAMES = {
    "shots": SHOTS,
    "matches": MATCHES,
    "appearances": APPEARANCES,
    "shoot_outs": SHOTS,
    "actions": ACTIONS,
    "three_sixty": THREE_SIXTY,
}

MATCH_KEY = ["provider", "match_id"]
SHOOT_OUT_PERIOD = 5
REBOUND_SECONDS = 5.0
MAX_FRAME_PLAYERS = 40

CREDITS = {
    "statsbomb": "StatsBomb",
    "wyscout": "Wyscout",
    "understat": "Understat",
    "fotmob": "FotMob",
    "sofascore": "Sofascore",
    "stratabet": "StrataBet (Stratagem Technologies)",
    "opta": "Opta (Stats Perform)",
    "metrica": "Metrica Sports",
    "sportec": "Sportec Solutions",
    "datafactory": "Datafactory",
    "impect": "Impect",
    "spadl": "a SPADL table",
    "kloppy": "a kloppy table",
    "simulated": "simulated matches",
    "unknown": "the user's own table",
}


def is_penalty() -> pl.Expr:
    """Never null: a shot of unknown type is not a penalty."""
    return pl.col("shot_type").eq_missing("penalty")


def starts_match() -> pl.Expr:
    """Whether a row's match is not that of the row above."""
    return pl.any_horizontal(pl.col(MATCH_KEY).ne_missing(pl.col(MATCH_KEY).shift()))


def first_that_fits(choices: Mapping[str, pl.Expr], dtype: pl.DataType) -> pl.Expr:
    """The first word whose condition holds."""
    return pl.coalesce(pl.when(fits).then(pl.lit(word, dtype)) for word, fits in choices.items())


def conform(frame: pl.DataFrame | None, columns: Columns) -> pl.DataFrame:
    """Exactly ``columns``, in order and cast; those that the frame lacks are unknown."""
    if frame is None or frame.width == 0:
        return pl.DataFrame(schema=columns)
    present = set(frame.columns)
    # Unknown columns of one type share a buffer, which keeps a bare table of millions of shots small.
    lacking = {dtype for name, dtype in columns.items() if name not in present}
    unknown = {dtype: pl.Series(dtype=dtype).clear(frame.height) for dtype in lacking}
    return pl.DataFrame(
        frame[name].cast(dtype) if name in present else unknown[dtype].alias(name)
        for name, dtype in columns.items()
    )
