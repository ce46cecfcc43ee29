"""The team report: a pack for a coach to read before a match."""

from dataclasses import replace

import polars as pl

from goalmouth import plots
from goalmouth.analysis import league
from goalmouth.analysis.chances import chances, league_chances, shown
from goalmouth.analysis.competitions import TieBreak
from goalmouth.analysis.form import form
from goalmouth.analysis.notes import collecting
from goalmouth.analysis.players import players
from goalmouth.data.dataset import Dataset
from goalmouth.data.notices import Notice
from goalmouth.plots import scope, wording
from goalmouth.plots.creation import chances_table, latest_season
from goalmouth.plots.words import term
from goalmouth.report import findings, patterns, sections, value
from goalmouth.report.builder import ReportBuilder, joined
from goalmouth.report.notes import largest_of_each

_EXPECTED = "Expected points are what the chances at both ends usually bring."
_STAGES = " Every win counts three here, in a knock-out round too."
_PAIRS = 8
_SQUAD = ["minutes", "shots", "goals", "xg", "npxg", "key_passes", "assists", "xg_assisted", "role"]


def team_report(data: Dataset, team: str | int, tie_break: TieBreak | None) -> ReportBuilder:
    own, both = data.filter(team=team), data.filter(team=team, side="both")
    team_id, name = own.shots.select("team_id", "team").row(0)
    name = wording.team_name(name)
    subtitle = joined(scope.matches_phrase(own), *scope.filter_phrases(own, name))
    report = ReportBuilder("Team", name, subtitle, sections.headline(own))
    now = latest_season(both)
    if now is not both:
        report.basis = f"Their style, players and form are those of {scope.competition_and_season(now)}."

    table = None
    with report.optional("the results"):
        table = league.table(both, tie_break=tie_break)
        latest = table.join(now.matches, ["competition", "season"], "semi", nulls_equal=True)
        for row in latest.tail(1).iter_rows(named=True):
            season = findings.team_season(row, table)
            cup = now.matches["stage"].n_unique() > 1 or now.matches["international"].any()
            evidence = _EXPECTED + _STAGES * (cup and not row["position"])
            report.findings.append(season._replace(evidence=evidence) if row["xpts"] else season)
            if table.height == 1:
                report.figures = _season_figures(row) or report.figures
    _style(report, now)
    report.section("Attack")
    report.remark(findings.goals_against_xg(name, own))
    _attack(report, now, own, team)
    if len(both) > len(own):
        _defence(report, data.filter(team=team, side="against"))

    value.of_team(report, value.valued(report, now), team)

    report.section("Results")
    if table is not None:
        report.chart(plots.form, data, team)
        report.chart(plots.for_and_against, data, team)
        with report.optional("the last matches"), collecting():
            report.findings += patterns.recent(form(now))
        sections.league_table(report, table)
        with report.optional("the results"):
            report.remark(*sections.results(report, both, team_id))
    report.lead_with_something()
    return report


def _season_figures(row: wording.Row) -> dict[str, str]:
    if row["rated"] != row["played"]:
        return {}
    figures = {"Position": str(row["position"])} if row["position"] else {}
    if row["points"] is not None:
        figures["Won, drawn, lost"] = "\N{EN DASH}".join(str(row[each]) for each in ("won", "drawn", "lost"))
        figures["Goals"] = wording.score(row["goals_for"], row["goals_against"])
    return figures | {"xG": f"{row['xg_for']:.1f}\N{EN DASH}{row['xg_against']:.1f}"}


def _style(report: ReportBuilder, now: Dataset) -> None:
    report.section("How they create and concede")
    leagues, tables = {}, {}
    notes: dict[str, list[Notice]] = {}

    def part(by: str) -> str:
        return "the league's average" if by == patterns.OVERALL else f"chances by {term(by)}"

    for by in (patterns.OVERALL, *patterns.LABELS):
        with report.optional(part(by)), collecting() as notes[by]:
            leagues[by] = league_chances(now, by)
    for by, league_rows in patterns.marked_together(leagues).items():
        with report.optional(part(by)):
            rows = shown(league_rows, now, by)
            if by != patterns.OVERALL:
                report.draw(chances_table, now, rows, by)
            tables[by] = rows
    gaps = largest_of_each(each for by in tables for each in notes[by])
    # Each chart counts its own shots of unknown kind.
    report.note_gaps(each for each in gaps if each.kind != "unknown_split")
    if patterns.OVERALL in tables:
        report.findings += patterns.of_side(tables, "for") + patterns.of_side(tables, "against")
    if "situation" in tables:
        for side, heading in (("for", "Created"), ("against", "Conceded")):
            rows = tables["situation"].filter(side=side).drop_nulls("situation")
            if rows.height:
                figures = ["shots", "goals", "xg", "share", "league_share", "mark"]
                report.table(f"{heading}, by situation", rows, ["situation", *figures])


def _attack(report: ReportBuilder, now: Dataset, own: Dataset, team: str | int) -> None:
    report.chart(plots.key_passes, own)
    report.chart(plots.shot_map, own)
    report.chart(plots.zones, own)
    with report.optional("the players"):
        shots = now.filter(team=team).with_labels("situation").shots
        with collecting() as notes:
            squad = players(_without_actions(now))
        report.note_gaps(sections.gaps_of(squad, notes, but=sections.ABOUT_PROFILES))
        report.findings += patterns.threats(squad, shots) + patterns.set_pieces(shots)
        involved = squad.filter(pl.col("shots") + pl.col("key_passes").fill_null(0) > 0)
        rows = involved.rename({"name": "player", "position": "role"})
        rows = rows.sort(pl.sum_horizontal("xg", "xg_assisted"), descending=True, maintain_order=True)
        report.table("Who shoots and who creates", rows, ["player", *_SQUAD])
    with report.optional("the combinations"):
        with collecting():
            pairs = chances(now, "pair", side="for").filter(
                pl.col("pair") != "unassisted", pl.col("shots") > 1
            )
        if pairs.height:
            report.table("The best combinations", pairs.head(_PAIRS), ["pair", "shots", "goals", "xg"])
    if len(own) <= sections.FEW_SHOTS:
        sections.shot_list(report, own)


def _without_actions(data: Dataset) -> Dataset:
    """The squad's table shows nothing that needs them, and the whole league's are slow to go through."""
    league = None if data.unfiltered is None else _without_actions(data.unfiltered)
    return replace(data, actions=data.actions.clear(), unfiltered=league)


def _defence(report: ReportBuilder, faced: Dataset) -> None:
    report.section("Defence")
    if faced.shots["is_goal"].count():
        report.remark(findings.goals_against_xg("Their opponents", faced))
    report.chart(plots.key_passes, faced)
    report.chart(plots.zones_conceded, faced)
    report.chart(plots.goal_mouth, faced)
    report.remark(*sections.keepers(report, faced))
