"""The phase of a set piece: whether a shot came while a corner, free kick or throw-in was still being played.

A provider's play pattern will not do, as it may say "throw-in" for as long as the possession lasts.
"""

import polars as pl

from goalmouth.data import schema
from goalmouth.data.clock import LOOK_BACK_SECONDS
from goalmouth.data.pitch import PITCH_LENGTH

# How many seconds each phase can last. Readers decode nothing from further back than the longest.
PHASE_SECONDS = {"corner": LOOK_BACK_SECONDS, "free_kick": 10.0, "throw_in": 6.0}
# The providers whose play pattern is that of the whole possession.
_LASTING_PATTERNS = ("statsbomb",)
_ATTACKING_THIRD = PITCH_LENGTH * 2 / 3

_TYPE = pl.col("type")
_NONE = pl.lit("none", schema.SET_PIECE_PHASE)


def phases_from_actions(actions: pl.DataFrame) -> pl.Series:
    """The ``set_piece_phase`` of each shot among some actions, which are in order within each match.

    A phase starts with a dead ball that is taken in the attacking third or played into it. It ends when its
    time is up, when play restarts, or when the other team completes a pass, runs with the ball or shoots.
    """
    restart = _TYPE.is_in(schema.RESTARTS) | (pl.col("shot_type") != "open_play").fill_null(False)
    kept_ball = _TYPE.is_in(["pass", "cross", "take_on"]) & (pl.col("result") == "success")
    spell = pl.col("match_id", "period", "team_id")
    begins = pl.any_horizontal(restart, spell.ne_missing(spell.shift()))
    kind = pl.coalesce(pl.col("shot_type").cast(pl.String), _TYPE.cast(pl.String))
    lasts = kind.replace_strict(PHASE_SECONDS, default=None, return_dtype=pl.Float64)
    threatens = pl.max_horizontal("x", "end_x") >= _ATTACKING_THIRD
    in_phase = pl.col("threatens") & (pl.col("time_seconds") <= pl.col("ends"))
    return (
        actions.lazy()
        .filter(restart | kept_ball | _TYPE.is_in(["carry", "shot"]))
        .with_columns(spell=begins.cum_sum())
        .filter(pl.col("spell").is_first_distinct() | (_TYPE == "shot"))
        .with_columns(kind=kind, ends=pl.col("time_seconds") + lasts, threatens=threatens)
        .with_columns(pl.col("kind", "ends", "threatens").first().over("spell"))
        .filter(_TYPE == "shot")
        .select(set_piece_phase=pl.when(in_phase).then("kind").cast(schema.SET_PIECE_PHASE).fill_null(_NONE))
        .collect(engine="in-memory")
        .to_series()
    )


def with_stated_phases(shots: pl.DataFrame) -> pl.DataFrame:
    """Where no actions gave a shot its phase, take what its own row says of it."""
    if not shots["set_piece_phase"].has_nulls():
        return shots
    pattern, seconds = pl.col("play_pattern"), pl.col("possession_seconds")
    lasting = pl.col("provider").is_in(_LASTING_PATTERNS) & seconds.is_null()
    in_time = {
        name: (pattern == name) & (seconds <= most).fill_null(~lasting)
        for name, most in PHASE_SECONDS.items()
    }
    direct = {name: pl.col("shot_type") == name for name in ("corner", "free_kick")}
    delivered = {name: pl.col("assist_type") == name for name in PHASE_SECONDS}
    in_play = pl.col("shot_type") == "open_play"
    # "Open play" may only mean that the ball was moving. It rules out a set piece where others are marked.
    marks_phases = (in_play & pattern.is_in([*PHASE_SECONDS, "set_piece"])).any()
    doubtful = lasting & pattern.is_in(list(PHASE_SECONDS))
    ruled_out = pl.when(pattern.is_null()).then(in_play & marks_phases).otherwise(~doubtful)
    rest = {"set_piece": pattern == "set_piece", "none": ruled_out | schema.is_penalty()}
    cases = (
        schema.first_that_fits(each, schema.SET_PIECE_PHASE) for each in (direct, in_time, delivered, rest)
    )
    return shots.with_columns(pl.coalesce("set_piece_phase", *cases))
