import runpy
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.analysis.chances import marked
from goalmouth.analysis.key_passes import key_passes
from goalmouth.data.labels import LABELS


@pytest.mark.parametrize("by", [*LABELS, "body_part"])
def test_splits_add_up_to_their_totals(league, by):
    table = gm.chances(league, by)
    for side, role in (("for", "team"), ("against", "opponent")):
        found = table.filter(side=side).group_by("team").agg(pl.sum("shots", "goals", "xg", "share"))
        expected = league.shots.group_by(team=role).agg(
            shots=pl.len(), goals=pl.sum("is_goal"), xg=pl.sum("xg"), share=1.0
        )
        assert_frame_equal(found, expected, check_dtypes=False, check_row_order=False)


def test_minutes_in_each_state_add_up_to_the_time_played_and_ours_ahead_are_theirs_behind(league):
    table = gm.chances(league, "game_state", side="for")
    whole = gm.chances(league, side="for").group_by("team").agg(pl.first("minutes"))
    assert_frame_equal(table.group_by("team").agg(pl.sum("minutes")), whole, check_row_order=False)
    spent = dict(table.group_by("game_state").agg(pl.sum("minutes")).rows())
    assert spent["ahead"] == pytest.approx(spent["behind"])


def test_state_and_venue_are_those_of_the_rows_team(league):
    conceded = league.shots.filter(pl.col("lead") < 0, opponent="Team A").height
    options = {"team": "Team A", "side": "against"}
    assert gm.chances(league, "game_state", **options).filter(game_state="ahead")["shots"].item() == conceded
    assert gm.chances(league.filter(game_state="ahead"), **options)["shots"].sum() == conceded
    hosted = league.shots.join(league.matches.filter(home="Team A"), on="match_id", how="semi")
    assert (
        gm.chances(league.filter(venue="home"), **options)["shots"].sum()
        == hosted.filter(opponent="Team A").height
    )


def test_choosing_a_team_changes_no_figure(league):
    assert_frame_equal(gm.chances(league.filter(team="Team C")), gm.chances(league).filter(team="Team C"))


@pytest.fixture(scope="module")
def identical_teams():
    return runpy.run_path(Path(__file__).parents[2] / "benchmarks/scouting.py")["identical_teams"]


def test_identical_teams_are_marked_in_at_most_one_league_in_twenty(identical_teams):
    leagues = (identical_teams(seed, teams=8) for seed in range(40))
    flagged = [
        any(gm.chances(each, by)["mark"].count() for by in ("situation", "game_state")) for each in leagues
    ]
    assert sum(flagged) <= 2


def test_a_team_that_concedes_four_times_the_corners_is_marked_for_it(identical_teams):
    data = identical_teams(0)
    corners = data.filter(situation="corner").shots
    extra = corners.sample(3 * corners.height // 12, seed=0)
    faced = data.shots.filter(opponent="Team E").sample(extra.height, seed=0)
    extra = extra.with_columns(faced["match_id", "team_id", "team", "opponent_id", "opponent"])
    table = gm.chances(replace(data, shots=pl.concat([data.shots, extra])))
    assert table.drop_nulls("mark").select("team", "side", "situation", "mark").rows() == [
        ("Team E", "against", "corner", "more")
    ]


def test_one_clubs_matches_are_no_league(league, caplog):
    own = league.matches.filter((pl.col("home") == "Team A") | (pl.col("away") == "Team A"))
    table = gm.chances(league.only_matches(own), team="Team A")
    assert table.select("xg_per_90", "league_xg_per_90", "q_value").count().row(0) == (table.height, 0, 0)
    assert "no league average" in caplog.text


def test_what_a_source_cannot_support_is_left_out_with_its_reason(real_data, caplog):
    data = gm.read(real_data / "understat/shots_epl_18-19.csv")
    assert "counter" not in gm.chances(data)["situation"].cast(pl.String)
    assert "no shot from these situations, and may count them under others: counter." in caplog.text
    with pytest.raises(gm.GoalmouthError, match="needs the place of each key pass"):
        gm.chances(data, "flank")


def test_key_passes_are_the_passers(league):
    passes, shots = key_passes(league, player="Player A7"), league.shots.filter(assist_player="Player A7")
    assert (
        passes.select("x", "end_y", "shot_x", "xg").rows()
        == shots.select("assist_x", "assist_end_y", "x", "xg").rows()
    )


def test_shots_that_nobody_is_known_to_have_conceded_are_counted(league, caplog):
    table = gm.chances(league.shots.select("team", "x", "y", "xg", "is_goal", "body_part"), "body_part")
    assert table["side"].unique().to_list() == ["for"]
    assert f"conceded {len(league):,} shots with no opponent named" in caplog.text


def test_tables_that_are_marked_together_share_one_correction():
    def table(*p_values):
        return pl.DataFrame({"p_value": p_values, "held": 0.2, "fair": 0.1})

    strong, others = table(0.01, None), table(0.5, 0.9)
    assert marked([strong])[0]["mark"].to_list() == ["more", None]
    together, _ = marked([strong, others])
    assert together["q_value"].to_list() == [pytest.approx(0.01 * 3 * (1 + 1 / 2 + 1 / 3)), None]
    assert together["mark"].count() == 0
    assert marked([strong], families=2)[0]["q_value"][0] == pytest.approx(0.02)
