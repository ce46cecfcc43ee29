import asyncio
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def _program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")


@pytest.fixture(scope="session")
def firefox_path():
    return _program("firefox", "firefox-esr")


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """A hundred minutes of a test card, at a frame every five seconds."""
    path = tmp_path_factory.mktemp("video") / "match.webm"
    source = ["-f", "lavfi", "-i", "testsrc=size=64x36:rate=0.2:duration=6000"]
    encoding = ["-pix_fmt", "yuv420p", "-c:v", "libvpx", "-deadline", "realtime"]
    subprocess.run([_program("ffmpeg"), "-v", "error", *source, *encoding, path], check=True)
    return path


@contextmanager
def _running(loop):
    """Playwright leaves its event loop marked as running, which would break `asyncio.run` in later tests."""
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(None)


@pytest.fixture(scope="session")
def _chromium():
    """One browser for the whole session, and the event loop that drives it."""
    path = _program("chromium", "chromium-browser")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with _running(None):
        playwright = sync_playwright().start()
        loop = asyncio.get_running_loop()
    try:
        with _running(loop):
            browser = playwright.chromium.launch(executable_path=path, args=_OFFLINE)
        yield browser, loop
    finally:
        with _running(loop):
            playwright.stop()


def _is_fault(message):
    refused = message.text.startswith("Failed to load resource") and "/api/" in message.location["url"]
    return message.type == "error" and (not refused or "500" in message.text)


@pytest.fixture
def page(_chromium):
    """A Playwright page, with mouse and touch. Any console error, page error or dialog fails the test.

    A request that the server refuses, or is not there to answer, is the page's to deal with.
    """
    browser, loop = _chromium
    faults = []
    with _running(loop), browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True) as tabs:
        tabs.on("console", lambda message: _is_fault(message) and faults.append(message.text))
        tabs.on("weberror", lambda error: faults.append(str(error.error)))
        page = tabs.new_page()
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        yield page
    assert not faults
