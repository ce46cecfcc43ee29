"""A local copy of some of StatsBomb's open data, filled over HTTP as files are asked for."""

import hashlib
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from goalmouth.data.notices import Notice, notice
from goalmouth.errors import ReadError, WriteError
from goalmouth.files import cache_folder, release_source, replacing
from goalmouth.readers import json_files
from goalmouth.readers.statsbomb.extract import MAX_FILE_BYTES
from goalmouth.readers.statsbomb.rate_limit import RateLimit, is_refusal

if TYPE_CHECKING:
    import httpx

DEFAULT_URL = "https://raw.githubusercontent.com/hudl/open-data/{commit}/data"
URL_VARIABLE = "GOALMOUTH_STATSBOMB_URL"
CONNECTIONS = 8
SILENCE_SECONDS = 20.0
FILE_SECONDS = 300.0
RETRY_WAITS = (0.5, 1.0, 2.0)

TERMS = (
    "StatsBomb's open data comes under its user agreement: no redistribution, no commercial use, and "
    "published analysis must credit StatsBomb and show its logo. See https://github.com/hudl/open-data."
)

# Takes a reply and its address, and raises a `ReadError` if it is not the file.
Check = Callable[[bytes, str], object]
Reply = tuple["httpx.Response", bytes]


class BrokenReplyError(ReadError):
    """The server kept sending something that is not the file."""


class Mirror:
    """Files are named by their place in the open-data layout. Only whole, checked files are kept."""

    def __init__(self, base_url: str | None, commit: str | None, cleanup: ExitStack) -> None:
        self.url = _address(base_url, commit)
        self.shown = re.sub(r"//[^/]*@", "//", self.url)
        digest = hashlib.sha256(ascii(self.url).encode()).hexdigest()
        self.root = cache_folder() / "statsbomb" / digest[:16]
        self.log: list[Notice] = []
        self._cleanup = cleanup
        self._limit = RateLimit(self.shown.split("/")[2])
        self._client: httpx.Client | None = None
        self._spare: Path | None = None
        self._lock = threading.Lock()

    def files(
        self, wanted: Sequence[str], check: Check, *, refresh: bool = False, skip_broken: bool = False
    ) -> dict[str, Path]:
        """Where each file is on disk. Those that the server does not have are left out."""
        kept = {name: self.root / name for name in wanted if os.path.isfile(self.root / name)}  # noqa: PTH113
        needed = [name for name in wanted if refresh or name not in kept]
        if not refresh and needed and all(os.path.isfile(self.root / f"{name}.absent") for name in needed):  # noqa: PTH113
            # The server lacked these last time. They may have come since, but offline use must not fail.
            with suppress(ReadError):
                kept |= self._download_all(needed, check, skip_broken=False, waits=(), patient=False)
        elif needed:
            kept |= self._download_all(needed, check, skip_broken, RETRY_WAITS)
        return {name: kept[name] for name in wanted if name in kept}

    def optional_files(
        self, wanted: Sequence[str], check: Check, *, refresh: bool
    ) -> tuple[list[Path], list[str]]:
        """Files that reading can do without, and the names of those that failed. Each gets one try."""
        logged = len(self.log)
        with suppress(ReadError):
            needed = [name for name in wanted if refresh or not self._held(name, f"{name}.absent")]
            if needed:
                self._download_all(needed, check, skip_broken=True, waits=())
        self.log[logged:] = [each for each in self.log[logged:] if each.kind != "broken_file"]
        failed = [name for name in wanted if not self._held(name, f"{name}.absent")]
        return [path for name in wanted for path in self._held(name)[:1]], failed

    def _held(self, *names: str) -> list[Path]:
        folders = filter(None, (self._spare, self.root))
        return list(filter(os.path.isfile, (folder / name for folder in folders for name in names)))

    def _download_all(
        self,
        needed: list[str],
        check: Check,
        skip_broken: bool,
        waits: Sequence[float],
        *,
        patient: bool = True,
    ) -> dict[str, Path]:
        """A failed try is followed by each of the ``waits``. A rate limit is waited out if ``patient``."""
        from rich.console import Console
        from rich.progress import track

        client, console, stop = self._connect(), Console(stderr=True), threading.Event()
        quiet = len(needed) == 1 or not (console.is_terminal or console.is_jupyter)
        get, saved = partial(self._get, client, stop=stop, patient=patient), {}
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            tasks = {pool.submit(self._download, get, name, check, waits, stop): name for name in needed}
            done = _as_completed(tasks)
            try:
                for task in done if quiet else track(done, "Downloading", len(tasks), console=console):
                    if skip_broken and isinstance(task.exception(), BrokenReplyError):
                        self.log += notice("broken_file", error=task.exception())
                    elif path := task.result():
                        saved[tasks[task]] = path
            finally:
                stop.set()
        return saved

    def _connect(self) -> "httpx.Client":
        import httpx

        from goalmouth.readers.statsbomb.connection import Transport

        if self._client is None:
            client = httpx.Client(transport=Transport(), timeout=SILENCE_SECONDS, follow_redirects=True)
            self._client = self._cleanup.enter_context(client)
            shown = self.root.parent / "TERMS.txt"
            if not os.path.isfile(shown):  # noqa: PTH113
                print(TERMS, file=sys.stderr)
                with suppress(WriteError), replacing(shown) as draft:
                    draft.write_text(TERMS + "\n", encoding="utf-8")
        return self._client

    def _get(self, client: "httpx.Client", url: str, *, stop: threading.Event, patient: bool) -> Reply:
        while True:
            sent = self._limit.wait(stop)
            if stop.is_set():
                raise ReadError("The download was stopped.")
            reply, body = _get(client, url, stop)
            if not is_refusal(reply.status_code, reply.headers):
                self._limit.served(sent)
                return reply, body
            self._limit.refused(sent, reply.headers, patient=patient)

    def _download(
        self,
        get: Callable[[str], Reply],
        name: str,
        check: Check,
        waits: Sequence[float],
        stop: threading.Event,
    ) -> Path | None:
        import httpx

        for wait in (*waits, None):
            if stop.is_set():
                return None
            kind, shown = ReadError, f"{self.shown}/{name}"
            try:
                reply, body = get(f"{self.url}/{name}")
            except (httpx.InvalidURL, UnicodeError) as error:
                raise ReadError(f"{self.shown} is not an address that can be used ({error}).") from error
            except httpx.HTTPError as error:
                problem = f"{shown} could not be downloaded ({error or type(error).__name__})."
            else:
                if reply.status_code == 404:
                    # Remembering that a match has no file lets its season be read offline.
                    if name.startswith(("events/", "lineups/", "three-sixty/")):
                        self._save(f"{name}.absent", b"")
                    return None
                if reply.status_code != 200:
                    problem = f"{shown} could not be downloaded (HTTP {reply.status_code})."
                    if reply.status_code < 500 and reply.status_code != 408:
                        break
                elif fault := _fault(check, body, shown):
                    kind, problem = BrokenReplyError, fault
                else:
                    return self._save(name, body)
            if wait is not None:
                stop.wait(wait)
        raise kind(f"{problem} Try again later; files that did arrive are kept.")

    def _save(self, name: str, body: bytes) -> Path:
        try:
            return _write(self.root / name, body)
        except WriteError as error:
            with self._lock:
                if self._spare is None:
                    try:
                        self._spare = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
                    except OSError:
                        raise error from None
                    self.log += notice("not_cached", error=error)
            return _write(self._spare / name, body)


def _as_completed(tasks: Iterable[Future[Path | None]]) -> Iterator[Future[Path | None]]:
    """Once Polars is imported, Ctrl-C does not end a wait that has no timeout."""
    pending = set(tasks)
    while pending:
        done, pending = futures.wait(pending, 0.2, futures.FIRST_COMPLETED)
        yield from done


def _fault(check: Check, body: bytes, name: str) -> str | None:
    try:
        check(json_files.without_mark(body), name)
    except ReadError as error:
        return str(error)
    return None


def _write(path: Path, body: bytes) -> Path:
    release_source(path)
    with replacing(path) as draft:
        draft.write_bytes(body)
    return path


def _get(client: "httpx.Client", url: str, stop: threading.Event) -> Reply:
    import httpx

    deadline, body = time.monotonic() + FILE_SECONDS, bytearray()
    with client.stream("GET", url) as reply:
        for chunk in reply.iter_bytes():
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                raise BrokenReplyError(f"{reply.url.path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
            if stop.is_set() or time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply is too slow")
    return reply, bytes(body)


def _address(base_url: str | None, commit: str | None) -> str:
    url = (base_url or os.environ.get(URL_VARIABLE) or DEFAULT_URL).strip().rstrip("/")
    if not re.match(r"(?i)https?://[^/]", url):
        raise ReadError(
            f"The base URL '{url}' must start with http:// or https://. Give a clone as a source."
        )
    if commit is not None and not re.fullmatch(r"\w[\w.-]*", commit, re.ASCII):
        raise ReadError(f"'{commit}' is not a commit. Give its hash, or the name of a branch or tag.")
    if commit is not None and "{commit}" not in url:
        raise ReadError(
            "The base URL has no place for a commit. Write {commit} where it goes in the address."
        )
    return url.replace("{commit}", commit or "master")
