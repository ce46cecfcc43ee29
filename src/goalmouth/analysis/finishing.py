"""Goals against expected goals: for players, teams, defences and keepers, and shot by shot."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.involvement import minutes_played, xg_assisted
from goalmouth.analysis.notes import note
from goalmouth.analysis.timeline import minute_label
from goalmouth.analysis.verdicts import DEFENDING, TEAM_OF, Verdicts, goals_prevented
from goalmouth.data import names
from goalmouth.data.dataset import BodyPart, Side, Wanted, as_list
from goalmouth.data.labels import LABELS
from goalmouth.data.notices import notice
from goalmouth.data.periods import with_half_minutes
from goalmouth.errors import DataError, check_choice
from goalmouth.readers.options import Source

SortColumn = Literal[
    "shots",
    "goals",
    "xg",
    "goe",
    "p_at_least",
    "p_at_most",
    "goals_low",
    "goals_high",
    "q_value",
    "finishing",
    "finishing_low",
    "finishing_high",
    "provider_xg",
    "np_goals",
    "npxg",
    "xg_per_shot",
    "on_target",
    "conceded",
    "post_shot_xg",
    "goals_prevented",
    "conceded_low",
    "conceded_high",
    "p_prevented",
    "minutes",
    "xg_assisted",
    "shots_per_90",
    "goals_per_90",
    "xg_per_90",
    "npxg_per_90",
    "xg_assisted_per_90",
    "goals_prevented_per_90",
    "p_conceded",
    "league_post_shot_xg",
    "league_level",
    "league_xg",
    "league_p_at_least",
    "league_p_at_most",
]

_NEEDS = {
    "situation": "how each attack began. In goalmouth tag, open a shot and choose its Situation. "
    "If another table has it, say where: --column situation=HEADER",
    "game_state": "the minute of every goal, and both teams' shots",
    "venue": "to know which team was at home",
    "assist": "the kind of each key pass",
    "flank": "the place of each key pass, on a pitch whose left and right are known",
    "pair": "the name of each passer",
    "match_time": "the minute of each shot",
}
_RESULT_COLUMNS = [
    *("shots", "goals", "xg", "goe", "p_at_least", "p_at_most", "goals_low", "goals_high", "q_value"),
    *("finishing", "finishing_low", "finishing_high", "provider_xg", "np_goals", "npxg", "xg_per_shot"),
]
_LEAGUE_COLUMNS = ["league_level", "league_xg", "league_p_at_least", "league_p_at_most"]
_SHOT_COLUMNS = [
    *("player", "team", "opponent", "date", "minute", "body_part", "shot_type", "technique", "outcome"),
    *("is_goal", "xg", "probability", "provider_xg", "x", "y", "match_id", "shot_id"),
]


def finishing(
    data: Source,
    by: str = "player",
    *,
    split: str | Sequence[str] = (),
    team: Wanted = None,
    player: Wanted = None,
    body_part: BodyPart | Sequence[BodyPart] | None = None,
    penalties: bool = True,
    min_goals: int = 0,
    min_shots: int = 0,
    min_minutes: float = 0,
    level: float = 0.9,
    sort: SortColumn | None = None,
) -> pl.DataFrame:
    """Goals against xG for each player, or other group, and how surprising the difference is.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks. A
            frame needs only ``xg``, ``is_goal`` and the column to group by.
        by: ``player``, ``team``, ``opponent`` (a defence), ``keeper``, or any other column of the shots.
        split: Columns that divide each row further, such as ``season``, ``situation`` or ``game_state``.
        team: Keep these teams' shots, by id or name. For defences and keepers, the shots that they faced.
        player: The players, or keepers, to show.
        body_part: Keep shots with these body parts, as in `Dataset.filter`.
        penalties: Whether penalties count.
        min_goals: Hide rows with fewer goals. Like the next two, ``team`` and ``player``, it changes no
            figure: the league's level, the correction and the prior come from everyone's shots.
        min_shots: Hide rows with fewer shots.
        min_minutes: Hide rows with fewer minutes played.
        level: The coverage of the goal range and of the finishing interval.
        sort: The column to rank by. Without one it is ``goe``, and for keepers ``goals_prevented``.

    Returns:
        A row per group, best first, with totals, ``goe`` (goals less xG), the exact tails ``p_at_least`` and
        ``p_at_most``, the false-discovery ``q_value``, and ``finishing``, the shrunken ratio of goals to an
        average player's. The last two allow for ``league_level``, the league's goals per xG.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> best = gm.finishing(league).row(0, named=True)
        >>> best["name"], best["goals"], round(best["xg"], 2), round(best["p_at_least"], 3)
        ('Player A9', 8, 2.76, 0.002)
    """
    if sort is not None:
        check_choice("sort", sort, SortColumn)
    split = list(dict.fromkeys([split] if isinstance(split, str) else split))
    given = inputs.with_league(data, also=[by, *split], post_shot=by in DEFENDING)
    check_grouping(given.shots, by, *split)
    side: Side = "against" if by == "keeper" or (by == "opponent" and not as_list(player)) else "for"
    kept = given.filter(
        team=team,
        player=None if by in TEAM_OF else player,
        body_part=body_part,
        penalties=penalties,
        side=side,
    )
    extras = minutes_played(kept, by, split) if by in TEAM_OF else []
    if by == "player":
        extras.append(xg_assisted(kept, split))
    verdicts = Verdicts.of(kept, by, split, extras)
    _note_levels(verdicts)
    table, columns = verdicts.table(level), list(_RESULT_COLUMNS)
    if by not in TEAM_OF and "player" in inputs.filtered_by(kept):
        # The correction counts the groups, and not the many players who could have been picked.
        table = table.with_columns(q_value=pl.lit(None, pl.Float64))
    if by in DEFENDING:
        prevented = goals_prevented(table, level)
        table, columns = table.with_columns(prevented), columns + prevented.columns
    if by in TEAM_OF:
        rates = ["shots", "goals", "xg", "npxg", "xg_assisted" if by == "player" else "goals_prevented"]
        per_90 = table.select((pl.col(rates) * 90 / pl.col("minutes")).name.suffix("_per_90"))
        table = table.with_columns(per_90)
        columns += ["minutes", *["xg_assisted"] * (by == "player"), *per_90.columns]
        if as_list(player):
            chosen = kept.filter(player=player, side=side).shots.select("provider", id=f"{by}_id")
            table = table.join(chosen, on=["provider", "id"], how="semi", maintain_order="left")

    if sort not in (None, *columns, *_LEAGUE_COLUMNS):
        raise DataError(f"Cannot sort by '{sort}'. Choose from {', '.join(columns + _LEAGUE_COLUMNS)}.")
    table = _apply_minimums(table, goals=min_goals, shots=min_shots, minutes=min_minutes)
    table = table.sort(*_ranking(by, sort), "name", nulls_last=True, maintain_order=True)
    labels = {f"split:{name}": name for name in split}
    if by in TEAM_OF and "team" not in split:
        labels["teams"] = "team"
    columns += [*(name for name in ("id", "provider") if name not in split), *_LEAGUE_COLUMNS]
    return table.select("name", *(pl.col(old).alias(new) for old, new in labels.items()), *columns)


def ranked_shots(data: Source, player: Wanted = None, *, goals_only: bool = False) -> pl.DataFrame:
    """Shots from the least likely result to the most: unlikely goals and big misses come first.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
        player: Keep these players' shots, by id or name.
        goals_only: Keep only goals.

    Returns:
        A row per shot. ``probability`` is the chance of what happened: the xG of a goal, and one less the xG
        of any other shot.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> goals = gm.ranked_shots(league, "Player A9", goals_only=True)
        >>> goals["probability"].round(2).head(3).to_list()
        [0.05, 0.06, 0.09]
    """
    kept = inputs.scored(data).filter(player=player).with_labels("date")
    return (
        with_half_minutes(inputs.with_outcomes(kept.shots), kept.matches)
        .lazy()
        .filter(pl.col("is_goal") | (not goals_only))
        .with_columns(probability=pl.when("is_goal").then("xg").otherwise(1 - pl.col("xg")))
        .select(*_SHOT_COLUMNS, clock=minute_label())
        .sort("probability", maintain_order=True)
        .with_row_index("rank", 1)
        .collect()
    )


def check_grouping(shots: pl.DataFrame, *columns: str) -> None:
    """Refuse columns that the shots cannot be grouped by."""
    taken = {*_RESULT_COLUMNS, *_LEAGUE_COLUMNS, "name", "id", "minutes", "post_shot_xg"}
    usable = [name for name, dtype in shots.schema.items() if not dtype.is_nested() and name not in taken]
    for name in columns:
        if name not in usable:
            raise DataError(
                f"Cannot group shots by '{name}'. Use player, team, opponent, keeper, or another column "
                f"of labels, such as season, competition, body_part, {', '.join(LABELS)}."
            )
        if name in _NEEDS and not shots[name].cast(pl.String).replace("unassisted", None).count():
            raise DataError(f"These shots cannot be grouped by {name}, which needs {_NEEDS[name]}.")
        if shots[name].null_count() == shots.height:
            raise DataError(
                f"These shots do not name their {name}, so they cannot be grouped by it. "
                f"Group by something else or, if a table has it, say where: --column {name}=HEADER."
            )


def _ranking(by: str, sort: str | None) -> list[pl.Expr]:
    """What to sort by, so that the best come first."""
    if sort is None and by == "keeper":
        # Shots with no named keeper are nobody's record.
        return [pl.col("id").is_null(), -pl.col("goals_prevented"), pl.col("goals") - pl.col("league_xg")]
    sort = sort or "goe"
    is_tail = sort.startswith(("p_", "q_", "league_p_"))
    ascending = is_tail or (by in DEFENDING and sort.startswith(("goe", "finishing")))
    return [pl.col(sort) if ascending else -pl.col(sort)]


def _note_levels(verdicts: Verdicts) -> None:
    levels = verdicts.season_levels()
    if levels:
        ends = dict.fromkeys(f"{level:.2f}" for level in (min(levels), max(levels)))
        note(notice("league_level", len(levels), levels=" to ".join(ends)))
    note(notice("no_league_level", (~verdicts.shots["fixed"]).sum()))


def _apply_minimums(table: pl.DataFrame, **minimums: float) -> pl.DataFrame:
    minimums = {name: value for name, value in minimums.items() if value}
    if "minutes" in minimums:
        if "least_minutes" not in table.columns or table["least_minutes"].is_null().all():
            raise DataError(
                "Cannot cut by minutes, which are not known. "
                "They need line-ups, and rows that are players or keepers. Cut by shots instead."
            )
        # Someone who is missing from a line-up may have played enough in the other matches alone.
        short = pl.col("least_minutes").fill_null(0) < minimums["minutes"]
        unsure = table.filter(pl.col("id").is_not_null(), pl.col("minutes").is_null(), short)["name"]
        note(notice("no_minutes", len(unsure), names=names.listing(unsure.sort())))
    figures = {name: pl.col("least_minutes" if name == "minutes" else name) for name in minimums}
    kept = table.filter(True, *(figures[name] >= value for name, value in minimums.items()))
    if kept.is_empty():
        asked = " and ".join(f"{value:g} {name}" for name, value in minimums.items())
        most = ", ".join(f"{table.select(figures[name].max()).item():.0f} {name}" for name in minimums)
        raise DataError(f"Nobody has at least {asked}. The most are {most}.")
    return kept
