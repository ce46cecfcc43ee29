"""What holds for every possession-value model, on simulated and hand-written play."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.feature.states import States
from goalmouth.models.possession import labels
from goalmouth.models.possession.credit import PARTS
from goalmouth.models.possession.play import actions_with_xg

SHIPPED = ["default", "open", "xt"]


@pytest.fixture(scope="module")
def league():
    return gm.score(gm.demo(teams=4, actions=True))


@pytest.fixture(scope="module")
def actions(league):
    return actions_with_xg(league.filter(match=[1, 2]))


def play(*rows, **columns):
    """Actions from (seconds, team, type, result, x, y, end_x, end_y), after a kick-off."""
    names = ["time_seconds", "team_id", "type", "result", "x", "y", "end_x", "end_y", "xg"]
    listed = [(0, "A", "kick_off", "success", 52.5, 34, 45, 34), *rows]
    frame = pl.DataFrame([dict(zip(names, row, strict=False)) for row in listed], infer_schema_length=None)
    open_play = pl.when(type="shot").then(pl.lit("open_play"))
    columns = {
        "provider": pl.lit("opta"),
        "match_id": pl.lit("1"),
        "period": 1,
        "shot_type": open_play,
    } | columns
    return schema.conform(frame.with_columns(**columns), schema.ACTIONS | {"xg": schema.NUMBER})


def valued(actions, model="default"):
    return gm.load_value_model(model).valued(actions).drop(*actions.columns, "finish")


ATTACK = [(200, "A", "pass", "success", 60, 50, 80, 58), (203, "A", "carry", "success", 80, 58, 102, 48)]


@pytest.mark.parametrize("model", SHIPPED)
@settings(max_examples=15)
@given(cut=st.integers(1, 3000), seed=st.integers(0, 99))
def test_nothing_after_an_action_changes_its_chances_or_value(actions, model, cut, seed):
    rng, later = np.random.default_rng(seed), actions[cut:]
    scrambled = later.with_columns(
        later[name].gather(rng.permutation(later.height))
        for name in later.columns
        if name not in ("provider", "match_id", "period")
    )
    # Only a foul's value waits for the restart.
    figures = (
        pl.col("p_score", "p_concede"),
        pl.col("value") * ~actions["type"][:cut].is_in(["foul", "foul_won"]),
    )
    before = valued(actions, model)[:cut].select(figures).to_numpy()
    for changed in (actions[:cut], pl.concat([actions[:cut], scrambled])):
        assert valued(changed, model)[:cut].select(figures).to_numpy() == pytest.approx(before, abs=1e-6)


def test_labels_given_with_hindsight_are_not_read(actions):
    relabelled = actions.with_columns(
        play_pattern=pl.lit("counter", schema.PLAY_PATTERN), possession=1, key_pass_id=None
    )
    assert valued(relabelled).equals(valued(actions))


@pytest.mark.parametrize("model", SHIPPED)
def test_a_match_is_valued_the_same_alone_and_among_others(actions, model):
    alone = valued(actions.filter(match_id="2"), model)
    assert alone.to_numpy() == pytest.approx(valued(actions, model)[-alone.height :].to_numpy(), abs=1e-6)


@pytest.mark.parametrize("model", ["default", "open"])
def test_left_and_right_are_worth_the_same(model):
    move = play(*ATTACK, (206, "A", "pass", "success", 102, 48, 94, 36))
    mirrored = move.with_columns(y=68 - pl.col("y"), end_y=68 - pl.col("end_y"))
    assert valued(mirrored, model).to_numpy() == pytest.approx(valued(move, model).to_numpy(), abs=1e-5)


@pytest.mark.parametrize("model", ["default", "open"])
def test_a_cut_back_to_the_penalty_spot_gains(model):
    assert valued(play(*ATTACK, (206, "A", "pass", "success", 102, 48, 94, 35)), model)["value"][-1] > 0.03


@pytest.mark.parametrize("model", SHIPPED)
def test_the_parts_add_up_and_the_chances_are_probabilities(actions, model):
    table = valued(actions, model)
    assert table.select(pl.sum_horizontal(PARTS)).to_series().to_numpy() == pytest.approx(
        table["value"].to_numpy()
    )
    assert table.select((pl.min_horizontal("p_score", "p_concede") >= 0).all()).item()
    assert (table["p_score"] + table["p_concede"]).max() < 1


def test_a_completed_pass_is_worth_the_change_in_the_difference():
    table = valued(play(*ATTACK, (206, "A", "pass", "success", 102, 48, 94, 35)))
    difference = table["p_score"] - table["p_concede"]
    assert table["value"][2:].to_list() == pytest.approx(difference.diff()[2:].to_list())


def test_a_shot_is_credited_with_its_chance_whatever_became_of_it():
    scored, missed = (
        valued(
            play(
                *ATTACK,
                (206, "A", "shot", result, 102, 48, *end, 0.2),
                (207, "B", "keeper_save", save, 1, 34),
            )
        )
        for result, end, save in (("success", (105, 34), "fail"), ("fail", (104, 60), "success"))
    )
    assert scored[:-1].equals(missed[:-1])
    assert scored["value"][-2:].to_list() == missed["value"][-2:].to_list() == [0.2, 0]
    assert 0.2 < scored["p_score"][-2] < 0.26


@pytest.mark.parametrize("model", ["default", "open"])
def test_a_penalty_is_credited_to_the_player_fouled_and_not_to_its_taker(model):
    table = valued(
        play(
            *ATTACK[:1],
            (203, "A", "carry", "success", 80, 58, 94, 44),
            (205, "B", "foul", "fail", 11, 24),
            (205, "A", "foul_won", "success", 94, 44),
            (260, "B", "keeper_other", "fail", 0, 0),
            (261, "A", "shot", "success", 94, 34, None, None, 0.76),
            shot_type=pl.when(type="shot").then(pl.lit("penalty")),
        ),
        model,
    )
    foul, won, faced, taken = table["value"][-4:]
    assert 0.6 < won < 0.85
    assert (foul, faced, taken) == (-won, 0, 0)


def test_losing_the_ball_costs_more_near_ones_own_goal_and_pays_the_tackler():
    def lost_at(x):
        return valued(
            play(
                (200, "A", "pass", "success", x + 5, 45, x, 36),
                (202, "A", "dispossessed", "fail", x, 36),
                (202, "B", "tackle", "success", 105 - x, 32),
            )
        )

    deep, high = lost_at(14), lost_at(92)
    assert deep["ball_lost"][2] < high["ball_lost"][2] < 0
    assert high["change"][2] < high["value"][2] == pytest.approx(-0.01, abs=0.003)
    assert deep["defending"][3] == pytest.approx(deep["change"][3] - deep["value"][2], abs=1e-6)
    assert deep["defending"][3] > 0.1


@pytest.mark.parametrize("model", ["default", "open"])
def test_failing_never_gains_and_winning_the_ball_never_costs(actions, model):
    table = actions.hstack(valued(actions, model))
    assert table["ball_lost"].max() <= 0
    assert (
        table.filter(pl.col("type").is_in(["tackle", "interception"]), result="success")["value"].min() >= 0
    )
    assert table.filter(pl.col("ball_lost") < 0, pl.col("p_concede") < 0.005)["ball_lost"].min() > -0.02


def test_a_keeper_is_not_paid_for_a_save_by_the_pass_that_follows_it():
    moves = play(
        *ATTACK,
        (206, "A", "shot", "fail", 102, 48, None, None, 0.2),
        (207, "B", "keeper_save", "success", 1, 34),
        (215, "B", "pass", "success", 6, 34, 25, 20),
        player_id="team_id",
    )
    assert valued(moves)["value"][-2:].to_list() == [0, 0]


def test_a_corner_is_measured_from_the_dead_ball_whatever_led_to_it():
    corner = (240, "A", "corner", "success", 105, 68, 97, 36)
    after_attack, after_nothing = (
        valued(play(*lead_up, corner))["value"][-1] for lead_up in (ATTACK, ATTACK[:1])
    )
    assert after_attack == pytest.approx(after_nothing, abs=1e-6)


def test_nothing_crosses_the_end_of_a_period():
    restart = (1, "B", "pass", "success", 52.5, 34, 40, 30)
    halves = [play(*moves, restart, period=1 + (pl.col("time_seconds") == 1)) for moves in (ATTACK, [])]
    assert valued(halves[0]).row(-1) == pytest.approx(valued(halves[1]).row(-1), abs=1e-6)


def test_a_run_that_the_feed_does_not_list_counts_as_carrying():
    table = valued(play(ATTACK[0], (207, "A", "pass", "fail", 99, 46, 100, 36)))
    assert table["carrying"][-1] > 0 > table["ball_lost"][-1]


def test_labels_count_15_seconds_and_wait_for_a_restart_only_after_a_stoppage():
    moves = play(
        (100, "A", "pass", "success", 50, 30, 60, 30),
        (110, "A", "pass", "success", 60, 30, 80, 30),
        (118, "A", "shot", "fail", 80, 30, None, None, 0.1),
        (119, "B", "foul", "fail", 10, 30),
        (170, "A", "shot", "fail", 94, 34, None, None, 0.75),
        (172, "B", "bad_touch", "own_goal", 2, 34),
        duration=1.0,
        shot_type=pl.when(xg=0.75).then(pl.lit("penalty")),
    )
    states = States.of(moves)
    followed = labels.following(states, labels.xg_gains(moves))[states.is_action]
    assert followed[1:6] == pytest.approx(np.array([[0, 0], [0.1, 0], [0, 0], [0, 1.75], [1, 0]]))


@pytest.mark.parametrize("kind", ["value", "xt"])
def test_a_trained_model_repeats_reloads_and_prefers_the_box(league, kind, tmp_path):
    options = {"epochs": 2} if kind == "value" else {}
    model, again = (gm.train_value(league, kind, **options) for _ in range(2))
    model.save(tmp_path / "one.gmx")
    again.save(tmp_path / "two.gmx")
    assert (tmp_path / "one.gmx").read_bytes() == (tmp_path / "two.gmx").read_bytes()
    table = gm.value(league, "action", model=tmp_path / "one.gmx")
    assert table.equals(gm.value(league, "action", model=model))
    passes = table.filter(type="pass", result="success")
    assert (
        passes.filter(pl.col("end_x") > 90)["p_score"].mean()
        > 2 * passes.filter(pl.col("end_x") < 50)["p_score"].mean()
    )
    assert model.manifest.held_out_passes.passes < passes.height / 5
    with pytest.raises(gm.GoalmouthError, match="trained on these matches"):
        gm.compare_value(league, [model, "default"])
    with pytest.raises(gm.GoalmouthError, match="cannot give xG"):
        gm.score(league, model=tmp_path / "one.gmx")


def test_training_refuses_what_it_cannot_use(league):
    for data, options, message in (
        (league.filter(match=[1, 2]), {}, "needs 10 whole matches"),
        (league.filter(team="Team A"), {}, "no filter by team"),
        (league, {"kind": "xt", "epochs": 2}, "no option 'epochs'"),
        (league, {"width": 0}, "width must be"),
    ):
        with pytest.raises(gm.GoalmouthError, match=message):
            gm.train_value(data, **options)


def test_a_shot_model_or_damaged_weights_are_refused(league, tmp_path):
    gm.load_model("open").save(tmp_path / "shots.gmx")
    with pytest.raises(gm.GoalmouthError, match="cannot value actions"):
        gm.value(league, model=tmp_path / "shots.gmx")
    model = gm.load_value_model()
    with pytest.raises(gm.GoalmouthError, match="damaged"):
        gm.value(league, model=replace(model, fitted=replace(model.fitted, arrays={})))


def test_the_open_models_learned_from_wyscout_alone():
    assert [list(gm.load_value_model(name).manifest.trained_on) for name in ("open", "xt")] == [
        ["wyscout"]
    ] * 2


def test_valuing_needs_no_training_library():
    script = """
import sys, goalmouth as gm
gm.value(gm.demo(teams=2, actions=True))
assert not {"torch", "lightgbm", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
