"""A scouting row for each player: totals, rates per 90 minutes, and percentiles within a position."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.contributions import (
    PLAYER,
    TOTALS,
    chosen_players,
    contributions,
    known_players,
    totals,
)
from goalmouth.analysis.exposure import OF_A_SIDE, SIDE
from goalmouth.analysis.finishing import check_grouping
from goalmouth.analysis.given_minutes import PARTS, POSITION_WORDS, Minutes, given_minutes
from goalmouth.analysis.involvement import ANY_MINUTE
from goalmouth.analysis.notes import note
from goalmouth.analysis.sums import total, total_or_null
from goalmouth.analysis.value import check_applies, player_values, sides_of_venue, with_values
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.data.notices import notice
from goalmouth.data.schema import LINE_UP_POSITION
from goalmouth.errors import DataError, OptionError
from goalmouth.readers.options import Source
from goalmouth.readers.tables.table import key

RATES = [f"{name}_per_90" for name in TOTALS]
PERCENTILES = [f"{name}_percentile" for name in TOTALS]
_FIGURES = ["minutes", *TOTALS, *RATES, *PERCENTILES, "peers"]
_COVERED = {
    "defender": ["defender", "centre_back", "full_back"],
    "midfielder": [
        "midfielder",
        *(name for name in LINE_UP_POSITION.categories if name.endswith("midfield")),
    ],
}
# Ten matches, or in a shorter competition this share of the most that anybody played.
_ENOUGH_MINUTES, _ENOUGH_SHARE = 900, 1 / 3
_FEWEST_PEERS = 5


def players(
    data: Source,
    *,
    split: str | Sequence[str] = (),
    team: Wanted = None,
    player: Wanted = None,
    position: str | Sequence[str] | None = None,
    minutes: Minutes | None = None,
    min_minutes: float = 0,
    peer_minutes: float | None = None,
    sort: str = "npxg",
) -> pl.DataFrame:
    """What each player shot, created and built up: in all, per 90 minutes, and as a percentile.

    Args:
        data: Anything that `goalmouth.read` takes. Shots with no ``xg`` get the one that ``auto`` picks.
            Files are read with their actions; a `Dataset` needs ``actions=True`` for xGChain, xGBuildup and
            possession value.
        split: Columns that divide each row further, such as ``season``, ``team`` or ``situation``.
        team: Keep what players did for these teams, by id or name.
        player: The players to show, by id or name.
        position: The positions to show. ``defender`` and ``midfielder`` cover every kind.
        minutes: Minutes played, in place of the line-ups': a dictionary by name or id, or a file or frame
            with ``player`` and ``minutes``, and if you like ``team``, ``season`` and ``position``.
        min_minutes: Hide rows with fewer minutes. Like the three before ``minutes``, it leaves the players
            who are compared as they are.
        peer_minutes: How many minutes it takes to have percentiles and to count in others'. Without it,
            900 or a third of the most that anybody played, whichever is less.
        sort: The figure to rank by.

    Returns:
        A row per player, highest first, with ``name``, ``team``, ``position``, ``minutes`` and the totals.
        Each total also comes as ``*_per_90``, and that as a ``*_percentile`` among the ``peers`` of the same
        position. A figure that the source cannot support is null, and a notice says why.

    Example:
        >>> import goalmouth as gm
        >>> league = gm.score(gm.demo(teams=4), model="provider")
        >>> gm.players(league, player="Player A9").select("name", "team", "goals").row(0)
        ('Player A9', 'Team A', 8)
    """
    if sort not in _FIGURES:
        raise OptionError(f"sort cannot be '{sort}'. Choose from {', '.join(_FIGURES)}.")
    positions, split = _positions(position), list(dict.fromkeys(map(str, as_list(split))))
    if taken := [name for name in split if name in (*_FIGURES, "position", "player", "player_id", "listed")]:
        raise DataError(
            f"Cannot divide a player's row by '{taken[0]}'. Use a label such as season or situation."
        )
    given = inputs.with_league(data, also=split, actions=True).filter(team=team, side="both")
    everyone = inputs.everyone(given)
    check_grouping(everyone.shots, "player", *split)
    rows = contributions(everyone, split, values=_values(given, split))
    supplied = None if minutes is None else given_minutes(minutes, known_players(rows, given), rows)
    timed = set(split) <= {*OF_A_SIDE, *ANY_MINUTE} and "game_state" not in inputs.filtered_by(given)

    league = _table(rows, split, supplied, timed)
    of_teams = inputs.of_chosen_teams(rows, given)
    table = league if of_teams.height == rows.height else _table(of_teams, split, supplied, timed, among=rows)
    if (chosen := chosen_players(of_teams, given, player)) is not None:
        table = table.join(chosen, on=PLAYER, how="semi")
    _note_gaps(table, timed, supplied=supplied is not None)
    table = _with_percentiles(table, league, split, peer_minutes)
    table = _shown(
        table.sort(*PLAYER, *(name for name in split if name != "provider")), positions, min_minutes, sort
    )
    labels = [*split, "team", "position"]
    return table.rename({"player_id": "id"}).select(
        *dict.fromkeys(["name", *labels, *_FIGURES, "id", "provider"])
    )


def _values(data: Dataset, split: list[str]) -> pl.DataFrame | None:
    """Everyone's possession value in each match, or None with a notice of the reason."""
    try:
        check_applies(data, split)
        values = player_values(with_values(data.league).actions, ["value"])
    except (DataError, OptionError) as error:
        note(notice("no_value", reason=error))
        return None
    return values.join(sides_of_venue(data.league.matches, data), SIDE, "semi")


def _positions(wanted: str | Sequence[str] | None) -> list[str]:
    found = []
    for each in as_list(wanted):
        if (name := POSITION_WORDS.get(key(each))) is None:
            raise OptionError(
                f"position cannot be '{each}'. Choose from {', '.join(LINE_UP_POSITION.categories)}."
            )
        found += _COVERED.get(name, [name])
    return found


def _table(
    rows: pl.DataFrame,
    split: list[str],
    supplied: pl.DataFrame | None,
    timed: bool,
    among: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """The totals and rates of some contributions, which may be a part of those that they are ``among``."""
    whose = list(dict.fromkeys([*PLAYER, *(name for name in split if name in OF_A_SIDE)]))
    kinds = [name for name in split if name not in whose]
    # With no line-ups to weigh them by minutes, positions count by the shot.
    held = pl.col("minutes").fill_null(1e-3).sum().over(*whose, "position")
    blank = (pl.when(~pl.col(name).has_nulls()).then(0).alias(f"none:{name}") for name in TOTALS)
    table = (
        rows.with_columns(held=held, in_line_up=pl.col("listed").any().over(*PLAYER, "match_id"))
        .sort("date", "match_id", "team")
        .group_by(whose)
        .agg(
            *blank,
            name=pl.first("player"),
            teams=pl.col("team").drop_nulls().unique(maintain_order=True),
            position=pl.col("position").sort_by("held", "position", descending=True).drop_nulls().first(),
            least_minutes=total("minutes"),
            all_minutes=pl.col("in_line_up").all() & (pl.col("minutes").count() == pl.sum("listed")),
        )
        .with_columns(minutes=pl.when("all_minutes").then("least_minutes"))
    )
    if "team" not in whose:
        table = table.with_columns(team=pl.col("teams").list.join(" / ").replace("", None))
    if supplied is not None:
        table = _with_supplied(table, whose, supplied, rows, rows if among is None else among)
    if not timed:
        table = table.with_columns(minutes=pl.lit(None, pl.Float64))
    sums = (rows.filter(~pl.col("listed")) if kinds else rows).group_by(*whose, *kinds).agg(totals())
    if kinds and timed:
        table = table.join(sums.select(kinds).unique(), how="cross")
        table = table.join(sums, on=[*whose, *kinds], how="left", nulls_equal=True)
    else:
        table = table.join(sums, on=whose, nulls_equal=True)
    # A figure is unknown in every part of a split if it is in one, and is otherwise 0 where a part is empty.
    table = table.with_columns(
        (pl.col(name).fill_null(0) + pl.col(f"none:{name}")).alias(name) for name in TOTALS
    )
    played = pl.when(pl.col("minutes") > 0).then("minutes")
    return table.with_columns((pl.col(TOTALS) * 90 / played).name.suffix("_per_90"))


def _with_supplied(
    table: pl.DataFrame, whose: list[str], supplied: pl.DataFrame, rows: pl.DataFrame, among: pl.DataFrame
) -> pl.DataFrame:
    """An entry counts for a row that holds all that it covers. A row needs entries for all that it holds."""
    entry = [*PLAYER, *(name for name in PARTS if name in supplied)]
    sizes = among.group_by(entry).agg(covers=pl.len())
    parts = rows.group_by(list(dict.fromkeys([*whose, *entry]))).len().join(sizes, on=entry, nulls_equal=True)
    parts = parts.join(supplied.with_columns(entered=True), on=entry, how="left")
    # A player may have had no part in a shot for one team, or in one season.
    if set(whose) <= set(entry):
        idle = supplied.join(sizes, on=entry, how="anti")
        idle = idle if among is rows else idle.clear()
        parts = pl.concat([parts, idle.with_columns(len=0, covers=0, entered=True)], how="diagonal_relaxed")
    found = (
        parts.with_columns(pl.when(pl.col("len") == pl.col("covers")).then("minutes"))
        .sort("minutes", "position", descending=True, nulls_last=True)
        .group_by(whose)
        .agg(given=total_or_null("minutes"), role=pl.col("position").drop_nulls().first())
    )
    return table.join(found, on=whose, how="left", nulls_equal=True).with_columns(
        minutes=pl.coalesce("given", "minutes"),
        least_minutes=pl.coalesce("given", "least_minutes"),
        position=pl.coalesce("role", "position"),
    )


def _with_percentiles(
    table: pl.DataFrame, league: pl.DataFrame, split: list[str], enough: float | None
) -> pl.DataFrame:
    """The share of a row's peers in the ``league`` who have a lower rate, counting half of those level."""
    if enough is None:
        enough = min(
            _ENOUGH_MINUTES, round(_ENOUGH_SHARE * league.select(pl.max("minutes").fill_null(0)).item())
        )
    alike = list(
        dict.fromkeys(["provider", "position", *(name for name in split if not name.startswith("team"))])
    )
    regular = (pl.col("minutes") >= enough) & (pl.col("minutes") > 0) & pl.col("position").is_not_null()
    pools = league.filter(regular).select(*alike, *RATES).partition_by(alike, as_dict=True, include_key=False)
    ranked = table.with_row_index().filter(regular).select("index", *alike, *RATES)
    found = np.full((table.height, len(RATES) + 1), np.nan)
    for group, members in ranked.partition_by(alike, as_dict=True).items():
        at, pool = members["index"].to_numpy(), pools.get(group, league.clear())
        found[at, -1] = pool.height
        for column, name in enumerate(RATES):
            others, own = np.sort(pool[name].drop_nulls().to_numpy()), members[name].to_numpy()
            # A figure that all the peers share, such as keepers' goals, ranks nobody.
            if len(others) >= _FEWEST_PEERS and others[0] < others[-1]:
                below = others.searchsorted(own, "left") + others.searchsorted(own, "right")
                found[at, column] = np.where(np.isnan(own), np.nan, 50 * below / len(others))
    note(notice("percentiles", ranked.height, minutes=f"{enough:,.0f}", fewest=_FEWEST_PEERS))
    columns = pl.DataFrame(found, schema=[*PERCENTILES, "peers"], orient="row").fill_nan(None)
    return table.hstack(columns.cast({"peers": pl.Int64}))


def _note_gaps(table: pl.DataFrame, timed: bool, *, supplied: bool) -> None:
    untimed = table.filter(pl.col("minutes").is_null()).unique(PLAYER)["name"].sort()
    if not timed:
        note(notice("split_untimed"))
    elif supplied:
        lacking = table.filter(pl.col("shots_per_90").is_null()).unique(PLAYER)["name"].sort()
        note(notice("minutes_not_given", len(lacking), names=names.listing(lacking)))
    elif not table["least_minutes"].sum():
        note(notice("no_line_ups"))
    else:
        note(notice("players_untimed", len(untimed), names=names.listing(untimed)))
    note(notice("no_positions", table.filter(pl.col("position").is_null()).n_unique(PLAYER)))


def _shown(table: pl.DataFrame, positions: list[str], min_minutes: float, sort: str) -> pl.DataFrame:
    if table.is_empty():
        raise DataError("None of these players is in the data.")
    if not table[sort].count() and sort != "npxg":
        raise DataError(f"Cannot sort by {sort}, which this source cannot support. Sort by another figure.")
    if positions:
        known = table["position"].drop_nulls().unique().sort().cast(pl.String)
        table = table.filter(pl.col("position").is_in(positions))
        if table.is_empty():
            has = f"These players are: {', '.join(known)}" if len(known) else "Give positions with --minutes"
            raise DataError(f"Nobody's position is known to be {' or '.join(positions)}. {has}.")
    if min_minutes:
        most = table.select(pl.max("least_minutes")).item()
        if not most:
            raise DataError("Cannot cut by minutes, which are not known. Give them with --minutes FILE.")
        table = table.filter(pl.col("least_minutes") >= min_minutes)
        if table.is_empty():
            raise DataError(f"Nobody has at least {min_minutes:g} minutes. The most are {most:.0f}.")
    figures = pl.col(sort), pl.col("xg")
    return table.sort(*(-each for each in figures), "name", *PLAYER, nulls_last=True, maintain_order=True)
