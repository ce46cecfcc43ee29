"""Charts put things where football does."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_hex

import goalmouth as gm
from goalmouth.analysis import inputs
from goalmouth.data.notices import notice
from goalmouth.plots import scope, wording


def shots(**columns):
    return pl.DataFrame({"xg": 0.3, "is_goal": True} | columns)


def marks(ax):
    """Where each point is, as shares of the way across and up the axes."""
    points = np.concatenate([each.get_offsets() for each in ax.collections if hasattr(each, "get_sizes")])
    return ax.transAxes.inverted().transform(ax.transData.transform(points))


def test_a_shot_from_the_attackers_left_is_on_the_left_and_below_the_goal():
    ((across, up),) = marks(gm.plot.shot_map(shots(x=[90.0], y=[55.0])))
    assert 0 < across < 0.25
    assert 0 < up < 0.6


def test_shots_from_the_touchline_and_the_other_half_stay_in_the_picture():
    found = marks(gm.plot.shot_map(shots(x=[104.0, 12.0, 71.0], y=[0.5, 30.0, 67.0])))
    assert len(found) == 3
    assert ((found > 0) & (found < 1)).all()


def test_three_times_the_xg_has_three_times_the_area():
    ax = gm.plot.shot_map(shots(x=[90.0, 95.0], y=[30.0, 34.0], xg=[0.2, 0.6]))
    big, small = max((each.get_sizes() for each in ax.collections), key=len)
    assert big / small == pytest.approx(3)


def test_a_shot_into_the_top_corner_on_the_shooters_left_is_drawn_there():
    shot = shots(x=[94.0], y=[34.0], end_x=105.0, end_y=37.3, end_z=2.2, outcome="goal")
    ((across, up),) = marks(gm.plot.goal_mouth(shot))
    assert across < 0.15
    assert up > 0.75


def test_the_match_map_turns_the_pitch_round_rather_than_reflecting_it():
    both = shots(match_id="1", team=["Home", "Away"], x=95.0, y=60.0)
    (home_x, home_y), (away_x, away_y) = marks(gm.plot.match_map(both))
    # Facing the left-hand goal, a player's left is the bottom of the picture.
    assert home_x < 0.5 < away_x
    assert home_y < 0.2 < 0.7 < away_y


@pytest.mark.parametrize(
    ("goals", "tail", "said"), [(3, [3, 4], "3 or more is 31%"), (1, [0, 1], "1 or fewer is 31%")]
)
def test_the_marked_tail_of_four_coin_tosses_is_five_sixteenths(goals, tail, said):
    ax = gm.plot.goal_distribution(shots(xg=0.5, is_goal=[toss < goals for toss in range(4)]))
    marked = ax.containers[1]
    assert [bar.get_center()[0] for bar in marked] == pytest.approx(tail)
    assert sum(bar.get_height() for bar in marked) == pytest.approx(5 / 16)
    assert said in ax.get_label()


def test_the_scoreline_grid_has_home_goals_up_and_away_goals_across():
    match = shots(
        match_id="1", team=["Home", "Home", "Away"], xg=[1.0, 1.0, 0.0], is_goal=[True, True, False]
    )
    ax = gm.plot.scorelines(match)
    assert [text.get_position() for text in ax.texts if text.get_text() == "100%"] == [(0.5, 2.5)]
    assert "Home" in ax.get_ylabel()


def test_the_freeze_frame_draws_every_player_and_both_values(season):
    shot = season.shots.drop_nulls("freeze_frame").row(7, named=True)
    ax = gm.plot.freeze_frame(season, shot["shot_id"])
    drawn = sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() != "None")
    assert drawn == len(shot["freeze_frame"]) + 1
    assert f"{shot['xg']:.2f} xG, and the simulation {shot['provider_xg']:.2f}" in ax.get_label()


@pytest.mark.parametrize(
    ("filters", "title", "phrases"),
    [
        ({}, "Simulated League Demo", []),
        ({"shot_type": "free_kick"}, "Simulated League Demo", ["Direct free kicks only"]),
        ({"body_part": "head"}, "Simulated League Demo", ["Headers only"]),
        ({"penalties": False}, "Simulated League Demo", ["No penalties"]),
        ({"team": "team a", "side": "against"}, "Shots against Team A", ["Shots against Team A"]),
        ({"team": "team a", "side": "both"}, "Matches of Team A", ["Matches of Team A"]),
        ({"player": "C1", "side": "against"}, "Shots faced by Player C1", ["Shots faced by Player C1"]),
    ],
)
def test_titles_state_the_filters_that_were_applied_and_no_others(season, filters, title, phrases):
    data = season.filter(**filters)
    assert (scope.subject(data), scope.filter_phrases(data)) == (title, phrases)


def test_shots_that_happen_to_hold_no_penalty_do_not_claim_a_filter():
    assert "penalt" not in scope.source_line(inputs.scored(shots(xg=[0.1], shot_type="open_play")))


def test_some_matches_do_not_read_as_the_whole_season(season):
    home, away = season.matches.filter(match_id="1").select("home", "away").row(0)
    assert f"Demo, {home} v {away}." in scope.source_line(season.filter(match=1, body_part="foot"))
    assert "Demo, 2 matches." in scope.source_line(season.filter(match=[1, 2]))


def test_a_keepers_zones_carry_the_keepers_name(season):
    assert (
        gm.plot.zones_conceded(season.filter(player="C1", side="against"))
        .get_label()
        .startswith("Player C1:")
    )


def test_every_penalty_of_a_match_can_be_seen_and_told_from_other_shots():
    kinds = ["open_play", "penalty", "penalty", "open_play"]
    ax = gm.plot.match_map(shots(match_id="1", team=list("HAAA"), shot_type=kinds, x=94.0, y=34.0))
    diamonds = ax.collections[-1].get_offsets()
    assert len(diamonds) == 2
    assert abs(diamonds[0, 1] - diamonds[1, 1]) >= 4
    assert "Penalty" in [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_shirt_number_is_not_run_into_the_minute():
    ax = gm.plot.timeline(shots(match_id="1", team=["H", "A"], player=["9", "10"], minute=[41, 60]))
    assert "No. 9, 41'" in [text.get_text() for text in ax.texts]


def test_the_funnel_counts_what_chance_would_put_outside_exactly():
    # Of ten coin tosses, 0, 1, 9 or 10 heads have a tail under 2.5%: 22 ways in 1,024, for each of 100.
    tosses = shots(player=np.arange(1000) // 10, xg=0.5, is_goal=np.arange(1000) % 2 == 0)
    assert "0 of 100 players" in (said := gm.plot.funnel(tosses).get_label())
    assert "would put 2.1 there" in said


@pytest.mark.parametrize(("chance", "text"), [(0, "0%"), (1e-9, "<0.1%"), (0.053, "5.3%"), (0.9999, ">99%")])
def test_a_chance_is_never_rounded_to_impossible_or_certain(chance, text):
    assert wording.percent(chance) == text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shot_map", "no x and y"),
        ("freeze_frame", "freeze frame"),
        ("goal_mouth", "where it ended"),
        ("timeline", "do not name their match"),
        ("against_provider", "two xG values"),
        ("calibration", "150 or more"),
    ],
)
def test_a_chart_says_what_the_data_lacks(name, cause):
    with pytest.raises(gm.GoalmouthError, match=cause):
        getattr(gm.plot, name)(shots(xg=[0.1, 0.2]))


@pytest.mark.parametrize("name", ["shot_map", "zones", "goal_mouth", "freeze_frame"])
def test_a_picture_of_the_pitch_says_when_left_and_right_are_not_known(season, name):
    ax = getattr(gm.plot, name)(season.noting(notice("flanks_unknown", system="opta")))
    [source] = (text.get_text() for text in ax.texts if text.get_gid() == "source")
    assert "cannot tell left from right" in " ".join(source.split())


def test_the_ranking_labels_the_xg_that_its_colours_go_by(season):
    halved = replace(season, shots=season.shots.with_columns(pl.col("xg") / 2))
    ax = gm.plot.ranking(halved)
    tallies = [found for text in ax.texts if (found := re.fullmatch(r"(\d+) from (.*) xG", text.get_text()))]
    above = [to_hex(bar.get_facecolor()) == "#d55e00" for bar in ax.containers[0]]
    assert set(above) == {True, False}
    assert [int(found[1]) > float(found[2]) for found in tallies] == above


def test_rows_set_aside_are_added_up_over_sources(season):
    data = season.noting(
        notice("no_position", 2, "a.csv") + notice("no_position", 3, "b.csv") + notice("own_goal")
    )
    assert "Set aside from the source: 5 rows with no position. Data" in scope.source_line(data)


def written(ax):
    return [text.get_text() for text in ax.texts]


def test_the_cards_bar_has_the_chances_of_two_coin_tosses_against_none():
    match = shots(match_id="1", team=list("HHA"), xg=[0.5, 0.5, 0.0], minute=[5, 50, 70], is_goal=False)
    ax = gm.plot.match_card(match)
    (bar,) = (each for each in ax.child_axes if each.get_gid() == "chances")
    assert [part.get_width() for part in bar.patches] == pytest.approx([0.75, 0.25, 0])
    assert {"H 75%", "Draw 25%", "A 0%"} <= set(written(ax))


def test_a_card_gives_no_score_or_map_that_the_source_does_not_have():
    ax = gm.plot.match_card(shots(match_id="1", team=list("HHA"), minute=[5, 50, 70]))
    assert {"v", "Goals from shots: 2\N{EN DASH}1"} <= set(written(ax))
    assert "no shot map" in ax.get_label()
    assert "Own goals are not in the data" in ax.get_label()
    with pytest.raises(gm.GoalmouthError, match="positions or their minutes"):
        gm.plot.match_card(shots(match_id="1", team=list("HHA")))


@pytest.mark.parametrize(
    ("home", "away", "said"),
    [
        ("1111", "1001", "4\N{EN DASH}2 on penalties"),
        ("000", "111", "0\N{EN DASH}3 on penalties"),
        ("111", "111", "Went to penalties"),
        ("11111", "1", "Went to penalties"),
    ],
)
def test_a_card_gives_the_score_of_a_shoot_out_only_if_it_has_it_whole(season, home, away, said):
    match = season.filter(match=1)
    teams = [match.matches["home_id"][0]] * len(home) + [match.matches["away_id"][0]] * len(away)
    kicks = match.shots.head(len(teams)).with_columns(
        team_id=pl.Series(teams), is_goal=pl.Series([kick == "1" for kick in home + away])
    )
    assert said in written(gm.plot.match_card(replace(match, shoot_outs=kicks)))
