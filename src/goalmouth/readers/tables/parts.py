"""Tables that hold parts of the same matches, such as a sheet for each half or for each team."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate

import polars as pl

from goalmouth.data import names
from goalmouth.readers.tables.layout import known
from goalmouth.readers.tables.shots import Parsed
from goalmouth.readers.tables.summary import Reading
from goalmouth.readers.tables.table import Origin, key

_HALVES = {
    1: re.compile(r"(?i)(?<![a-z\d])((1st|first).?half|half.?1|h1|1h)(?![a-z\d])"),
    2: re.compile(r"(?i)(?<![a-z\d])((2nd|second).?half|half.?2|h2|2h)(?![a-z\d])"),
}
# A second half starts at minute 45, and a first may run a little past that.
_HALF_TIME, _MOST_ADDED = 45, 8


def joined(tables: list[Parsed]) -> list[Parsed | None]:
    """The tables, with each set of parts in the place of its first and None for the rest.

    Only the whole shows the sides, the own goals and the score.
    """
    alike = defaultdict(list)
    for table in tables:
        if not table.layout.signs:
            alike[table.layout.title, frozenset(table.headers), tuple(table.kept.columns)].append(table)
    wholes: dict[int, Parsed | None] = {}
    for group in (group for group in alike.values() if len(group) > 1):
        _take_sheet_names(group)
        for parts in (parts for parts in _sets_of_parts(group) if len(parts) > 1):
            wholes |= dict.fromkeys(map(id, parts)) | {id(parts[0]): _stacked(parts)}
    return [wholes.get(id(table), table) for table in tables]


def _values(table: Parsed, *columns: str) -> set[object]:
    return {each for name in columns if name in table.rows for each in table.rows[name].drop_nulls().unique()}


def _teams(table: Parsed) -> set[str]:
    return set(map(key, _values(table, "team") or _values(table, "team_id")))


def _take_sheet_names(group: list[Parsed]) -> None:
    """A sheet may be named after a half, or after a team that the other sheets play against."""
    sides = {key(side) for table in group for side in _values(table, "opponent", "home", "away")}
    for table in (table for table in group if table.sheet):
        halves = [half for half, name in _HALVES.items() if name.search(table.sheet)]
        stated = {"period": pl.lit(halves[0], pl.Int8)} if len(halves) == 1 else {}
        teamless = not _teams(table) and not known(table.rows, "is_home")
        if teamless and key(table.sheet) in sides - set(map(key, _values(table, "opponent"))):
            stated["team"] = pl.lit(table.sheet)
        stated = {name: value for name, value in stated.items() if name not in table.rows}
        table.rows = table.rows.with_columns(**stated)
        table.reading.note(
            "sheet_names",
            teamless and not stated and not table.options.columns.keys() & {"match_id", "player"},
        )


def _sets_of_parts(group: list[Parsed]) -> list[list[Parsed]]:
    by_team: dict[str, list[Parsed]] = defaultdict(list)
    sets: list[list[Parsed]] = []
    for table in group:
        # Two clubs' files may each have a match 1, so it takes the fixture to join them.
        fixture = known(table.rows, "opponent") or known(table.rows, "home", "away")
        if len(_teams(table)) == 1 and (table.sheet or fixture):
            by_team["" if fixture else table.book].append(table)
        elif sets and (
            _follows(table, sets[-1][-1]) or (len(sets[-1]) == 1 and _follows(sets[-1][0], table))
        ):
            sets[-1].append(table)
        else:
            sets.append([table])
    for tables in by_team.values():
        halves = len(tables) == 2 and _follows(tables[1], tables[0])
        distinct = len(set().union(*map(_teams, tables))) == len(tables)
        sets += [tables] if distinct or halves else [[table] for table in tables]
    return sets


def _follows(later: Parsed, earlier: Parsed) -> bool:
    """Whether one table takes up the other's matches after a break."""
    if len(_teams(earlier) | _teams(later)) > max(2, len(_teams(earlier)), len(_teams(later))):
        return False
    for name in ("period", "minute"):
        if known(earlier.rows, name) and known(later.rows, name):
            end, start = earlier.rows.select(pl.max(name)).item(), later.rows.select(pl.min(name)).item()
            if None not in (end, start):
                return bool(end < start if name == "period" else end - _MOST_ADDED <= _HALF_TIME <= start)
    return False


def _stacked(parts: list[Parsed]) -> Parsed:
    sizes = [part.rows.select(pl.max("source_row")).item() + 1 for part in parts]
    starts = [0, *accumulate(sizes[:-1])]
    origins = [part.reading.origin for part in parts]
    name = parts[0].book if len({part.book for part in parts}) == 1 else f"{len(parts)} tables"
    reading = Reading(Origin(name, parts=tuple(zip(starts, origins, strict=True))), parts[0].reading.title)
    reading.log = [each for part in parts for each in part.reading.log]
    reading.note("parts_joined", len(parts), names=names.listing(p.sheet or p.book for p in parts))
    rows = (
        part.rows.with_columns(pl.col("source_row") + start)
        for part, start in zip(parts, starts, strict=True)
    )
    kept = (part.kept.head(size) for part, size in zip(parts, sizes, strict=True))
    return replace(
        parts[0],
        reading=reading,
        rows=pl.concat(rows, how="diagonal_relaxed"),
        kept=pl.concat(kept, how="diagonal_relaxed"),
    )
