"""Who was ahead: at each shot, and for how many minutes of each match."""

import polars as pl

from goalmouth.data.clock import PERIOD_STARTS
from goalmouth.data.periods import period_start
from goalmouth.data.schema import MATCH_KEY

GAME_STATE = pl.Enum(["ahead", "level", "behind"])

_SIDE = [*MATCH_KEY, "team_id"]
# A source without periods has one clock for the whole match.
_PERIOD = pl.col("period").fill_null(1 + (pl.col("minute") >= PERIOD_STARTS[2]).cast(pl.Int8))
_CLOCK = (pl.col("minute") + pl.col("second").fill_null(0) / 60).alias("clock")
_MOMENT = (_PERIOD.cast(pl.Float64) * 1_000 + _CLOCK).alias("moment")


def state_of(lead: pl.Expr) -> pl.Expr:
    return lead.sign().replace_strict({1: "ahead", 0: "level", -1: "behind"}, return_dtype=GAME_STATE)


def leads(shots: pl.DataFrame, every_shot: pl.DataFrame, matches: pl.DataFrame) -> pl.Series:
    """The ``lead`` at some shots: their own, or else by the goals that came earlier in their matches."""
    if not shots["lead"].has_nulls() or matches.is_empty():
        return shots["lead"]
    moments = shots.select(*_SIDE, _MOMENT).with_row_index().sort("moment")
    found = moments.join_asof(
        _score_changes(every_shot, matches),
        on="moment",
        by=_SIDE,
        allow_exact_matches=False,
        check_sortedness=False,
    )
    return shots["lead"].fill_null(found.sort("index")["lead"])


def minutes_in_states(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """The ``minutes`` that each side spent in each ``game_state``, in the matches whose goals are all timed.

    ``matches`` have their length in ``minutes``. The stoppage time that neither a shot nor a goal shows is
    shared evenly among the periods.
    """
    changes = _score_changes(shots, matches)
    seen = pl.concat(
        [
            shots.select(*MATCH_KEY, _PERIOD, _CLOCK),
            changes.select(*MATCH_KEY, "period", "clock"),
            *(matches.select(*MATCH_KEY, period=half, clock=None) for half in (1, 2)),
            *(
                matches.filter(pl.col("minutes") >= period_start(5)).select(
                    *MATCH_KEY, period=extra, clock=None
                )
                for extra in (3, 4)
            ),
        ],
        how="vertical_relaxed",
    )
    start, end = (period_start(pl.col("period") + step) for step in (0, 1))
    # Some clocks start again at half-time.
    began = pl.when(pl.col("first") < start).then(pl.col("first") // 5 * 5).otherwise(start)
    unseen = (pl.col("minutes") - pl.col("length").sum().over(MATCH_KEY)) / pl.len().over(MATCH_KEY)
    periods = (
        seen.drop_nulls("period")
        .group_by(*MATCH_KEY, "period")
        .agg(first=pl.min("clock"), last=pl.max("clock"))
        .join(matches.select(*MATCH_KEY, "minutes", "half_minutes"), on=MATCH_KEY)
        .sort("period")
        .with_columns(began=began, length=pl.max_horizontal(end - start, pl.col("last") - began))
        .with_columns(pl.col("length") + unseen)
        .with_columns(to_come=pl.col("length").cum_sum(reverse=True).over(MATCH_KEY))
    )
    left = pl.col("to_come") - (pl.col("clock") - pl.col("began")).fill_null(0).clip(0, pl.col("length"))
    return (
        changes.join(periods, on=[*MATCH_KEY, "period"], maintain_order="left")
        .with_columns(left=left)
        .with_columns(minutes=pl.col("left") - pl.col("left").shift(-1, fill_value=0).over(_SIDE))
        .group_by(*_SIDE, game_state=state_of(pl.col("lead")), maintain_order=True)
        .agg(pl.sum("minutes"))
    )


def _score_changes(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Each side's ``lead`` at kick-off and after each goal, in order, where every goal is known and timed."""
    known = ["team_id", "period", "minute", "second"]
    own_goals = matches.select(*MATCH_KEY, "own_goals").explode("own_goals").drop_nulls().unnest("own_goals")
    goals = pl.concat(each.select(*MATCH_KEY, *known) for each in (shots.filter("is_goal"), own_goals))
    goals = goals.select(*MATCH_KEY, _PERIOD, _CLOCK, _MOMENT, scorer="team_id")
    taken = shots.group_by(MATCH_KEY).agg(
        two_sided=(pl.col("team_id").n_unique() == 2) & ~pl.col("is_goal").has_nulls()
    )
    # With no official score to check them by, the goals are trusted where nothing suggests a missing one.
    trusted = pl.col("whole").fill_null(True) & pl.col("two_sided")
    trusted &= pl.col("own_goals").is_not_null() | (pl.col("provider") == "unknown")
    sides = pl.concat(
        matches.join(taken, on=MATCH_KEY, how="left").select(
            *MATCH_KEY, team_id=f"{end}_id", score=f"{end}_score", trusted=trusted
        )
        for end in ("home", "away")
    )
    ours = pl.col("scorer") == pl.col("team_id")
    sides = sides.join(
        sides.join(goals, on=MATCH_KEY)
        .group_by(_SIDE)
        .agg(found=ours.sum(), untimed=(pl.col("moment").is_null() | ours.is_null()).any()),
        on=_SIDE,
        how="left",
    )
    adds_up = (pl.col("found").fill_null(0) == pl.col("score")).fill_null(pl.col("trusted"))
    timed = (adds_up & ~pl.col("untimed").fill_null(False)).fill_null(False).all().over(MATCH_KEY)
    sides = sides.filter(timed).select(_SIDE)
    kick_offs = sides.with_columns(period=1, moment=0.0, gain=0)
    scored = sides.join(goals, on=MATCH_KEY).with_columns(gain=pl.when(ours).then(1).otherwise(-1))
    return (
        pl.concat([kick_offs, scored], how="diagonal_relaxed")
        .sort("moment", *_SIDE, "gain")
        .with_columns(lead=pl.col("gain").cum_sum().over(_SIDE).clip(-99, 99).cast(pl.Int8))
    )
