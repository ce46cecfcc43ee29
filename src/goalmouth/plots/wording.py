"""The phrases that charts and reports share."""

import re
import unicodedata
from collections.abc import Mapping
from functools import reduce
from typing import Any

import polars as pl

from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import CREDITS
from goalmouth.models.loading import PROVIDER
from goalmouth.plots import words
from goalmouth.plots.words import number, say
from goalmouth.scoring import MIXED

Row = Mapping[str, Any]

_STOPS = (".", "?", "!", "\N{IDEOGRAPHIC FULL STOP}", "\N{FULLWIDTH QUESTION MARK}")


def printable(text: object) -> str:
    """The text without control characters, which no font draws and SVG forbids."""
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else " " for c in str(text))


def player_name(name: str | None) -> str | None:
    """The name, with "No." before a bare shirt number and "Player" before an id."""
    name = name and words.name(name)
    if not name or not name.isdecimal():
        return name
    return say("name.shirt" if len(name) <= 2 else "name.player", number=name)


def team_name(name: str | None) -> str:
    """The name, with "Team" before a bare id."""
    name = words.name(name) if name else say("name.unnamed")
    return say("name.team", number=name) if name.isdecimal() else name


def percent(chance: float) -> str:
    """A chance that is never rounded to impossible or certain."""
    written = words.language().percent
    if chance in (0, 1) or 0.095 <= chance < 0.995:
        return written(chance)
    return (
        f"<{written(0.001, 1)}"
        if chance < 0.001
        else f">{written(0.99)}"
        if chance > 0.5
        else written(chance, 1)
    )


def single_name(shots: pl.DataFrame, role: str) -> str | None:
    """The name of the one player, team, opponent or keeper that all the shots share."""
    # A name on both sides of a match is a placeholder, not a person.
    teams_in_a_match = shots.drop_nulls("match_id").group_by("match_id").agg(pl.n_unique("team_id"))
    alone = shots[f"{role}_id"].n_unique() == 1 and not (teams_in_a_match["team_id"] > 1).any()
    return shots[role][0] if alone else None


def provider_name(data: Dataset) -> str:
    """The name of the provider whose xG the source holds."""
    providers = set(data.shots["provider"].unique())
    if providers == {"simulated"}:
        return say("name.simulation")
    return data_credit(data) if len(providers) == 1 and providers != {"unknown"} else say("name.source")


def has_two_opinions(data: Dataset) -> bool:
    """Whether the shots have a provider's xG as well as the one in use."""
    return data.model not in (PROVIDER, MIXED) and bool((data.shots["xg"] != data.shots["provider_xg"]).any())


def score_line(match: Row) -> str:
    """The teams, and the score between them unless it was only counted from shots."""
    return f"{team_name(match['home'])} {score_or_versus(match)} {team_name(match['away'])}"


def score_or_versus(match: Row) -> str:
    known = match["score_from"] in ("official", "goals")
    return score(match["home_score"], match["away_score"]) if known else say("match.versus")


def score(home: int, away: int) -> str:
    return f"{home}\N{EN DASH}{away}"


def totals_phrase(shots: pl.DataFrame) -> str:
    """Such as "6 goals from 15 shots worth 3.1 xG", with a count of the shots that have no outcome."""
    total, unknown = float(shots["xg"].sum()), shots["is_goal"].null_count()
    xg = number(total, 2 if total < 10 else 1)
    if unknown == shots.height:
        return say("totals.xg", shots=shots.height, xg=xg)
    totals = say("totals.goals", goals=shots["is_goal"].sum(), shots=shots.height, xg=xg)
    return say("totals.no_outcome", totals=totals, count=unknown) if unknown else totals


def not_drawn(**counts: int) -> str | None:
    """What a chart leaves out. The keywords are those of the ``not_drawn`` words."""
    things = [say(f"not_drawn.{kind}", count=count) for kind, count in counts.items() if count]
    return say("warning.not_drawn", things=joined(things)) if things else None


def chance_phrase(at_level: float, as_given: float) -> str:
    """A tail at the league's level, and by the xG alone if that reads differently."""
    if percent(at_level) == percent(as_given):
        return percent(at_level)
    return f"{percent(at_level)} at the league's level ({percent(as_given)} by the xG alone)"


def model_credit(model: str | None) -> str:
    credits = {None: "credit.as_given", PROVIDER: "credit.provider", MIXED: "credit.mixed"}
    return say(credits.get(model, "credit.model"), name=model and words.name(model))


def data_credit(data: Dataset) -> str:
    """Whose data this is. A description such as "simulated matches" is translated, and a name is not."""
    known = words.language().words
    providers = data.shots["provider"].unique().sort()
    return ", ".join(known.get(f"credit.{each}") or CREDITS.get(each) or each for each in providers)


def credit(data: str, model: str | None) -> str:
    return sentences(say("credit.data", provider=data), say("credit.xg", model=model_credit(model)))


def plain(message: str) -> str:
    """A notice or error for someone who has only the page: without advice on options, or anyone's folders."""
    kept = [
        part
        for part in re.split(r"(?<=\.) ", message)
        if not re.search(r"(?<!\S)--\w|`|'goalmouth |is_goal", part)
    ]
    text = re.sub(r"\S*[\\/](?=[^\s\\/]+\.[A-Za-z]\w{1,6}\b)", "", " ".join(kept))
    return sentences(capitalised(text))


def sentences(*parts: str | None) -> str:
    return " ".join(
        part if part.endswith(_STOPS) else say("format.sentence", text=part) for part in parts if part
    )


def joined(things: list[str]) -> str:
    return reduce(lambda first, second: say("format.and", first=first, second=second), things)


def capitalised(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]
