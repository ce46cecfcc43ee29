"""Rolling form."""

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.contributions import (
    FROM_ACTIONS,
    PLAYER,
    TOTALS,
    chosen_players,
    contributions,
    totals,
)
from goalmouth.analysis.finishing import check_grouping
from goalmouth.analysis.league import LABELS, PER_MATCH, sides_of
from goalmouth.analysis.matches import MatchDistributions
from goalmouth.analysis.notes import note
from goalmouth.analysis.results import note_gaps
from goalmouth.analysis.standings import SEASON_KEY
from goalmouth.analysis.sums import total_if_any
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError
from goalmouth.readers.options import Source


def form(
    data: Source,
    team: Wanted = None,
    *,
    player: Wanted = None,
    window: int = 5,
    independent_shots: bool = False,
) -> pl.DataFrame:
    """Each team's rolling averages of points, expected points and xG; or a player's shots and key passes.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        team: The teams to show, by id or name.
        player: The players to show in place of teams, by id or name.
        window: How many matches each average covers.
        independent_shots: Let several shots of one attacking move all score. Otherwise a move scores at most
            once.

    Returns:
        A row per team per match, in date order. The averages start again with each season of each
        competition, over as many matches as there have been. They skip a match whose figure is not known.
        A player has a row per appearance, with its totals and their ``rolling_*`` averages, which are per
        match and, as ``rolling_*_per_90``, per 90 minutes.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> gm.form(league, "Team A", window=2)["rolling_points"].to_list()
        [0.0, 1.5, 3.0, 3.0, 2.0, 1.0]
    """
    if window < 1:
        raise DataError(f"The window must be at least 1 match, not {window}.")
    kept = inputs.with_league(data).filter(team=team, side="both")
    if as_list(player) or "player" in inputs.filtered_by(kept):
        return _of_players(kept, player, window)
    results = MatchDistributions.of(kept, independent_shots=independent_shots).results()
    results = results.join(kept.matches, on=MATCH_KEY, how="semi", maintain_order="left")
    _check_dates(results["date"])
    note_gaps(results)
    sides = inputs.of_chosen_teams(sides_of(results.drop_nulls("date")), kept)
    # In a club's log of its own shots, its opponents have no form to show.
    sides = sides.filter(pl.col("xg_for").is_not_null().any().over("provider", "team_id"))
    team_season = [*SEASON_KEY, "team_id"]
    rolling = (
        pl.col(PER_MATCH).rolling_mean(min(window, max(sides.height, 1)), min_samples=1).over(team_season)
    )
    return sides.sort("team", "team_id", "date", "match_id").select(
        "team",
        pl.int_range(1, pl.len() + 1).over(team_season).alias("played"),
        *("date", "opponent", "at_home", "goals_for", "goals_against", *PER_MATCH),
        rolling.name.prefix("rolling_"),
        *("match_id", *LABELS),
    )


def _of_players(data: Dataset, player: Wanted, window: int) -> pl.DataFrame:
    everyone = inputs.everyone(data)
    check_grouping(everyone.shots, "player", "match_id")
    rows = inputs.of_chosen_teams(contributions(everyone, chains=False), data)
    chosen = chosen_players(rows, data, player)
    rows = rows if chosen is None else rows.join(chosen, on=PLAYER, how="semi")
    note(notice("no_match", rows.filter(pl.col("match_id").is_null())["shots"].sum()))
    labels = ["team", "date", "opponent", "venue", "competition", "season"]
    matches = rows.drop_nulls("match_id").group_by(*PLAYER, "match_id")
    played = matches.agg(pl.first("player", *labels), pl.any("listed"), total_if_any("minutes"), *totals())
    _check_dates(played["date"])
    note(notice("form_unlisted", (~played["listed"]).sum()))
    if "game_state" in inputs.filtered_by(data):
        note(notice("split_untimed"))
        played = played.with_columns(minutes=pl.lit(None, pl.Float64))
    season, window = [*PLAYER, "competition", "season"], min(window, played.height)

    def mean(figure: pl.Expr) -> pl.Expr:
        return figure.rolling_mean(window, min_samples=1).over(season)

    def per_90(name: str) -> pl.Expr:
        known = pl.when(pl.col(name).is_not_null(), pl.col("minutes") > 0)
        return (90 * mean(known.then(name)) / mean(known.then("minutes"))).alias(f"rolling_{name}_per_90")

    figures = [name for name in TOTALS if name not in FROM_ACTIONS]
    return (
        played.drop_nulls("date")
        .sort("player", *PLAYER, "date", "match_id")
        .select(
            pl.col("player").alias("name"),
            pl.int_range(1, pl.len() + 1).over(season).alias("played"),
            *labels[:4],
            *("minutes", *figures),
            mean(pl.col(figures)).name.prefix("rolling_"),
            *map(per_90, figures),
            *("match_id", "competition", "season", pl.col("player_id").alias("id"), "provider"),
        )
    )


def _check_dates(dates: pl.Series) -> None:
    if (undated := dates.null_count()) == len(dates):
        raise DataError(
            f"Form needs matches in date order, and there is no date for {undated:,} of "
            f"{len(dates):,}. If a table has dates, say where: --column date=HEADER."
        )
    note(notice("no_date", undated))
