"""Sharing the extraction of many events files among processes.

Decoding holds the interpreter lock, so large jobs are shared with fresh processes that run the extract
module. `multiprocessing` would import the caller's script in each, which would then need a main guard, and
loky takes twice as long to start.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import msgspec

from goalmouth.readers.statsbomb.extract import Extract, encoded_extracts, tickets

# This much JSON is decoded in the time that a process takes to start.
START_UP_BYTES = 45_000_000

_decode = msgspec.msgpack.Decoder(list[tuple[int, Extract]]).decode


_other_work: ContextVar[Callable[[], object] | None] = ContextVar("other_work", default=None)


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Have this process do some ``work`` that it needs later, such as imports, before it joins workers."""
    token = _other_work.set(work)
    try:
        yield
    finally:
        _other_work.reset(token)


@contextmanager
def extracting(
    batches: Sequence[Sequence[Path]], all_actions: bool
) -> Iterator[Iterator[dict[Path, Extract]]]:
    """The extracts of each batch. Workers begin at once, and go on to the next while the caller maps one."""
    with ExitStack() as cleanup:

        def begin(batch: Sequence[Path]) -> Callable[[], dict[Path, Extract]]:
            return _start(batch, all_actions, cleanup.enter_context(ExitStack()))

        def each(finish: Callable[[], dict[Path, Extract]]) -> Iterator[dict[Path, Extract]]:
            for batch in batches[1:]:
                extracts, finish = finish(), begin(batch)
                yield extracts
            yield finish()

        yield each(begin(batches[0]))


def _start(paths: Sequence[Path], all_actions: bool, cleanup: ExitStack) -> Callable[[], dict[Path, Extract]]:
    """Set other cores to work on up to 256 files. The result joins in, and gives each file's extract.

    A pipe holds a byte for each file, and each process takes the next, so a slow one holds up no other.
    """
    queue, inlet = os.pipe()
    cleanup.callback(os.close, queue)
    with os.fdopen(inlet, "wb") as pipe:
        pipe.write(bytes(range(len(paths))))
    workers: list[subprocess.Popen[bytes]] = []
    # Whatever a worker cannot do, for any reason, is done here.
    with suppress(OSError):
        if count := _worker_count(paths):
            request = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "request")
            request.write_bytes(msgspec.msgpack.encode([list(map(os.fsencode, paths)), all_actions]))
            workers.extend(_worker(request, queue, cleanup) for _ in range(count))

    def finish() -> dict[Path, Extract]:
        if workers and (work := _other_work.get()):
            work()
        found = dict(_decode(encoded_extracts(paths, tickets(queue), all_actions)))
        for worker in workers:
            if len(found) < len(paths) and worker.stdout:
                with suppress(msgspec.DecodeError):
                    found.update(_decode(worker.stdout.read()))
        cleanup.close()
        lost = (at for at in range(len(paths)) if at not in found)
        found.update(_decode(encoded_extracts(paths, lost, all_actions)))
        return {path: found[at] for at, path in enumerate(paths)}

    return finish


def _worker_count(paths: Sequence[Path]) -> int:
    # In a frozen or embedding program, the executable is that program.
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, sum(path.stat().st_size for path in paths) // (2 * START_UP_BYTES))


def _worker(request: Path, queue: int, cleanup: ExitStack) -> "subprocess.Popen[bytes]":
    worker = subprocess.Popen(
        [sys.executable, "-P", "-S", "-m", Extract.__module__, request],
        stdin=queue,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    cleanup.enter_context(worker)
    cleanup.callback(worker.kill)
    return worker
