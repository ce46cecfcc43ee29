"""A forked process has none of its parent's threads, so Polars waits there for ever once it has used them."""

import os
import sys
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
    """The program may have used Polars by itself, which on Linux shows in the names of its threads."""
    global _threads_started
    if "polars" in sys.modules and not _threads_started:
        from pathlib import Path

        for name in Path("/proc/self/task").glob("*/comm"):
            with suppress(OSError):
                _threads_started |= name.read_bytes().removeprefix(b"polars-").strip().isdigit()


def _after_fork() -> None:
    global _threads_lost
    _threads_lost = _threads_started


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
