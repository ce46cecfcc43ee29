"""What goes into each kind of report, and which kind the data and filters call for."""

import polars as pl

from goalmouth import plots
from goalmouth.analysis import league
from goalmouth.analysis.finishing import finishing
from goalmouth.analysis.timeline import only_match
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted, as_list
from goalmouth.errors import DataError
from goalmouth.plots import wording
from goalmouth.report import findings, sections
from goalmouth.report.draft import Draft
from goalmouth.report.findings import Finding

_FEW_SHOTS = 200
_TABLE = [
    "played",
    "points",
    "xpts",
    "points_over_expected",
    "goals_for",
    "goals_against",
    "xg_for",
    "xg_against",
]


def compose(data: Dataset, team: Wanted, player: Wanted, seed: int) -> Draft:
    """The report on the narrowest subject: one player, else one match, else one team, else everything."""
    teams, players = as_list(team), as_list(player)
    if len(players) == 1:
        return _on_player(data.filter(team=team, side="both"), team, players[0])
    if players:
        return _on_competition(data.filter(team=team, player=player), seed, "player")
    involved = data.filter(team=team, side="both")
    if involved.matches.height == 1 and not involved.shots["match_id"].has_nulls():
        try:
            return _on_match(involved, only_match(involved).row(0, named=True))
        except DataError:
            pass  # Part of a match is reported on as any other shots are.
    if len(teams) == 1:
        return _on_team(data, teams[0])
    data = data.filter(team=team)
    if wording.sole(data.shots, "player"):
        return _on_player(data, None, data.shots["player_id"][0])
    if wording.sole(data.shots, "team"):
        return _on_team(data, data.shots["team_id"][0])
    return _on_competition(data, seed, "team" if teams else None)


def _on_competition(data: Dataset, seed: int, only: str | None) -> Draft:
    """``only`` is "team" or "player" if the shots were narrowed to several of those."""
    played = names.counted(data.matches.height, "match", "matches") if data.matches.height else None
    chosen = only and f"Shots by {names.listing(data.shots[only].drop_nulls().unique().sort())}"
    kind = "Competition" if wording.setting(data) and data.matches.height != 1 else "Shot"
    setting = _joined(played, chosen, wording.narrowing(data))
    draft = Draft(kind, wording.subject(data), setting, sections.headline(data.shots))
    draft.findings.append(findings.record("These players", data.shots))

    draft.section("Finishing")
    with draft.attempt("the players"):
        verdicts = finishing(data)
        draft.findings += findings.extremes(verdicts) + findings.beyond_luck(verdicts)
        draft.chart(plots.funnel, data)
        draft.chart(plots.ranking, data)
        sections.players(draft, verdicts)
    if not draft.sections[-1].charts:
        draft.chart(plots.goal_distribution, data)
        draft.chart(plots.chances, data)

    draft.section("Teams")
    with draft.attempt("the points"):
        table = league.table(data)
        draft.findings += findings.standings(table)
        draft.chart(plots.for_and_against, data)
        draft.chart(plots.positions, data, seed=seed)
        when = [name for name in ("competition", "season") if table[name].n_unique() > 1]
        draft.table("Points, counting three for every win", table, ["team", *when, *_TABLE])
    with draft.attempt("the teams' finishing"):
        draft.table(
            "Finishing", finishing(data, "team").rename({"name": "team"}), ["team", *sections.VERDICT]
        )
    with draft.attempt("the matches"):
        sections.results(draft, data)

    draft.section("Shots")
    draft.chart(plots.shot_map, data)
    draft.chart(plots.zones, data)
    draft.findings += findings.unlikeliest_goal(data.shots)
    if len(data) <= _FEW_SHOTS:
        draft.findings += findings.best_chance(data.shots)
        sections.shot_list(draft, data)
    sections.keepers(draft, data)
    sections.model_checks(draft, data)
    return draft


def _on_team(data: Dataset, team: str | int) -> Draft:
    own, both = data.filter(team=team), data.filter(team=team, side="both")
    team_id, name = own.shots.select("team_id", "team").row(0)
    draft = Draft(
        "Team", name, _joined(wording.setting(own), wording.narrowing(data)), sections.headline(own.shots)
    )

    draft.section("Results")
    with draft.attempt("the results"):
        table = league.table(both).filter(team_id=team_id)
        draft.findings += [findings.campaign(row, table) for row in table.tail(3).iter_rows(named=True)]
        draft.chart(plots.form, data, team)
        draft.chart(plots.for_and_against, data, team)
        sections.results(draft, both)

    draft.section("Attack")
    draft.findings.append(findings.record(name, own.shots))
    draft.chart(plots.shot_map, own)
    draft.chart(plots.zones, own)
    with draft.attempt("the players"):
        # The long-run estimate is the better for every player's record, not only the team-mates'.
        long_run = finishing(data).select("provider", "id", "finishing")
        verdicts = finishing(data, team=team).drop("finishing")
        verdicts = verdicts.join(long_run, on=["provider", "id"], how="left", maintain_order="left")
        draft.findings += findings.extremes(verdicts)
        draft.chart(plots.goal_distribution, own)
        draft.chart(plots.funnel, data, team=team)
        sections.players(draft, verdicts)
    if len(own) <= _FEW_SHOTS:
        sections.shot_list(draft, own)

    draft.section("Defence")
    if len(both) > len(own):
        faced = data.filter(team=team, side="against")
        if not faced.shots["is_goal"].has_nulls():
            draft.findings.append(findings.record("Their opponents", faced.shots))
        draft.chart(plots.zones_conceded, faced)
        draft.chart(plots.goal_mouth, faced)
        sections.keepers(draft, faced)
    return draft


def _on_player(data: Dataset, team: Wanted, player: str | int) -> Draft:
    roles = [data.shots.select("provider", id=f"{role}_id", name=role) for role in ("player", "keeper")]
    found = names.find("player", player, pl.concat(roles))
    key, name = found["id"][0], str(wording.player(found["name"][0]))
    took, faced = (role.join(found, on=["provider", "id"], how="semi").height for role in roles)
    keeps = faced > took
    own = data.filter(team=team, player=player, side="against" if keeps else "for")
    clubs = own.shots["opponent" if keeps else "team"].drop_nulls().unique(maintain_order=True)
    setting = _joined(names.listing(clubs), wording.setting(own), wording.narrowing(data))
    draft = Draft("Keeper" if keeps else "Player", name, setting, sections.headline(own.shots))
    if keeps:
        faced_names = {"Shots": "Shots faced", "Goals from shots": "Conceded"}
        draft.figures = {faced_names.get(each, each): figure for each, figure in draft.figures.items()}
        sections.keepers(draft, own)
        draft.findings.append(findings.record("Opponents", own.shots))
        draft.chart(plots.goal_mouth, own)
        draft.chart(plots.zones_conceded, own)
        draft.section("Shots faced")
        sections.shot_list(draft, own)
        return draft

    draft.findings.append(findings.record(name, own.shots))
    draft.section("Luck or skill")
    with draft.attempt("the verdict"):
        draft.findings.append(findings.long_run(finishing(data, team=team).filter(id=key).row(0, named=True)))
        draft.chart(plots.goal_distribution, own)
        draft.chart(plots.funnel, data, player)
        draft.table("By body part", finishing(own, split="body_part"), ["body_part", *sections.VERDICT])
    draft.findings += findings.best_chance(own.shots) + findings.unlikeliest_goal(own.shots)
    draft.section("Shots")
    for chart in (plots.shot_map, plots.chances, plots.freeze_frame, plots.goal_mouth):
        draft.chart(chart, own)
    sections.shot_list(draft, own)
    return draft


def _on_match(data: Dataset, match: wording.Row) -> Draft:
    day = match["date"] and f"{match['date'].day} {match['date']:%B %Y}"
    setting = _joined(wording.setting(data), data.matches["stage"][0], day)
    draft = Draft("Match", wording.score_line(match), setting)
    for heading, column, style in (("xG", "xg", ".2f"), ("Shots", "shots", "d")):
        draft.figures[heading] = " \N{EN DASH} ".join(
            f"{match[f'{end}_{column}']:{style}}" for end in ("home", "away")
        )
    draft.findings += findings.result(match)
    if own_goals := int(data.matches["own_goals"].list.len().sum()):
        claim = f"The score includes {names.counted(own_goals, 'own goal')}."
        draft.findings.append(Finding(claim, "Own goals are not shots, and have no xG."))
    if data.shoot_outs.height:
        draft.findings.append(Finding("The match went to a shoot-out.", "Its kicks are in no figure here."))
    draft.findings += findings.best_chance(data.shots) + findings.unlikeliest_goal(data.shots)
    draft.section("The match")
    for chart in (plots.timeline, plots.match_map, plots.scorelines, plots.freeze_frame):
        draft.chart(chart, data)
    draft.section("Players and shots")
    with draft.attempt("the players"):
        rows = finishing(data, sort="xg").rename({"name": "player"})
        draft.table("Players", rows, ["player", "shots", "goals", "xg", "xg_assisted", "team"])
    sections.shot_list(draft, data)
    return draft


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
