import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

import goalmouth as gm
from goalmouth.errors import ReadError
from goalmouth.readers.statsbomb import mirror, rate_limit

SEASON = "statsbomb:7/30"


@pytest.fixture
def server(serving, clone, tmp_path, monkeypatch):
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(rate_limit, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(rate_limit, "SHORTEST_WAIT", 0.01)
    with serving(clone) as server:
        monkeypatch.setenv("GOALMOUTH_STATSBOMB_URL", server.url)
        yield server


def refusal(status=429, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda handler, body: handler.reply(status, b"", headers=named)


def test_every_thread_waits_as_long_as_one_was_told_to(server, monkeypatch, capsys):
    monkeypatch.setattr(mirror, "CONNECTIONS", 2)
    held, times = threading.Event(), []
    refused = rate_limit.RateLimit.refused
    monkeypatch.setattr(rate_limit.RateLimit, "refused", lambda *a, **k: (refused(*a, **k), held.set()))

    def noted(reply):
        return lambda handler, body: (times.append(time.monotonic()), reply(handler, body))

    def sound(handler, body):
        assert held.wait(30)
        handler.reply(200, body)

    server.faults["events/1.json"] = [noted(refusal(Retry_After="1")), noted(sound)]
    server.faults["events/2.json"] = [sound]
    server.faults["events/3.json"] = [noted(sound)]
    assert len(gm.read(SEASON)) == 6
    assert [later - times[0] >= 1 for later in times[1:]] == [True, True]
    assert capsys.readouterr().err.count("rate limit on downloads. Waiting 1 s, until") == 1


@pytest.mark.parametrize("name", ["competitions.json", "events/2.json", "lineups/2.json"])
def test_a_refusal_with_no_time_is_waited_out_and_uses_up_no_try(server, capsys, name):
    server.faults[name] = [refusal()] * 5
    assert len(gm.read(SEASON)) == 6
    assert server.asked.count(name) == 6
    assert capsys.readouterr().err.count("git clone") == 1


@pytest.mark.parametrize(
    ("reply", "words"), [(refusal(), "still refuses"), (refusal(Retry_After="86400"), "1,440 minutes")]
)
def test_a_lasting_limit_is_named_with_the_way_round_it(server, reply, words):
    server.faults["events/2.json"] = [reply] * 50
    with pytest.raises(ReadError, match=f"rate limit.*{words}.*git clone"):
        gm.read(SEASON)
    server.faults.clear()
    assert len(gm.read(SEASON)) == 6


def test_a_cached_season_does_not_wait_to_ask_again_for_a_missing_file(server, capsys):
    gm.read(SEASON)
    server.faults["events/4.json"] = [refusal(Retry_After="5")]
    assert len(gm.read(SEASON)) == 6
    assert "Waiting" not in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_long_wait(server):
    server.faults["events/2.json"] = [refusal(Retry_After="1800")]
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    command = [sys.executable, "-m", "goalmouth", "score", SEASON]
    with subprocess.Popen(command, preexec_fn=heed, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Waiting 30 minutes" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()


NOW = {"Date": "Thu, 01 Jan 1970 01:00:00 GMT"}


@pytest.mark.parametrize(
    ("status", "headers", "waits"),
    [
        (429, {}, [60, 120, 240, 480, 960, 1920]),
        (429, {"Retry-After": "soon"}, [60, 120, 240, 480, 960, 1920]),
        (429, {"Retry-After": "1800"}, [1800] * 6),
        (429, {"Retry-After": "0"}, [1] * 6),
        (503, NOW | {"Retry-After": "Thu, 01 Jan 1970 01:05:00 GMT"}, [300] * 6),
        (403, NOW | {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "3700"}, [100] * 6),
    ],
)
def test_the_waits_when_eight_requests_are_refused_together(monkeypatch, status, headers, waits):
    waited = []
    clock = SimpleNamespace(**vars(time) | {"monotonic": lambda: sum(waited)})
    monkeypatch.setattr(rate_limit, "time", clock)
    limit, stop = rate_limit.RateLimit("server"), SimpleNamespace(wait=waited.append)
    assert rate_limit.is_refusal(status, headers)
    for _ in waits:
        sent = limit.wait(stop)
        for _ in range(8):
            limit.refused(sent, headers, patient=True)
    with pytest.raises(ReadError, match="still refuses"):
        limit.refused(limit.wait(stop), headers, patient=True)
    assert waited == waits
