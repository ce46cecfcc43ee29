"""What goes into each kind of report, and which kind the data and filters call for."""

from contextlib import suppress

from goalmouth import plots
from goalmouth.analysis import inputs, league
from goalmouth.analysis.competitions import TieBreak
from goalmouth.analysis.finishing import finishing
from goalmouth.analysis.notes import collecting
from goalmouth.analysis.timeline import single_match
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.errors import DataError
from goalmouth.plots import scope, wording
from goalmouth.plots.style import MAX_VECTOR_MARKS
from goalmouth.report import findings, sections, value
from goalmouth.report.builder import ReportBuilder, joined
from goalmouth.report.findings import Finding
from goalmouth.report.pack import team_report
from goalmouth.report.profile import player_report


def build_report(
    data: Dataset, team: Wanted, player: Wanted, seed: int, tie_break: TieBreak | None
) -> ReportBuilder:
    """The report on the narrowest subject: one player, else one match, else one team, else everything."""
    teams, players = as_list(team), as_list(player)
    if len(players) == 1:
        return player_report(data, team, players[0])
    if players:
        return _competition_report(data.filter(team=team, player=player), seed, tie_break)
    involved = data.filter(team=team, side="both")
    if involved.matches.height == 1 and not involved.shots["match_id"].has_nulls():
        # Part of a match is reported on as any other shots are.
        with suppress(DataError):
            return _match_report(*single_match(involved))
    if len(teams) == 1:
        return team_report(data, teams[0], tie_break)
    data = data.filter(team=team)
    # A kind of shot that only one player happened to take is still a report on that kind.
    options = inputs.filtered_by(data)
    if wording.single_name((data if "player" in options else data.league).shots, "player"):
        return player_report(data, None, data.shots["player_id"][0])
    if wording.single_name((data if "team" in options else data.league).shots, "team"):
        return team_report(data, data.shots["team_id"][0], tie_break)
    return _competition_report(data, seed, tie_break)


def _competition_report(data: Dataset, seed: int, tie_break: TieBreak | None) -> ReportBuilder:
    kind = "Competition" if scope.competition_and_season(data) and data.matches.height != 1 else "Shot"
    title = scope.subject(data)
    played = names.counted(data.matches.height, "match", "matches") if data.matches.height else None
    which = played if title == scope.competition_and_season(data) else scope.matches_phrase(data)
    report = ReportBuilder(
        kind, title, joined(which, *scope.filter_phrases(data, title)), sections.headline(data)
    )
    report.findings.append(findings.goals_against_xg("These players", data))

    report.section("Finishing")
    with report.optional("the players"):
        verdicts = finishing(data)
        report.findings += findings.extremes(verdicts) + findings.significant_finishers(verdicts)
        report.chart(plots.funnel, data)
        sections.players(report, verdicts, "Players")
    if not report.sections[-1].charts:
        report.chart(plots.goal_distribution, data)
        report.chart(plots.chances, data)

    report.section("Teams")
    with report.optional("the points"):
        table = league.table(data, tie_break=tie_break)
        report.findings += findings.standings(table)
        report.chart(plots.for_and_against, data)
        report.chart(plots.positions, data, seed=seed, tie_break=tie_break)
        sections.league_table(report, table)
    with report.optional("the teams' finishing"):
        teams = finishing(data, "team").rename({"name": "team"})
        report.table("Finishing", teams, ["team", *sections.verdict_columns(teams)])
    with report.optional("the matches"):
        report.findings += sections.results(report, data)

    report.section("Shots")
    # Past this many, the shots hide one another and the zones say more.
    if len(data) <= MAX_VECTOR_MARKS:
        report.chart(plots.shot_map, data)
    report.chart(plots.zones, data)
    report.findings += findings.unlikeliest_goal(data.shots)
    if len(data) <= sections.FEW_SHOTS:
        report.findings += findings.best_chance(data.shots)
        sections.shot_list(report, data)
    # The keepers and opponents of a few chosen teams or players are not being judged on their season.
    if not inputs.filtered_by(data) & {"team", "player"}:
        value.of_league(report, value.valued(report, data))
        report.section("Keepers")
        report.findings += sections.keepers(report, data)
    sections.model_checks(report, data)
    return report


def _match_report(data: Dataset, match: wording.Row) -> ReportBuilder:
    day = match["date"] and f"{match['date'].day} {match['date']:%B %Y}"
    subtitle = joined(
        scope.competition_and_season(data), data.matches["stage"][0], day, *scope.filter_phrases(data)
    )
    report = ReportBuilder("Match", wording.score_line(match), subtitle)
    figures = [("xG", "xg", ".2f"), ("Shots", "shots", "d")]
    certain = match["score_from"] in ("official", "goals")
    if not certain and None not in (match["home_goals"], match["away_goals"]):
        figures.insert(0, ("Goals from shots", "goals", "d"))
    for heading, column, style in figures:
        report.figures[heading] = " \N{EN DASH} ".join(
            f"{match[f'{end}_{column}']:{style}}" for end in ("home", "away")
        )
    report.findings += findings.result(match)
    if own_goals := int(data.matches["own_goals"].list.len().sum()):
        claim = f"The match had {names.counted(own_goals, 'own goal')}."
        report.findings.append(Finding(claim, "Own goals are not shots, and have no xG."))
    report.findings += [Finding(f"{doubt}.", "") for doubt in scope.match_doubts(data)]
    if data.shoot_outs.height:
        report.findings.append(Finding("The match went to a shoot-out.", "Its kicks are in no figure here."))
    report.findings += findings.best_chance(data.shots) + findings.unlikeliest_goal(data.shots)
    report.section("The match")
    for chart in (plots.timeline, plots.match_map, plots.scorelines, plots.freeze_frame):
        report.chart(chart, data)
    value.of_match(report, value.valued(report, data))
    report.section("Players and shots")
    # Only totals are shown, so what the verdicts on these players would rest on is beside the point.
    with report.optional("the players"), collecting():
        rows = finishing(data, sort="xg").rename({"name": "player"})
        report.table("Players", rows, ["player", "shots", "goals", "xg", "xg_assisted", "team"])
    sections.shot_list(report, data)
    return report
