"""What the data can say of each match: each side's shots and xG, the score, and whether shots are missing."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.notes import note
from goalmouth.analysis.sums import total, total_or_null
from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.labels import OPPOSITES
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError

MAX_SHOTS_PER_SIDE = 200
SOME_SHOTS_MISSING = (
    "Some shots are missing from {}, as in one player's or one team's shots, or shots of one kind. "
    "A match can be judged only on every shot of both teams."
)

_ENDS = ("home", "away")


@dataclass(frozen=True, eq=False)
class Results:
    """The matches of a whole league, whatever team the data was filtered to.

    Attributes:
        matches: A row per match. Each side's ``shots``, ``goals`` from shots and ``xg`` are null if some of
            its shots are missing. The match is ``rated`` if both sides' chances are there to be compared.
            ``score_from`` is ``official``, ``goals``, or ``shots`` where own goals may be missing.
        shots: Their shots, each with its ``side``: 2m at home in match m, and 2m + 1 away.
    """

    matches: pl.DataFrame
    shots: pl.DataFrame

    @classmethod
    def of(cls, data: Dataset) -> "Results":
        """From a dataset that `inputs.with_league` gave."""
        filters = inputs.filtered_by(data)
        if filters & {"player", "keeper"}:
            raise error_about(SOME_SHOTS_MISSING, data.matches)
        for option, opposites in OPPOSITES.items():
            if (kept := set(inputs.values_kept(data, option))) != {
                opposites.get(each, each) for each in kept
            }:
                raise DataError(
                    f"This filter on {option} keeps different parts of a match for its two teams, so they "
                    f"cannot be compared. Use 'chances --by {option}'."
                )
        # A condition cannot be applied again to the rest of the league, so its shots stand alone.
        league, counted = (data, data) if "condition" in filters else (data.league, inputs.peers(data))
        _require_matches(league.shots)
        every = _by_side(league)
        matches = _with_known_sides(league, every)
        shots = every if counted is league else _by_side(counted)
        matches = _with_score(_with_totals(matches, every))
        if counted is not league:
            note(notice("penalty_free", "penalties" in filters))
            matches = _with_totals(matches, shots)
        # Without its penalties a match still shows who had the better of the play. With only headers, no.
        comparable = not filters & {*inputs.SHOT_FILTERS} - {"penalties"}
        rated = pl.col("home_listed") & pl.col("away_listed") & comparable
        return cls(matches.with_columns(rated=rated), shots.drop_nulls("side"))


def note_gaps(matches: pl.DataFrame) -> None:
    """Count those of the `Results` matches that lack chances or a score."""
    source = pl.col("score_from")
    for kind, gap in (
        ("unrated_matches", ~pl.col("rated")),
        ("no_result", source.is_null()),
        ("score_from_shots", source == "shots"),
    ):
        note(notice(kind, matches.filter(gap).height))


def _require_matches(shots: pl.DataFrame) -> None:
    for column, thing in (("match_id", "match"), ("team", "team")):
        if shots[column].null_count() == shots.height:
            raise DataError(
                f"These shots do not name their {thing}, so they cannot be sorted into matches. "
                f"If a table has it, say where: --column {column}=HEADER."
            )
    note(notice("no_match", shots["match_id"].null_count()))


def _by_side(data: Dataset) -> pl.DataFrame:
    sides = data.matches.select(*MATCH_KEY, "home_id", "away_id").with_row_index("match")
    side = pl.when(team_id=pl.col("home_id")).then(0).when(team_id=pl.col("away_id")).then(1)
    return (
        data.shots.select(*MATCH_KEY, "team_id", "player_id", "period", "move", "xg", "is_goal")
        .join(sides, on=MATCH_KEY, maintain_order="left")
        .with_columns(side=2 * pl.col("match").cast(pl.Int64) + side)
    )


def _with_known_sides(data: Dataset, shots: pl.DataFrame) -> pl.DataFrame:
    """The matches, with ``home_listed`` and ``away_listed``: whether all of that side's shots are there."""
    count = data.matches.height
    taken = np.bincount(shots["side"].drop_nulls().to_numpy(), minlength=2 * count).reshape(count, 2)
    alone = (taken > 0).sum(axis=1) == 1
    # One name on both sides of a match is a placeholder, and not a player.
    one_player = shots["player_id"].n_unique() == 1 and not shots["player_id"].has_nulls() and alone.any()
    one_sided = bool(alone.sum() > max(count / 2, 1))
    # A club that logs only its own shots has all of those, and none of its opponents'.
    teams = shots["team_id"].drop_nulls().n_unique()
    own_log = teams == 1 and not one_player and "condition" not in inputs.filtered_by(data)
    stray = np.bincount(shots.filter(pl.col("side").is_null())["match"].to_numpy(), minlength=count) > 0
    crowded = taken.max(axis=1) > MAX_SHOTS_PER_SIDE
    # Where the source does not say, a named team is taken to have all its shots, even if that is none.
    assumed = not one_sided and not one_player
    whole = {end: pl.col("whole").fill_null(pl.col(f"{end}_id").is_not_null() & assumed) for end in _ENDS}
    stated = ((whole[end] | pl.col("whole_side").eq_missing(end)).alias(end) for end in _ENDS)
    complete = data.matches.select(stated).to_numpy()
    listed = (complete | ((taken > 0) & own_log)) & ~(stray | crowded)[:, None]
    if not listed.any():
        for wrong, message in (
            (stray, "More than two teams, or no named team, shoot in {}. Check the match ids and teams."),
            (
                crowded,
                f"A team has over {MAX_SHOTS_PER_SIDE} shots, the limit, in {{}}. Check the match ids.",
            ),
        ):
            if wrong.all() and count:
                raise error_about(message, data.matches.filter(wrong))
        raise error_about(SOME_SHOTS_MISSING, data.matches)
    return data.matches.with_columns(home_listed=listed[:, 0], away_listed=listed[:, 1])


def error_about(message: str, matches: pl.DataFrame) -> DataError:
    """An error whose message names some matches in place of its ``{}``."""
    which = f" ({names.listing(matches['match_id'])})" if matches.height else ""
    return DataError(message.format(names.counted(matches.height, "match", "matches") + which))


def _with_totals(matches: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    totals = shots.group_by("side").agg(total("xg"), goals=total_or_null("is_goal"), shots=pl.len())
    every = pl.DataFrame({"side": np.arange(2 * matches.height)})
    totals = every.join(totals, on="side", how="left", maintain_order="left").select(
        pl.col("xg").fill_null(0),
        pl.col("shots").fill_null(0).cast(pl.Int64),
        goals=pl.when(pl.col("shots").is_null()).then(0).otherwise("goals").cast(pl.Int64),
    )
    return matches.with_columns(
        pl.when(f"{end}_listed").then(column).alias(f"{end}_{column.name}")
        for offset, end in enumerate(_ENDS)
        for column in totals.gather_every(2, offset)
    )


def _with_score(matches: pl.DataFrame) -> pl.DataFrame:
    """The official score, or else the goals and own goals that the data lists.

    A provider's table that does not list own goals gives no score. A user's own is the only record there is,
    so its goals stand in, marked as coming from ``shots``.
    """
    credited = matches.select("home_id", "away_id", "own_goals").with_row_index("match").explode("own_goals")
    rebuilt = {}
    for end in _ENDS:
        rows = credited.filter(pl.col("own_goals").struct["team_id"] == pl.col(f"{end}_id"))["match"]
        rebuilt[end] = pl.col(f"{end}_goals") + pl.Series(
            np.bincount(rows.to_numpy(), minlength=matches.height)
        )
    counted = rebuilt["home"].is_not_null() & rebuilt["away"].is_not_null()
    source = (
        pl.when(pl.col("home_score").is_not_null(), pl.col("away_score").is_not_null())
        .then(pl.lit("official"))
        .when(counted, pl.col("own_goals").is_not_null())
        .then(pl.lit("goals"))
        .when(counted, provider="unknown")
        .then(pl.lit("shots"))
    )
    return matches.with_columns(score_from=source).with_columns(
        pl.when(score_from="official")
        .then(pl.col(f"{end}_score").cast(pl.Int64))
        .when(pl.col("score_from").is_not_null())
        .then(rebuilt[end])
        for end in _ENDS
    )
