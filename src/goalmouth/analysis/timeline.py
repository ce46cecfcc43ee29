"""One match's shots and own goals in the order they happened, with each side's running xG."""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.matches import matches
from goalmouth.analysis.results import SOME_SHOTS_MISSING, error_about
from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.periods import period_start
from goalmouth.data.schema import is_penalty
from goalmouth.errors import DataError
from goalmouth.readers.options import Source

_PERIODS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Period:
    """A period that runs from ``start`` to ``end`` on the match clock, after ``before`` minutes of play."""

    start: float
    regular_end: float
    end: float
    before: float

    def elapsed(self, clock: float) -> float:
        return self.before + clock - self.start


@dataclass(frozen=True, eq=False)
class Timeline:
    """The match clock goes back after stoppage time, so periods follow one another in ``elapsed`` minutes.

    Attributes:
        events: ``elapsed``, ``minute_label``, ``at_home``, ``player``, ``is_goal``, ``own_goal``,
            ``penalty``, ``xg`` and the side's ``total`` xG so far. An own goal belongs to the side that
            it counts for.
        untimed: How many shots and own goals are left out for want of a minute.
    """

    events: pl.DataFrame
    periods: list[Period]
    untimed: int

    @property
    def length(self) -> float:
        return self.periods[-1].elapsed(self.periods[-1].end)

    @property
    def has_stoppage(self) -> bool:
        return any(period.end > period.regular_end for period in self.periods)


def minute_label() -> pl.Expr:
    """The minute as football writes it: 61:20 is "62", and 46:10 in the first half is "45+2"."""
    # A provider's clock starts at 0. In a person's own table, a minute with no seconds is rounded up already.
    providers = pl.selectors.by_name("provider", require_all=False).as_expr() != "unknown"
    minute = pl.col("minute") + pl.any_horizontal(pl.col("second").is_not_null(), providers)
    end = period_start(pl.col("period") + 1)
    return pl.when(minute > end).then(pl.format("{}+{}", end, minute - end)).otherwise(minute.cast(pl.String))


def single_match(data: Source) -> tuple[Dataset, dict[str, Any]]:
    """Both teams' shots in the one match that the data holds, and its row of `matches`."""
    data = inputs.with_league(data)
    if data.matches.height > 1:
        raise DataError(
            f"This is for one match, and there are {data.matches.height:,}. "
            f"Choose one with --match: {names.listing(data.matches['match_id'])}."
        )
    if data.matches.height and len(data.league.matches) > 1:
        data = data.only_matches(data.matches)
    results = matches(data)
    if results["p_home"].has_nulls():
        raise error_about(SOME_SHOTS_MISSING, results)
    return inputs.peers(data), results.row(0, named=True)


def timeline(data: Source, *, also: pl.DataFrame | None = None) -> Timeline:
    """The timeline of one whole match. Its periods run on to any ``period`` and ``clock`` in ``also``."""
    match, result = single_match(data)
    home = result["home_id"]
    known = ["team_id", "player", "period", "minute", "second"]
    own_goals = match.matches["own_goals"].explode().drop_nulls().struct.unnest().select(known)
    events = pl.concat(
        [
            match.shots.select(*known, "is_goal", "xg", own_goal=False, penalty=is_penalty()),
            own_goals.with_columns(is_goal=True, xg=0.0, own_goal=True, penalty=False),
        ],
        how="vertical_relaxed",
    )
    if (untimed := events["minute"].null_count()) > events.height / 2:
        raise DataError(
            f"A timeline needs minutes, and there is none for {untimed:,} of {events.height:,} shots and "
            "goals. If a table has them, say where: --column minute=HEADER."
        )
    starts = match.matches.select(period_start(each).alias(str(each)) for each in (*_PERIODS, 5)).row(0)
    events = events.drop_nulls("minute").with_columns(
        provider=pl.lit(result["provider"]), half_minutes=starts[1]
    )
    events = events.with_columns(
        clock=pl.col("minute") + pl.col("second").fill_null(0) / 60, minute_label=minute_label()
    )
    if events["period"].is_in(_PERIODS).fill_null(False).all():
        times = events.select("period", "clock")
        periods = _periods(
            times if also is None else pl.concat([times, also], how="vertical_relaxed"), starts
        )
    else:
        end = max(starts[2], math.ceil(events.select(pl.max("clock")).item()) + 1)
        events, periods = events.with_columns(period=1), [Period(0, end, end, 0)]
    placed = [(periods[period - 1], clock) for period, clock in events.select("period", "clock").iter_rows()]
    events = events.with_columns(
        elapsed=pl.Series([period.elapsed(clock) for period, clock in placed]),
        at_home=pl.col("team_id") == home,
    ).sort("elapsed", maintain_order=True)
    columns = ["elapsed", "minute_label", "at_home", "player", "is_goal", "own_goal", "penalty", "xg"]
    return Timeline(events.select(*columns, total=pl.col("xg").cum_sum().over("at_home")), periods, untimed)


def _periods(events: pl.DataFrame, starts: tuple[int, ...]) -> list[Period]:
    periods: list[Period] = []
    before = 0.0
    for number in range(1, 5 if events["period"].is_in([3, 4]).any() else 3):
        start, length = starts[number - 1], starts[number] - starts[number - 1]
        clocks = events.filter(period=number)["clock"].to_list()
        # Some clocks start again at half-time, and some halves are shorter than 45 minutes.
        start = min([start, *(int(clock // 5 * 5) for clock in clocks if clock < start)])
        end = max([start + length, *(math.floor(clock) + 1 for clock in clocks)])
        periods.append(Period(start, start + length, end, before))
        before += end - start
    return periods
