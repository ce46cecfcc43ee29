"""The phrases that charts and reports share."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.names import counted

Row = Mapping[str, Any]

_LONGEST_LABEL = 24


def printable(text: object) -> str:
    """The text without control characters, which no font draws and SVG forbids."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def label(name: object) -> str:
    """A name short enough to stand beside a mark."""
    text = printable(name or "Unnamed")
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1].rstrip() + "…"


def percent(chance: float) -> str:
    """A chance that is never rounded to impossible or certain."""
    if chance in (0, 1) or 0.095 <= chance < 0.995:
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99%" if chance > 0.5 else f"{chance:.1%}"


def sole(shots: pl.DataFrame, role: str) -> str | None:
    """The name of the one player, team, opponent or keeper that all the shots share."""
    return shots[role][0] if shots[f"{role}_id"].n_unique() == 1 else None


def score_line(match: Row) -> str:
    known = match["home_score"] is not None and match["away_score"] is not None
    between = f"{match['home_score']}\N{EN DASH}{match['away_score']}" if known else "v"
    return f"{match['home']} {between} {match['away']}"


def setting(data: Dataset) -> str:
    """The competition and season, as far as they are known."""
    parts = []
    for kind in ("competition", "season"):
        found = data.shots[kind].drop_nulls().unique()
        if len(found) > 1:
            return ", ".join([*parts, counted(len(found), kind)])
        parts += found.to_list()
    return " ".join(parts)


def subject(data: Dataset) -> str:
    """Whose shots these are: a player's, a team's, a match's or a competition's."""
    shots = data.shots
    if shots["team_id"].n_unique() == 1 and (name := sole(shots, "player") or sole(shots, "team")):
        return name
    if data.matches.height == 1 and data.matches["away"][0] and not shots["match_id"].has_nulls():
        return score_line(data.matches.row(0, named=True))
    return sole(shots, "player") or setting(data) or "All shots"


def tally(shots: pl.DataFrame) -> str:
    """Such as "6 goals from 15 shots worth 3.1 xG". Goals are left out unless every outcome is known."""
    total = shots["xg"].sum()
    chances = f"{counted(shots.height, 'shot')} worth {total:,.{2 if total < 10 else 1}f} xG"
    if shots["is_goal"].has_nulls():
        return chances
    return f"{counted(int(shots['is_goal'].sum()), 'goal')} from {chances}"


def model_credit(model: str | None) -> str:
    if model is None:
        return "as given"
    return "the source's own" if model == "provider" else f"Goalmouth, {model} model"


def source(data: Dataset) -> str:
    """The line under a chart: which matches, whose data and whose xG."""
    return sentences(setting(data), f"Data: {data.credit}", f"xG: {model_credit(data.model)}")


def sentences(*parts: str | None) -> str:
    return " ".join(f"{part.removesuffix('.')}." for part in parts if part)
