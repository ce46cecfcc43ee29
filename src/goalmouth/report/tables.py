"""Result tables as a reader sees them: headings in words, rounded figures, and exact values to sort by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from goalmouth.plots.wording import percent

MOST_ROWS = 600


@dataclass(frozen=True)
class Column:
    heading: str
    written: Callable[[Any], str] = str
    meaning: str = ""


@dataclass(frozen=True)
class Table:
    """``rows`` hold each cell's text and, for numbers, its value. ``total`` counts rows before the cut."""

    heading: str
    columns: list[tuple[Column, bool]]
    rows: list[list[tuple[str, float | None]]]
    total: int


def _words(label: str) -> str:
    return label.replace("_", " ").capitalize()


def _signed(value: float) -> str:
    return f"{value:+.1f}".replace("-", "\N{MINUS SIGN}") if abs(value) >= 0.05 else "0.0"


_WHOLE, _TENTHS, _HUNDREDTHS = "{:,.0f}".format, "{:,.1f}".format, "{:,.2f}".format
_COLUMNS = {
    "player": Column("Player"),
    "keeper": Column("Keeper"),
    "team": Column("Team"),
    "opponent": Column("Opponent"),
    "match": Column("Match"),
    "date": Column("Date"),
    "competition": Column("Competition"),
    "season": Column("Season"),
    "minute": Column("Minute"),
    "body_part": Column("Body part", _words),
    "shot_type": Column("Kind", _words),
    "outcome": Column("Outcome", _words),
    "minutes": Column("Minutes", _WHOLE),
    "shots": Column("Shots", _WHOLE),
    "goals": Column("Goals", _WHOLE),
    "xg": Column("xG", _HUNDREDTHS),
    "provider_xg": Column("Source xG", _HUNDREDTHS),
    "goe": Column("Over xG", _signed, "goals less xG"),
    "p_at_least": Column("As many", percent, "the chance that average finishing brings at least as many"),
    "p_at_most": Column("As few", percent, "the chance that it brings at most as many"),
    "finishing": Column("Long run", _HUNDREDTHS, "the goals per xG to expect, once luck is allowed for"),
    "xg_assisted": Column("xG set up", _HUNDREDTHS),
    "on_target": Column("On target", _WHOLE),
    "conceded": Column("Conceded", _WHOLE),
    "post_shot_xg": Column("Post-shot xG", _TENTHS, "the goals that an average keeper would concede"),
    "goals_prevented": Column("Prevented", _signed, "post-shot xG less goals conceded"),
    "p_prevented": Column("As few", percent, "the chance that an average keeper concedes as few"),
    "position": Column("Position"),
    "played": Column("Played"),
    "points": Column("Points"),
    "xpts": Column("xPts", _TENTHS, "the points that the shots deserved"),
    "points_over_expected": Column("Over xPts", _signed),
    "goals_for": Column("Goals for"),
    "goals_against": Column("Against"),
    "xg_for": Column("xG for", _TENTHS),
    "xg_against": Column("xG against", _TENTHS),
    "home_xg": Column("Home xG", _HUNDREDTHS),
    "away_xg": Column("Away xG", _HUNDREDTHS),
    "p_home": Column("Home win", percent, "the chance if every shot were taken again"),
    "p_draw": Column("Draw", percent),
    "p_away": Column("Away win", percent),
}


def table_of(heading: str, rows: pl.DataFrame, columns: list[str]) -> Table:
    """The first rows, in those of the columns that hold anything."""
    kept = [column for column in rows.head(MOST_ROWS).select(columns) if not column.is_null().all()]
    cells = [
        [
            ("", None)
            if value is None
            else (_COLUMNS[column.name].written(value), value if numeric else None)
            for value in column
        ]
        for column in kept
        for numeric in [column.dtype.is_numeric()]
    ]
    headings = [(_COLUMNS[column.name], column.dtype.is_numeric()) for column in kept]
    return Table(heading, headings, [list(row) for row in zip(*cells, strict=True)], rows.height)
