"""League tables of points against expected points."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.competitions import TIE_BREAK_WORDS, TieBreak
from goalmouth.analysis.matches import DRAW_POINTS, WIN_POINTS, MatchDistributions
from goalmouth.analysis.notes import note
from goalmouth.analysis.results import note_gaps
from goalmouth.analysis.standings import SEASON_KEY, Schedule, settled
from goalmouth.analysis.sums import total_if_any
from goalmouth.data import names
from goalmouth.data.dataset import Wanted
from goalmouth.data.notices import Notice, notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import check_choice
from goalmouth.readers.options import Source

PER_MATCH = ["points", "xpts", "xg_for", "xg_against"]
LABELS = ["competition", "season", "team_id", "provider"]
_NO_COUNT = pl.lit(None, pl.Int64)


def table(
    data: Source, team: Wanted = None, *, independent_shots: bool = False, tie_break: TieBreak | None = None
) -> pl.DataFrame:
    """A league table of points and expected points.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The teams to show, by id or name. Each keeps its place in the whole table.
        independent_shots: Let several shots of one attacking move all score. Otherwise a move scores at most
            once.
        tie_break: What separates teams that are level on points: goal difference and then goals, or, before
            those, the points and goal difference in their matches with each other. Without one, a known
            league's own rule is used, and goal difference for any other.

    Returns:
        A row per team. Each season of each competition gets its own table, one after another.
        ``position`` is null if matches that the data lacks could change it. ``rank`` is the order on the
        results that are there.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> gm.table(league).select("position", "team", "played", "points").row(0)
        (1, 'Team A', 6, 11)
    """
    if tie_break is not None:
        check_choice("tie_break", tie_break, TieBreak)
    data = inputs.with_league(data).filter(team=team, side="both")
    results = MatchDistributions.of(data, independent_shots=independent_shots).results()
    results = results.join(data.matches, on=SEASON_KEY, how="semi", nulls_equal=True, maintain_order="left")
    note_gaps(results.join(data.matches, on=MATCH_KEY, how="semi"))
    seasons = results.sort("competition", "season", *SEASON_KEY, maintain_order=True).partition_by(SEASON_KEY)
    tables = pl.concat(season_table(league_matches(season), tie_break) for season in seasons)
    note_seasons(tables)
    return inputs.of_chosen_teams(tables, data).drop("full_season", "results", "is_league")


def league_matches(season: pl.DataFrame) -> pl.DataFrame:
    """A season's matches, without the play-offs if its main stage is a whole league by itself."""
    if season["stage"].n_unique() == 1:
        return season
    main = max(season.partition_by("stage"), key=len).drop_nulls(["home_id", "away_id"])
    schedule = Schedule.of(main)
    if main.height < schedule.full_season or schedule.teams.height < Schedule.of(_named(season)).teams.height:
        return season
    note(notice("play_offs", season.height - main.height, season=season_name(season.row(0, named=True))))
    return main


def season_table(results: pl.DataFrame, tie_break: TieBreak | None) -> pl.DataFrame:
    """The table of one season, from the results of its `MatchDistributions`."""
    schedule = Schedule.of(_named(results))
    tie_break = tie_break or schedule.rules.tie_break or "goal-difference"
    points = pl.col("points")
    totals = (
        sides_of(results)
        # Beside real points, expected points are for the same matches.
        .with_columns(pl.when(points.is_not_null() | points.is_null().all().over("team_id")).then("xpts"))
        .with_columns(points_over_expected=points - pl.col("xpts"))
        .group_by("team_id", maintain_order=True)
        .agg(
            *map(total_if_any, (*PER_MATCH, "points_over_expected", "goals_for", "goals_against")),
            *((total_if_any(name) / pl.count(name)).alias(f"{name}_per_match") for name in PER_MATCH),
            pl.first("team", "competition", "season", "provider"),
            played=pl.len(),
            rated=pl.count("xpts"),
            known=points.count(),
            won=(points == WIN_POINTS).sum(),
            drawn=(points == DRAW_POINTS).sum(),
            lost=(points == 0).sum(),
        )
        .filter(pl.any_horizontal(pl.col("points", "xg_for", "xg_against").is_not_null()))
        .with_columns(
            pl.col(pl.UInt32).cast(pl.Int64), pl.col("points", "goals_for", "goals_against").cast(pl.Int64)
        )
        .with_columns(pl.when(pl.col("known") > 0).then(pl.col("won", "drawn", "lost")))
    )
    decided = _named(results).drop_nulls("score_from")
    return (
        totals.join(_positions(schedule, decided, tie_break), on="team_id", how="left")
        .sort("rank", -pl.col("xpts"), "team", "team_id", nulls_last=True)
        .select(
            *("position", "team", "played", "points", "xpts", "points_over_expected", "won", "drawn", "lost"),
            *("goals_for", "goals_against", "xg_for", "xg_against", "^.*_per_match$", *LABELS),
            *("rank", "missing", "rated", "deducted"),
            tie_break=pl.lit(tie_break),
            full_season=schedule.full_season,
            results=decided.height,
            is_league=schedule.is_league,
        )
    )


def _positions(schedule: Schedule, decided: pl.DataFrame, tie_break: TieBreak) -> pl.DataFrame:
    """Each team's ``rank`` on the ``decided`` matches, and its ``position`` if no other could change that."""
    teams, sides = schedule.teams, sides_of(decided)
    if decided.is_empty():
        return teams.select(
            "team_id", "deducted", **dict.fromkeys(("position", "rank", "missing"), _NO_COUNT)
        )
    rows = sides["team_id"].replace_strict(teams["team_id"], range(teams.height)).to_numpy()
    by_name = np.arange(teams.height)[:, None]
    rank, points = replace(schedule, team=rows).standings(
        sides["goals_for"].to_numpy()[:, None], tie_break, by_name
    )
    missing = schedule.meetings * (schedule.size - 1) - np.bincount(rows, minlength=teams.height)
    whole_league = schedule.is_league and teams.height == schedule.size
    certain = pl.Series(settled(points[:, 0] - teams["deducted"].to_numpy(), missing) & whole_league)
    teams = teams.select("team_id", "deducted", rank=rank[:, 0], missing=missing)
    return teams.with_columns(position=pl.when(certain).then("rank"))


def note_seasons(tables: pl.DataFrame) -> None:
    """Say what the positions in some `season_table` rest on."""
    ranked = tables.drop_nulls("rank")
    seasons = ranked.unique(["provider", "competition", "season"], keep="first", maintain_order=True)
    others = list(map(season_name, seasons.filter(is_league=False).iter_rows(named=True)))
    note(notice("not_a_league", len(others), seasons=names.listing(others)))
    seasons = seasons.filter("is_league")
    short = seasons.filter(pl.col("results") < pl.col("full_season")).iter_rows(named=True)
    parts = [
        f"{season_name(row)} has {names.counted(row['results'], 'result')} of {row['full_season']:,}"
        for row in short
    ]
    log: list[Notice] = notice("partial_season", len(parts), seasons=names.listing(parts))
    for (rule,), some in seasons.group_by("tie_break", maintain_order=True):
        leagues = names.listing(some["competition"].drop_nulls().unique(maintain_order=True))
        log += notice(
            "tie_break", some.height, rule=TIE_BREAK_WORDS[rule], where=leagues and f" in {leagues}"
        )
    for row in ranked.filter(pl.col("deducted") > 0).iter_rows(named=True):
        log += notice("deduction", row["deducted"], team=row["team"], season=season_name(row))
    note(log)


def season_name(row: Mapping[str, Any]) -> str:
    return " ".join(filter(None, [row["competition"], row["season"]])) or "the data"


def _named(matches: pl.DataFrame) -> pl.DataFrame:
    return matches.drop_nulls(["home_id", "away_id"])


def sides_of(results: pl.DataFrame) -> pl.DataFrame:
    """A row per named team per match: all the home sides, then the away sides."""
    margin = pl.col("goals_for") - pl.col("goals_against")
    return (
        pl.concat(
            results.select(
                *(*SEASON_KEY, "competition", "season", "match_id", "date"),
                team_id=f"{own}_id",
                team=own,
                opponent=other,
                at_home=pl.when(pl.col("home_known").fill_null(True)).then(own == "home"),
                goals_for=f"{own}_score",
                goals_against=f"{other}_score",
                xg_for=f"{own}_xg",
                xg_against=f"{other}_xg",
                xpts=f"{own}_xpts",
            )
            for own, other in (("home", "away"), ("away", "home"))
        )
        .drop_nulls("team_id")
        .with_columns(points=margin.sign().replace_strict({1: WIN_POINTS, 0: DRAW_POINTS, -1: 0}))
    )
