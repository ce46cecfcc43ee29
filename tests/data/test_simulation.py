import polars as pl
import pytest
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.data.simulation import GOOD_FINISHERS


@pytest.fixture(scope="module")
def league():
    return gm.demo(teams=20, rounds=4)


def test_the_seed_decides_everything():
    first, again, other = (gm.demo(seed, teams=4) for seed in (1, 1, 2))
    assert_frame_equal(first.shots, again.shots)
    assert_frame_equal(first.matches, again.matches)
    assert first.shots["x"][0] != other.shots["x"][0]
    assert "simulated" in first.notices[0]


@pytest.mark.parametrize("teams", [2, 5, 6])
def test_each_team_hosts_every_other_once_and_never_plays_twice_in_a_day(teams):
    matches = gm.demo(teams=teams).matches
    assert matches.height == matches.n_unique(["home", "away"]) == teams * (teams - 1)
    days = pl.concat(matches.select("date", team=end) for end in ("home", "away"))
    assert not days.is_duplicated().any()


def test_goals_and_own_goals_add_up_to_the_scores(league):
    assert league.matches["own_goals"].list.len().sum() > 0
    assert league.mismatches().is_empty()


def test_average_players_score_their_xg_and_the_planted_ones_beat_it(league):
    xg = pl.col("provider_xg")
    z = (pl.sum("is_goal") - xg.sum()) / (xg * (1 - xg)).sum().sqrt()
    surprise = dict(league.shots.group_by(pl.col("player").is_in(GOOD_FINISHERS)).agg(z).rows())
    assert abs(surprise[False]) < 3 < surprise[True]
    assert league.shots["provider_xg"].mean() == pytest.approx(0.1, abs=0.015)


def test_a_move_ends_with_its_goal(league):
    follows_goal = pl.col("is_goal").shift().over("match_id", "team_id", "move")
    rebounds = league.shots.with_columns(follows_goal=follows_goal).filter("rebound")
    assert rebounds["follows_goal"].unique().to_list() == [False]


def test_each_side_has_eleven_players_and_one_keeper_throughout(league):
    sides = league.appearances.group_by("match_id", "team_id").agg(
        players=pl.sum("minutes") / pl.col("minutes").filter("in_goal").sum()
    )
    assert sides["players"].to_numpy() == pytest.approx(11)
    for role in ("player_id", "keeper_id", "assist_player_id"):
        named = league.shots.select("match_id", player_id=role).drop_nulls()
        assert named.join(league.appearances, on=named.columns, how="anti").is_empty()


def test_goals_cross_the_line_between_the_posts_and_under_the_bar(league):
    goals = league.shots.filter("is_goal")
    assert (goals["end_x"] == 105).all()
    assert (goals["end_y"] - 34).abs().max() < 3.66
    assert goals["end_z"].max() < 2.44


@pytest.mark.parametrize("options", [{"teams": 1}, {"teams": 27}, {"rounds": 0}, {"seed": -1}])
def test_an_impossible_league_is_refused(options):
    with pytest.raises(gm.GoalmouthError, match="2 to 26 teams"):
        gm.demo(**options)
