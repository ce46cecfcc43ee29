"""How long each team played, so that its chances can be given per 90 minutes."""

import polars as pl

from goalmouth.analysis.results import Results
from goalmouth.data.dataset import Dataset
from goalmouth.data.game_state import minutes_in_states
from goalmouth.data.labels import fixture_label
from goalmouth.data.periods import period_start
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError

SIDE = [*MATCH_KEY, "team_id"]
# The columns of a shot that are the same for all of one team's shots in a match.
OF_A_SIDE = (
    *(*SIDE, "team", "opponent_id", "opponent"),
    *("competition", "season", "gender", "venue", "date"),
)


def sides(matches: pl.DataFrame) -> pl.DataFrame:
    """A row for each team in each match, with the columns `OF_A_SIDE`: the home sides, then the away."""
    both = pl.concat(
        matches.select(
            *(*MATCH_KEY, "competition", "season", "gender", "date"),
            team_id=f"{own}_id",
            team=own,
            opponent_id=f"{other}_id",
            opponent=other,
        )
        for own, other in (("home", "away"), ("away", "home"))
    )
    return both.with_columns(fixture_label("venue", both, matches))


def time_played(league: Dataset, *, by_state: bool) -> pl.DataFrame:
    """The ``minutes`` of the `sides` whose shots are all there, in each ``game_state`` if asked."""
    try:
        results = Results.of(league).matches
        listed = pl.concat([results["home_listed"], results["away_listed"]])
    except DataError:
        listed = pl.repeat(False, 2 * league.matches.height, eager=True)
    matches, played = _with_length(league), sides(league.matches).filter(listed)
    if by_state:
        return played.join(minutes_in_states(league.shots, matches), on=SIDE).filter(pl.col("minutes") > 0)
    return played.join(matches.select(*MATCH_KEY, "minutes"), on=MATCH_KEY)


def _with_length(league: Dataset) -> pl.DataFrame:
    """A match lasts as long as anyone played in it. Without line-ups, its stoppage time is not known."""
    longest = league.appearances.group_by(MATCH_KEY).agg(pl.max("minutes"))
    extended = league.shots.group_by(MATCH_KEY).agg(extra_time=(pl.col("period") > 2).any())
    nominal = pl.when("extra_time").then(period_start(5)).otherwise(period_start(3))
    return (
        league.matches.join(longest, on=MATCH_KEY, how="left")
        .join(extended, on=MATCH_KEY, how="left")
        .with_columns(minutes=pl.max_horizontal("minutes", nominal))
    )
