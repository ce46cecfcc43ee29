"""The parts that several kinds of report share."""

from collections.abc import Collection, Iterable

import polars as pl

from goalmouth import plots
from goalmouth.analysis.finishing import finishing
from goalmouth.analysis.matches import matches
from goalmouth.analysis.notes import note
from goalmouth.analysis.timeline import minute_label
from goalmouth.data.dataset import Dataset
from goalmouth.data.names import listing
from goalmouth.data.notices import Notice, notice
from goalmouth.data.periods import with_half_minutes
from goalmouth.data.schema import MATCH_KEY
from goalmouth.errors import DataError
from goalmouth.plots.wording import has_two_opinions, score_line, team_name
from goalmouth.report import findings
from goalmouth.report.builder import ReportBuilder

FEW_SHOTS = 200
# What `players` says of figures that only a player's own page shows.
ABOUT_PROFILES = (
    "percentiles",
    "no_positions",
    "no_chains",
    "cut_chains",
    "assumed_chains",
    "no_value",
    "valued",
)
FINISHING_COLUMNS = ["shots", "goals", "xg", "goe", "p_at_least", "p_at_most"]
# The columns of a match whose home side is only a guess.
_NEUTRAL = {"home_xg": "first_xg", "away_xg": "second_xg", "p_home": "p_first", "p_away": "p_second"}
_TABLE = ["played", "points", "xpts", "points_over_expected", "goals_for", "goals_against"]


def headline(data: Dataset) -> dict[str, str]:
    """The summary figures in the page's header."""
    shots, xg = data.shots, float(data.shots["xg"].sum())
    goals = {} if shots["is_goal"].is_null().all() else {"Goals from shots": f"{shots['is_goal'].sum():,}"}
    if (
        unplaced := sum(each.count for each in data.log if each.kind == "unplaced_goals")
    ) and not data.filters:
        goals = {
            "Goals from shots": f"{shots['is_goal'].sum() + unplaced:,}",
            "Of those, with no position or xG": f"{unplaced:,}",
        }
    return {
        "Shots": f"{shots.height:,}",
        **goals,
        "xG": f"{xg:,.1f}",
        "xG per shot": f"{xg / shots.height:.2f}",
    }


def gaps_of(rows: pl.DataFrame, notes: Iterable[Notice], *, but: Collection[str]) -> list[Notice]:
    """The notices that concern these rows of `goalmouth.players`, out of those on their whole league."""
    kept = [each for each in notes if each.kind not in (*but, "no_passers", "no_shooter")]
    lacking = rows.filter(pl.col("key_passes").is_null())["team"].unique().sort()
    return kept + notice("no_passers", len(lacking), teams=listing(map(team_name, lacking)))


def players(report: ReportBuilder, verdicts: pl.DataFrame, heading: str) -> None:
    """A finishing table, with the most xG first so that truncation drops the least important rows."""
    team = ["team"] * (verdicts["team"].n_unique() > 1)
    rows = verdicts.rename({"name": "player"}).sort("xg", descending=True, maintain_order=True)
    report.table(heading, rows, ["player", *verdict_columns(rows), "xg_assisted", "minutes", *team])


def verdict_columns(verdicts: pl.DataFrame) -> list[str]:
    level = ["league_xg"] * (verdicts["league_level"].count() > 0)
    return [*FINISHING_COLUMNS, *level, "q_value", "finishing"]


def league_table(report: ReportBuilder, table: pl.DataFrame) -> None:
    when = [name for name in ("competition", "season") if table[name].n_unique() > 1]
    uneven = ["rated"] * bool(table["rated"].sum() and (table["rated"] != table["played"]).any())
    rows = table.with_columns(pl.col("deducted").replace(0, None))
    heading = "League table" if table["position"].count() else "Points, counting three for every win"
    if not table["points"].count():
        heading = "Teams by their shots"
    report.table(
        heading, rows, ["position", "team", *when, *_TABLE, "xg_for", "xg_against", "deducted", *uneven]
    )


def keepers(report: ReportBuilder, faced: Dataset) -> list[findings.Finding]:
    """Add the table of keepers, ranked by goals prevented, and return what it shows."""
    found = []
    with report.optional("the keepers"):
        rows = finishing(faced, "keeper", sort="goals_prevented").drop_nulls(["id", "goals_prevented"])
        if rows.is_empty():
            raise DataError("Keepers are judged on post-shot xG, which these shots do not have.")
        unnamed = faced.shots.filter(pl.col("keeper_id").is_null())["post_shot_xg"].count()
        note(notice("no_keeper", unnamed))
        if unnamed < rows["on_target"].sum():
            found = findings.shot_stopping(rows)
        figures = ["goals_prevented", "on_target", "conceded", "league_post_shot_xg", "post_shot_xg"]
        figures += ["p_prevented", "p_conceded", "minutes"]
        report.table("Goals prevented", rows.rename({"name": "keeper"}), ["keeper", *figures, "team"])
    return found


def results(report: ReportBuilder, data: Dataset, team_id: str | None = None) -> list[findings.Finding]:
    """Add each match with the chance of each result, and return the greatest upset."""
    rows = matches(data)
    # Where goals are missing from the data, the shots that are left say nothing of the result.
    found = findings.upset(
        rows.join(data.league.mismatches(), on=MATCH_KEY, how="anti", maintain_order="left"), team_id
    )
    unsure = pl.col("score_from").is_null() | (pl.col("score_from") == "shots")
    rows = rows.with_columns(
        shot_goals=pl.when(unsure).then(pl.format("{}\N{EN DASH}{}", "home_goals", "away_goals"))
    )
    rows = rows.with_columns(match=pl.Series(map(score_line, rows.iter_rows(named=True))))
    figures = ["home_xg", "away_xg", "p_home", "p_draw", "p_away"]
    if not rows["home_known"].all():
        rows, figures = rows.rename(_NEUTRAL), [_NEUTRAL.get(name, name) for name in figures]
    report.table("Matches", rows, ["match", "shot_goals", *figures, "date"])
    return found


def shot_list(report: ReportBuilder, data: Dataset) -> None:
    """The best chances first, without the names that every row would repeat."""
    goal = pl.col("is_goal").replace_strict({True: "goal", False: "no_goal"}, default=None)
    rows = (
        with_half_minutes(data.shots.drop("date", strict=False), data.matches)
        .join(data.matches.select(*MATCH_KEY, "date"), on=MATCH_KEY, how="left", maintain_order="left")
        .with_columns(outcome=pl.coalesce(pl.col("outcome").cast(pl.String), goal), minute=minute_label())
        .sort("xg", descending=True, maintain_order=True)
    )
    who = [name for name in ("player", "team", "opponent", "date") if rows[name].n_unique() > 1]
    if data.matches.height == 1 and "team" in who and "opponent" in who:
        who.remove("opponent")
    theirs = ["provider_xg"] * has_two_opinions(data)
    report.table(
        "Shots", rows, [*who[:1], "minute", "xg", "outcome", *who[1:], "body_part", "shot_type", *theirs]
    )


def model_checks(report: ReportBuilder, data: Dataset) -> None:
    report.section("How far to trust the xG")
    report.chart(plots.calibration, data)
    if has_two_opinions(data):
        report.chart(plots.against_provider, data)
    elif report.sections[-1].charts:
        report.chart(plots.distributions, data)
