import json

import httpx
import pytest

from goalmouth.app.lists import shot_ids
from goalmouth.app.server import serving

SCENE = {"x": 95, "y": 34}
KEEPER = {"x": 104, "y": 34, "role": "keeper"}


def first(league, shot_type):
    return f"/api/shot?id={shot_ids(league.shots).filter(league.shots['shot_type'] == shot_type)[0]}"


def test_the_matches_hold_every_shot_once(client, league):
    matches = client.get("/api/groups").json()["groups"]
    pages = [client.get("/api/group", params={"id": match["id"]}).json() for match in matches]
    assert len(matches) == 4 * 3
    assert sorted(shot["id"] for page in pages for shot in page["listed"]) == sorted(shot_ids(league.shots))


@pytest.mark.parametrize("headers", [{"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}])
def test_another_page_is_not_answered(client, headers):
    assert client.get("/api/summary", headers=headers).status_code == 403


@pytest.mark.parametrize(("host", "status"), [("localhost:1234", 200), ("elsewhere.invalid", 400)])
def test_only_this_machines_names_are_answered(client, host, status):
    assert client.get("/api/summary", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "path", ["/site.py", "/%2e%2e/site.py", "/docs", "/api/shot?id=0", "/api/group?id=0", "/tagger/main.js"]
)
def test_nothing_else_is_served(client, path):
    assert client.get(path).status_code == 404


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused(client, league, chunked):
    body = json.dumps(SCENE).encode() + b" " * 20_000
    headers = {"Content-Type": "application/json", "Connection": "close"}
    reply = client.post(
        first(league, "open_play"), content=iter([body]) if chunked else body, headers=headers
    )
    assert reply.status_code == 413


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": float("nan")}, "body.x"),
        ({"y": 500}, "body.y"),
        ({"body_part": "hand"}, "left_foot"),
        ({"players": [KEEPER] * 2}, "one keeper"),
        ({"players": [KEEPER | {"role": "defender"}] * 42}, "at most"),
    ],
)
def test_an_impossible_scene_gets_its_cause(client, league, change, cause):
    headers = {"Content-Type": "application/json"}
    reply = client.post(first(league, "open_play"), content=json.dumps(SCENE | change), headers=headers)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_a_penalty_is_not_rescored(client, league):
    assert "fixed value" in client.get(first(league, "penalty")).json()["read_only_reason"]
    assert client.post(first(league, "penalty"), json=SCENE).status_code == 409


def test_the_sources_own_xg_is_shown_but_not_rescored(league):
    with serving(league, model="provider") as address, httpx.Client(base_url=address) as client:
        path = first(league, "open_play")
        assert client.get(path).json()["xg"] == league.shots.filter(shot_type="open_play")["provider_xg"][0]
        assert "name a --model" in client.post(path, json=SCENE).json()["detail"]
