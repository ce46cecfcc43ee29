"""The pack and the scouting page, on leagues whose right answers are planted."""

from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm
from goalmouth.analysis import inputs
from goalmouth.analysis.notes import collecting
from goalmouth.data.notices import notice
from goalmouth.models.possession.model import ValueModel
from goalmouth.report.builder import ReportBuilder
from goalmouth.report.kinds import build_report
from goalmouth.report.notes import caveats
from goalmouth.report.tables import format_table


@pytest.fixture(autouse=True)
def _no_charts(monkeypatch):
    monkeypatch.setattr(ReportBuilder, "draw", lambda *arguments, **options: None)


@pytest.fixture(scope="module")
def league():
    """Equal teams: every shot has one xG, and they take turns to have each match's shots."""
    data = gm.score(gm.demo(teams=10), model="provider")
    even = data.shots.filter(pl.int_range(pl.len()).over("match_id", "team_id") < 6)
    return replace(data, shots=even.with_columns(xg=0.1))


def report_on(data, team=None, player=None):
    with collecting():
        return build_report(inputs.with_league(data), team, player, 0, None)


def claims(report):
    return [each.claim for each in report.findings]


def test_a_team_like_any_other_is_not_said_to_differ(league):
    said = claims(report_on(league, "Team B"))
    assert {"Nothing stands out in how they create.", "Nothing stands out in how they concede."} <= set(said)
    assert [claim for claim in said if "than the league" in claim] == []


def test_chances_from_the_attackers_left_are_conceded_down_the_defenders_right(league):
    weak = pl.col("opponent") == "Team B"
    shots = league.shots.with_columns(
        assisted=pl.when(weak).then(True).otherwise("assisted"),
        assist_y=pl.when(weak).then(60.0).otherwise("assist_y"),
    )
    said = claims(report_on(replace(league, shots=shots), "Team B"))
    assert "They concede more than the league down their right." in said
    assert "Nothing stands out in how they create." in said


def test_over_several_seasons_a_team_is_set_against_its_latest_league(league):
    late = pl.col("match_id").cast(pl.Int32) > 45
    season = pl.when(late).then(pl.lit("2031")).otherwise(pl.lit("2030"))
    data = replace(
        league,
        shots=league.shots.with_columns(season=season),
        matches=league.matches.with_columns(season=season, season_id=season),
    )
    report = report_on(data, "Team B")
    assert "Nothing stands out in how they create." in claims(report)
    assert report.basis.endswith("2031.")


def test_a_clubs_own_matches_are_not_set_against_a_league(league):
    own = league.only_matches(league.filter(team="Team B").matches)
    said = " ".join(claims(report_on(own, "Team B")))
    assert "of their xG in open play" in said
    assert "than the league" not in said
    assert "stands out" not in said


def test_a_player_who_never_shot_has_a_page(league):
    data = replace(league, shots=league.shots.filter(pl.col("player") != "Player A4"))
    report = report_on(data, player="Player A4")
    assert (report.kind, report.figures["Shots"]) == ("Player", "0")
    assert "Player A4 took no shots." in claims(report)


def test_data_filtered_to_a_player_still_gives_the_passes_that_they_made(league):
    made = league.shots.filter(assist_player="Player A9").height
    said = claims(report_on(league.filter(player="Player A9")))
    assert any(claim.startswith(f"Player A9 set up {made} shots") for claim in said)


@pytest.mark.parametrize("subject", [{}, {"team": "Team B"}, {"player": "Player A9"}])
def test_possession_value_is_on_the_page_only_with_whole_play_and_is_worked_out_once(subject, monkeypatch):
    play, runs, valued = gm.score(gm.demo(teams=4, actions=True), model="provider"), [], ValueModel.valued
    monkeypatch.setattr(ValueModel, "valued", lambda *given: runs.append(1) or valued(*given))
    [table] = next(each for each in report_on(play, **subject).sections if "value" in each.heading).tables
    assert len(runs) == 1
    assert table.rows[0][1][1] == pytest.approx(gm.value(play, **subject)["value"][0])
    for data in (replace(play, actions=play.actions.clear()), play.filter(body_part="foot")):
        report = report_on(data, **subject)
        assert "Possession value" not in [each.heading for each in report.sections]
        assert any("possession value" in parts for parts in report.omitted.values())


def test_what_a_table_of_shots_cannot_support_is_left_out_with_its_reason(league):
    sheet = league.shots.select("match_id", "team", "player", "x", "y", "xg", "is_goal")
    report = report_on(sheet, player="Player A9")
    assert {"Assists", "xG assisted", "Minutes"}.isdisjoint(report.figures)
    assert "set up no shots" not in " ".join(claims(report))
    assert any(
        "Key passes, assists and xG assisted are left out for Team A" in each for each in report.omitted
    )


def test_a_strong_teams_row_is_not_singled_out_for_a_gap_that_its_level_explains(real_data):
    # City conceded half the league's xG, and by chance under a third of it in one quarter of an hour.
    said = claims(report_on(real_data / "understat/shots_epl_17-18.csv", "Manchester City"))
    assert [claim for claim in said if "than the league" in claim] == [
        "They create more than the league.",
        "They concede less than the league.",
    ]


def test_a_strong_teams_row_is_singled_out_where_it_is_further_out_than_chance(league):
    misses = league.shots.filter(team="Team B", is_goal=False)
    late = misses.with_columns(period=2, minute=80).cast(misses.schema)
    shots = pl.concat([league.shots, misses, late])
    said = claims(report_on(replace(league, shots=shots), "Team B"))
    assert [claim for claim in said if "create more" in claim] == [
        "They create more than the league.",
        "They create more than the league in the last quarter of an hour.",
    ]


def test_a_table_of_shots_is_not_headed_by_its_lack_of_actions():
    assert caveats(notice("no_actions", 100)) == []


def test_a_figure_that_rounds_to_zero_has_no_sign():
    table = format_table("", pl.DataFrame({"total": [-0.04], "per_90": [-0.001]}), ["total", "per_90"])
    assert [text for text, _ in table.rows[0]] == ["0", "0.00"]


def test_a_tournaments_points_are_said_to_count_its_knock_out_rounds(league, real_data):
    cup = gm.read(real_data / "statsbomb", competition=53, season=106)
    for each in (cup, real_data / "wyscout/events_European_Championship.json"):
        assert "knock-out round" in report_on(each, "England").findings[0].evidence
    assert "knock-out round" not in report_on(league, "Team B").findings[0].evidence
