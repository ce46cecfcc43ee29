import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class _Files(BaseHTTPRequestHandler):
    """Serves the files under `server.root`, after any replies that `server.faults` queues for a path."""

    def do_GET(self):
        name, root = self.path.lstrip("/"), self.server.root
        self.server.asked.append(name)
        body = (root / name).read_bytes() if root and (root / name).is_file() else None
        with suppress(ConnectionError):
            if queued := self.server.faults.get(name):
                queued.pop(0)(self, body)
            else:
                self.reply(404 if body is None else 200, body or b"")

    def reply(self, status, body, length=None, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def _serving(root, tls=None):
    with _Server(("127.0.0.1", 0), _Files) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.root, server.asked, server.faults = root, [], {}
        server.url = f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session", autouse=True)
def _private_world(tmp_path_factory):
    """Every test has a cache of the session's own, and downloads only from loopback."""
    with pytest.MonkeyPatch.context() as patch, _serving(None) as server:
        patch.setenv("GOALMOUTH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GOALMOUTH_STATSBOMB_URL", server.url)
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv("GOALMOUTH_PARSED_CACHE_MB", raising=False)
        yield server


@pytest.fixture(scope="session")
def mirror(_private_world, real_data):
    """The address in GOALMOUTH_STATSBOMB_URL, which now serves the real StatsBomb files."""
    _private_world.root = real_data / "statsbomb"
    return _private_world.url


@pytest.fixture(scope="session")
def serving():
    """A context manager that serves a folder on loopback, over HTTPS if given an SSL context."""
    return _serving


@pytest.fixture(scope="session")
def real_data():
    """The folder of real matches, which may not be redistributed."""
    folder = os.environ.get("GOALMOUTH_TEST_DATA")
    if not folder:
        pytest.skip("GOALMOUTH_TEST_DATA does not name a folder of real matches")
    return Path(folder)


@pytest.fixture(scope="session")
def euro(real_data):
    """Women's Euro 2022, not yet scored."""
    import goalmouth as gm

    return gm.read(real_data / "statsbomb", competition=53, season=106)


def _python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


@pytest.fixture(scope="session")
def run():
    """Run the command as a user would."""
    return partial(_python, "-m", "goalmouth")


_CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
"""


@pytest.fixture(scope="session")
def capped():
    """As `run`, with 1.5 GB of memory and 20 s of CPU time. A `script` runs in place of the command."""
    pytest.importorskip("resource")

    def goalmouth(*arguments, script="from goalmouth.cli import main; main()", **options):
        return _python("-c", _CAPS + script, *arguments, **options)

    return goalmouth
