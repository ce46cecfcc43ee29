from dataclasses import replace
from typing import get_args

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import goalmouth as gm
from goalmouth.analysis.finishing import SortColumn
from goalmouth.data.assembly import assemble


@pytest.fixture
def transfer():
    """Player 1 moves club between seasons, and player 2 has the same name."""
    shots = pl.DataFrame(
        [
            ("m1", "S1", "Red", "1", "Same Name", "2", "head", "open_play", True, 0.2),
            ("m1", "S1", "Red", "2", "Same Name", "1", "left_foot", "open_play", False, 0.3),
            ("m1", "S1", "Red", "1", "Same Name", None, "left_foot", "penalty", True, 0.75),
            ("m2", "S2", "Blue", "1", "Same Name", None, "left_foot", "open_play", False, 0.05),
            ("m2", "S2", "Blue", "3", "Third", "1", "head", "open_play", False, 0.4),
        ],
        [
            *("match_id", "season", "team", "player_id", "player", "assist_player_id"),
            *("body_part", "shot_type", "is_goal", "provider_xg"),
        ],
        orient="row",
    )
    played = pl.DataFrame(
        [("m1", "Red", "1", 90), ("m1", "Red", "2", 30), ("m2", "Blue", "1", 45)],
        ["match_id", "team", "player_id", "minutes"],
        orient="row",
    ).with_columns(player=pl.lit("Same Name"))
    simulated = pl.lit("simulated").alias("provider")
    data = assemble(shots.with_columns(simulated), None, played.with_columns(simulated))
    return replace(data, shots=data.shots.with_columns(xg="provider_xg"))


def figures(table, key, *columns):
    return table.filter(id=key).select(columns).row(0)


def test_namesakes_stay_apart_and_a_transferred_player_stays_one(transfer):
    table = gm.finishing(transfer)
    assert table.height == 3
    assert figures(table, "1", "team", "shots", "goals", "np_goals") == ("Red / Blue", 3, 2, 1)
    assert figures(table, "1", "xg", "npxg", "xg_assisted", "minutes", "xg_per_90") == pytest.approx(
        (1.0, 0.25, 0.7, 135, 2 / 3)
    )
    assert figures(table, "3", "minutes", "xg_per_90", "xg_assisted") == (None, None, 0)
    with pytest.raises(gm.GoalmouthError, match=r"Same Name \(id 1\), Same Name \(id 2\)"):
        gm.ranked_shots(transfer, "same name")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"player": 1}, [(135, 0.7)]),
        ({"penalties": False}, [(135, 0.7)]),
        ({"team": "Blue"}, [(45, 0.4)]),
        ({"body_part": "head"}, [(135, None)]),
        ({"split": "season"}, [(90, 0.3), (45, 0.4)]),
        ({"split": "team"}, [(90, 0.3), (45, 0.4)]),
        ({"split": "body_part"}, [(135, None), (135, None)]),
        ({"split": "is_goal"}, [(None, None), (None, None)]),
    ],
)
def test_minutes_and_assists_follow_filters_and_splits(transfer, options, expected):
    assert (
        gm.finishing(transfer, **options).filter(id="1").select("minutes", "xg_assisted").rows() == expected
    )


def test_assists_are_unknown_once_team_mates_shots_are_gone(transfer):
    assert figures(gm.finishing(transfer.filter(player=1)), "1", "minutes", "xg_assisted") == (135, None)


def test_assists_are_unknown_when_the_passer_could_be_either_namesake(transfer):
    by_name = pl.col("assist_player_id").replace("1", "name:Same Name")
    table = gm.finishing(replace(transfer, shots=transfer.shots.with_columns(by_name)))
    assert table.sort("id")["xg_assisted"].to_list() == [None, None, 0]


def test_shots_without_a_player_keep_a_row(transfer):
    hidden = pl.when(pl.col("player_id") != "3").then(pl.col("player", "player_id"))
    table = gm.finishing(replace(transfer, shots=transfer.shots.with_columns(hidden)))
    assert table.filter(name="(unknown)").select("shots", "xg", "xg_assisted").rows() == [(1, 0.4, None)]


@pytest.mark.parametrize(("column", "least"), [("goals", 5), ("shots", 30), ("minutes", 1500)])
def test_cuts_hide_rows_and_change_no_figure(league, column, least):
    everyone, cut = gm.finishing(league), gm.finishing(league, **{f"min_{column}": least})
    assert cut.height < everyone.height
    assert_frame_equal(cut, everyone.filter(pl.col(column) >= least))


def test_the_correction_matches_scipy():
    table = gm.finishing(gm.demo(rounds=20).shots.with_columns(xg="provider_xg"))
    two_sided = table.select(
        (2 * pl.min_horizontal("league_p_at_least", "league_p_at_most")).clip(0, 1)
    ).to_series()
    assert table["q_value"].to_numpy() == pytest.approx(stats.false_discovery_control(two_sided))
    assert "Player A9" in table.filter(pl.col("q_value") < 0.05)["name"]


def test_a_defence_is_judged_on_the_shots_it_faced(league):
    faced = league.shots.filter(opponent="Team B")
    (row,) = gm.finishing(league, "opponent", team="Team B").select("name", "shots", "goals").rows()
    assert row == ("Team B", faced.height, faced["is_goal"].sum())
    keepers = gm.finishing(league, "keeper", team="Team B")
    assert keepers["team"].unique().to_list() == ["Team B"]
    assert keepers["minutes"].sum() == pytest.approx(
        league.appearances.filter("in_goal", team="Team B")["minutes"].sum()
    )
    assert gm.finishing(league, "opponent")["goe"].is_sorted()


def test_goals_prevented_count_only_shots_with_a_post_shot_xg():
    shots = pl.DataFrame(
        {
            "keeper": ["K1", "K1", "K1", "K1", "K2"],
            "xg": [0.1] * 5,
            "post_shot_xg": [0.9, 0.5, None, None, None],
            "is_goal": [False, True, True, False, True],
        }
    )
    table = gm.finishing(shots, "keeper").select(
        "goals", "on_target", "conceded", "goals_prevented", "p_prevented"
    )
    assert table.row(0) == pytest.approx((2, 2, 1, 0.4, 0.55))
    assert table.row(1) == (1, None, None, None, None)


def test_a_pandas_frame_with_its_own_labels_is_enough():
    shots = pd.DataFrame(
        {
            "coach": ["X", "X", "Y"],
            "body_part": ["Kopf", None, "Fuß"],
            "xg": [0.5, 0.5, 0.1],
            "is_goal": [1, 1, 0],
        }
    )
    assert gm.finishing(shots, "coach").select("name", "goals", "goe", "p_at_least").rows() == [
        ("X", 2, 1.0, 0.25),
        ("Y", 0, -0.1, 1.0),
    ]


def test_a_full_shot_table_gives_the_same_verdicts_from_pandas(league):
    shared = ["name", "shots", "goals", "xg", "npxg", "xg_assisted", "finishing"]
    assert_frame_equal(gm.finishing(league.shots.to_pandas())[shared], gm.finishing(league)[shared])


def test_every_figure_is_a_choice_of_sort(league):
    columns = {*gm.finishing(league).columns, *gm.finishing(league, "keeper").columns}
    assert columns - {"name", "team", "id", "provider"} == set(get_args(SortColumn))


def test_long_shots_scored_and_sitters_missed_rank_first():
    shots = pl.DataFrame({"xg": [0.6, 0.02, 0.9, 0.05], "is_goal": [True, True, False, False]})
    assert gm.ranked_shots(shots)["probability"].to_list() == pytest.approx([0.02, 0.1, 0.6, 0.95])
    assert gm.ranked_shots(shots, goals_only=True)["xg"].to_list() == [0.02, 0.6]


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"xg": [0.1, 10.0]}, {}, "Shot 2 of 2 has xG 10"),
        ({"xg": [float("nan"), None]}, {}, "Shot 1 of 2 has no xG, and 1 more"),
        ({"is_goal": [None, None]}, {}, "no outcomes"),
        ({"is_goal": ["Goal", "Perhaps"]}, {}, "Perhaps"),
        ({"player": [None, None]}, {}, "do not name their player"),
        ({}, {"by": "keeper"}, "do not name their keeper"),
        ({}, {"split": "boots"}, "Cannot group shots by 'boots'"),
        ({}, {"sort": "luck"}, "sort cannot be 'luck'"),
        ({}, {"sort": "goals_prevented"}, "Cannot sort by 'goals_prevented'"),
        ({}, {"level": 90}, "between 0 and 1"),
        ({}, {"min_minutes": 90}, "minutes, which are not known"),
        ({}, {"min_goals": 9}, "Nobody has at least 9 goals"),
    ],
)
def test_bad_input_names_its_cause(changes, options, message):
    shots = pl.DataFrame({"player": ["P", "Q"], "xg": [0.1, 0.2], "is_goal": [True, False]} | changes)
    with pytest.raises(gm.GoalmouthError, match=message):
        gm.finishing(shots, **options)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Alexandra Popp", (16, 6, 3.342013, 0.020102, 0.996235)),
        ("Bethany Mead", (15, 6, 2.896323, 0.053064, 0.987201)),
        ("Francesca Kirby", (5, 2, 1.786544, 0.016270, 0.999337)),
        ("Wendie Renard", (17, 0, -2.387692, 1, 0.015009)),
    ],
)
def test_euro_2022_finishers(euro, name, expected):
    table = gm.finishing(gm.score(euro, model="provider"), player=name)
    assert table.select("shots", "goals", "goe", "p_at_least", "p_at_most").row(0) == pytest.approx(
        expected, abs=1e-6
    )


def test_the_best_and_worst_of_euro_2022_match_the_stat_479_lecture(euro):
    table = gm.finishing(gm.score(euro, model="provider"), body_part=["foot", "head"])
    ends = pl.concat([table.head(5), table.tail(5)])
    assert [name.split()[-1] for name in ends["name"]] == [
        *("Popp", "Mead", "Russo", "Kirby", "Magull", "Hegerberg", "Nadim", "Hemp", "Blackstenius", "Renard")
    ]
    assert ends["goe"].to_list() == pytest.approx(
        [3.34, 2.90, 1.79, 1.79, 1.70, -0.829, -0.886, -1.26, -2.15, -2.39], abs=0.005
    )
    assert ends["shots"].to_list() == [16, 15, 12, 5, 14, 8, 6, 11, 17, 17]


def test_meads_goal_against_sweden_was_less_likely_than_those_against_austria_and_norway(euro):
    goals = gm.ranked_shots(gm.score(euro, model="provider"), "mead", goals_only=True)
    three = goals.filter(pl.col("minute").is_in([15, 37]) | pl.col("opponent").str.contains("Sweden"))
    assert three["probability"].to_list() == pytest.approx([0.091, 0.361, 0.444], abs=0.0005)
