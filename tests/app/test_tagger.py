import errno
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

import goalmouth as gm
from goalmouth.app import logbook
from goalmouth.app.changes import Change
from goalmouth.app.logbook import Logbook
from goalmouth.app.server import tagging
from goalmouth.errors import WriteError

MATCH = {"entry": "match", "match_id": "m", "home": "Reds", "away": "Blues", "gender": "female"}
SHOT = {
    "entry": "shot",
    "match_id": "m",
    "team": "Reds",
    "player": "Nine",
    "out_cm": 900,
    "left_cm": 0,
    "outcome": "saved",
}
NEW = {"id": "t", "after": SHOT | {"player": "Ten"}}


@pytest.fixture
def season(tmp_path):
    Logbook(tmp_path / "season.csv").save([Change("m", after=MATCH), Change("s", after=SHOT)])
    return tmp_path / "season.csv"


@contextmanager
def connected(path):
    with tagging(path, port=0) as address, httpx.Client(base_url=f"{address}api/", timeout=60) as client:
        client.headers["X-Goalmouth-File"] = client.get("file").json()["key"]
        yield client


@pytest.fixture
def client(season):
    with connected(season) as client:
        yield client


def save(client, *changes, **options):
    return client.post("changes", json={"changes": changes, **options})


def edit(**cells):
    return {"id": "s", "before": SHOT, "after": SHOT | cells}


def rewrite(path, old, new):
    text = path.read_text("utf-8")
    path.write_text(text.replace(old, new), "utf-8")


def players(path):
    return sorted(gm.read(path).shots["player"])


@pytest.mark.parametrize(
    "cells",
    [
        {"body_part": "head", "situation": "corner", "assist": "cross"},
        {"situation": "penalty"},
        {"keeper_out_cm": 200, "keeper_left_cm": 50, "defenders": [[500, 0]], "teammates": [[300, 90]]},
        {"defenders": [], "assist": "rebound"},
    ],
)
def test_the_xg_of_a_drag_a_save_and_a_reload_is_what_score_gives(client, season, cells):
    dragged = client.post("xg", json=SHOT | cells | {"gender": "female"}).json()["xg"]
    saved, loaded = save(client, edit(**cells)).json()["xg"]["s"], client.get("entries").json()["xg"]["s"]
    assert dragged == saved == loaded == gm.score(season).shots["xg"][0]


def test_a_change_that_is_sent_twice_is_made_once(client, season):
    for change in (NEW, edit(player="Eight"), {"id": "t", "before": NEW["after"]}):
        assert [save(client, change).status_code for _ in range(2)] == [200, 200]
    assert players(season) == ["Eight"]


def test_changes_to_different_cells_are_both_kept(client, season):
    rewrite(season, "saved", "goal")
    assert save(client, edit(player="Eight")).status_code == 200
    assert gm.read(season).shots.select("player", "is_goal").row(0) == ("Eight", True)


@pytest.mark.parametrize(
    ("change", "forced"), [(edit(player="Eight"), ["Eight", "Ten"]), ({"id": "s", "before": SHOT}, ["Ten"])]
)
def test_a_cell_changed_elsewhere_is_overwritten_only_on_request(client, season, change, forced):
    rewrite(season, "Nine", "Seven")
    reply = save(client, NEW, change)
    assert (reply.status_code, players(season)) == (409, ["Seven"])
    assert "Seven" in reply.json()["detail"]
    save(client, NEW, change, force=True)
    assert players(season) == forced


def test_the_users_title_separator_columns_and_notes_outlast_a_delete_and_its_undo(client, season):
    header, match, shot = season.read_text("utf-8-sig").replace(",", ";").splitlines()
    lines = [
        "Our season",
        f"{header};*;^x$;*",
        f"{match};;;",
        f"{shot};007, 1,5;'=A1; late",
        "Sum" + ";" * 39,
    ]
    season.write_text("\r\n".join(lines), "cp1252")
    entry = client.get("entries").json()["entries"][1]
    assert save(client, {"id": "s", "before": entry}).status_code == 200
    assert save(client, {"id": "s", "after": entry}).status_code == 200
    assert gm.matches(season)["home_shots"][0] == 1
    assert {line.removesuffix("* ") for line in season.read_text("utf-8-sig").splitlines()} == {
        line.removesuffix("*") for line in lines
    }


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: path.write_text("")])
def test_what_another_program_takes_out_can_be_put_back(client, season, mishap):
    mishap(season)
    lost = client.get("entries").json()["lost"]
    save(client, *({"id": entry["id"], "after": entry} for entry in lost))
    assert (players(season), client.get("entries").json()["lost"]) == (["Nine"], [])


def test_a_typed_row_can_be_corrected_in_either_place(client, season):
    with season.open("a") as file:
        file.write("shot,m,,,,Blues,Typed,,,,,,goal,penalty\n")
    client.get("entries")
    rewrite(season, "Typed", "Retyped")
    state = client.get("entries").json()
    typed = state["entries"][-1]
    save(client, {"id": typed["id"], "before": typed, "after": typed | {"outcome": "post"}})
    assert (state["lost"], players(season), gm.read(season).shots["is_goal"].sum()) == (
        [],
        ["Nine", "Retyped"],
        0,
    )


@contextmanager
def open_in_libreoffice(path, _):
    (marker := path.with_name(f".~lock.{path.name}#")).touch()
    yield "open in a spreadsheet"
    marker.unlink()


@contextmanager
def held(path, _):
    fcntl = pytest.importorskip("fcntl")
    with path.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield "another program has it open"


@contextmanager
def on_a_full_disk(_, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        yield "No space left"


@contextmanager
def mistyped(path, _):
    rewrite(path, "saved", "svaed")
    yield "row 3, column 'outcome'"
    rewrite(path, "svaed", "saved")


@pytest.mark.parametrize("trouble", [open_in_libreoffice, held, on_a_full_disk, mistyped])
def test_a_save_that_must_wait_says_why_and_touches_nothing(client, season, monkeypatch, trouble):
    with trouble(season, monkeypatch) as cause:
        before = season.read_bytes()
        reply = save(client, NEW)
        assert (reply.status_code, season.read_bytes()) == (423, before)
        assert cause in reply.json()["detail"]
        assert b"Ten" in client.post("copy", json=[{"changes": [NEW]}]).content
    save(client, NEW)
    assert (players(season), list(season.parent.iterdir())) == (["Nine", "Ten"], [season])


def test_a_change_made_elsewhere_in_mid_save_is_not_overwritten(season, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: rewrite(season, "Nine", "Seven"))
    with pytest.raises(WriteError, match="another program"):
        Logbook(season).save([Change(**NEW)])
    assert players(season) == ["Seven"]


@pytest.mark.skipif(sys.platform == "win32", reason="takes a POSIX lock")
def test_two_servers_on_one_file_lose_no_shot(season):
    def log(server):
        book = Logbook(season)
        for number in range(10):
            while f"{server}{number}" not in book.last.entries["id"]:
                with suppress(WriteError):
                    book.save([Change(f"{server}{number}", after=SHOT)])

    with ThreadPoolExecutor() as pool:
        list(pool.map(log, "ab"))
    assert len(gm.read(season)) == 21


@pytest.mark.parametrize(
    "cells",
    [
        {"team": "Greens"},
        {"out_cm": -5},
        {"defenders": 3},
        {"date": "soon"},
        {"entry": None, "match_id": None},
    ],
)
def test_nothing_that_the_reader_would_refuse_is_written(client, season, cells):
    before = season.read_bytes()
    assert (save(client, edit(**cells)).status_code, season.read_bytes()) == (422, before)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "elsewhere.invalid"}, 400),
    ],
)
def test_no_other_page_may_read_or_write(client, season, headers, status):
    replies = [client.get(path, headers=headers) for path in ("file", "entries", "report")]
    replies.append(client.post("changes", json={"changes": [NEW]}, headers=headers))
    assert ({reply.status_code for reply in replies}, players(season)) == ({status}, ["Nine"])


def test_a_page_left_over_from_another_file_cannot_write_to_this_one(client, season):
    client.headers["X-Goalmouth-File"] = "another"
    assert (save(client, NEW).status_code, players(season)) == (423, ["Nine"])


def test_nothing_is_written_until_there_is_a_change_not_even_a_report(tmp_path):
    with connected(tmp_path / "new.csv") as client:
        assert client.get("entries").json()["entries"] == []
        assert all("no shots" in client.get(path).text for path in ("report", "report?match=m"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"), [("mine.csv", "left alone"), ("mine.xlsx", "end the name"), ("no/a.csv", "folder")]
)
def test_any_other_file_is_refused(tmp_path, name, cause):
    (tmp_path / "mine.csv").write_text("x,y\n90,30\n")
    with pytest.raises(gm.GoalmouthError, match=cause):
        Logbook(tmp_path / name)


def test_a_full_file_takes_no_more(client, season, monkeypatch):
    monkeypatch.setattr(logbook, "MAX_ROWS", 2)
    assert "Start another file" in save(client, NEW).json()["detail"]


def test_a_file_keeps_its_address_and_is_not_opened_twice(season):
    with tagging(season) as first, pytest.raises(gm.GoalmouthError, match=first), tagging(season):
        pass
    with tagging(season) as second:
        assert second == first


def test_the_report_on_one_sides_shots_is_the_teams_though_one_player_took_them(tmp_path):
    match = {"entry": "match", "match_id": "m", "home": "A", "away": "B", "logged": "away"}
    shot = {"entry": "shot", "match_id": "m", "team": "B", "player": "Nine", "out_cm": 900, "left_cm": 0}
    Logbook(tmp_path / "a.csv").save(
        [Change("m", after=match), Change("s", after=shot | {"outcome": "goal"})]
    )
    with connected(tmp_path / "a.csv") as client:
        assert "<h1>B</h1>" in client.get("report?match=m", timeout=60).text
