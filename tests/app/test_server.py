import signal
import subprocess
import sys

import httpx
import polars as pl
import pytest

import goalmouth as gm
from goalmouth.app.server import serving


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_with_no_source_the_command_serves_the_demo_on_loopback_until_interrupted():
    command = [sys.executable, "-m", "goalmouth", "serve", "--player", "Player A9"]
    # A test run in the background inherits an ignored SIGINT.
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=heed, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            summary = httpx.get(f"{address}api/summary").json()
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=30)[1]
    assert (summary["credit"], summary["players"], server.returncode) == ("simulated matches", 1, 0)


def test_a_port_in_use_is_named(client, league):
    port = client.base_url.port
    with pytest.raises(gm.GoalmouthError, match=f"Port {port}: .*--port"), serving(league, port=port):
        pass


def test_no_shots_is_an_error(league):
    with pytest.raises(gm.GoalmouthError, match="no shots"), serving(league.where(pl.col("x") < 0)):
        pass


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "goalmouth.app.server")
    with pytest.raises(gm.GoalmouthError, match=r"pip install .*\[app\]"):
        __import__("goalmouth.app.server")
