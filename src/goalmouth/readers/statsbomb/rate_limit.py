"""Waiting out a server's rate limit, with every thread at once."""

import email.utils
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from math import ceil

from goalmouth.errors import ReadError

# A server that names no time gets the first wait, doubled at each refusal. Six come to just over an hour.
FIRST_WAIT, MAX_WAITS = 60.0, 6
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 2 * 3600.0

_ADVICE = (
    "Files that did arrive are kept. To avoid the limit, run "
    "'git clone --depth 1 https://github.com/hudl/open-data' and give that folder as the source."
)


def is_refusal(status: int, headers: Mapping[str, str]) -> bool:
    """GitHub refuses with 403 as well as 429, and any busy server may with 503."""
    return status == 429 or (status in (403, 503) and _asked_wait(headers) is not None)


class RateLimit:
    """When requests to one server may next be sent."""

    def __init__(self, server: str) -> None:
        self._server = server
        self._lock = threading.Lock()
        self._waits = 0
        self._began = self._ends = float("-inf")

    def wait(self, stop: threading.Event) -> float:
        """Block until a request may be sent, and give that time."""
        while (left := self._ends - (now := time.monotonic())) > 0 and not stop.wait(left):
            pass
        return now

    def served(self, sent: float) -> None:
        with self._lock:
            if sent > self._began:
                self._waits = 0

    def refused(self, sent: float, headers: Mapping[str, str], *, patient: bool) -> None:
        """Hold every thread. Requests that were under way together count as one refusal."""
        with self._lock:
            now, asked, is_new = time.monotonic(), _asked_wait(headers), sent > self._began
            if asked is None and not is_new:
                return
            seconds = max(FIRST_WAIT * 2**self._waits if asked is None else asked, SHORTEST_WAIT)
            limited = f"{self._server} has a rate limit on downloads"
            if seconds > LONGEST_WAIT and asked:
                raise ReadError(f"{limited}, and asks for a wait of {_spoken(seconds)}. {_ADVICE}")
            if not patient or (is_new and self._waits >= MAX_WAITS):
                raise ReadError(f"{limited}, and still refuses. Try again later. {_ADVICE}")
            if is_new or now + seconds > self._ends + SHORTEST_WAIT:
                until = time.strftime("%H:%M:%S", time.localtime(time.time() + seconds))
                advice = f" {_ADVICE}" * (self._ends < 0)
                print(f"{limited}. Waiting {_spoken(seconds)}, until {until}.{advice}", file=sys.stderr)
            if is_new:
                self._began, self._waits = now, self._waits + 1
            self._ends = max(self._ends, now + seconds)


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    """``Retry-After`` is in seconds or a date. A date goes by the server's clock, as ours may be off."""
    asked, now = headers.get("Retry-After", ""), _timestamp(headers.get("Date", "")) or time.time()
    if asked.isdecimal():
        return float(asked[:12])
    reset = headers.get("X-RateLimit-Reset", "") if headers.get("X-RateLimit-Remaining") == "0" else ""
    until = _timestamp(asked) or (float(reset[:12]) if reset.isdecimal() else None)
    return None if until is None else until - now


def _timestamp(date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        moment = email.utils.parsedate_to_datetime(date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def _spoken(seconds: float) -> str:
    return f"{ceil(seconds)} s" if seconds < 120 else f"{ceil(seconds / 60):,} minutes"
