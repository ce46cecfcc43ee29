"""The lists that the explorer browses: matches, players, and the shots of each, a page at a time."""

import re
from contextlib import suppress
from typing import Literal

import polars as pl

from goalmouth.analysis import inputs
from goalmouth.analysis.notes import collecting
from goalmouth.analysis.results import Results
from goalmouth.analysis.timeline import minute_label
from goalmouth.data import names
from goalmouth.data.dataset import Dataset
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError
from goalmouth.evaluation.counterfactual import Row

Category = Literal["matches", "players"]

GROUPS_PER_PAGE, SHOTS_PER_PAGE = 60, 300

_TOTALS = {
    "shots": pl.len(),
    "xg": pl.sum("xg"),
    "goals": pl.when(pl.col("is_goal").is_not_null().all()).then(pl.sum("is_goal")),
}
_LIST_COLUMNS = ("id", "x", "y", "xg", "is_goal", "player", "team", "opponent")


def shot_ids(shots: pl.DataFrame) -> pl.Series:
    """An id that a shot keeps when others are added, removed or sorted: its source's, or what it records."""
    facts = (
        pl.col("team_id", "player_id", "period", "minute"),
        pl.col("second", "x", "y", "distance").round(2),
    )
    own = pl.coalesce("shot_id", pl.concat_str(*facts, separator=",", ignore_nulls=True))
    ids = shots.select(id=_id("match_id") + ":" + own)
    turn = pl.int_range(1, pl.len() + 1).over("id")
    return ids.select(pl.when(turn > 1).then(pl.format("{}~{}", "id", turn)).otherwise("id").alias("id"))[
        "id"
    ]


def _id(column: str) -> pl.Expr:
    return pl.concat_str("provider", column, separator=":", ignore_nulls=True)


def build(data: Dataset) -> dict[Category, pl.DataFrame]:
    """Each match and each player, with an id, a title, totals, and the row numbers of its shots."""
    columns = (*MATCH_KEY, "player_id", "player", "team", "period", "minute", "second", "xg", "is_goal")
    shots = data.shots.select(columns).with_row_index("row")
    return {
        "matches": _with_search_text(_matches(shots, _with_scores(data))),
        "players": _with_search_text(_players(shots, data.appearances)),
    }


def _with_scores(data: Dataset) -> pl.DataFrame:
    """The matches. One with no official score has that of its goals and own goals, if they are all listed."""
    if (data.matches["home_score"].is_null() & data.matches["own_goals"].is_not_null()).any():
        with suppress(DataError), collecting():
            results = Results.of(inputs.with_league(data)).matches.filter(score_from="goals")
            return data.matches.update(results.select(*MATCH_KEY, "home_score", "away_score"), on=MATCH_KEY)
    return data.matches


def _matches(shots: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    in_order = shots.sort("period", "minute", "second", maintain_order=True)
    totals = in_order.group_by(MATCH_KEY).agg("row", **_TOTALS, more=pl.col("player").unique().str.join(" "))
    score = pl.format(" {}\N{EN DASH}{} ", "home_score", "away_score").fill_null(" v ")
    sides = pl.col("home") + score + pl.col("away")
    fallback = pl.lit("Other shots" if matches.height else "All shots")
    season = pl.concat_str("competition", "season", separator=" ", ignore_nulls=True).replace("", None)
    numbered = "Match " + pl.col("match_id")
    return (
        totals.join(matches, on=MATCH_KEY, how="left")
        .sort("date", pl.col("row").list.min(), nulls_last=True)
        .with_columns(
            id=_id("match_id"),
            whole=pl.col("whole").fill_null(True),
            more=pl.concat_str("more", "stage", season, pl.lit("v vs"), separator=" ", ignore_nulls=True),
            title=pl.coalesce(sides, numbered, fallback),
            about=pl.concat_str(
                pl.col("date")
                .dt.strftime("%-d %b %Y")
                .fill_null(pl.when(sides.is_not_null()).then(numbered)),
                pl.when(pl.col("stage").n_unique() > 1).then("stage"),
                pl.when(season.n_unique() > 1).then(season),
                separator=" · ",
                ignore_nulls=True,
            ),
        )
    )


def _players(shots: pl.DataFrame, appearances: pl.DataFrame) -> pl.DataFrame:
    legal = appearances.group_by("provider", "player_id").agg(more=pl.max("full_name"))
    return (
        shots.drop_nulls("player_id")
        .group_by("provider", "player_id", maintain_order=True)
        .agg(
            pl.col("row").sort_by("xg", descending=True),
            title=pl.first("player"),
            about=pl.col("team").drop_nulls().unique(maintain_order=True).str.join(", "),
            **_TOTALS,
        )
        .join(legal, on=["provider", "player_id"], how="left", maintain_order="left")
        .sort("xg", descending=True, maintain_order=True)
        .with_columns(id=_id("player_id"), whole=True)
    )


def _with_search_text(groups: pl.DataFrame) -> pl.DataFrame:
    words = [_folded(" ".join(filter(None, row))) for row in groups.select("title", "about", "more").rows()]
    return groups.select(
        "id", "title", "about", "whole", *_TOTALS, "row", words=pl.Series(words, dtype=pl.String)
    )


def _folded(text: str) -> str:
    """As `names.fold`, with one way of writing a score."""
    return re.sub(r"(?<=\d) ?[-:\N{EN DASH}] ?(?=\d)", "-", names.fold(text))


def search(groups: pl.DataFrame, text: str, start: int) -> Row:
    """A page of the groups that hold every typed word, ignoring case and accents."""
    for word in _folded(text).split():
        groups = groups.filter(pl.col("words").str.contains(word, literal=True))
    page = groups.slice(start, GROUPS_PER_PAGE).drop("row", "words")
    return {"found": groups.height, "groups": page.to_dicts()}


def group_page(group: pl.DataFrame, shots: pl.DataFrame, start: int) -> Row:
    """One group, with a page of its shots."""
    rows = group["row"][0].slice(start, SHOTS_PER_PAGE)
    page = shots.select(*_LIST_COLUMNS, "provider", "period", "minute", "second", "^half_minutes$")[rows]
    listed = page.select(*_LIST_COLUMNS, clock=minute_label()).to_dicts()
    return group.drop("row", "words").row(0, named=True) | {"listed": listed}


def neighbours(group: pl.DataFrame, ids: pl.Series, shot: str) -> Row:
    """The ids of the shots before and after one in a group."""
    listed = ids.gather(group["row"][0])
    at = listed.index_of(shot)
    return {
        name: None if at is None else listed.shift(by)[at] for name, by in (("previous", 1), ("next", -1))
    }
