from dataclasses import replace

import httpx
import polars as pl
import pytest

import goalmouth as gm
from goalmouth.app import lists
from goalmouth.app.changes import Change
from goalmouth.app.logbook import Logbook
from goalmouth.app.server import serving
from goalmouth.data.assembly import assemble


def table(**columns):
    return gm.score(assemble(pl.DataFrame(columns).with_columns(provider=pl.lit("unknown"), x=95, y=34)))


def page(data, category="matches", start=0):
    shots = data.shots.with_columns(id=lists.shot_ids(data.shots))
    return lists.group_page(lists.build(data)[category], shots, start)


def test_first_half_stoppage_time_comes_before_the_second_half():
    data = table(match_id=["1"] * 4, period=[2, 1, 2, 1], minute=[46, 47, 93, 3])
    match = page(data)
    assert [shot["clock"] for shot in match["listed"]] == ["3", "45+2", "46", "90+3"]


def test_search_is_blind_to_case_accents_and_word_order():
    players = lists.build(table(player=["Player Ø (É)", "Player B"], team=["Team A"] * 2))["players"]
    assert [group["title"] for group in lists.search(players, "(e) TEAM o", 0)["groups"]] == ["Player Ø (É)"]


def test_shots_with_no_match_player_or_outcome_can_all_be_reached_in_pages():
    data = table(minute=[1] * 700)
    tables = lists.build(data)
    pages = [page(data, start=start) for start in (0, 300, 600)]
    assert len({shot["id"] for each in pages for shot in each["listed"]}) == 700
    assert (pages[0]["title"], pages[0]["goals"], tables["players"].height) == ("All shots", None, 0)


@pytest.mark.parametrize("ids", [True, False])
def test_ids_outlast_the_sorting_and_cutting_of_a_file(league, ids):
    shots = league.shots if ids else league.shots.with_columns(shot_id=None)
    before = dict(zip(lists.shot_ids(shots), shots["xg"], strict=True))
    rest = shots.sample(fraction=0.5, shuffle=True, seed=0)
    assert [before[each] for each in lists.shot_ids(rest)] == rest["xg"].to_list()
    for category in ("matches", "players"):
        every, some = (lists.build(replace(league, shots=each))[category] for each in (shots, rest))
        assert set(some.select("id", "title").rows()) <= set(every.select("id", "title").rows())


@pytest.mark.parametrize(
    "typed", ["England v Germany", "england vs germany", "final", "2-1", "2 - 1", "toone"]
)
def test_a_match_is_found_as_people_name_it(euro, typed):
    found = lists.search(lists.build(gm.score(euro, model="provider"))["matches"], typed, 0)
    assert found["found"] < 10
    assert any(each["title"].startswith("England") and "Germany" in each["title"] for each in found["groups"])


def test_a_match_in_one_players_file_is_not_whole(league):
    assert page(league)["whole"]
    assert not page(league.filter(player="Player A9"))["whole"]


@pytest.mark.parametrize("team", [None, "A"])
def test_a_logged_match_has_its_score_and_its_own_clock(tmp_path, team):
    shot = {"entry": "shot", "match_id": "m", "team": "A", "out_cm": 900, "left_cm": 0, "period": 1}
    entries = {
        "m": {"entry": "match", "match_id": "m", "home": "A", "away": "B", "half_minutes": 40},
        "s": shot | {"minute": 42, "outcome": "goal"},
        "t": shot | {"team": "B", "minute": 43, "outcome": "saved"},
        "o": {"entry": "own_goal", "match_id": "m", "team": "B"},
    }
    Logbook(tmp_path / "a.csv").save([Change(key, after=entry) for key, entry in entries.items()])
    with serving(gm.read(tmp_path / "a.csv").filter(team=team)) as address:
        match = httpx.get(f"{address}api/group", params={"category": "matches"}).json()
    assert (match["title"], match["listed"][0]["clock"]) == ("A 2\N{EN DASH}0 B", "40+2")
