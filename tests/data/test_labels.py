"""Labels, the filters that choose by them, and the time spent in each game state."""

import datetime
from dataclasses import replace

import polars as pl
import pytest

import goalmouth as gm
from goalmouth.data.game_state import minutes_in_states

SHEET = pl.DataFrame(
    [("Reds", 10, 0), ("Reds", 20, 1), ("Blues", 30, 0), ("Blues", 60, 1), ("Blues", 80, 1), ("Reds", 89, 0)],
    ["team", "minute", "is_goal"],
    orient="row",
).with_columns(match_id=1, home=pl.lit("Blues"), away=pl.lit("Reds"), x=90, y=30)


@pytest.fixture(scope="module")
def league():
    return gm.score(gm.demo(teams=6), model="provider")


def test_a_sheet_with_minutes_gives_the_game_state_even_after_a_filter():
    data = gm.read(SHEET, pitch="metres")
    states = ["level", "level", "behind", "behind", "level", "behind"]
    assert data.with_labels("game_state").shots["game_state"].to_list() == states
    assert data.filter(team="Reds", game_state="behind").shots["minute"].to_list() == [89]
    assert data.where(pl.col("venue") == "home").shots["team"].unique().to_list() == ["Blues"]
    spent = minutes_in_states(data.shots, data.matches.with_columns(minutes=90.0))
    reds = spent.filter(team_id=data.shots["team_id"][0]).select("game_state", "minutes")
    assert dict(reds.rows()) == {"level": 40, "ahead": 40, "behind": 10}


def test_goals_that_do_not_add_up_to_the_score_give_no_game_state():
    data = gm.read(SHEET.with_columns(home_score=3, away_score=1), pitch="metres")
    with pytest.raises(gm.GoalmouthError, match="does not give the game_state"):
        data.filter(game_state="level")


def test_the_state_from_timed_goals_is_that_from_the_events(euro):
    hidden = replace(euro, shots=euro.shots.with_columns(lead=pl.lit(None, pl.Int8)))
    assert (
        hidden.with_labels("game_state")
        .shots["game_state"]
        .equals(euro.with_labels("game_state").shots["game_state"])
    )


def test_high_y_is_the_attackers_left_and_a_mirrored_pitch_has_no_flanks(league):
    assert league.filter(flank="left").shots["assist_y"].min() > 45
    mirrored = replace(league, shots=league.shots.with_columns(flank_unknown=True))
    assert set(mirrored.with_labels("flank").shots["flank"].drop_nulls()) == {"unassisted"}


def test_stoppage_time_stays_in_its_half(league):
    late = league.with_labels("match_time").shots.filter(pl.col("minute") >= 45, period=1)
    assert set(late["match_time"]) == {"31-45"}


def test_dates_choose_the_league_whether_before_or_after_a_team(league):
    day = datetime.date(2030, 9, 1)
    late = league.filter(team="Team A").filter(since=day)
    assert len(late.league) == len(league.filter(since="2030-09-01"))
    assert len(late.league) + len(league.filter(until=day - datetime.timedelta(1))) == len(league)
    with pytest.raises(gm.GoalmouthError, match="year first"):
        league.filter(since="1/9/2030")


def test_minutes_follow_the_venue_and_are_unknown_for_a_game_state(league):
    split = gm.finishing(league, player="Player A9", split="venue")
    assert split["minutes"].sum() == pytest.approx(gm.finishing(league, player="Player A9")["minutes"].item())
    at_home = gm.finishing(league.filter(venue="home"), player="Player A9")
    assert at_home["minutes"].item() == split.filter(venue="home")["minutes"].item()
    assert not gm.finishing(league.filter(game_state="level"))["minutes"].count()


@pytest.mark.parametrize("chosen", [{"venue": "home"}, {"game_state": "ahead"}])
def test_a_table_refuses_a_filter_that_treats_the_two_sides_differently(league, chosen):
    with pytest.raises(gm.GoalmouthError, match="chances --by"):
        gm.table(league.filter(**chosen))
