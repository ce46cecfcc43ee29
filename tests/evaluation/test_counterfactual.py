from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.data import schema
from goalmouth.evaluation.counterfactual import Player, Scene, apply_scene, edited, rescore, scene_of

KEEPER = Player(104, 34, "keeper")
BARE = dict.fromkeys(schema.SHOTS) | {"x": 95.0, "y": 30.0, "body_part": "left_foot"}


@pytest.fixture(scope="module")
def league():
    return gm.score(gm.demo(teams=4))


@pytest.fixture(scope="module")
def flagged(league):
    """A shot from 12 m, with the keeper on the line and a defender at the shooter's shoulder."""
    shot = league.shots.filter(shot_type="open_play", body_part="right_foot").head(1)
    players = [Player(92, 35, "defender"), Player(104, 34, "keeper")]
    row = apply_scene(shot.row(0, named=True), Scene(x=93, y=34, body_part="right_foot", players=players))
    return pl.DataFrame([row | {"open_goal": True, "under_pressure": True}], schema=shot.schema)


def scene(shot, player=None, **changes):
    recorded = scene_of(shot.row(0, named=True))
    if player is None:
        return replace(recorded, **changes)
    players = list(recorded.players)
    players[player] = replace(players[player], **changes)
    return replace(recorded, players=players)


def xg(shot, *player, **changes):
    return rescore(shot, scene(shot, *player, **changes), gm.load_model())["xg"]


def assert_untouched_shots_keep_their_xg(data):
    for shot in (
        data.shots.filter(pl.col("shot_type").ne_missing("penalty")).sample(30, seed=0).iter_slices(1)
    ):
        assert xg(shot) == pytest.approx(shot["xg"][0], abs=1e-5)


def test_an_untouched_shot_keeps_its_xg(league):
    assert_untouched_shots_keep_their_xg(league)


def test_an_untouched_real_shot_keeps_its_xg(euro):
    assert_untouched_shots_keep_their_xg(gm.score(euro))


class FlagsOnly(gm.Model):
    """Goes by the flags alone: 0.1, plus 0.4 for an open goal and 0.2 for pressure."""

    def predict(self, data):
        flags = data.select("open_goal", "under_pressure").fill_null(False).to_numpy()
        return 0.1 + flags @ [0.4, 0.2]


@pytest.mark.parametrize(
    ("player", "place", "expected"),
    [
        pytest.param(1, {"x": 103.99}, 0.7, id="the drag has just begun"),
        pytest.param(1, {"y": 44}, 0.7, id="the keeper has left, and the goal stays open"),
        pytest.param(1, {"x": 94}, 0.3, id="the keeper has closed the goal, and the pressure stays"),
        pytest.param(0, {"x": 91, "y": 35.3}, 0.7, id="the defender has backed off a step"),
        pytest.param(0, {"x": 90, "y": 35.3}, 0.5, id="the defender has backed off two"),
        pytest.param(0, {"x": 80}, 0.5, id="the defender has gone, and the goal stays open"),
        pytest.param(0, {"x": 101, "y": 34}, 0.1, id="the defender has left the shooter to block the goal"),
        pytest.param(None, {"y": 28}, 0.1, id="the shooter has gone"),
    ],
)
def test_a_flag_is_dropped_once_what_it_describes_has_moved(flagged, player, place, expected):
    default = gm.load_model()
    model = FlagsOnly("flags-only", default.manifest, default.fitted)
    assert rescore(flagged, scene(flagged, player, **place), model)["xg"] == pytest.approx(expected)


def test_a_defender_who_steps_into_the_line_of_the_shot_lowers_it(flagged):
    assert xg(flagged, 0, x=95, y=34) < xg(flagged)


@given(player=st.sampled_from([None, 0, 1]), x=st.floats(0, 105), y=st.floats(0, 68))
def test_any_scene_has_a_chance_that_its_parts_add_up_to(flagged, player, x, y):
    result = rescore(flagged, scene(flagged, player, x=x, y=y), gm.load_model())
    assert 0 < result["xg"] < 1
    assert sum(result["parts"].values()) == pytest.approx(result["xg"])


@pytest.mark.parametrize("back", [0.5, 1, 2, 3])
def test_the_xg_in_mid_drag_is_what_score_gives_for_one_shot(flagged, back):
    dragged = scene(flagged, x=93 - back)
    result = rescore(flagged, dragged, gm.load_model())
    assert result["xg"] == pytest.approx(
        gm.score(gm.Dataset(edited(flagged, dragged))).shots["xg"][0], abs=1e-6
    )
    assert ("open_goal" in result["dropped"]) == (back >= 2)


def changed(shot, **changes):
    return apply_scene(shot, replace(scene_of(shot), **changes))


def test_the_key_pass_starts_where_it_did_and_finds_the_shooter():
    cross = BARE | {"assist_x": 100, "assist_y": 5, "assist_end_x": 94, "assist_end_y": 29}
    shot = changed(cross | {"carry_x": 94, "carry_y": 29}, x=90, y=40)
    assert (shot["assist_x"], shot["assist_y"]) == (100, 5)
    assert (shot["assist_end_x"], shot["assist_end_y"]) == (shot["carry_x"], shot["carry_y"]) == (89, 39)


@pytest.mark.parametrize(("action", "x"), [("dribble", 87), ("pass", 92), ("shot", 92)])
def test_only_the_shooters_own_last_action_moves_with_them(action, x):
    assert changed(BARE | {"previous_action": action, "previous_x": 92}, x=90)["previous_x"] == x


def test_the_keeper_stands_in_one_place_in_the_columns_and_in_the_frame():
    shot = changed(BARE | {"freeze_frame": []}, players=[KEEPER])
    assert (shot["keeper_x"], shot["keeper_y"]) == (104, 34)
    assert shot["freeze_frame"] == [{"x": 104, "y": 34, "teammate": False, "position": "keeper"}]
    shot = changed(shot, players=[])
    assert (shot["keeper_x"], shot["freeze_frame"], shot["keeper_absent"]) == (None, [], True)


def test_an_unknown_defence_stays_unknown_until_an_outfield_player_is_placed():
    assert changed(BARE, players=[KEEPER])["freeze_frame"] is None
    shot = changed(BARE, players=[KEEPER, Player(99, 32, "defender")])
    assert (len(shot["freeze_frame"]), shot["partial_frame"]) == (2, True)


def test_a_keeper_who_was_never_placed_is_unknown_and_not_absent():
    assert not changed(BARE, players=[Player(99, 32, "defender")])["keeper_absent"]


def test_a_volley_can_change_feet_but_cannot_be_headed():
    volley = BARE | {"technique": "volley", "assist_height": "low"}
    assert changed(volley, body_part="right_foot") == volley | {"body_part": "right_foot"}
    assert changed(volley, body_part="head") == BARE | {"body_part": "head", "assist_height": "high"}
