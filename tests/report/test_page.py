import html
import re
from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm
from goalmouth.data.notices import notice
from goalmouth.report.tables import MAX_ROWS, format_table


@pytest.fixture(scope="module")
def season():
    return gm.score(gm.demo(teams=6, actions=True))


@pytest.fixture
def written(tmp_path):
    def write(data, **filters):
        gm.write_report(data, tmp_path / "report.html", **filters)
        return html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))

    return write


@pytest.mark.parametrize(
    ("filters", "kind", "title", "chart"),
    [
        ({}, "Competition", "Simulated League Demo", "How else might the season have ended?"),
        ({"team": "Team B"}, "Team", "Team B", "Team B: where xG is conceded"),
        ({"player": "player a9"}, "Player", "Player A9", "Player A9: luck or skill?"),
        ({"player": "Player C1"}, "Keeper", "Player C1", "Player C1: shots faced"),
        ({"match": 1}, "Match", "Team ", "xG so far"),
    ],
)
def test_the_filters_choose_the_kind_of_report(season, written, filters, kind, title, chart):
    page = written(season, **filters)
    assert f"{kind} report" in page
    assert f"<h1>{title}" in page
    assert chart in " ".join(re.findall('alt="([^"]*)"', page))
    assert "These matches are simulated" in page
    assert "could not support" not in page
    assert set(re.findall('(?:src|href)="(data:|#|[^"]*)', page)) == {"data:", "#"}


def test_three_goals_from_three_coin_tosses_is_one_chance_in_eight(written):
    page = written(pl.DataFrame({"player": "Player X", "xg": [0.5, 0.5, 0.5], "is_goal": True}))
    assert "Player X scored 3 goals from 3 shots worth 1.50 xG." in page
    assert "within the reach of luck: with average finishing, the chance of so many is 12%" in page


def test_a_team_report_states_the_teams_own_totals(season, written):
    page = written(season, team="Team B")
    for who, shots in (
        ("Team B", season.shots.filter(team="Team B")),
        ("Their opponents", season.shots.filter(opponent="Team B")),
    ):
        goals, xg = shots["is_goal"].sum(), shots["xg"].sum()
        assert (
            f"{who} scored {goals} goals from {shots.height} shots worth {xg:.{1 if xg >= 10 else 2}f} xG."
            in page
        )


def test_shots_with_no_outcomes_get_no_verdict_and_the_page_says_why(written):
    page = written(gm.score(gm.read(pl.DataFrame({"x": [95, 88], "y": [30, 40]}), pitch="metres")))
    found, left_out = page.split("could not support")
    assert "finishing cannot be judged" in found
    assert "Goals from shots" not in found
    assert "no outcomes" in left_out


def test_part_of_a_match_gets_no_chance_of_winning(season, written):
    page = written(season.filter(body_part="foot"), match=1)
    assert "would win" not in page
    assert "Feet only" in page


def test_an_unknown_name_leaves_an_earlier_report_alone(season, tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    with pytest.raises(gm.GoalmouthError, match="No team matches"):
        gm.write_report(season, tmp_path / "report.html", team="Nobody")
    assert (tmp_path / "report.html").read_text() == "earlier"


def test_the_page_says_what_the_terminal_says_without_paths_or_flags(season, written):
    log = [
        *notice("no_position", 4, "private/shots.csv"),
        *notice("broken_file", error="private/week-2.csv: is empty"),
        *notice("flanks_unknown", system="opta"),
        *notice("column", header="X.1", taken_as="nothing"),
        *notice("score_mismatch", matches="7 (A 1-0 B, found 0-0)"),
    ]
    top = written(season.noting(log), player="Player C1").partition("<h2>Findings")[0].partition("<main>")[2]
    for said in (
        "4 rows with no position",
        "week-2.csv: is empty",
        "flanks may be mirrored",
        "A 1-0 B, found 0-0",
    ):
        assert said in top
    assert "private" not in top
    assert "--" not in top
    assert "X.1" not in top


def test_goals_with_no_position_are_counted_on_the_page(written):
    sheet = pl.DataFrame({"x": [95, 90, None, None], "y": [30, 34, None, None], "goal": [1, 0, 1, 1]})
    page = written(gm.read(sheet, pitch="metres"))
    assert "<dt>Goals from shots</dt><dd>3</dd>" in page
    assert "2 goals had no position" in page


@pytest.mark.parametrize("provider", ["statsbomb", "unknown"])
def test_a_score_counted_from_shots_is_not_stated_as_the_result(written, provider):
    shots = {"match_id": 1, "team": ["Reds", "Blues"], "xg": 0.1, "is_goal": False, "provider": provider}
    page = written(pl.DataFrame(shots))
    assert "<h1>Reds v Blues</h1>" in page
    assert "Own goals are not in the data" in page


def test_the_league_table_has_positions_and_the_tie_break_is_named(season, written):
    page = written(season, team="Team B", tie_break="head-to-head")
    position = gm.table(season, tie_break="head-to-head").filter(team="Team B")["position"].item()
    assert f'>{position}</td><td class="name">Team B</td>' in page
    assert "parted by the matches between the teams" in page


def test_a_long_table_is_cut_and_keeps_its_count():
    table = format_table("Shots", pl.DataFrame({"xg": [0.1] * 1000, "player": None}), ["player", "xg"])
    assert (len(table.rows), table.total, table.rows[0]) == (MAX_ROWS, 1000, [("0.10", 0.1)])


def test_the_euro_2022_report_is_small_credited_and_right(euro, written, tmp_path):
    scored = gm.score(euro, model="provider")
    assert "Data: StatsBomb" in written(scored)
    assert (tmp_path / "report.html").stat().st_size < 3_000_000
    mead = written(scored, player="Mead")
    assert "6 goals from 15 shots worth 3.10 xG" in mead
    assert "5.3%" in mead


def test_shots_on_target_that_name_no_keeper_are_counted(written):
    shots = {"keeper": ["K", "K", None], "xg": 0.1, "post_shot_xg": 0.4, "is_goal": False}
    assert "leave out 1 shot on target with no keeper named" in written(pl.DataFrame(shots))


def test_a_guessed_home_side_is_not_called_the_home_side(season, written):
    guessed = replace(season, matches=season.matches.with_columns(home_known=False))
    page = written(guessed, team="Team B")
    assert "First wins" in page
    assert "Home win" not in page
    assert gm.form(guessed)["at_home"].is_null().all()
    assert gm.form(season)["at_home"].sum() == season.matches.height
