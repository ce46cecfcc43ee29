import asyncio
import os
import shutil
from contextlib import contextmanager

import pytest

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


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
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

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


@pytest.fixture
def page(_chromium):
    """A Playwright page, with mouse and touch. Any console error, page error or dialog fails the test."""
    browser, loop = _chromium
    faults = []
    with _running(loop), browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True) as tabs:
        page = tabs.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        yield page
    assert not faults
