"""What the verdicts say about simulated players whose true skill is known."""

import numpy as np
import polars as pl
import pytest

import goalmouth as gm


def simulated_players(seed, spread, players=500):
    """The finishing table, with the ratio of goals to xG that each player would really keep up."""
    rng = np.random.default_rng(seed)
    player = np.arange(players).repeat(1 + rng.exponential(80, players).astype(int))
    xg = rng.beta(0.6, 5, len(player))
    odds = xg / (1 - xg) * np.exp(rng.normal(0, spread, players))[player]
    shots = pl.DataFrame({"player": player.astype(str), "xg": xg, "chance": odds / (1 + odds)})
    shots = shots.with_columns(is_goal=pl.Series(rng.random(len(player))) < pl.col("chance"))
    truth = shots.group_by(name="player").agg(truth=pl.sum("chance") / pl.sum("xg"))
    return gm.finishing(shots).join(truth, on="name")


def test_luck_alone_seldom_looks_like_skill():
    tables = [simulated_players(seed, spread=0) for seed in range(40)]
    everyone = pl.concat(tables)
    for tail in ("p_at_least", "p_at_most"):
        assert 0.002 < (everyone[tail] <= 0.025).mean() <= 0.025
    assert sum((table["q_value"] <= 0.05).any() for table in tables) <= 2
    assert (everyone["finishing"] - 1).abs().mean() < 0.025


@pytest.mark.parametrize("spread", [0.15, 0.3, 0.5])
def test_ninety_percent_intervals_cover_planted_skill(spread):
    table = pl.concat(simulated_players(seed, spread) for seed in range(12))
    covered = table.select(pl.col("truth").is_between("finishing_low", "finishing_high").mean()).item()
    assert 0.85 <= covered <= 0.95
    error = table.select(((pl.col("finishing") - pl.col("truth")) ** 2).mean()).item()
    assert error < ((1 - table["truth"]) ** 2).mean()
    assert error < ((table["goals"] / table["xg"] - table["truth"]) ** 2).mean()


def test_two_goals_from_three_shots_rank_below_a_long_record():
    records = {"lucky": (2, 3), "proven": (60, 400), "plain": (30, 300), "poor": (22, 300)}
    rows = [(name, 0.1, shot < goals) for name, (goals, shots) in records.items() for shot in range(shots)]
    shots = pl.DataFrame(rows, ["player", "xg", "is_goal"], orient="row")
    assert gm.finishing(shots, sort="finishing")["name"].to_list() == ["proven", "lucky", "plain", "poor"]


@pytest.mark.parametrize(
    ("xg", "is_goal"), [(0.0, True), (0.0, False), (1.0, True), (1.0, False), (0.3, True)]
)
def test_one_shot_leaves_a_player_near_average_and_in_doubt(xg, is_goal):
    row = gm.finishing(pl.DataFrame({"player": ["P"], "xg": [xg], "is_goal": [is_goal]})).row(0, named=True)
    assert 0 <= row["finishing_low"] < row["finishing_high"] < 3
    assert row["finishing"] < 1.3
