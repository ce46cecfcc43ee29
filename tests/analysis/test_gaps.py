"""A gap in the data costs only the figures that it touches, and is counted."""

from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm


def blanked(data, column):
    """With the first shot's value unknown."""
    return replace(data, shots=data.shots.with_columns(pl.when(pl.int_range(pl.len()) > 0).then(column)))


def without_scores(data, **changes):
    return replace(data, matches=data.matches.with_columns(home_score=None, away_score=None, **changes))


def test_one_blank_outcome_costs_one_shot_and_one_result(league, caplog):
    gap = blanked(without_scores(league), "is_goal")
    assert gm.finishing(gap)["shots"].sum() == gm.ranked_shots(gap).height == len(league) - 1
    assert gm.matches(gap)["home_score"].null_count() == 1
    assert gm.matches(gap)["p_home"].equals(gm.matches(league)["p_home"])
    assert gm.table(gap)["missing"].sum() == 2
    assert "without 1 shot whose outcome is not known" in caplog.text
    assert "no result for 1 match" in caplog.text


def test_one_shot_with_no_team_costs_its_matchs_chances_and_no_points(league, caplog):
    gap = blanked(league, "team_id")
    assert gm.matches(gap)["p_home"].null_count() == 1
    real = ["position", "team", "points"]
    assert gm.table(gap)[real].equals(gm.table(league)[real])
    assert gm.replay(gap, 20)["p_1"].sum() == pytest.approx(1)
    assert "for 1 match with some shots left out or missing" in caplog.text


def test_one_missing_appearance_costs_one_players_minutes(league, caplog):
    match = league.shots.filter(player="Player A9")["match_id"][0]
    gap = replace(league, appearances=league.appearances.remove(player="Player A9", match_id=match))
    regulars = gm.finishing(gap, min_minutes=900)
    assert regulars["name"].equals(gm.finishing(league, min_minutes=900)["name"])
    assert regulars.filter(pl.col("minutes").is_null())["name"].to_list() == ["Player A9"]
    played = gm.finishing(league, player="A9")["minutes"].item()
    assert "Player A9" not in gm.finishing(gap, min_minutes=played - 1)["name"]
    assert "1 player whose minutes are not all known: Player A9" in caplog.text


def test_one_undated_match_is_left_out_of_form(league):
    matches = league.matches.with_columns(pl.when(pl.col("match_id") != "1").then("date"))
    assert gm.form(replace(league, matches=matches)).height == 2 * (matches.height - 1)


@pytest.mark.parametrize("official", [True, False])
def test_a_table_without_penalties_has_the_real_points_and_the_rest_of_the_xg(league, official):
    table = gm.table((league if official else without_scores(league)).filter(penalties=False))
    real = ["position", "team", "points", "goals_for"]
    assert table[real].equals(gm.table(league)[real])
    assert table["xg_for"].sum() == pytest.approx(league.shots.remove(shot_type="penalty")["xg"].sum())
    assert table["xpts"].null_count() == 0


def test_headers_alone_give_xg_but_no_chance_of_winning(league):
    table = gm.table(league.filter(body_part="head"))
    assert table["xg_for"].sum() == pytest.approx(league.shots.filter(body_part="head")["xg"].sum())
    assert table["xpts"].is_null().all()


def test_a_club_that_logs_only_its_own_shots_has_form_in_attack():
    sheet = pl.DataFrame(
        {
            "date": ["2030-01-05", "2030-01-05", "2030-01-12", "2030-01-19"],
            "opponent": ["Blues", "Blues", "Greens", "Whites"],
            "team": "Reds",
            "x": [90, 95, 88, 99],
            "y": 30,
            "goal": [0, 1, 0, 1],
            "xG": [0.1, 0.3, 0.2, 0.6],
        }
    )
    form = gm.form(gm.score(gm.read(sheet, pitch="metres"), model="provider"), window=2)
    assert form["rolling_xg_for"].to_list() == pytest.approx([0.4, 0.3, 0.4])
    assert form.select("xg_against", "points", "xpts").null_count().row(0) == (3, 3, 3)


def test_a_providers_shots_without_own_goals_give_no_result(league):
    unlisted = pl.lit(None, league.matches.schema["own_goals"])
    results = gm.matches(shots_only := without_scores(league, own_goals=unlisted))
    assert results["home_score"].is_null().all()
    assert results["home_goals"].sum() + results["away_goals"].sum() == league.shots["is_goal"].sum()
    table = gm.table(shots_only)
    assert table.select("position", "points", "won").null_count().row(0) == (10, 10, 10)
    assert table["xpts"].is_sorted(descending=True)


def test_spain_did_not_draw_with_italy_at_euro_2024(real_data):
    results = gm.matches(gm.score(real_data / "saved-files/statsbombpy_shots.csv", model="provider"))
    match = results.filter(pl.col("home", "away").is_in(["Spain", "Italy"]).pipe(pl.all_horizontal))
    assert match.select("home_score", "home_goals", "away_goals").row(0) == (None, 0, 0)


@pytest.mark.parametrize(
    "marked",
    [
        {"shot_type": ["Penalty", "Open Play"]},
        {"shot_type": ["pen", "Kullerball"]},
        {"situation": ["Penalty", "OpenPlay"]},
        {"is_penalty": [True, False]},
        {"penalty": [1, 0]},
    ],
)
def test_a_frames_penalties_are_left_out_however_it_marks_them(marked):
    shots = pl.DataFrame({"player": "P", "xg": [0.75, 0.1], "is_goal": [True, False]} | marked)
    assert gm.finishing(shots, penalties=False).select("shots", "xg").row(0) == (1, 0.1)


def test_rows_that_score_gave_no_xg_are_not_shots():
    rows = {"player": "P", "x": [95, 3], "y": 30, "outcome": ["Goal", "Own goal"]}
    scored = gm.score(pl.DataFrame(rows), pitch="metres").with_columns(is_goal=True)
    assert gm.finishing(scored).select("shots", "goals").row(0) == (1, 1)


def test_the_order_of_rows_changes_no_digit_of_a_sum(league):
    sums = ["name", "xg", "npxg", "xg_assisted", "minutes"]
    shuffled = replace(league, shots=league.shots.sample(fraction=1, shuffle=True, seed=0))
    assert gm.finishing(shuffled)[sums].sort("name").equals(gm.finishing(league)[sums].sort("name"))


@pytest.mark.parametrize(("missing", "known"), [("home", "away"), ("away", "home")])
def test_a_side_that_is_not_even_named_did_not_have_no_shots(league, missing, known):
    first, team = pl.col("match_id") == "1", league.matches.filter(match_id="1")[missing].item()
    unnamed = pl.when(~first).then(pl.col(missing, f"{missing}_id"))
    matches = league.matches.with_columns(unnamed, whole=pl.lit(None, pl.Boolean))
    row = gm.matches(replace(league, matches=matches, shots=league.shots.remove(first, team=team))).filter(
        first
    )
    assert row.select(f"{missing}_xg", "p_draw").row(0) == (None, None)
    assert row[f"{known}_xg"].item() > 0


def test_points_and_expected_points_are_for_the_same_matches_when_a_result_is_blank(league):
    first = pl.col("match_id") == "1"
    matches = league.matches.with_columns(
        pl.when(~first).then(pl.col("home_score", "away_score", "own_goals"))
    )
    table = gm.table(replace(league, matches=matches))
    assert (table["points"] - table["xpts"]).to_list() == pytest.approx(
        table["points_over_expected"].to_list()
    )
    assert (table["played"] - table["rated"]).sum() == 2
