"""Monte Carlo simulation of a league season from its shots. It is not a forecast."""

import numpy as np
import polars as pl

from goalmouth.analysis import inputs, league
from goalmouth.analysis.competitions import TieBreak
from goalmouth.analysis.distribution import Floats, replay_rng
from goalmouth.analysis.matches import MatchDistributions, require_rated
from goalmouth.analysis.results import note_gaps
from goalmouth.analysis.standings import SEASON_KEY, Schedule
from goalmouth.data import names
from goalmouth.data.dataset import Wanted
from goalmouth.errors import DataError, check_choice
from goalmouth.readers.options import Source

# The least share of a full season's matches, and of the busiest team's that every team must have.
MIN_COMPLETENESS = 0.8
_BATCH_SCORES = 4_000_000


def replay(
    data: Source,
    replays: int = 10_000,
    *,
    team: Wanted = None,
    seed: int = 0,
    independent_shots: bool = False,
    tie_break: TieBreak | None = None,
) -> pl.DataFrame:
    """Simulate one league season from its shots, and count where each team finishes.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        replays: How many seasons to simulate, up to 1,000,000.
        team: The teams to show, by id or name. The whole league is replayed.
        seed: The seed of the simulation.
        independent_shots: Let several shots of one attacking move all score. Otherwise a move scores at most
            once.
        tie_break: What separates teams that are level on points: goal difference and then goals, or, before
            those, the points and goal difference in their matches with each other. Without one, a known
            league's own rule is used, and goal difference for any other.

    Returns:
        A row per team. ``p_1``, ``p_2``, ... are the chances of each position; ``position`` and ``points``
        are the real ones, and ``missing`` counts the results that the data lacks, as in `table`.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> favourite = gm.replay(league, seed=0).row(0, named=True)
        >>> favourite["team"], round(favourite["p_1"], 1)
        ('Team A', 0.5)
    """
    if tie_break is not None:
        check_choice("tie_break", tie_break, TieBreak)
    rng = replay_rng(replays, seed)
    data = inputs.with_league(data).filter(team=team, side="both")
    distributions = MatchDistributions.of(data, independent_shots=independent_shots)
    results = distributions.results().with_row_index("row")
    results = results.join(data.matches, on=SEASON_KEY, how="semi", nulls_equal=True, maintain_order="left")
    _require_one_season(results)
    results = league.league_matches(results)
    usable = results.drop_nulls(["home_id", "away_id"]).filter(
        pl.col("rated") | pl.col("score_from").is_not_null()
    )
    require_rated(usable)
    schedule = Schedule.of(usable)
    _require_most_matches(schedule, usable.filter("rated").height)
    real = league.season_table(results, tie_break)
    note_gaps(results)
    league.note_seasons(real)

    teams, at_most = schedule.teams.height, _cumulative(distributions, usable)
    finishes, points = np.zeros((teams, teams)), np.zeros(teams)
    batch = max(_BATCH_SCORES // len(at_most), 1)
    for done in range(0, replays, batch):
        size = min(batch, replays - done)
        goals = np.stack([side.searchsorted(rng.random(size), "right").astype(np.int16) for side in at_most])
        position, earned = schedule.standings(goals, real["tie_break"][0], rng.random((teams, size)))
        finishes += [np.bincount(row - 1, minlength=teams) for row in position]
        points += earned.sum(axis=1)

    chances = pl.DataFrame(finishes / replays, [f"p_{place + 1}" for place in range(teams)], orient="row")
    replayed = schedule.teams.select(
        "team_id", mean_points=points / replays, mean_position=finishes @ np.arange(1, teams + 1) / replays
    )
    return (
        inputs.of_chosen_teams(
            real.with_columns(missing_in_season=pl.col("full_season") - pl.col("results")), data
        )
        .join(replayed.hstack(chances), on="team_id")
        .sort("mean_position", "rank", "team")
        .select(
            "team",
            "played",
            "position",
            "points",
            "mean_points",
            "mean_position",
            *chances.columns,
            "team_id",
            "missing",
            "missing_in_season",
            "tie_break",
        )
    )


def _cumulative(distributions: MatchDistributions, matches: pl.DataFrame) -> Floats:
    """Each side's chance of at most 0, 1, ... goals. A match with shots missing always ends as it did."""
    rows, rated = matches["row"].to_numpy(), np.tile(matches["rated"].to_numpy(), 2)
    scored = pl.concat([matches["home_score"], matches["away_score"]]).fill_null(0).to_numpy()
    chances = np.concatenate([distributions.home[rows], distributions.away[rows]])
    chances = np.pad(chances, ((0, 0), (0, scored[~rated].max(initial=0))))
    real = np.arange(chances.shape[1]) == scored[:, None]
    return np.asarray(np.where(rated[:, None], chances, real).cumsum(axis=1)[:, :-1])


def _require_one_season(matches: pl.DataFrame) -> None:
    seasons = matches.unique(SEASON_KEY, maintain_order=True)
    if seasons.height > 1:
        listed = map(league.season_name, seasons.iter_rows(named=True))
        raise DataError(
            f"A replay is of one season of one competition, and there are {seasons.height}: "
            f"{names.listing(listed)}. Choose one with --competition and --season."
        )


def _require_most_matches(schedule: Schedule, rated: int) -> None:
    played = np.bincount(schedule.team, minlength=1)
    if rated < MIN_COMPLETENESS * schedule.full_season or played.min() < MIN_COMPLETENESS * played.max():
        raise DataError(
            f"This season is too incomplete to replay: it has the shots of {rated:,} matches, where a "
            f"league of its {schedule.size} teams has {schedule.full_season:,}, and teams have "
            f"{played.min()} to {played.max()} each. A replay needs nearly all of a league in which "
            "everyone plays everyone."
        )
