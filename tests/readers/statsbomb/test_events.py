import json
import os
import random
import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import goalmouth as gm
from goalmouth.errors import ReadError
from goalmouth.readers.statsbomb import workers

GOAL = 97


@pytest.fixture(scope="module")
def everything(real_data):
    return gm.read(real_data / "statsbomb")


@pytest.fixture
def read(tmp_path):
    return lambda match: gm.read(match.save(tmp_path / "1.json"))


@pytest.mark.parametrize(
    ("competition", "season", "counts", "xg"),
    [
        (53, 106, (31, 881, 91, 4, 10, 0), 93.5855),
        (72, 30, (52, 1307, 138, 8, 26, 7), 139.7715),
        (43, 106, (63, 1424, 167, 3, 23, 33), 153.4493),
        (37, 90, (131, 3248, 396, 17, 36, 0), 382.8226),
    ],
)
def test_season_totals(everything, competition, season, counts, xg):
    data = everything.filter(competition=competition, season=season)
    shots, own_goals = data.shots, data.matches["own_goals"].list.len().sum()
    penalties = (shots["shot_type"] == "penalty").sum()
    found = (
        len(data.matches),
        len(shots),
        shots["is_goal"].sum(),
        own_goals,
        penalties,
        len(data.shoot_outs),
    )
    assert found == counts
    assert shots["provider_xg"].sum() == pytest.approx(xg, abs=5e-5)


def test_goals_by_body_part(everything):
    shots = everything.filter(competition=[53, 72], season=[106, 30]).shots
    assert set(shots.group_by("body_part").agg(pl.sum("is_goal"), pl.len()).rows()) == {
        ("head", 53, 432),
        ("left_foot", 64, 592),
        ("right_foot", 110, 1153),
        ("other", 2, 11),
    }


def test_every_match_reconciles(everything):
    assert everything.matches["home_score"].count() == 1531
    assert everything.mismatches().is_empty()


def test_real_penalties_are_eleven_metres_out(everything):
    penalties = everything.shots.filter(shot_type="penalty")
    assert (penalties["x"].median(), penalties["y"].median()) == pytest.approx((94, 34), abs=0.2)


def test_left_backs_shoot_from_the_left(everything):
    assert everything.filter(player="Jordi Alba").shots["y"].mean() > 40
    assert everything.filter(player="Daniel Alves").shots["y"].mean() < 28


def test_the_keeper_is_the_one_in_the_freeze_frame(real_data, euro):
    seen = {
        event["id"]: str(each["player"]["id"])
        for key in euro.matches["match_id"]
        for event in json.loads((real_data / f"statsbomb/events/{key}.json").read_bytes())
        for each in event.get("shot", {}).get("freeze_frame", [])
        if each["position"]["id"] == 1 and not each["teammate"]
    }
    assert len(seen) > 850
    assert seen.items() <= dict(euro.shots.select("shot_id", "keeper_id").rows()).items()


def test_own_goals_count_in_the_score_and_shoot_outs_in_nothing(new_match, read):
    match = new_match().add("own_goal", 203, 10).shot(109, 20, outcome=GOAL).shot(209, 30)
    data = read(match.shot(109, 5, outcome=GOAL, period=5))
    assert data.shots["lead"].to_list() == [1, -2]
    assert [goal["team_id"] for goal in data.matches["own_goals"][0]] == ["1"]
    assert len(data.shoot_outs) == 1
    assert data.notices[0] == (
        "Read 2 shots in 1 match from StatsBomb; set aside 1 own goal and 1 shoot-out kick."
    )


def test_minutes_and_keepers_follow_substitutions_and_red_cards(new_match, read):
    match = new_match().shot(109, 60).substitute(201, 212, 600).shot(109, 700).add("end", 101, 47 * 60)
    match.add("foul", 212, 600, period=2, foul_committed={"card": {"id": 5, "name": "Red Card"}})
    data = read(match.shot(109, 700, period=2).add("end", 101, 50 * 60, period=2))
    assert data.shots["keeper_id"].to_list() == ["201", "212", None]
    minutes = dict(data.appearances.select("player_id", "minutes").rows())
    assert (minutes["109"], minutes["201"], minutes["212"]) == (97, 10, 47)
    assert set(data.appearances.filter("in_goal")["player_id"]) == {"101", "201", "212"}


def test_the_lead_up_is_read_from_earlier_events(new_match, read):
    cross = {"pass": {"end_location": [102, 40], "cross": True, "height": {"id": 3}}}
    match = new_match().add("pass", 107, 100, location=[102, 0], **cross)
    key_pass = match.events[-1]["id"]
    match.add("carry", 109, 102, location=[102, 40]).shot(109, 103, key_pass_id=key_pass).shot(110, 105)
    first, second = read(match).shots.to_dicts()
    expected = {"assist_type": "cross", "assist_height": "high", "assist_x": 88.5, "assist_y": 68}
    expected |= {"assist_seconds": 3, "carry_seconds": 1, "assist_player": "Player 107", "rebound": False}
    assert expected.items() <= first.items()
    assert (second["rebound"], second["assisted"], second["previous_action"]) == (True, False, "shot")
    assert first["build_up"] == [{"x": 88.5, "y": 68, "end_x": 88.5, "end_y": 34, "seconds": 3}]
    assert second["build_up"] == []


def test_a_missing_freeze_frame_is_not_an_empty_one(new_match, read):
    keeper = {"location": [120, 36], "teammate": False, "position": {"id": 1}}
    match = new_match().shot(109, 1).shot(109, 20, freeze_frame=[keeper]).shot(109, 40, freeze_frame=[])
    shots = read(match).shots
    seen = {"x": 105, "y": 37.66, "teammate": False, "position": "keeper"}
    assert shots["freeze_frame"].to_list() == [None, [seen], []]
    assert shots["keeper_y"].to_list() == [None, 37.66, None]


@given(
    shots=st.lists(st.tuples(st.sampled_from([109, 209]), st.sampled_from([96, GOAL, 98, 115])), max_size=8),
    seed=st.integers(0, 99),
)
def test_events_in_any_order_give_the_running_score(new_match, tmp_path_factory, shots, seed):
    match, goals, leads = new_match(), {109: 0, 209: 0}, []
    for at, (player, outcome) in enumerate(shots):
        match.shot(player, 60 * at, outcome=outcome)
        leads.append(2 * goals[player] - sum(goals.values()))
        goals[player] += outcome == GOAL
    random.Random(seed).shuffle(match.events)
    found = gm.read(match.save(tmp_path_factory.mktemp("match") / "1.json")).shots
    assert found["lead"].to_list() == leads
    assert found["is_goal"].sum() == sum(goals.values())


ODD = st.sampled_from([None, -1, 0, 10**30, 1e308, "", "text", [], [1e308, 1], {}, {"id": 10**30}, True])


@given(data=st.data())
def test_a_damaged_value_is_read_or_refused(new_match, tmp_path_factory, data):
    event = (match := new_match().shot(109, 60)).events[-1]
    holder = data.draw(st.sampled_from([event, event["shot"], match.events[0]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(ODD)
    try:
        found = gm.read(match.save(tmp_path_factory.mktemp("match") / "1.json"))
    except ReadError:
        return
    assert found.shots["x"].is_between(0, 105).all()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short or damaged"),
        (lambda text: text.replace('"period": 1', '"period": "one"'), "not a StatsBomb events file"),
        (lambda text: "", "cut short or damaged"),
        (lambda text: "[]", "holds no events"),
        (lambda text: f"{text[:-1]}, {text[1:]}", "same event twice"),
    ],
)
@pytest.mark.parametrize("folder", [".", "events"])
def test_a_broken_file_stops_the_run_unless_skipped(clone, spoil, cause, folder):
    broken = clone / "events/2.json"
    broken.write_text(spoil(broken.read_text()))
    with pytest.raises(ReadError, match=rf"2\.json .*{cause}.*--skip-broken"):
        gm.read(clone / folder)
    data = gm.read(clone / folder, skip_broken=True)
    assert data.matches["match_id"].to_list() == ["1", "3"]
    assert any("Skipped" in notice and "2.json" in notice for notice in data.notices)


def test_a_shot_just_off_the_pitch_is_moved_and_one_far_off_refused(new_match, read):
    assert read(new_match().shot(109, 1, at=(120.2, 40))).shots["x"][0] == 105
    with pytest.raises(ReadError, match="far off the pitch"):
        read(new_match().shot(109, 1, at=(1200, 40)))


def test_an_unknown_outcome_is_not_taken_for_a_miss(new_match, read):
    with pytest.raises(ReadError, match=r"unknown outcome id \(999\)"):
        read(new_match().shot(109, 1, outcome=999))


def test_a_script_needs_no_main_guard(real_data, tmp_path):
    script = tmp_path / "script.py"
    call = f"goalmouth.read({str(real_data / 'statsbomb')!r}, competition=72, season=30, refresh=True)"
    script.write_text(f"import goalmouth\nprint('started')\nprint(len({call}))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True, timeout=120)
    assert (done.stdout.split(), done.stderr) == (["started", "1307"], "")


@pytest.mark.parametrize("worker", ["sound", "missing", "dying"])
def test_workers_give_what_one_process_gives_even_if_they_fail(clone, monkeypatch, worker):
    paths = sorted(clone.glob("events/*.json"))

    def extracts():
        with workers.extracting([paths[:2], paths[2:]], True) as batches:
            return list(batches)

    alone, started, done_here = extracts(), [], []
    popen, encoded = subprocess.Popen, workers.encoded_extracts

    def start(command, **options):
        other = {
            "missing": ["python-that-is-missing"],
            "dying": [sys.executable, "-c", "open(0, 'rb').read()"],
        }
        started.append(popen(other.get(worker, command), **options))
        started[-1].wait(60)
        return started[-1]

    def extract_here(paths, chosen, all_actions):
        done_here.extend(chosen := list(chosen))
        return encoded(paths, chosen, all_actions)

    monkeypatch.setattr(workers, "START_UP_BYTES", 1)
    monkeypatch.setattr(workers, "encoded_extracts", extract_here)
    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    assert extracts() == alone
    assert len(done_here) == (0 if worker == "sound" else 3)
