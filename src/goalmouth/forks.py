"""A forked process has none of its parent's threads, so Polars waits there for ever once it has used them."""

import os
import sys
import time
from contextlib import suppress

_threads_started = _threads_lost = False


def refuse_if_forked() -> None:
    """Call this before working with Polars."""
    global _threads_started
    if _threads_lost:
        from goalmouth.errors import GoalmouthError

        raise GoalmouthError(
            "This process was forked from one that had used Polars, and would hang. Start workers with "
            'multiprocessing.get_context("spawn"), or do without: Goalmouth already uses every core.'
        )
    _threads_started = True


def _before_fork() -> None:
    global _threads_started
    _threads_started = _threads_started or ("polars" in sys.modules and _has_polars_threads())


def _has_polars_threads() -> bool:
    """The program may have used Polars by itself, which on Linux shows in the names of its threads."""
    import re
    from pathlib import Path

    # A new thread has its name only once it has run, so look again, for 0.1 s at most, while any is awake.
    for _ in range(50):
        states = b""
        for thread in Path("/proc/self/task").glob("*/stat"):
            with suppress(OSError):
                states += thread.read_bytes()
        if re.search(rb"\(polars-\d", states):
            return True
        if len(re.findall(rb"\) [RD] ", states)) <= 1:
            break
        time.sleep(0.002)
    return False


def _after_fork() -> None:
    global _threads_lost
    _threads_lost = _threads_started


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
