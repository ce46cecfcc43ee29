"""The charts of scouting and of possession value show the figures of their tables."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from matplotlib.text import Text

import goalmouth as gm
from goalmouth.analysis import threat
from goalmouth.analysis.timeline import Period
from goalmouth.analysis.value import with_values


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_key_passes_are_the_players_own_and_end_where_the_pass_did(season):
    made = season.shots.filter(assist_player="Player A9")
    ax = gm.plot.key_passes(season, "Player A9")
    ends = np.concatenate([each.get_offsets() for each in ax.collections if hasattr(each, "get_sizes")])
    assert sorted(map(tuple, ends)) == sorted(made.select("assist_end_y", "assist_end_x").rows())


def test_only_a_marked_row_is_bold_and_the_bars_are_the_tables_rates(season):
    planted = (pl.col("team") == "Team B") & (pl.col("set_piece_phase") == "corner")
    data = replace(season, shots=season.shots.with_columns(xg=pl.when(planted).then(0.9).otherwise(0.05)))
    table, ax = gm.chances(data, team="Team B"), gm.plot.chances_by(data, "Team B")
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(table["xg_per_90"].to_list())
    [rate] = table.filter(mark="more")["xg_per_90"]
    assert [text.get_text() for text in ax.texts if text.get_weight() == "bold"] == [f"{rate:.2f} ▲ more"]


def test_slices_are_percentiles_and_an_unsupported_figure_is_named_not_drawn(season):
    data = replace(season, actions=season.actions.clear())
    row, ax = gm.players(data, player="Player A9").row(0, named=True), gm.plot.percentiles(data, "Player A9")
    drawn = ("np_goals", "npxg", "shots", "key_passes", "xg_assisted", "assists")
    slices = [bar.get_height() for bar in ax.child_axes[0].containers[0]]
    assert slices == [row[f"{name}_percentile"] for name in drawn]
    assert "The source cannot support: xGBuildup, xGChain" in ax.get_label()


def test_percentiles_without_minutes_are_refused_with_the_reason(season):
    with pytest.raises(gm.GoalmouthError, match="--minutes FILE"):
        gm.plot.percentiles(replace(season, appearances=season.appearances.clear()), "Player A9")


def test_two_players_keep_the_order_that_they_were_given_in(season):
    for pair in (["Player A9", "Player B9"], ["Player B9", "Player A9"]):
        first, second = (gm.players(season, player=name)["shots_per_90"][0] for name in pair)
        assert f"Shots\n{first:.2f} | {second:.2f}" in texts(gm.plot.compare_players(season, pair))


def test_a_players_form_has_a_mark_for_each_goal(season):
    ax = gm.plot.form(season, player="Player A9")
    [goals] = (line for line in ax.lines if line.get_marker() == "o")
    assert (
        len(set(map(tuple, goals.get_xydata()))) == season.shots.filter(player="Player A9")["is_goal"].sum()
    )


def test_momentum_is_above_the_line_for_the_home_side_and_stays_within_its_half():
    actions = pl.DataFrame(
        {"period": [1, 2], "minute": [46, 80], "team_id": ["h", "a"], "p_score": [0.9, 0.2]}
    )
    bars = threat.momentum(actions, "h", [Period(0, 45, 47, 0), Period(45, 90, 90, 47)])
    assert bars.sort("threat")["elapsed"].gather([0, -1]).to_list() == [82.5, 46.5]
    assert bars.filter(pl.col("elapsed") > 47)["threat"].max() <= 0
    # The great chance counts for no more than the cap, which the smoothing spreads out.
    assert bars.filter(pl.col("elapsed") > 47)["threat"].sum() == pytest.approx(-0.2, abs=0.001)
    assert bars["threat"].max() < 0.2


def test_a_place_has_the_mean_chance_after_the_ball_arrives_there(season):
    moved = gm.value(season, "action").filter(
        pl.col("type").is_in(["pass", "cross", "carry"]), result="success"
    )
    there = moved.filter(pl.col("end_x").is_between(84, 94.5), pl.col("end_y").is_between(40.8, 54.4))
    ax = gm.plot.value_map(season)
    [figure] = (text for text in ax.texts if np.allclose(text.get_position(), (89.25, 47.6)))
    assert float(figure.get_text()) == pytest.approx(100 * there["p_score"].mean(), abs=0.06)


def test_the_top_actions_hold_the_players_best_pass_and_no_shot(season):
    actions = gm.value(season, "action", player="Player A7")
    ax = gm.plot.top_actions(season, "Player A7")
    marks = [each for each in ax.collections if type(each).__name__ == "PathCollection"]
    starts = {frozenset(point) for each in marks for point in each.get_offsets().tolist()}
    assert frozenset(actions.sort("passing").select("x", "y").row(-1)) in starts
    assert sum(len(each.get_offsets()) for each in marks) == 15


def test_a_foul_won_is_not_called_a_carry_and_a_valued_dataset_keeps_its_credit(season):
    play = with_values(season)
    carry = pl.col("type") == "carry"
    fouls = play.actions.with_columns(
        type=pl.when(carry).then(pl.lit("foul")).otherwise("type").cast(play.actions["type"].dtype)
    )
    fouls = fouls.filter(pl.col("type") == "foul", pl.col("defending") == 0)
    ax = gm.plot.top_actions(replace(play, actions=fouls).filter(team="Team A"))
    said = " ".join(" ".join(each.get_text().split()) for each in ax.figure.findobj(Text))
    assert "Ball or foul won" in said
    assert "Carry" not in said
    assert "Value: Goalmouth, default model" in said
    assert "Shots by" not in said


def test_a_pair_is_in_the_themes_language_and_names(season):
    theme = gm.Theme(language="es", names={"Player A9": "Nueve"})
    rows = [
        each.get_text()
        for each in gm.plot.chances_by(season, "Team A", "pair", theme=theme).get_yticklabels()
    ]
    assert any(" ".join(row.split()).endswith(" a Nueve") for row in rows)
