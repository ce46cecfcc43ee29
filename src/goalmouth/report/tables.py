"""Formatting of result tables: headings, rounded figures, and exact values to sort by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from goalmouth.plots.wording import capitalised, percent, player_name, team_name
from goalmouth.plots.words import term

MAX_ROWS = 600


@dataclass(frozen=True)
class Column:
    heading: str
    formatter: Callable[[Any], str] = str
    meaning: str = ""


@dataclass(frozen=True)
class Table:
    """``rows`` hold each cell's text and, for numbers, its value. ``total`` counts rows before truncation."""

    heading: str
    columns: list[tuple[Column, bool]]
    rows: list[list[tuple[str, float | None]]]
    total: int

    @property
    def names_at(self) -> int:
        """The column that names each row, which stays in view as the table scrolls."""
        return int(self.columns[0][1])


def _humanise(label: str) -> str:
    return label.replace("_", " ").capitalize()


def _person(name: str) -> str:
    return str(player_name(name))


def _signed(value: float) -> str:
    return f"{value:+.1f}".replace("-", "\N{MINUS SIGN}") if abs(value) >= 0.05 else "0.0"


_INTEGER, _ONE_DECIMAL, _TWO_DECIMALS = "{:z,.0f}".format, "{:z,.1f}".format, "{:z,.2f}".format
_COLUMNS = {
    "player": Column("Player", _person),
    "keeper": Column("Keeper", _person),
    "team": Column("Team", team_name),
    "opponent": Column("Opponent", team_name),
    "match": Column("Match"),
    "date": Column("Date"),
    "competition": Column("Competition"),
    "season": Column("Season"),
    "minute": Column("Minute"),
    "body_part": Column("Body part", _humanise),
    "shot_type": Column("Kind", _humanise),
    "outcome": Column("Outcome", _humanise),
    "situation": Column("Situation", lambda label: capitalised(term(label))),
    "pair": Column("Passer and shooter"),
    "role": Column("Position", _humanise),
    "figure": Column("Figure"),
    "meaning": Column("What it is"),
    "total": Column("Total", lambda value: f"{value:z,.1f}".removesuffix(".0")),
    "per_90": Column("Per 90", _TWO_DECIMALS),
    "percentile": Column("Percentile", _INTEGER, "the share of regulars in the position with a lower rate"),
    "share": Column("Share", percent, "of the xG"),
    "league_share": Column("League's", percent),
    "mark": Column("Stands out", _humanise, "more or less xG per 90 than the league, by more than chance"),
    "npxg": Column("npxG", _ONE_DECIMAL, "xG without penalties"),
    "key_passes": Column("Key passes", _INTEGER, "passes that led to a shot"),
    "assists": Column("Assists", _INTEGER),
    "value": Column(
        "Value", _signed, "what the actions added to the chance of scoring less that of conceding, in goals"
    ),
    "value_per_90": Column("Per 90", _TWO_DECIMALS),
    **{name: Column(_humanise(name), _signed) for name in ("passing", "carrying", "defending", "ball_lost")},
    "shooting": Column("Shooting", _signed, "the chances taken, whatever the finish"),
    "minutes": Column("Minutes", _INTEGER),
    "shots": Column("Shots", _INTEGER),
    "goals": Column("Goals", _INTEGER),
    "xg": Column("xG", _TWO_DECIMALS),
    "provider_xg": Column("Source xG", _TWO_DECIMALS),
    "goe": Column("Over xG", _signed, "goals less xG"),
    "p_at_least": Column("As many", percent, "the chance of at least as many goals, by the xG alone"),
    "p_at_most": Column("As few", percent, "the chance of at most as many"),
    "finishing": Column("Long run", _TWO_DECIMALS, "the goals to expect for each one by an average player"),
    "league_xg": Column(
        "League xG", _TWO_DECIMALS, "what this league's average player scores from those shots"
    ),
    "q_value": Column(
        "q", "{:.3f}".format, "under 0.05 is beyond luck, allowing for the league and the number of rows"
    ),
    "xg_assisted": Column("xG assisted", _ONE_DECIMAL),
    "on_target": Column("On target", _INTEGER),
    "conceded": Column("Conceded", _INTEGER),
    "post_shot_xg": Column(
        "Post-shot xG", _ONE_DECIMAL, "the model's chance of each shot on target, added up"
    ),
    "league_post_shot_xg": Column(
        "Expected", _ONE_DECIMAL, "what an average keeper concedes, in this league if its level is known"
    ),
    "goals_prevented": Column("Prevented", _signed, "goals expected less goals conceded"),
    "p_prevented": Column("As few", percent, "the chance that an average keeper concedes as few"),
    "p_conceded": Column("As many", percent, "the chance of conceding as many"),
    "position": Column("Pos."),
    "deducted": Column("Deducted", meaning="points taken away, which the position allows for"),
    "rated": Column("With xPts", meaning="the matches in which both sides' shots are all known"),
    "shot_goals": Column("Goals from shots", meaning="not the result, as own goals may be missing"),
    "played": Column("Played"),
    "points": Column("Points"),
    "xpts": Column("xPts", _ONE_DECIMAL, "the points that the shots deserved"),
    "points_over_expected": Column("Over xPts", _signed),
    "goals_for": Column("Goals for"),
    "goals_against": Column("Against"),
    "xg_for": Column("xG for", _ONE_DECIMAL),
    "xg_against": Column("xG against", _ONE_DECIMAL),
    "home_xg": Column("Home xG", _TWO_DECIMALS),
    "away_xg": Column("Away xG", _TWO_DECIMALS),
    "first_xg": Column("First xG", _TWO_DECIMALS, "of the team named first, which may not have been at home"),
    "second_xg": Column("Second xG", _TWO_DECIMALS),
    "p_first": Column("First wins", percent, "the chance if every shot were taken again"),
    "p_second": Column("Second wins", percent),
    "p_home": Column("Home win", percent, "the chance if every shot were taken again"),
    "p_draw": Column("Draw", percent),
    "p_away": Column("Away win", percent),
}


def format_table(heading: str, rows: pl.DataFrame, columns: list[str]) -> Table:
    """The first rows, in those of the columns that hold anything."""
    kept = [column for column in rows.head(MAX_ROWS).select(columns) if not column.is_null().all()]
    cells = [
        [
            ("", None)
            if value is None
            else (_COLUMNS[column.name].formatter(value), value if numeric else None)
            for value in column
        ]
        for column in kept
        for numeric in [column.dtype.is_numeric()]
    ]
    headings = [(_COLUMNS[column.name], column.dtype.is_numeric()) for column in kept]
    return Table(heading, headings, [list(row) for row in zip(*cells, strict=True)], rows.height)
