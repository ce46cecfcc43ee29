"""Running the explorer or the tagger on the loopback interface."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from goalmouth.app.logbook import Logbook
from goalmouth.data.dataset import Dataset
from goalmouth.errors import DataError, GoalmouthError, needs_extra
from goalmouth.files import StrPath
from goalmouth.models.loading import PROVIDER, SHIPPED, ModelLike, load_model
from goalmouth.models.model import Model
from goalmouth.readers.options import Source
from goalmouth.readers.sources import as_dataset
from goalmouth.scoring import AUTO, score

with needs_extra("app"):
    import uvicorn
    from fastapi import FastAPI

    from goalmouth.app import explorer, tagger

LOOPBACK = "127.0.0.1"
# Below the ports that systems hand out for outgoing connections.
_TAGGER_PORTS = range(20_000, 30_000)


@contextmanager
def serving(data: Source, *, model: ModelLike = "auto", port: int = 0) -> Iterator[str]:
    """Serve the explorer until the ``with`` block ends, and yield the page's address.

    Args:
        data: Anything that `goalmouth.read` takes.
        model: The model that scores every shot. With ``"provider"``, shots can be seen but not changed.
            ``"auto"`` keeps the xG of shots that Goalmouth scored before, and is the default model otherwise.
        port: The port to listen on. 0 takes any free one.

    Example:
        >>> import goalmouth as gm
        >>> from goalmouth.app.server import serving
        >>> with serving(gm.demo(teams=2)) as address:
        ...     address.startswith("http://127.0.0.1:")
        True
    """
    data = as_dataset(data)
    if not len(data):
        raise DataError("There are no shots to explore.")
    advice = "Choose another, or leave out --port."
    with (
        _listen(port, advice) as listener,
        _running(explorer.create_app(*_scored(data, model)), listener) as address,
    ):
        yield address


@contextmanager
def tagging(path: StrPath, *, model: ModelLike = "default", port: int | None = None) -> Iterator[str]:
    """Serve the tagger until the ``with`` block ends, and yield the page's address.

    Args:
        path: The CSV file to log shots in, new or not.
        model: The model that scores every shot.
        port: The port to listen on. 0 takes any free one. Left out, a file always gets the same one, so
            that a page which outlived its server finds the next, and saves what it was holding.

    Example:
        >>> from goalmouth.app.server import tagging
        >>> with tagging("season.csv", port=0) as address:
        ...     address.startswith("http://127.0.0.1:")
        True
    """
    logbook = Logbook(path)
    if port is None:
        port = _TAGGER_PORTS[int(tagger.file_key(logbook), 16) % len(_TAGGER_PORTS)]
    advice = (
        f"If {path} is open already, it is at http://{LOOPBACK}:{port}/. If not, choose another with --port."
    )
    with (
        _listen(port, advice) as listener,
        _running(tagger.create_app(logbook, load_model(model)), listener) as address,
    ):
        yield address


@contextmanager
def _running(app: FastAPI, listener: socket.socket) -> Iterator[str]:
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", lifespan="off"))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    finally:
        server.should_exit = True
        thread.join()


def _scored(data: Dataset, model: ModelLike) -> tuple[Dataset, Model | None]:
    """The shots with their xG, and the model that can work it out again if there is one."""
    if model == AUTO and "xg" in data.shots.columns and data.model not in SHIPPED:
        return score(data, model=AUTO), None
    if model == AUTO:
        # A provider's xG may be the better, but only a model can say what moving a player would do.
        model = data.model or "default"
    scorer = None if model == PROVIDER else load_model(model)
    return score(data, model=scorer or PROVIDER), scorer


def _listen(port: int, advice: str) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise GoalmouthError(f"Port {port}: {os.strerror(error.errno or 0)}. {advice}") from error
    # Otherwise the body of each reply waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
