"""What led to each shot, derived from the actions before it. Nothing here knows a provider.

A feed is *linked* if it marks possessions and names each shot's key pass. In any other, the key pass, the
play pattern and the move are inferred from the last ``look_back`` actions at most, since play restarted.
"""

import polars as pl

from goalmouth.data import schema
from goalmouth.data.clock import LOOK_BACK_SECONDS
from goalmouth.data.phases import phases_from_actions
from goalmouth.data.pitch import PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.schema import PASSES, RESTARTS

_DUELS = ("duel", "aerial", "take_on")
_STOPPAGES = ("foul", "foul_won", "offside", "out", *RESTARTS)
# A carry is part of the shooter's run, and a tackle is the other side of a take-on or a dispossession.
_PREVIOUS_ACTIONS = (
    dict.fromkeys(PASSES, "pass")
    | dict.fromkeys(("keeper_save", "keeper_claim", "keeper_punch", "keeper_other"), "keeper")
    | dict.fromkeys(("foul", "foul_won", "offside", "out"), "dead_ball")
    | {name: name for name in ("shot", "duel", "aerial", "recovery", "interception", "clearance", "touch")}
    | {"take_on": "dribble", "dispossessed": "duel", "block": "clearance", "bad_touch": "touch"}
)
# The columns that a feed without links leaves to be inferred.
INFERRED = ("assisted", "move", "play_pattern", "follows_dribble", "aerial_won")
# The columns that hold only where a match has all its events.
FROM_ALL_ACTIONS = [
    name
    for name in schema.SHOTS
    if name.startswith(("carry", "previous", "possession", "build_up", "set_piece"))
]

_ROW, _TYPE, _OURS, _BY_SHOOTER = (pl.col(name) for name in ("row", "type", "ours", "by_shooter"))
_SET_PIECE = (pl.col("shot_type") != "open_play").fill_null(False)
_RESTART = pl.coalesce(
    _TYPE.replace_strict(RESTARTS, RESTARTS, default=None),
    pl.when(_SET_PIECE).then(pl.col("shot_type").cast(pl.String).replace("penalty", "other")),
)


def shot_context(actions: pl.DataFrame, look_back: int | None) -> pl.DataFrame:
    """A row for each shot among some actions, in order within each match. A linked feed has no limit."""
    linked = look_back is None
    new_period = (pl.col("match_id") != pl.col("match_id").shift()) | (pl.col("period").diff() != 0)
    new_possession = new_period | (pl.col("possession").diff() != 0)
    actions = actions.with_row_index("row").with_columns(
        period_number=new_period.fill_null(True).cum_sum(),
        possession_start=pl.when(new_possession.fill_null(True)).then("time_seconds").forward_fill(),
    )
    attempts = actions.filter((_TYPE == "shot") | (pl.col("result") == "own_goal"))
    shots = attempts.with_columns(lead_and_rebound(attempts)).filter(_TYPE == "shot")
    window = _window(actions, shots, look_back)
    found = window.group_by("shot").agg(
        previous=pl.coalesce(pl.first("cause"), _earliest(pl.col("named"))),
        carry=_earliest(pl.col("run") & (pl.col("cause").fill_null(0) <= _ROW)),
        **({} if linked else _inferred_move()),
    )
    shots = shots.with_columns(phases_from_actions(actions)).with_row_index("shot")
    for columns in (found, _build_up(window)) if linked else (found,):
        shots = shots.join(columns, on="shot", how="left", maintain_order="left")
    shots = _with_links(shots, actions) if linked else _with_inferences(shots, actions)
    return pl.concat(
        [
            shots.select("lead", "rebound", "move", "assisted", "play_pattern"),
            shots.select(pl.selectors.by_name(*FROM_ALL_ACTIONS, require_all=False)),
            _previous(_seen_from(shots, actions, shots["previous"]), shots, linked),
            _carry(_seen_from(shots, actions, shots["carry"])),
            _assist(_seen_from(shots, actions, shots["key_pass"])),
        ],
        how="horizontal",
    )


def lead_and_rebound(attempts: pl.DataFrame) -> pl.DataFrame:
    """Both columns, for shots and own goals in order. After a shot with no result, the lead is unknown."""
    own_goal, time = pl.col("result").eq_missing("own_goal"), pl.col("time_seconds")
    gain = pl.when(own_goal).then(-1).otherwise((pl.col("result") == "success").cast(pl.Float64))
    gain = pl.when(pl.col("period") < schema.SHOOT_OUT_PERIOD).then(gain.fill_null(float("nan"))).otherwise(0)
    side = pl.when(pl.col("team_id") == pl.first("team_id").over("match_id")).then(1).otherwise(-1)
    # The order of shots at one moment may be unknown, so none of them sees another's goal.
    lead = pl.col("side") * pl.first("before").over("match_id", "period", time)
    gap = time.diff().over("match_id", "period", "team_id", own_goal)
    return (
        attempts.with_columns(side=side)
        .with_columns(before=(pl.col("side") * gain).cum_sum().shift(fill_value=0).over("match_id"))
        .select(
            lead=lead.fill_nan(None).clip(-99, 99).cast(pl.Int8),
            rebound=(gap <= schema.REBOUND_SECONDS).fill_null(False),
        )
    )


def _latest(condition: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(_ROW).max()


def _earliest(condition: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(_ROW).min()


def _seen_from(shots: pl.DataFrame, actions: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """One earlier action for each shot, from the shooter's side and with the ``seconds`` between them."""
    earlier = actions[rows]
    ours = earlier["team_id"] == shots["team_id"]
    return earlier.with_columns(
        pl.when(ours).then("x").otherwise((PITCH_LENGTH - pl.col("x")).round(6)),
        pl.when(ours).then("y").otherwise((PITCH_WIDTH - pl.col("y")).round(6)),
        ours=ours,
        by_shooter=ours & (earlier["player_id"] == shots["player_id"]).fill_null(False),
        seconds=(shots["time_seconds"] - earlier["time_seconds"]).clip(0),
        same_period=earlier["period_number"] == shots["period_number"],
        same_possession=(earlier["possession"] == shots["possession"]).fill_null(False),
    )


def _window(actions: pl.DataFrame, shots: pl.DataFrame, look_back: int | None) -> pl.DataFrame:
    """Each shot paired with the actions that may have led to it.

    ``run`` marks the shooter's own run with the ball, and ``named`` what could be the previous action.
    ``cause`` is the last of those other than a recovery, which says less than what left the ball loose.
    """
    # No build-up reaches past an earlier shot, so the number of pairs grows only with that of the actions.
    first = _ROW.shift(fill_value=0) if look_back is None else _ROW.clip(look_back) - look_back
    pairs = shots.select(pl.int_ranges(first, _ROW, dtype=pl.UInt32)).with_row_index("shot")
    pairs = pairs.explode("row").drop_nulls()
    compared = ["team_id", "player_id", "time_seconds", "period_number", "possession", "shot_type"]
    described = actions.select(*compared, "row", "type", "result", "x", "y", "end_x", "end_y")
    paired = shots.select(compared)[pairs["shot"]]
    recent = pl.col("seconds") <= LOOK_BACK_SECONDS
    window = (
        _seen_from(paired, described, pairs["row"])
        .with_columns(pairs["shot"], taken_as=paired["shot_type"])
        .filter("same_period", recent | pl.col("same_possession"))
    )
    if look_back:
        restart = _latest(_TYPE.is_in(_STOPPAGES) | _SET_PIECE).over("shot").fill_null(0)
        window = window.filter(restart <= _ROW, pl.col("taken_as") == "open_play")
    on_the_ball = recent & _BY_SHOOTER & _TYPE.is_in(["carry", "touch"])
    # A duel may have a row for each side, in either order. The shooting side's is the one to use.
    duel = _TYPE.is_in(_DUELS)
    other_side = duel & ~_OURS & (duel & _OURS).shift(fill_value=False) & (pl.col("shot").diff() == 0)
    named = recent & _TYPE.is_in(list(_PREVIOUS_ACTIONS)) & ~on_the_ball & ~other_side
    # A feed with few carries does not record the one that follows an interception.
    run = on_the_ball | (_BY_SHOOTER & (_TYPE == "interception")) if look_back else on_the_ball
    return window.with_columns(
        run=run, named=named, cause=_latest(named & (_TYPE != "recovery")).over("shot")
    )


def _build_up(window: pl.DataFrame) -> pl.DataFrame:
    """The completed passes since the last shot, turnover or free kick."""
    turnover = (_TYPE == "shot") | (~_OURS & _TYPE.is_in([*PASSES, "carry", "take_on"]))
    start = pl.when(turnover).then(_ROW + 1).when(_TYPE == "free_kick").then(_ROW).otherwise(0)
    passes = window.filter(
        start.max().over("shot") <= _ROW,
        _TYPE.is_in(PASSES) & (pl.col("result") == "success") & pl.col("x").is_not_null(),
        ~pl.col("taken_as").is_in(["free_kick", "penalty"]).fill_null(False),
        "same_possession",
    )
    return passes.select("shot", build_up=pl.struct(*schema.BUILD_UP_PASS.to_schema())).group_by("shot").all()


def _with_links(shots: pl.DataFrame, actions: pl.DataFrame) -> pl.DataFrame:
    wanted = actions.select("period_number", "event_id", "row", "possession").filter(
        pl.col("event_id").is_in(shots["key_pass_id"].drop_nulls().implode())
    )
    passes = wanted.select("period_number", key_pass_id="event_id", key_pass="row", began="possession")
    key = ["period_number", "key_pass_id"]
    shots = shots.join(passes.unique(key), on=key, how="left", maintain_order="left")
    seconds = shots["time_seconds"] - actions["time_seconds"].gather(shots["key_pass"])
    near = (pl.col("began") == pl.col("possession")) | (seconds <= LOOK_BACK_SECONDS)
    return shots.with_columns(
        pl.when(near & (pl.col("key_pass") < _ROW)).then("key_pass"),
        pl.col("build_up").fill_null([]),
        move="possession",
        assisted=pl.col("key_pass_id").is_not_null(),
        possession_seconds=(pl.col("time_seconds") - pl.col("possession_start")).clip(0),
    )


def _inferred_move() -> dict[str, pl.Expr]:
    """The key pass is a team-mate's, with only opponents' duels and the shooter's own touches after it."""
    passed = _TYPE.is_in(PASSES)
    own_touch = _BY_SHOOTER & ~passed & ~_TYPE.is_in(["shot", *_STOPPAGES])
    no_touch = (_TYPE == "keeper_other") | (~_OURS & _TYPE.is_in([*_DUELS, "tackle"]))
    key_pass, earlier_shot = _latest(passed & _OURS & ~_BY_SHOOTER), _latest(_OURS & (_TYPE == "shot"))
    return {
        "key_pass": pl.when(key_pass == _latest(~own_touch & ~no_touch)).then(key_pass),
        "same_move": earlier_shot >= _latest(passed & ~_OURS).fill_null(0),
        "restart": pl.when(_OURS).then(_RESTART).first(),
    }


def _with_inferences(shots: pl.DataFrame, actions: pl.DataFrame) -> pl.DataFrame:
    starts_move = pl.when(~pl.col("same_move").fill_null(False)).then(pl.int_range(pl.len()).over("match_id"))
    pattern = pl.coalesce(pl.col("play_pattern").cast(pl.String), _RESTART, "restart", pl.lit("regular"))
    return shots.with_columns(move=starts_move).with_columns(
        pl.col("move").forward_fill().over("match_id", "team_id"),
        assisted=pl.col("key_pass").is_not_null(),
        play_pattern=pattern.cast(schema.PLAY_PATTERN),
    )


def _previous(action: pl.DataFrame, shots: pl.DataFrame, linked: bool) -> pl.DataFrame:
    came_back = ~_OURS if linked else ~_OURS | _BY_SHOOTER
    cases: dict[str, pl.Expr] = {"interception": _TYPE.is_in(PASSES) & came_back}
    flags = {}
    if not linked:
        # These are the meanings that the shipped models learned for such feeds.
        cases = {"dead_ball": pl.lit(shots.select(_SET_PIECE).to_series())} | cases
        cases |= {"touch": (_TYPE == "interception") & ~_OURS, "duel": (_TYPE == "take_on") & ~_BY_SHOOTER}
        flags = {"follows_dribble": "take_on", "aerial_won": "aerial"}
    return action.select(
        pl.col("x", "y", "seconds").name.prefix("previous_"),
        previous_action=schema.first_that_fits(cases, schema.PREVIOUS_ACTION).fill_null(
            _TYPE.replace_strict(_PREVIOUS_ACTIONS, default=None, return_dtype=schema.PREVIOUS_ACTION)
        ),
        **{flag: (_BY_SHOOTER & (kind == _TYPE)).fill_null(False) for flag, kind in flags.items()},
    )


def _carry(action: pl.DataFrame) -> pl.DataFrame:
    return action.select(carry_x="x", carry_y="y", carry_seconds=pl.col("seconds").fill_null(0))


def _assist(action: pl.DataFrame) -> pl.DataFrame:
    kinds = {name: _TYPE.eq(name) for name in ("corner", "free_kick", "throw_in")}
    kinds |= {"cut_back": pl.col("cut_back"), "through_ball": pl.col("through_ball")}
    kinds |= {"cross": _TYPE == "cross", "pass": _TYPE.is_not_null()}
    copied = ["player_id", "player", "body_part", "x", "y", "end_x", "end_y", "duration", "seconds"]
    return action.select(
        pl.col(copied).name.prefix("assist_"),
        assist_type=schema.first_that_fits(kinds, schema.ASSIST_TYPE),
        assist_height="pass_height",
        assist_technique="pass_technique",
    )
