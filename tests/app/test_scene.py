import pytest

from goalmouth.app.scene import Scene, rearranged, scene_of
from goalmouth.data import schema

KEEPER = {"x": 104, "y": 34, "role": "keeper"}
BARE = dict.fromkeys(schema.SHOTS) | {"x": 95.0, "y": 30.0, "body_part": "left_foot"}


def changed(shot, **changes):
    return rearranged(shot, Scene(**scene_of(shot) | changes))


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
    assert (shot["keeper_x"], shot["freeze_frame"]) == (None, [])


def test_an_unknown_defence_stays_unknown_until_an_outfield_player_is_placed():
    assert changed(BARE, players=[KEEPER])["freeze_frame"] is None
    assert len(changed(BARE, players=[KEEPER, {"x": 99, "y": 32, "role": "defender"}])["freeze_frame"]) == 2


def test_a_volley_can_change_feet_but_cannot_be_headed():
    volley = BARE | {"technique": "volley", "assist_height": "low"}
    assert changed(volley, body_part="right_foot") == volley | {"body_part": "right_foot"}
    assert changed(volley, body_part="head") == BARE | {"body_part": "head", "assist_height": "high"}
