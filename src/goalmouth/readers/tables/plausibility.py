"""Checking that what was read from a table could be football. If not, the table was misread."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import chain, combinations
from typing import cast

import polars as pl

from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice, notice
from goalmouth.data.pitch import PITCH_LENGTH, distance_to_goal
from goalmouth.errors import ReadError
from goalmouth.readers.tables.layout import flagged, known, marked_penalty, optional
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.table import shown

# A match has some 25 shots, from 18 m on average, and one in ten is a goal.
MOST_SHOTS_IN_A_MATCH, MOST_WITHOUT_A_GOAL = 150, 200
_MEAN_DISTANCES, _FEWEST_FOR_A_MEAN = (4.0, 29.5), 15
_FEWEST_TEAMS = 6


def check_places(rows: pl.DataFrame, reading: Reading, advice: Callable[[], str]) -> None:
    """Refuse shots in metres that are bunched where few are taken. ``advice`` may name a better system."""
    set_piece = optional(rows, "shot_type").cast(pl.String).is_in(["penalty", "free_kick", "corner"])
    in_play = ~set_piece.fill_null(False) & ~flagged(rows, "own_goal")
    metres = rows.select(_distance(rows).filter(in_play).drop_nulls()).to_series()
    remote, mean = int((metres > PITCH_LENGTH / 2).sum()), cast(float, metres.mean() or 0)
    if (metres > 2 * PITCH_LENGTH / 3).sum() > 0.1 * len(metres) + 1 or remote > 0.5 * len(metres):
        problem = f"{remote:,} of {len(metres):,} shots would be from beyond the halfway line"
    elif len(metres) >= _FEWEST_FOR_A_MEAN and not _MEAN_DISTANCES[0] < mean < _MEAN_DISTANCES[1]:
        problem = f"the shots would be from {mean:.0f} m on average, where 18 m is usual"
    else:
        return
    usual = "Check that every row is a shot, and that the right columns were taken: goalmouth inspect shows."
    raise ReadError(f"{reading.origin.name}: {problem}. {advice() or usual}")


def check_counts(rows: pl.DataFrame, headers: dict[str, str], reading: Reading) -> None:
    """Refuse more shots in a match, or fewer goals, than football has."""
    name = reading.origin.name
    if known(rows, "match_id") and (sizes := rows["match_id"].drop_nulls().value_counts(sort=True)).height:
        match, count = sizes.row(0)
        if count > MOST_SHOTS_IN_A_MATCH:
            raise ReadError(
                f"{name}: match {shown(match)} would have {count:,} shots. If other events are among them, "
                "name the column that tells them apart with --column event=HEADER; if they are from several "
                "matches, the one that tells those apart with --column match_id=HEADER."
            )
    if not known(rows, "is_goal"):
        return
    goals, judged = int(rows["is_goal"].sum()), rows["is_goal"].count()
    header = headers.get("is_goal") or headers.get("outcome") or headers.get("event")
    if not goals and judged >= MOST_WITHOUT_A_GOAL:
        raise ReadError(
            f"{name}: none of {judged:,} shots would be a goal, going by {shown(header)}. "
            "Name the column that marks goals with --column outcome=HEADER."
        )
    if goals >= max(50, 0.3 * judged) and judged - goals >= 20 and not _goals_are_closer(rows):
        raise ReadError(
            f"{name}: {goals:,} of {judged:,} shots would be goals, going by {shown(header)}, and from "
            "hardly closer than the rest. If it marks something else, such as shots on target, name the "
            "column that marks goals with --column is_goal=HEADER, or say what its labels mean with --label."
        )
    if goals > 0.45 * judged >= 22 or goals == judged >= 8:
        reading.note("mostly_goals", goals, shots=f"{judged:,}")


def renamed_teams(data: Dataset) -> list[Notice]:
    """Point out two names that never meet in a league, and whose matches add up to one team's."""
    pairs = []
    for season in data.matches.drop_nulls(["home", "away"]).partition_by("provider", "competition", "season"):
        fixtures = season.select("home", "away").rows()
        played, met = Counter(chain(*fixtures)), set(map(frozenset, fixtures))
        if len(played) < _FEWEST_TEAMS or len(met) < math.comb(len(played) - 1, 2):
            continue
        full = max(played.values())
        halves = [
            pair
            for pair in combinations(sorted(played), 2)
            if played[pair[0]] + played[pair[1]] == full and frozenset(pair) not in met
        ]
        pairs += [" and ".join(map(shown, pair)) for pair in halves if len(halves) == 1]
    return notice("renamed_teams", len(pairs), names=names.listing(pairs))


def _goals_are_closer(rows: pl.DataFrame) -> bool:
    """Goals come from two-thirds as far out as other shots. Among close shots only, it does not show."""
    in_play = ~marked_penalty(rows)
    distance = _distance(rows)
    scored, missed = rows.select(
        scored=distance.filter(in_play & pl.col("is_goal")).mean(),
        missed=distance.filter(in_play & ~pl.col("is_goal")).mean(),
    ).row(0)
    return scored is None or missed is None or scored < max(14.0, 0.8 * missed)


def _distance(rows: pl.DataFrame) -> pl.Expr:
    return pl.col("distance") if known(rows, "distance") else distance_to_goal()
