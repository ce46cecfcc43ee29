import json

import polars as pl
import pytest

import goalmouth as gm

KEY = ["provider", "match_id", "event_id"]


def frame(event, actor, keeper, *, keeper_is_teammate=False):
    players = [
        {"location": actor, "teammate": True, "actor": True, "keeper": False},
        {"location": keeper, "teammate": keeper_is_teammate, "actor": False, "keeper": True},
    ]
    return {"event_uuid": event["id"], "freeze_frame": players, "visible_area": [*actor, *keeper, 60, 40]}


@pytest.fixture
def filmed(clone, new_match):
    """The Reds pass, pass into an interception, and are dispossessed. The Blues' keeper is on his line."""
    match = new_match(1)
    for seconds, target in ((10, [102, 18]), (20, [109, 41])):
        match.add("pass", 105, seconds, location=[60, 0], **{"pass": {"end_location": target}})
        match.add("receipt", 109, seconds + 1, location=target, related_events=[match.events[-1]["id"]])
    match.add("interception", 204, 21, location=[12, 40]).add("dispossessed", 109, 30, location=[102, 18])
    match.shot(109, 60, outcome=97).save(clone / "events/1.json")
    played, received, _, failed, intercepted, dispossessed, _ = match.events[2:]
    frames = [
        frame(played, [60, 0], [120, 40]),
        frame(received, [102, 18], [120, 40]),
        frame(failed, [12, 40], [0, 40], keeper_is_teammate=True),
        frame(intercepted, [12, 40], [0, 40], keeper_is_teammate=True),
        frame(dispossessed, [18, 62], [0, 40]),
        frame({"id": "no such event"}, [1, 1], [2, 2]),
    ]
    (clone / "three-sixty").mkdir()
    (clone / "three-sixty/1.json").write_text(json.dumps(frames))
    return clone


def test_frames_are_read_only_when_asked(filmed):
    assert gm.read(filmed, actions=True).three_sixty.is_empty()
    data = gm.read(filmed, three_sixty=True)
    assert data.three_sixty.schema == gm.read(filmed).three_sixty.schema
    assert "There are no 360 frames for 2 matches: 2, 3." in data.notices
    assert gm.read(filmed / "events/1.json", three_sixty=True).three_sixty.equals(data.three_sixty)


def test_each_frame_is_seen_from_its_actions_side(filmed):
    data = gm.read(filmed, three_sixty=True)
    rows = data.three_sixty.join(data.actions, KEY, maintain_order="left")
    found = [
        (kind, moment, *([round(value, 2) for value in each.values()] for each in players))
        for kind, moment, players in rows.select("type", "moment", "players").rows()
    ]
    their_keeper = [105, 34, False, True, False]
    assert found == [
        ("pass", "start", [52.5, 68, True, False, True], their_keeper),
        ("pass", "end", [88.5, 54.16, True, False, True], their_keeper),
        ("pass", "end", [94, 34, False, False, False], their_keeper),
        ("interception", "start", [11, 34, True, False, True], [0, 34, True, True, False]),
        ("dispossessed", "start", [88.5, 54.16, True, False, True], their_keeper),
    ]
    for players, area in rows.select("players", "visible_area").rows():
        assert area[:2] == [{"x": each["x"], "y": each["y"]} for each in players]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: text[:200] + b"\0" * 50 + text[250:],
        lambda text: b"",
        lambda text: text.replace(b", 60, 40]", b", 60]"),
        lambda text: text.replace(b"[60, 0]", b"[1e300, 0]"),
    ],
)
def test_a_broken_file_costs_only_its_frames(filmed, serving, damage):
    (filmed / "three-sixty/2.json").write_bytes(damage((filmed / "three-sixty/1.json").read_bytes()))
    (filmed / "three-sixty/3.json").write_text("[]")
    with serving(filmed) as server:
        for source in (filmed, "statsbomb:7/30"):
            data = gm.read(source, three_sixty=True, base_url=server.url, refresh=True)
            assert (len(data), data.three_sixty.height) == (5, 5)
            assert "Could not read three-sixty/2.json, so the 360 frames there are left out." in data.notices


def test_frames_are_downloaded_only_when_asked_and_only_once(filmed, serving, tmp_path, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    with serving(filmed) as server:
        gm.read("statsbomb:7/30", actions=True, base_url=server.url)
        assert not any("three-sixty" in name for name in server.asked)
        for _ in range(2):
            data = gm.read("statsbomb:7/30", three_sixty=True, base_url=server.url)
        assert sum("three-sixty" in name for name in server.asked) == 3
    assert data.three_sixty.equals(gm.read(filmed, three_sixty=True).three_sixty)


def test_frames_follow_their_actions(filmed, tmp_path):
    data = gm.read(filmed, three_sixty=True)
    filters = [{"team": "Reds"}, {"team": "Reds", "side": "against"}, {"player": 105}, {"match": 2}]
    assert [data.filter(**each).three_sixty.height for each in filters] == [4, 1, 3, 0]
    gm.write(data, tmp_path / "all.parquet")
    bare = gm.read(filmed, actions=True)
    for sources in ([data, data], [bare, data], [gm.read(filmed), data], [tmp_path / "all.parquet"]):
        assert gm.read(sources).three_sixty.equals(data.three_sixty)


def test_a_changed_file_is_not_taken_from_the_cache(filmed, monkeypatch):
    monkeypatch.setattr("goalmouth.readers.cache._settled", lambda stamp: True)
    assert gm.read(filmed, three_sixty=True).three_sixty.equals(gm.read(filmed, three_sixty=True).three_sixty)
    (filmed / "three-sixty/1.json").write_text("[]")
    assert gm.read(filmed, three_sixty=True).three_sixty.is_empty()


def test_in_real_frames_the_actor_is_at_the_event_and_keepers_at_their_own_end(real_data):
    data = gm.read(real_data / "statsbomb", match=[3869685, 3857254], three_sixty=True)
    actions = data.actions.select(*KEY, "type", at_x="x", at_y="y")
    players = data.three_sixty.explode("players").unnest("players").join(actions, KEY)
    gap = ((pl.col("x") - pl.col("at_x")) ** 2 + (pl.col("y") - pl.col("at_y")) ** 2).sqrt()
    near = players.filter("actor", moment="start").select("type", near=gap < 5)
    assert near["near"].mean() > 0.998
    assert near.filter(type="dispossessed")["near"].mean() == 1
    keepers = (
        players.filter("keeper").group_by("moment").agg(((pl.col("x") < 52.5) == pl.col("teammate")).mean())
    )
    assert keepers["x"].min() > 0.99
