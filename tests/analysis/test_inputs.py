"""Analyses take whatever `gm.read` takes, and score it only if it has no xG."""

from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.analysis import inputs

FIGURES = ["name", "shots", "goals", "xg"]


@pytest.fixture(scope="module")
def unscored():
    return gm.demo(teams=3)


def test_unscored_shots_get_the_default_models_xg(unscored, tmp_path):
    gm.write(unscored, tmp_path / "shots.parquet")
    expected = gm.finishing(gm.score(unscored))[FIGURES]
    for source in (unscored, tmp_path / "shots.parquet", [str(tmp_path / "shots.parquet")]):
        assert_frame_equal(gm.finishing(source)[FIGURES], expected)


def test_a_scored_file_keeps_its_xg(unscored, tmp_path):
    gm.write(gm.score(unscored, model="provider"), tmp_path / "shots.parquet")
    total = gm.finishing(tmp_path / "shots.parquet")["xg"].sum()
    assert total == pytest.approx(unscored.shots["provider_xg"].sum())


@pytest.mark.parametrize("convert", ["clone", "lazy", "to_pandas", "to_arrow"])
def test_a_frame_of_any_library_keeps_its_own_xg(convert):
    shots = pl.DataFrame({"player": "P", "xg": [0.25, 0.5], "is_goal": [True, False]})
    assert gm.finishing(getattr(shots, convert)())[FIGURES].rows() == [("P", 2, 1, 0.75)]


@pytest.mark.parametrize("convert", ["clone", "to_pandas"])
def test_a_frame_in_understats_layout_is_read_and_keeps_its_own_xg(convert, caplog):
    shots = pl.DataFrame(
        {
            "player": "P",
            "X": [0.9, 0.02, 0.95],
            "Y": [0.4, 0.5, 0.5],
            "shotType": "Head",
            "lastAction": "Pass",
            "situation": "OpenPlay",
            "result": ["Goal", "OwnGoal", "SavedShot"],
            "xg": [0.25, None, 0.5],
        }
    )
    assert gm.finishing(getattr(shots, convert)())[FIGURES].rows() == [("P", 2, 1, 0.75)]
    assert "1 own goal" in caplog.text


def test_a_league_that_is_scored_late_is_kept_however_often_it_is_asked_for(unscored):
    once = inputs.with_league(gm.score(unscored.filter(team="Team A")))
    nudged = replace(once, shots=once.shots.with_columns(pl.col("xg") + 1e-9))
    assert len(inputs.with_league(nudged).league) == len(unscored)


def test_a_scored_frame_keeps_its_official_score_and_own_goals():
    shots = pl.DataFrame({"team": ["Ash", "Elm", "Elm"], "is_goal": True, "own_goal": [False, False, True]})
    shots = shots.with_columns(match_id=1, home=pl.lit("Elm"), away=pl.lit("Ash"), home_score=2, away_score=1)
    frame = gm.score(shots.with_columns(x=pl.Series([90, 85, 97]), y=50), pitch="opta")
    assert gm.matches(frame).select("home", "home_score", "away_score").rows() == [("Elm", 2, 1)]
    assert gm.finishing(frame, by="team")["goals"].sum() == 2


def test_a_few_shots_that_are_not_in_metres_are_not_drawn_as_metres(caplog):
    shots = pl.DataFrame({"x": [92, 81, 88, 95, 75, 90], "y": [55, 40, 50, 48, 30, 66], "is_goal": False})
    with pytest.raises(gm.GoalmouthError, match="no x and y"):
        gm.plot.shot_map(gm.score(shots, pitch="opta"))
    assert "gm.read(frame, pitch=" in caplog.text


def test_one_players_shots_get_no_q_value_under_the_teams_name(unscored):
    assert gm.finishing(unscored, by="team", player="Player A9")["q_value"].to_list() == [None]


def test_a_known_league_with_clubs_absent_and_a_single_tie_give_no_positions(unscored):
    named = unscored.matches.with_columns(competition=pl.lit("Premier League"))
    assert gm.table(unscored)["position"].to_list() == [1, 2, 3]
    assert gm.table(replace(unscored, matches=named))["position"].count() == 0
    assert gm.table(unscored.filter(match=unscored.matches["match_id"][0]))["position"].count() == 0


def test_a_frame_whose_pitch_is_found_says_that_its_flanks_may_be_mirrored(unscored, caplog):
    shots = unscored.shots.select("is_goal", x=pl.col("x") / 105, y=pl.col("y") / 68, xg="provider_xg")
    assert inputs.scored(shots).shots["flank_unknown"].all()
    assert "cannot tell left from right" in caplog.text


def test_a_frames_other_columns_do_no_harm_and_keep_their_labels():
    shots = pl.DataFrame({"xg": [0.25, 0.5], "is_goal": [True, False], "result": ["W", "L"]})
    shots = shots.with_columns(situation=pl.Series(["Drill", "Game"]), position=pl.lit("Libero"))
    table = gm.finishing(shots, by="position", split="situation")
    assert table.select("name", "situation", "goals").rows() == [
        ("Libero", "Drill", 1),
        ("Libero", "Game", 0),
    ]


def test_some_columns_of_a_datasets_shots_keep_their_provider(league):
    frame = league.shots.select("provider", "player_id", "player", "xg", "is_goal")
    assert_frame_equal(gm.finishing(frame)[*FIGURES, "provider"], gm.finishing(league)[*FIGURES, "provider"])


def test_shots_that_were_edited_after_a_filter_have_no_league(league):
    some = league.filter(team="Team A")
    assert inputs.with_league(some).unfiltered is not None
    assert (
        inputs.with_league(replace(some, shots=some.shots.with_columns(pl.col("xg") / 2))).unfiltered is None
    )
