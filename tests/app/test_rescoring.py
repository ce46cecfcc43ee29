import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.app.rescoring import rescore
from goalmouth.app.scene import Scene, rearranged, scene_of


@pytest.fixture(scope="module")
def flagged(league):
    """A shot from 12 m, with the keeper on the line and a defender at the shooter's shoulder."""
    shot = league.shots.filter(shot_type="open_play", body_part="right_foot").head(1)
    players = [{"x": 92, "y": 35, "role": "defender"}, {"x": 104, "y": 34, "role": "keeper"}]
    row = rearranged(shot.row(0, named=True), Scene(x=93, y=34, body_part="right_foot", players=players))
    return pl.DataFrame([row | {"open_goal": True, "under_pressure": True}], schema=shot.schema)


def scene(shot, player=None, **changes):
    fields = scene_of(shot.row(0, named=True))
    (fields if player is None else fields["players"][player]).update(changes)
    return Scene(**fields)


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


class Credulous(gm.Model):
    """Goes by the flags alone: 0.1, plus 0.4 for an open goal and 0.2 for pressure."""

    def predict(self, data):
        flags = data.select("open_goal", "under_pressure").fill_null(False).to_numpy()
        return 0.1 + flags @ [0.4, 0.2]


@pytest.mark.parametrize(
    ("player", "place", "expected"),
    [
        pytest.param(1, {"x": 103.99}, 0.7, id="the drag has just begun"),
        pytest.param(1, {"x": 102.5}, 0.5, id="the keeper is half way to being forgotten"),
        pytest.param(1, {"x": 100}, 0.3, id="the keeper has gone, and the pressure stays"),
        pytest.param(0, {"x": 80}, 0.5, id="the defender has gone, and the goal stays open"),
        pytest.param(0, {"x": 101, "y": 34}, 0.1, id="the defender has left the shooter to block the goal"),
        pytest.param(None, {"y": 28}, 0.1, id="the shooter has gone"),
    ],
)
def test_a_flag_fades_as_what_it_describes_moves(flagged, player, place, expected):
    default = gm.load_model()
    model = Credulous("credulous", default.manifest, default.fitted)
    assert rescore(flagged, scene(flagged, player, **place), model)["xg"] == pytest.approx(expected, abs=0.02)


def test_a_defender_who_steps_into_the_line_of_the_shot_lowers_it(flagged):
    assert xg(flagged, 0, x=95, y=34) < xg(flagged)


@given(player=st.sampled_from([None, 0, 1]), x=st.floats(0, 105), y=st.floats(0, 68))
def test_any_scene_has_a_chance_that_its_parts_add_up_to(flagged, player, x, y):
    reading = rescore(flagged, scene(flagged, player, x=x, y=y), gm.load_model())
    assert 0 < reading["xg"] < 1
    assert sum(reading["parts"].values()) == pytest.approx(reading["xg"])
