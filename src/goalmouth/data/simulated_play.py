"""Simulated play: whole matches of actions, built around shots that are already decided.

Shots, own goals and whistles cut each match into stretches, and all the stretches are played at once. Each
has what follows the last attempt, free play for as long as there is time, and then the move that leads to the
next. Shots fall at random times, so a few stretches are too short for their move. Those lose the start of it,
and the rest is played faster than it could be.
"""

import numpy as np
import polars as pl
from numpy.random import Generator

from goalmouth.data import schema
from goalmouth.data.pitch import CENTRE_Y, PITCH_LENGTH, PITCH_WIDTH
from goalmouth.data.simulated_ball import FAR_CORNER, KEEPER, NOBODY, TYPE, WAIT, Ball, in_box, within_lines
from goalmouth.data.simulated_shots import Array, scatter

# Seconds to leave for winning the ball and bringing it to where a move begins.
_APPROACH, _SHORTEST_APPROACH = 24.0, 10.0
_SIX_YARD_LINE = complex(PITCH_LENGTH - 5.5, CENTRE_Y)


class _Marks:
    """One end of each stretch: a shot, an own goal or a whistle."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    def __getitem__(self, name: str) -> Array:
        return self.frame[name].fill_null(0).to_numpy()

    def has(self, name: str, *values: str) -> Array:
        return self.frame[name].is_in(values).fill_null(False).to_numpy()

    def point(self, prefix: str = "") -> Array:
        return np.asarray(self[f"{prefix}x"] + 1j * self[f"{prefix}y"])


def simulate_play(rng: Generator, attempts: pl.DataFrame, whistles: Array, strength: Array) -> pl.DataFrame:
    """The actions of every match, with ``side``, ``slot`` and ``time`` in place of names and the clock.

    Args:
        rng: The source of everything random.
        attempts: The shots and own goals, with the ``side`` that attacks, the player's ``slot``, the passer's
            ``assist_slot`` and the ``time`` in minutes played. An own goal has no ``shot_id``.
        whistles: For each match, the times at which its halves end.
        strength: For each side, how much better than average it is.
    """
    first, last = _stretches(rng, attempts, whistles)
    seconds = (last["time"] - first["time"]) * 60
    rebound = last["rebound"].astype(bool) & (first["move"] == last["move"]) & first.has("mark", "shot")
    ball = Ball(rng, first["side"], first["slot"], first.point())
    _follow_up(ball, first, rebound)

    spare = seconds - ball.seconds - WAIT[ball.next_kick]
    passes = _passes_that_fit(last, spare - _SHORTEST_APPROACH)
    move_seconds = np.maximum(last["carry_seconds"], passes["seconds"].max(axis=1))
    opening = _openings(last, spare - move_seconds > _APPROACH)
    approach = _APPROACH + WAIT[[TYPE.get(name, TYPE["pass"]) for name in opening]]
    until = np.where(last.has("mark", "whistle"), seconds - 3, seconds - move_seconds - approach)
    rows = np.flatnonzero(~rebound)
    while len(rows := rows[ball.seconds[rows] + WAIT[ball.next_kick[rows]] < until[rows]]):
        _play_freely(ball, rows, strength)

    shot = last.has("mark", "shot") & ~rebound
    _approach(ball, last, shot, opening, passes)
    _finish(ball, last, shot, passes)
    _force_own_goals(ball, last)
    ball.pause(np.flatnonzero(last.has("mark", "whistle")), 1.0)
    return _described(rng, ball.records(), first, last, seconds)


def _stretches(rng: Generator, attempts: pl.DataFrame, whistles: Array) -> tuple[_Marks, _Marks]:
    match = np.arange(len(whistles)).repeat(2)
    half = np.tile([0, 1], len(whistles))
    halves = pl.DataFrame({"match_id": match + 1, "period": half + 1, "side": 2 * match + half})
    own_goal, place = pl.col("shot_id").is_null(), _SIX_YARD_LINE + scatter(rng, attempts.height, 1.5, 3.0)
    marks = [
        halves.with_columns(mark=pl.lit("start"), time=half * whistles[match, 0]),
        attempts.with_columns(
            pl.col("x").fill_null(pl.Series(within_lines(place).real)),
            pl.col("y").fill_null(pl.Series(place.imag)),
            mark=pl.when(own_goal).then(pl.lit("own_goal")).otherwise(pl.lit("shot")),
        ),
        halves.with_columns(mark=pl.lit("whistle"), time=whistles.ravel()),
    ]
    ordered = pl.concat(marks, how="diagonal_relaxed").sort("match_id", "period", "time", maintain_order=True)
    mark = pl.col("mark")
    return _Marks(ordered.filter(mark != "whistle")), _Marks(ordered.filter(mark != "start"))


def _follow_up(ball: Ball, first: _Marks, rebound: Array) -> None:
    """The attempt or kick-off that begins each stretch, and what the defence does about it."""
    rows = np.flatnonzero(first.has("mark", "start"))
    ball.restart(rows, "kick_off")
    ball.pass_to(rows, ball.place[rows] - 12 + scatter(ball.rng, len(rows), 3.0, 6.0))

    ball.scripted = True
    rows = np.flatnonzero(first.has("mark", "shot"))
    ball.act(rows, "shot", "fail", end=first.point("end_")[rows], duration=first["duration"][rows])
    ball.scripted = False
    ball.turn_over(np.flatnonzero(~first.has("mark", "start")), KEEPER)
    own_goal, saved, blocked = (
        first.has("mark", "own_goal"),
        first.has("outcome", "saved"),
        first.has("outcome", "blocked"),
    )
    ball.slot[own_goal], ball.slot[saved] = first["slot"][own_goal], KEEPER
    ball.act(np.flatnonzero(own_goal), "bad_touch", "own_goal")
    ball.act(np.flatnonzero(saved), "keeper_save")
    ball.act(np.flatnonzero(blocked), "block")
    ball.act(np.flatnonzero(first.has("outcome", "post") & ~rebound), "recovery", wait=1.5)

    behind = (saved | blocked) & ~rebound & (ball.rng.random(len(saved)) < 0.3)
    ball.next_kick[blocked & ~behind] = TYPE["clearance"]
    ball.turn_over(np.flatnonzero(behind))
    ball.restart(np.flatnonzero(behind), "corner")
    ball.restart(np.flatnonzero(first.has("outcome", "off_target")), "goal_kick")
    ball.restart(np.flatnonzero(first.has("outcome", "goal") | own_goal), "kick_off")


def _play_freely(ball: Ball, rows: Array, strength: Array) -> None:
    """One player's turn on the ball. The nearer to goal and the weaker the side, the likelier it is lost."""
    rng = ball.rng
    edge = strength[ball.side[rows]] - strength[ball.side[rows] ^ 1]
    runs = (ball.next_kick[rows] == TYPE["pass"]) & (rng.random(len(rows)) < 0.5)
    runners = rows[runs]
    ball.carry(runners, within_lines(ball.place[runners] + 3.5 + scatter(rng, len(runners), 4.0, 4.0)))
    place = ball.place[rows]
    duel = np.where(runs & (ball.slot[rows] != KEEPER), rng.random(len(rows)), 1)
    tackled = duel < 0.08 * np.exp(-edge) * (0.3 + 1.4 * place.real / PITCH_LENGTH)
    fouled = (duel > 0.945) & (duel < 1) & ~in_box(place)
    ball.be_tackled(rows[tackled])
    ball.be_fouled(rows[fouled])
    ball.act(rows[(duel > 0.9) & (duel < 0.945)], "take_on", wait=0.4)

    rows, place, edge = (each[~tackled & ~fouled] for each in (rows, place, edge))
    count, kick = len(rows), ball.next_kick[rows]
    clears = kick == TYPE["clearance"]
    long = clears | (rng.random(count) < np.where(ball.slot[rows] == KEEPER, 0.45, 0.07))
    bearing = rng.normal(0, np.where(long, 0.65, 0.9 + 1.3 * place.real / PITCH_LENGTH))
    bearing = np.where(kick == TYPE["kick_off"], np.pi + bearing / 3, bearing)
    step = np.where(long, rng.uniform(25, 50, count), 5 + rng.gamma(3.0, 3.2, count)) * np.exp(1j * bearing)
    # Most passes that would cross a touchline are played the other way.
    inwards = (np.abs((place + step).imag - CENTRE_Y) > CENTRE_Y) & (rng.random(count) < 0.6)
    inwards |= (kick == TYPE["throw_in"]) & (step.imag * (place.imag - CENTRE_Y) > 0)
    end = place + np.where(inwards, step.conj(), step)
    end = np.where((end.real >= PITCH_LENGTH) & (rng.random(count) < 0.8), end - 2 * step.real, end)
    crosses = (place.real > 84) & (np.abs(place.imag - CENTRE_Y) > 20) & (rng.random(count) < 0.45)
    crosses = (crosses & (kick != TYPE["throw_in"])) | (kick == TYPE["corner"])
    end = within_lines(np.where(crosses, _SIX_YARD_LINE - 3 + scatter(rng, count, 3.0, 6.0), end), 0)
    end = np.where(end.real < 1, end + 1, end)
    out = (end.real >= PITCH_LENGTH) | (np.abs(end.imag - CENTRE_Y) >= CENTRE_Y)
    risk = -3.4 + 1.7 * end.real / PITCH_LENGTH + 1.9 * long + 2.6 * in_box(end) - 1.2 * edge
    lost = ~out & (rng.logistic(size=count) < risk)
    how = rng.random(count)
    cleared = lost & ~clears & (end.real > 75) & (how < 0.6)
    intercepted = lost & ~cleared & (how < 0.3)
    recovered = lost & ~cleared & ~intercepted
    ball.pass_to(rows[~out & ~lost], end[~out & ~lost])
    ball.put_out(rows[out], end[out])
    for which, name in ((cleared, "clearance"), (intercepted, "interception"), (recovered, "recovery")):
        if which.any():
            ball.give_away(rows[which], end[which], name)
    _clear_behind(ball, rows[cleared & (end.real > 95) & (how < 0.12)])


def _clear_behind(ball: Ball, rows: Array) -> None:
    across = CENTRE_Y + np.where(ball.place[rows].imag > CENTRE_Y, 1, -1) * ball.rng.uniform(6, 18, len(rows))
    ball.put_out(rows, 1j * across)


def _passes_that_fit(last: _Marks, seconds: Array) -> dict[str, Array]:
    """Each shot's build-up, a column for each pass, counted back from the key pass. That one always stays."""
    passes = last.frame.select(pl.col("build_up").list.reverse()).to_series()
    most = max(1, *passes.list.len().drop_nulls().unique())
    back = [passes.list.get(at, null_on_oob=True).struct.unnest() for at in range(most)]
    x, y, before = (
        np.column_stack([each[name].fill_null(0).to_numpy() for each in back])
        for name in ("x", "y", "seconds")
    )
    before[:, 1:] *= before[:, 1:] < seconds[:, None]
    return {"start": x + 1j * y, "seconds": before, "count": (before > 0).sum(axis=1)}


def _openings(last: _Marks, time_enough: Array) -> Array:
    """How the attack that ends each stretch begins: with a restart, by winning the ball, or "" for anyhow."""
    pattern = last.frame["play_pattern"].fill_null("").to_numpy().astype(str)
    needed = last.has("shot_type", "free_kick", "penalty") | last.has("assist_type", "corner")
    return np.where(needed | time_enough, np.where(pattern == "other", "free_kick", pattern), "")


def _approach(ball: Ball, last: _Marks, shot: Array, opening: Array, passes: dict[str, Array]) -> None:
    """Bring the ball to the place and the player that each shot's move starts from."""
    rng, side, count = ball.rng, last["side"], passes["count"]
    received = np.where(last["carry_seconds"] > 0, last.point("carry_"), last.point())
    start = np.where(count > 0, passes["start"][np.arange(len(count)), count - 1], received)
    starter = np.select([count == 0, count == 1], [last["slot"], last["assist_slot"]], NOBODY)
    direct, from_corner = last.has("shot_type", "free_kick", "penalty"), last.has("assist_type", "corner")
    deeper = within_lines(start - rng.uniform(12, 35, len(start)) + scatter(rng, len(start), 0.0, 10.0), 4)
    flank = np.where(start.imag > CENTRE_Y, PITCH_WIDTH, 0)

    def bring(rows: Array, to_side: Array, place: Array) -> None:
        ball.hand_to(rows, to_side, place)
        ball.work_to(rows, place)

    def cross_is_cleared(rows: Array) -> None:
        wing = 90 + 1j * flank[rows] + scatter(rng, len(rows), 4.0, 6.0)
        bring(rows, side[rows], within_lines(wing, 4))
        target = _SIX_YARD_LINE - 2 + 0.15j * (flank[rows] - CENTRE_Y) + scatter(rng, len(rows), 1.5, 1.0)
        ball.give_away(rows, within_lines(target), "clearance")

    def opponents_reach(rows: Array, place: Array) -> Array:
        """They come within a pass of one of the attackers' points, which is returned as they see it."""
        bring(rows, side[rows] ^ 1, within_lines(FAR_CORNER - place - 12 + scatter(rng, len(rows), 3, 7), 4))
        return np.asarray(FAR_CORNER - place)

    rows = np.flatnonzero(shot & (opening == "corner"))
    cross_is_cleared(rows)
    ball.put_out(rows, 1j * (CENTRE_Y - 0.4 * (flank[rows] - CENTRE_Y)))
    rows = np.flatnonzero(shot & (opening == "throw_in"))
    ball.put_out(rows, opponents_reach(rows, deeper[rows].real + 1j * flank[rows]))
    rows = np.flatnonzero(shot & (opening == "goal_kick"))
    ball.put_out(rows, opponents_reach(rows, 1j * (CENTRE_Y + 0.5 * (flank[rows] - CENTRE_Y))))
    rows = np.flatnonzero(shot & np.isin(opening, ["regular", "counter"]))
    won = np.where(opening == "counter", deeper - 0.5 * deeper.real, deeper)[rows]
    ball.give_away(rows, opponents_reach(rows, won), "recovery")
    rows = np.flatnonzero(shot & (opening == "free_kick"))
    in_area = start + rng.uniform(-4, 5, len(start)) + 1j * rng.uniform(-14, 14, len(start))
    foul = np.select([last.has("shot_type", "penalty"), direct], [in_area, start], deeper)[rows]
    outside = in_box(foul) & ~last.has("shot_type", "penalty")[rows]
    foul[outside] = PITCH_LENGTH - 17 + 1j * foul[outside].imag
    bring(rows, side[rows], within_lines(foul - 4 + scatter(rng, len(rows), 1.0, 2.0)))
    ball.carry(rows, foul)
    ball.be_fouled(rows)

    placed = shot & (direct | from_corner)
    ball.place[placed], ball.slot[placed] = start[placed], starter[placed]
    loose = shot & ~placed & (count == 0)
    cleared, cut_out = (
        loose & last.has("previous_action", *names) for names in (["clearance", "recovery"], ["interception"])
    )
    rows = np.flatnonzero(shot & ~placed & ~cleared & ~cut_out)
    ball.hand_to(rows, side[rows], start[rows])
    ball.work_to(rows, start[rows], starter[rows], but=last["assist_slot"][rows])
    ball.act(np.flatnonzero(loose & last.has("previous_action", "dribble")), "take_on", wait=0.4)
    cross_is_cleared(np.flatnonzero(cleared))
    opponents_reach(np.flatnonzero(cut_out), start[cut_out])
    rows = np.flatnonzero(cleared | cut_out)
    ball.give_away(rows, FAR_CORNER - start[rows], to=starter[rows])


def _finish(ball: Ball, last: _Marks, shot: Array, passes: dict[str, Array]) -> None:
    """The build-up, key pass and carry, at the places and times that the shot records."""
    rows = np.flatnonzero(shot & last.has("shot_type", "free_kick", "penalty"))
    ball.pause(rows, WAIT[TYPE["free_kick"]])
    ball.pause(np.flatnonzero(shot & last.has("assist_type", "corner")), WAIT[TYPE["corner"]])
    ball.pause(np.flatnonzero(shot), 0.5)
    ball.scripted = True
    start, seconds, assister = passes["start"], passes["seconds"], last["assist_slot"]
    for back in range(start.shape[1] - 1, 0, -1):
        rows = np.flatnonzero(shot & (passes["count"] > back))
        between, end = seconds[rows, back] - seconds[rows, back - 1], start[rows, back - 1]
        duration = np.minimum(between, 0.4 + np.abs(end - ball.place[rows]) / 17)
        ball.act(rows, "pass", end=end, duration=duration)
        ball.pause(rows, between - duration)
        ball.pick(rows, ball.slot[rows], assister[rows])
        if back == 1:
            ball.slot[rows] = assister[rows]
    rows = np.flatnonzero(shot & (passes["count"] > 0))
    kinds = ("cross", "corner")
    kind = np.select(
        [last.has("assist_type", name) for name in kinds], [TYPE[name] for name in kinds], TYPE["pass"]
    )
    ball.act(rows, kind[rows], end=last.point("assist_end_")[rows], duration=last["assist_duration"][rows])
    ball.slot[rows] = last["slot"][rows]
    rows = np.flatnonzero(shot & (last["carry_seconds"] > 0))
    ball.act(rows, "carry", end=last.point()[rows], duration=last["carry_seconds"][rows])
    ball.scripted = False


def _force_own_goals(ball: Ball, last: _Marks) -> None:
    rows = np.flatnonzero(last.has("mark", "own_goal"))
    wing = 95 + 1j * ball.rng.choice([8, PITCH_WIDTH - 8], len(rows))
    ball.hand_to(rows, last["side"][rows], wing)
    ball.work_to(rows, wing)
    ball.kick(rows, last.point()[rows], "fail")


def _timed(log: Array, seconds: Array, kick_off: Array) -> tuple[Array, Array]:
    """When each action starts within its stretch, and how long it takes, so that the stretch is just filled.

    The waits give first, then the pace of free play, and the scripted actions last.
    """
    stretch, scripted = log["stretch"], log["scripted"]
    opens = np.diff(stretch, prepend=-1) > 0
    wait = np.where(opens & kick_off[stretch], 0, log["wait"])

    def total(values: Array) -> Array:
        return np.bincount(stretch, values) + 1e-12

    fixed, moving = total((wait + log["duration"]) * scripted), total(log["duration"] * ~scripted)
    script_pace = np.minimum(1, 0.9 * seconds / fixed)
    room = seconds - fixed * script_pace
    pace = np.minimum(1, 0.9 * room / moving)
    patience = (room - moving * pace) / total(wait * ~scripted)
    duration = log["duration"] * np.where(scripted, script_pace[stretch], pace[stretch])
    taken = duration + wait * np.where(scripted, script_pace[stretch], patience[stretch])
    elapsed = taken.cumsum() - taken
    began = elapsed - elapsed[opens][stretch] + (taken - duration)
    return np.where(opens, 0, began.clip(0, seconds[stretch])), duration


def _described(rng: Generator, log: Array, first: _Marks, last: _Marks, seconds: Array) -> pl.DataFrame:
    began, duration = _timed(log, seconds, first.has("mark", "start"))
    real = log["type"] != NOBODY
    log, began, duration = log[real], began[real], duration[real]
    stretch, kind = log["stretch"], pl.col("type")
    actions = pl.DataFrame(
        {
            "stretch": stretch,
            "side": log["side"],
            "slot": log["slot"],
            "period": first["period"][stretch],
            "time": np.minimum(first["time"][stretch] + began / 60, last["time"][stretch]),
            "type": pl.Series(list(TYPE), dtype=schema.ACTION_TYPE).gather(log["type"]),
            "result": schema.RESULT.categories.cast(schema.RESULT).gather(log["result"]),
            "x": log["start"].real,
            "y": log["start"].imag,
            "end_x": log["end"].real,
            "end_y": log["end"].imag,
            "duration": duration,
            "length": np.abs(log["end"] - log["start"]),
            "scripted": log["scripted"],
            "luck": rng.random(len(log)),
        },
        nan_to_null=True,
    )
    is_pass, is_shot = kind.is_in(schema.PASSES), kind == "shot"
    scripted_pass = pl.when(is_pass & pl.col("scripted")).then("row")
    actions = actions.with_row_index("row").with_columns(
        key=(pl.col("row") == scripted_pass.max().over("stretch")).fill_null(False),
        name=pl.format("a{}", pl.col("row") + 1),
    )
    key = pl.col("key")

    def of_shot(name: str) -> pl.Expr:
        return pl.when(is_shot).then(pl.lit(first.frame[name]).gather("stretch"))

    def of_key_pass(name: str, dtype: pl.DataType) -> pl.Expr:
        return pl.when(key).then(pl.lit(last.frame[name].cast(dtype)).gather("stretch"))

    assist = of_key_pass("assist_type", schema.ASSIST_TYPE)
    lofted = kind.is_in(["cross", "corner", "throw_in"]) | (pl.col("length") > 22 + 20 * pl.col("luck"))
    left_footed = pl.col("slot").is_in([2, 4, 6]) ^ (pl.col("luck") < 0.15)
    kicked = is_pass | (kind == "clearance")
    headed = (kind == "clearance") & (pl.col("luck") > 0.55)
    body_parts = {"other": kind == "throw_in", "head": headed, "left_foot": kicked & left_footed}
    return actions.with_columns(
        event_id=pl.coalesce(of_shot("shot_id").cast(pl.String), "name"),
        result=pl.when(of_shot("is_goal")).then(pl.lit("success", schema.RESULT)).otherwise("result"),
        body_part=pl.coalesce(
            of_shot("body_part").cast(schema.BODY_PART),
            of_key_pass("assist_body_part", schema.BODY_PART),
            schema.first_that_fits(body_parts | {"right_foot": kicked}, schema.BODY_PART),
        ),
        under_pressure=pl.coalesce(
            of_shot("under_pressure"), kind.is_in(["take_on", "dispossessed", "foul_won"])
        ),
        shot_type=of_shot("shot_type"),
        play_pattern=of_shot("play_pattern").cast(schema.PLAY_PATTERN),
        key_pass_id=pl.when(of_shot("assisted")).then(pl.when(key).then("name").forward_fill()),
        pass_height=pl.coalesce(
            of_key_pass("assist_height", schema.PASS_HEIGHT),
            schema.first_that_fits({"high": is_pass & lofted, "ground": is_pass}, schema.PASS_HEIGHT),
        ),
        pass_technique=pl.coalesce(
            of_key_pass("assist_technique", schema.PASS_TECHNIQUE),
            schema.first_that_fits({"normal": is_pass}, schema.PASS_TECHNIQUE),
        ),
        **{flag: pl.when(is_pass).then(assist.eq_missing(flag)) for flag in ("through_ball", "cut_back")},
        # A shot names its passer from the line-up at the moment of the shot.
        line_up_time=pl.coalesce(of_key_pass("time", schema.NUMBER), "time"),
    )
