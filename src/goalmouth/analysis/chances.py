"""How each team creates and concedes chances, beside its league."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.distribution import Floats
from goalmouth.analysis.exposure import OF_A_SIDE, SIDE, time_played
from goalmouth.analysis.finishing import check_grouping
from goalmouth.analysis.levels import SEASON
from goalmouth.analysis.notes import note
from goalmouth.analysis.significance import MARKED, q_values, share_p_values
from goalmouth.analysis.sums import total, total_or_null
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Side, Wanted
from goalmouth.data.labels import LABELS, OPPOSITES, Situation
from goalmouth.data.notices import notice
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError, check_choice
from goalmouth.readers.options import Source

_SIDES = pl.Enum(["for", "against"])
_TEAM = [*SEASON, "team_id", "side"]
_ROW, _PEERS = [*_TEAM, "label"], [*SEASON, "side", "label"]
# These tell teams apart, so a league has no average for them.
_OWN = ("pair", "player", "assist_player", "keeper", "opponent", "match_id", "date")
# Where one team has more of the minutes, as in one club's matches, the average would be that team's doing.
_LARGEST_SHARE = 0.4
_FIGURES = [
    *("shots", "goals", "xg", "xg_per_shot", "share", "minutes", "shots_per_90", "xg_per_90"),
    *("league_share", "league_shots_per_90", "league_xg_per_90", "p_value", "q_value", "mark"),
]


def chances(data: Source, by: str = "situation", *, team: Wanted = None, side: Side = "both") -> pl.DataFrame:
    """How each team creates and concedes chances, and where it differs from its league by more than chance.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        by: ``situation``, ``assist``, ``flank``, ``game_state``, ``match_time``, ``venue``, ``pair``, or any
            other column of the shots. The game state and venue are those of the row's team.
        team: The teams to show, by id or name. It changes no figure.
        side: Show the chances that the teams created, those that they conceded, or both.

    Returns:
        A row per team, season, ``side`` and value of ``by``, which is null for shots where it is not known.
        ``mark`` is ``more`` or ``less`` where ``xg_per_90`` differs from ``league_xg_per_90`` by more than
        chance, allowing for every row of the league's table.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> gm.chances(league, "venue", team="Team A").select("side", "venue").rows()
        [('for', 'home'), ('for', 'away'), ('against', 'home'), ('against', 'away')]
    """
    check_choice("side", side, Side)
    if by in ("team", "team_id", "side", *_FIGURES):
        raise DataError(f"Cannot divide a team's chances by '{by}'. Choose from {', '.join(LABELS)}.")
    given = inputs.with_league(data, also=[by] * (by not in LABELS)).filter(team=team, side="both")
    [table] = marked([league_chances(given, by)])
    return shown(table, given, by, side)


def league_chances(given: Dataset, by: str) -> pl.DataFrame:
    """The rows of every team in the league, with ``by`` as ``label``, and tested but not yet `marked`."""
    if inputs.filtered_by(given) & {"player", "keeper"}:
        raise DataError("Chances are a team's. For a player's, use 'players' with --split.")
    # These filters are applied below, as each row's team sees them.
    states = {name: values for name in OPPOSITES if (values := inputs.values_kept(given, name))}
    everyone = inputs.everyone(given, but=states).with_labels(by, *states)
    check_grouping(everyone.shots, "team", by)
    shots = _from_both_sides(everyone.shots, by, states)
    played = time_played(given.league, by_state="game_state" in (by, *states))
    time = _from_both_sides(played, by, states).filter(pl.col("team_id").is_not_null())
    _note_gaps(everyone, shots, time, by)
    return _compared(_rows(shots, time, by), by)


def marked(tables: Sequence[pl.DataFrame], families: int = 1) -> list[pl.DataFrame]:
    """Some `league_chances` with ``q_value`` and ``mark``, corrected for all their rows together.

    Where they are one of several ``families`` of tests, each has an equal part of the error that is allowed.
    """
    tested = [table["p_value"].drop_nulls().to_numpy() for table in tables]
    corrected = (q_values(np.concatenate([[], *tested]), "by") * families).clip(0, 1)
    parts = np.split(corrected, np.cumsum([len(each) for each in tested], dtype=int))
    way = pl.when(pl.col("held") > pl.col("fair")).then(pl.lit("more")).otherwise(pl.lit("less"))
    return [
        table.with_columns(q_value=_spread(part, table["p_value"].is_not_null())).with_columns(
            mark=pl.when(pl.col("q_value") < MARKED).then(way)
        )
        for table, part in zip(tables, parts, strict=False)
    ]


def beyond_level(table: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """A `marked` table, with ``p_level``: the chance of each row's gap for a team with such ``totals``.

    It is 1 where the row is no further from the league, in the direction of its mark, than the total is.
    """

    def odds(share: str) -> pl.Expr:
        return pl.col(share) / (1 - pl.col(share))

    levels = totals.select(*_TEAM, level=odds("held") / odds("fair"))
    in_step = 1 - 1 / (1 + odds("fair") * pl.col("level"))
    rows = table.join(levels, _TEAM, "left", nulls_equal=True, maintain_order="left").with_columns(
        in_step=in_step
    )
    further = rows.select((pl.col("held") > pl.col("in_step")) == (pl.col("mark") == "more")).to_series()
    p_values = _tested(rows, "in_step", further.fill_null(False))
    return table.with_columns(p_level=p_values.fill_nan(None).fill_null(1))


def shown(table: pl.DataFrame, given: Dataset, by: str, side: Side = "both") -> pl.DataFrame:
    """The chosen teams' rows of a `marked` table, as `chances` gives them."""
    table = inputs.of_chosen_teams(table, given).filter((pl.col("side") == side) | (side == "both"))
    if table.is_empty():
        raise DataError(
            "The data has none of these chances. A team's own shots do not show what it conceded."
        )
    order = [-pl.col("xg"), "label"] if by in _OWN[:5] else ["label"]
    return table.sort(
        "competition", "season", "team", "provider", "team_id", "side", *order, nulls_last=True
    ).select(
        "team",
        pl.col("side").cast(pl.String),
        pl.col("label").alias(by),
        *_FIGURES,
        *["p_level"] * ("p_level" in table),
        *(name for name in ("competition", "season", "team_id", "provider") if name != by),
    )


def _from_both_sides(rows: pl.DataFrame, by: str, states: dict[str, list[str]]) -> pl.DataFrame:
    """Rows of attacking teams, once for that team and once against its opponent, with ``by`` as ``label``."""
    wanted = {*SIDE, *SEASON, "team", "opponent", "opponent_id", "xg", "is_goal", "minutes", by, *states}
    rows = rows.select(name for name in rows.columns if name in wanted)
    turned = rows.drop_nulls("opponent_id").with_columns(
        *(pl.col(name).replace(OPPOSITES[name]) for name in OPPOSITES if name in rows),
        team_id="opponent_id",
        team="opponent",
        opponent_id="team_id",
        opponent="team",
    )
    both = pl.concat(
        each.with_columns(side=pl.lit(name, _SIDES)) for name, each in (("for", rows), ("against", turned))
    )
    both = both.filter(True, *(pl.col(name).is_in(values) for name, values in states.items()))
    return both.with_columns(label=by) if by in both else both


def _rows(shots: pl.DataFrame, time: pl.DataFrame, by: str) -> pl.DataFrame:
    """Each team's totals, and its sums over the matches whose ``minutes`` are known."""
    if by not in (*OF_A_SIDE, "game_state"):
        # Such a chance could have come at any time, so a team that had none has a row of zeros.
        whose = _TEAM if by in _OWN else SEASON
        time = time.join(shots.select(*whose, "label").unique(), on=whose, nulls_equal=True)
    match = [*_ROW, "match_id"]
    xg, minutes = pl.col("xg"), pl.col("minutes")
    per_match = shots.with_columns(squares=xg**2).group_by(match).agg(total("xg"), total("squares"), pl.len())
    # The scatter of a team's matches about its own rate holds what rebounds and opponents add to the noise.
    expected = minutes * (total("xg") / total("minutes")).over(_ROW)
    timed = (
        time.group_by(match)
        .agg(pl.first("team"), total("minutes"))
        .join(per_match, on=match, how="left", nulls_equal=True)
        .with_columns(pl.col("xg", "squares", "len").fill_null(0))
        .with_columns(scatter=(xg - expected) ** 2, weight=minutes**2)
        .group_by(_ROW)
        .agg(
            pl.first("team"),
            *map(total, ("minutes", "squares", "scatter")),
            free_minutes=total("minutes") - total("weight") / total("minutes"),
            timed_xg=total("xg"),
            timed_shots=pl.sum("len"),
        )
    )
    totals = shots.group_by(_ROW).agg(
        pl.first("team"),
        total("xg"),
        shots=pl.len().cast(pl.Int64),
        goals=total_or_null("is_goal").cast(pl.Int64),
    )
    return (
        totals.join(timed, on=[*_ROW, "team"], how="full", coalesce=True, nulls_equal=True)
        .filter(pl.col("label").is_not_null() | pl.col("shots").is_not_null())
        .with_columns(
            pl.col("shots", "xg").fill_null(0),
            goals=pl.when(pl.col("shots").is_null()).then(0).otherwise("goals"),
        )
    )


def _compared(rows: pl.DataFrame, by: str) -> pl.DataFrame:
    """The rows with their rates, the league's, and the test of the difference."""

    def league(column: str) -> pl.Expr:
        return total(column).over(_PEERS)

    xg, minutes = pl.col("xg"), pl.col("minutes")
    largest = (total("minutes").over(_TEAM) / total("minutes").over(*SEASON, "side")).alias("largest")
    # What a club's many opponents conceded to it is no league's average either.
    broad = (pl.max("largest").over(*SEASON) <= _LARGEST_SHARE) & (by not in _OWN)
    variance = pl.max_horizontal(
        league("squares"), league("scatter") * league("minutes") / league("free_minutes")
    )
    # A team with one match shows no scatter.
    testable = pl.col("label").is_not_null() & (league("free_minutes") > 1) & (league("timed_xg") > 0)
    rows = rows.with_columns(largest).with_columns(broad=broad.fill_null(False))
    rows = rows.with_columns(
        xg_per_shot=xg / pl.col("shots"),
        share=xg / total("xg").over(_TEAM),
        shots_per_90=90 * pl.col("timed_shots") / minutes,
        xg_per_90=90 * pl.col("timed_xg") / minutes,
        league_share=pl.when("broad").then(league("xg") / total("xg").over(*SEASON, "side")),
        league_shots_per_90=pl.when("broad").then(90 * league("timed_shots") / league("minutes")),
        league_xg_per_90=pl.when("broad").then(90 * league("timed_xg") / league("minutes")),
        held=pl.col("timed_xg") / league("timed_xg"),
        fair=minutes / league("minutes"),
        size=pl.when("broad", testable).then(league("timed_xg") ** 2 / variance),
    ).fill_nan(None)
    note(notice("no_league_average", by not in _OWN and not rows["broad"].all()))
    tested = (rows["size"].is_not_null() & (rows["fair"] < 1)).fill_null(False)
    return rows.with_columns(p_value=_tested(rows, "fair", tested))


def _tested(rows: pl.DataFrame, fair: str, tested: pl.Series) -> pl.Series:
    shares = (rows[name].filter(tested).to_numpy() for name in ("held", fair, "size"))
    return _spread(share_p_values(*shares), tested)


def _spread(values: Floats, where: pl.Series) -> pl.Series:
    return pl.Series(dtype=pl.Float64).clear(len(where)).scatter(where.arg_true(), values)


def _note_gaps(everyone: Dataset, shots: pl.DataFrame, time: pl.DataFrame, by: str) -> None:
    created = shots.filter(side="for")
    note(notice("unknown_split", created["label"].null_count(), label=by))
    note(notice("no_opponent", created["opponent_id"].null_count()))
    note(
        notice(
            "no_rates", created.join(time.filter(side="for"), on=[*MATCH_KEY, "team_id"], how="anti").height
        )
    )
    if by == "situation" and not inputs.filtered_by(everyone) & set(inputs.SHOT_FILTERS):
        seen = set(created["label"].unique())
        if "set_piece" in seen:
            seen |= {"indirect_free_kick", "throw_in"}
        unseen = [name for name in get_args(Situation) if name not in {*seen, "set_piece"}]
        note(notice("unseen_situations", len(unseen), names=names.listing(unseen)))
