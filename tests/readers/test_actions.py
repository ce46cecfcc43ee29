"""The action table: one from every event reader, kept with the rest of a dataset."""

import json
import shutil
import warnings

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import goalmouth as gm
from goalmouth.data import schema

FINAL = 3869685


@pytest.fixture
def match(new_match):
    """The Reds cross from the left for a goal, and later the Blues lose a pass."""
    cross = {"end_location": [108, 40], "cross": True, "height": {"id": 3}}
    match = new_match().add("pass", 107, 100, location=[102, 0], **{"pass": cross})
    match.shot(109, 102, outcome=97, key_pass_id=match.events[-1]["id"])
    lost = {"end_location": [60, 80], "outcome": {"id": 75}}
    return match.add("pass", 204, 900, possession=2, location=[18, 40], **{"pass": lost})


@pytest.fixture
def data(match, tmp_path):
    return gm.read(match.save(tmp_path / "1.json"), actions=True)


def test_actions_are_in_metres_from_the_acting_teams_side(data):
    assert data.actions.schema == schema.ACTIONS
    assert data.actions.select("team", "type", "result", "x", "y", "end_x", "end_y").rows() == [
        ("Reds", "cross", "success", 88.5, 68, 94, 34),
        ("Reds", "shot", "success", 94, 34, None, None),
        ("Blues", "pass", "fail", 16.5, 34, 52.5, 0),
    ]
    assert data.actions["key_pass_id"].to_list() == [None, data.actions["event_id"][0], None]


def test_actions_are_read_only_when_asked_for_even_from_the_cache(match, tmp_path):
    path = match.save(tmp_path / "1.json")
    assert [gm.read(path, actions=asked).actions.height for asked in (False, True) * 2] == [0, 3] * 2


def test_a_source_of_shots_alone_says_that_it_has_no_actions():
    data = gm.read([{"x": 90, "y": 50}], pitch="opta", actions=True)
    assert (data.actions.height, data.log[-1].kind, data.log[-1].count) == (0, "no_actions", 1)


@pytest.mark.parametrize(
    ("options", "players"),
    [
        ({"team": "Reds"}, ["107", "109"]),
        ({"team": "Blues", "side": "against"}, ["107", "109"]),
        ({"team": "Reds", "side": "both"}, ["107", "109", "204"]),
        ({"player": "Player 204"}, ["204"]),
        ({"body_part": "foot"}, ["107", "109", "204"]),
    ],
)
def test_filters_keep_the_actions_of_those_they_name(data, options, players):
    assert data.filter(**options).actions["player_id"].to_list() == players


def test_parts_of_a_match_join_in_order_and_each_action_counts_once(match, tmp_path):
    data = gm.read(match.shot(209, 950).save(tmp_path / "1.json"), actions=True)
    joined = gm.read(data.filter(team="Blues"), data.filter(team="Reds"), data.filter(player=109))
    assert_frame_equal(joined.actions, data.actions)


def test_actions_are_saved_in_parquet(data, tmp_path):
    gm.write(data, tmp_path / "match.parquet")
    assert_frame_equal(gm.read(tmp_path / "match.parquet").actions, data.actions)


KINDS = st.sampled_from(["pass", "pass", "pass", "carry", "foul", "shot"])
PLAY = st.lists(
    st.tuples(KINDS, st.sampled_from([107, 109, 209]), st.integers(0, 9), st.booleans()), max_size=30
)


@given(play=PLAY, cut=st.integers(0, 30))
def test_a_shots_context_comes_only_from_earlier_actions_near_it(new_match, tmp_path_factory, play, cut):
    match, seconds, possession = new_match(), 0, 1
    for at, (kind, player, wait, turnover) in enumerate([("pass", 107, 0, False), *play]):
        seconds, possession = seconds + wait, possession + (turnover and wait > 6)
        record = (
            {"outcome": {"id": 100}, "type": {"id": 87}} if kind == "shot" else {"end_location": [90, at]}
        )
        details = {} if kind == "foul" else {kind: record}
        match.add(kind, player, seconds, possession=possession, location=[80 + at, 30], **details)
    folder = tmp_path_factory.mktemp("match")
    shots = gm.read(match.save(folder / "a/1.json")).shots
    assert_frame_equal(gm.read(folder / "a/1.json", actions=True).shots, shots)
    del match.events[3 + cut :]
    earlier = gm.read(match.save(folder / "b/1.json")).shots
    assert_frame_equal(earlier, shots.head(earlier.height))


@pytest.mark.parametrize("source", ["statsbomb/events/3869685.json", "wyscout/events_World_Cup.json"])
def test_real_shots_are_the_same_whether_or_not_all_actions_are_read(real_data, source):
    alone, whole = (gm.read(real_data / source, actions=asked) for asked in (False, True))
    for name in ("shots", "matches", "appearances"):
        assert_frame_equal(alone.frames[name], whole.frames[name])
    shots = whole.actions.filter(pl.col("period") < 5, type="shot")
    assert shots["event_id"].to_list() == whole.shots["shot_id"].to_list()
    # Each team takes its goal kicks and saves at its own end, and its corners at the other.
    places = dict(whole.actions.group_by("type").agg(pl.median("x")).rows())
    assert places["clearance"] < 25 < 100 < places["corner"]


def test_a_statsbomb_match_gives_the_same_actions_through_every_door(real_data, tmp_path, monkeypatch):
    from kloppy import statsbomb
    from mplsoccer.soccer.statsbomb import flatten_event

    path = real_data / f"statsbomb/events/{FINAL}.json"
    # Away from its line-ups the file has legal names, as the other doors do.
    raw, events = gm.read(shutil.copy(path, tmp_path), actions=True).actions, json.loads(path.read_bytes())
    assert raw.filter(pl.col("type").is_in(schema.PASSES)).height == sum("pass" in each for each in events)
    with warnings.catch_warnings(action="ignore"):
        from statsbombpy import sb

        monkeypatch.setattr("statsbombpy.public.get_response", lambda _: json.loads(path.read_bytes()))
        doors = [
            sb.events(FINAL, creds={"user": None, "passwd": None}),
            statsbomb.load(
                path, path.parents[1] / "lineups" / path.name, additional_metadata={"game_id": FINAL}
            ),
            pd.json_normalize(events).assign(match_id=FINAL),
            pd.DataFrame(events).assign(match_id=FINAL),
            flatten_event(events, FINAL)[0],
        ]
    for door in doors:
        assert_frame_equal(gm.read(door, actions=True).actions, raw, abs_tol=1e-9, rel_tol=0)


def test_a_player_has_the_position_held_for_longest_and_a_substitute_the_one_vacated(new_match, tmp_path):
    shift = {"lineup": [{"player": {"id": 102, "name": "Player 102"}, "position": {"id": 23}}]}
    match = new_match().add("shift", 102, 600, tactics=shift).shot(109, 700).substitute(103, 112, 2000)
    positions = dict(
        gm.read(match.save(tmp_path / "1.json")).appearances.select("player_id", "position").rows()
    )
    assert [positions[key] for key in ("101", "102", "202", "112")] == [
        "keeper",
        "forward",
        "full_back",
        "centre_back",
    ]
