"""Each page in the system's Firefox. Playwright cannot drive that, so this speaks BiDi."""

import json
import os
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

import goalmouth as gm
from goalmouth.app.server import serving, tagging

_WAIT = """new Promise((done, fail) => {
    const deadline = Date.now() + 30000;
    (function look() {
        const $ = (selector) => document.querySelector(selector), found = %s;
        if (found) done(found);
        else if (Date.now() > deadline) fail(new Error("it never came true"));
        else setTimeout(look, 20);
    })();
})"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.faults = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]
        self.send("browsingContext.setViewport", context=self.tab, viewport={"width": 1280, "height": 800})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(60)))["type"] == "event":
            self.faults += [reply["params"]["text"]] * (reply["params"]["level"] == "error")
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def until(self, expression):
        """Its value once that is true. In it, ``$`` finds an element."""
        reply = self.send(
            "script.evaluate", expression=_WAIT % expression, target={"context": self.tab}, awaitPromise=True
        )
        assert reply["type"] == "success", (expression, reply["exceptionDetails"]["text"])
        return reply["result"]

    def text(self, selector):
        return self.until(f"$({selector!r})?.textContent")["value"]

    def click(self, selector, x=0, y=0, drag=0):
        element = self.until(f"$({selector!r})?.getBoundingClientRect().width && $({selector!r})")
        self.until(f"!$({selector!r}).scrollIntoView({{ block: 'nearest' }}) || true")
        move = {
            "type": "pointerMove",
            "x": x,
            "y": y,
            "origin": {"type": "element", "element": {"sharedId": element["sharedId"]}},
        }
        aside = {"type": "pointerMove", "x": drag, "y": 0, "origin": "pointer"}
        self._act(
            "pointer", [move, {"type": "pointerDown", "button": 0}, aside, {"type": "pointerUp", "button": 0}]
        )

    def type(self, keys):
        self._act("key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self.send(
            "input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}]
        )


@pytest.fixture(scope="module")
def firefox(firefox_path, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    # With no name looked up, it can reach nothing but the loopback address.
    (profile / "user.js").write_text(
        'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
    )
    command = [
        firefox_path,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port",
        "0",
    ]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}, **pipes) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield (browser := Firefox(socket))
        finally:
            process.terminate()
    assert not browser.faults


def test_the_tagger_logs_a_shot_from_video(firefox, tmp_path, video):
    with tagging(tmp_path / "season.csv", port=0) as address:
        firefox.goto(address)
        firefox.click("#first-match")
        for field, text in (("#home", "Reds"), ("#away", "Blues"), ("#home-players", "9 Nine")):
            firefox.click(field)
            firefox.type(text)
        firefox.click("#save-match")
        chooser = {"sharedId": firefox.until("$('#video-input')")["sharedId"]}
        firefox.send("input.setFiles", context=firefox.tab, element=chooser, files=[str(video)])
        firefox.until("$('#video').readyState > 1")
        firefox.click("#kick-off-1")
        firefox.until("$('#video').currentTime = 600")
        firefox.click("#markings rect", 200, 0)
        firefox.click("#pitch", 60, 60)
        firefox.type("9rg")
        firefox.until("$('#status').textContent == 'Saved' && $('#shots .figure')")
        [shot] = gm.score(tmp_path / "season.csv").shots.to_dicts()
        assert (shot["player"], shot["minute"], shot["detail"]) == ("Nine", 10, "keeper")
        assert firefox.text("#shots .figure") == f"{shot['xg']:.2f}"
        firefox.goto("about:blank")


def test_the_explorer_rescores_a_drag(firefox):
    with serving(gm.demo(teams=2).filter(penalties=False)) as address:
        firefox.goto(address)
        firefox.click("#shots a")
        firefox.click("#players .shooter", drag=80)
        firefox.until("$('#change').textContent.includes('from')")
        assert firefox.text("#parts tr:last-child .figure") == firefox.text("#xg")


def test_the_report_shows_its_charts_and_sorts(firefox, tmp_path):
    gm.write_report(gm.demo(teams=2), tmp_path / "report.html", match=1)
    firefox.goto((tmp_path / "report.html").as_uri())
    firefox.until("document.images.length && [...document.images].every((image) => image.naturalWidth)")
    before = firefox.text("tbody")
    firefox.click("th button")
    assert firefox.text("tbody") != before
